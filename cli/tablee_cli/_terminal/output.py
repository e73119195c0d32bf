"""Standard output and error: text and JSON, in whatever encoding the stream has."""

import codecs
import errno
import io
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from .._text.typography import in_ascii, wrap

_WIDEST = 100


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(in_ascii, error.object[error.start : error.end])), error.end


def prepare_streams() -> None:
    """Make text that a stream cannot encode come out as its nearest ASCII, and not raise."""
    codecs.register_error("tablee", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="tablee")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and not stream.closed and stream.isatty()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:  # What Windows says of a pipe whose reader has left.
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise


def write(text: str) -> None:
    """Write to standard output at once. Raises BrokenPipeError if nobody reads it any more."""
    with _writing():
        print(text, end="", flush=True)


def warn(*lines: str) -> None:
    """Write to standard error, if there is one: failing to complain must not be a failure."""
    if sys.stderr:
        with suppress(OSError):
            if is_terminal(sys.stderr):
                lines = tuple(part for line in lines for part in wrap(line, page_width()))
            print(*lines, sep="\n", file=sys.stderr, flush=True)


def json_line(value: object) -> str:
    import json  # Only `--json` and `export` need it, so no start waits for it.

    line = json.dumps(value, ensure_ascii=False)
    # Names are other people's text: what a terminal might obey is written as an escape.
    if not line.isprintable():
        line = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in line)
    return line + "\n"


def print_json_lines(lines: Iterable[str]) -> None:
    """Write to standard output in UTF-8, whatever the stream's own encoding."""
    with _writing():
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        for line in lines:
            print(line, end="")
        print(end="", flush=True)


def print_json(value: object) -> None:
    print_json_lines([json_line(value)])


def page_width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, _WIDEST) - 1)
