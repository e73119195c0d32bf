"""Standard input, a line at a time."""

import sys
from contextlib import suppress

from .keystrokes import typed_text

_LONGEST_LINE = 4096
_BYTE_ORDER_MARK = "\ufeff"


def next_line() -> str | None:
    """Wait for a line; None at the end of the input. Nothing beyond the line is consumed."""
    data = b""
    with suppress(OSError, ValueError, AttributeError):  # With standard input closed, it is None.
        # Unbuffered: a thread that holds the buffer's lock would abort Python's exit.
        raw = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        data = rest = raw.readline(_LONGEST_LINE)
        while len(rest) == _LONGEST_LINE and not rest.endswith(b"\n"):
            rest = raw.readline(_LONGEST_LINE)
    if not data:
        return None
    text = data.decode(sys.stdin.encoding, "replace").removeprefix(_BYTE_ORDER_MARK)
    return typed_text(text.rstrip("\r\n"))
