"""A TOML file that people edit by hand, in any editor of any system."""

import math
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_CLOSINGS = ("", "]", '"""', "'''")  # What ends a value that takes several lines.
_TYPED_FLAG = re.compile(r"(?im)^([^#=\n]+=[ \t]*)(true|false)(?=[ \t]*(#|$))")
_CURLY_QUOTES = re.compile(r'(?m)^([^#=\n]+=[ \t]*)[“”„«][ ]?([^"\n]*?)[ ]?[“”»](?=[ \t]*(#|$))')
_DECIMAL_COMMA = re.compile(r"(?m)^([^#=\n]+=[ \t]*)([0-9]+,[0-9]+)(?=[ \t]*(#|$))")
_HEADER = re.compile(r"\s*\[+([^\]=,]+)\]+\s*(#.*)?")
_ASSIGNMENT = re.compile(r"\s*([^#=]+)=")


def decoded(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows' Western encoding, with or without a mark."""
    import charset_normalizer  # It is slow to load, and there may be no file to read.

    readings = charset_normalizer.from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    # The library judges readings as prose, and would take `name="É"` for Chinese, so it is told to
    # keep them all. Of those that start with a Latin character, the right one is the shortest.
    texts = (str(reading) for found in readings for reading in (found, *found.submatch))
    return min(texts, key=lambda text: (text[:1] > "ÿ", len(text)), default="")


def mended(text: str) -> str:
    """The same lines as strict TOML, where an editor or a habit has bent them."""
    text = re.sub("\r\n?", "\n", text).rstrip("\x1a")
    text = re.sub("(?m)^\ufeff+", "", text)  # Files that were joined each bring their mark.
    text = re.sub("[\u00a0\u202f]", " ", text)
    text = _TYPED_FLAG.sub(lambda found: found[1] + found[2].lower(), text)
    text = _DECIMAL_COMMA.sub(r'\1"\2"', text)
    return _CURLY_QUOTES.sub(r'\1"\2"', text)


def parsed(text: str) -> dict[str, Any] | None:
    """None if the text is not TOML."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def first_wrong_line(lines: list[str]) -> int:
    """The number of the line at which these stop being TOML: tomllib gives it only in prose."""

    def is_wrong(count: int) -> bool:
        return not _could_go_on("\n".join(lines[:count]))

    last = "\n".join(lines).rstrip().count("\n") + 1
    return bisect_left(range(last), True, lo=1, key=is_wrong)


def is_repeat(lines: list[str], number: int) -> bool:
    """Whether that line is sound by itself, and so wrong only for what an earlier one has set."""
    before, line = "\n".join(lines[: number - 1]), lines[number - 1]
    sound = parsed(before) is not None and _could_go_on(line)
    return sound and not _could_go_on(f"{before}\n{line}")


def _could_go_on(text: str) -> bool:
    return any(parsed(f"{text}\n{closing}") is not None for closing in _CLOSINGS)


def line_of(text: str, path: tuple[str, ...]) -> int:
    """The line that sets a key, or else the nearest table that holds it."""
    lines = dict(reversed(list(_keys(text))))
    return next((lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in lines), 1)


def _keys(text: str) -> Iterator[tuple[tuple[str, ...], int]]:
    table: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.fullmatch(line):
            table = _parts(header[1])
            yield table[:1], number
        elif assignment := _ASSIGNMENT.match(line):
            path = table + _parts(assignment[1])
            yield from ((path, number), (path[:1], number))


def _parts(key: str) -> tuple[str, ...]:
    return tuple(part.strip(" \t\"'") for part in key.split("."))
