"""Undoing the modes in which an earlier program may have left the terminal."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from prompt_toolkit.input import Input

if sys.platform != "win32":
    import termios

USUAL_SCREEN = "".join(
    (
        "\x1b7\x1b[r\x1b8",  # Scroll the whole screen. That moves the cursor, so it is put back.
        "\x1b[4l",  # Write over what is there, rather than insert.
        "\x1b(B\x0f",  # Draw letters, rather than lines.
        "\x1b[?1016l",  # Mouse reports in pixels look the same, and would click elsewhere.
    )
)


def pass_bytes_unchanged(terminal: "Input | TextIO") -> None:
    """Stop a Unix terminal from stripping accents or folding capitals. The caller restores it."""
    if sys.platform != "win32":
        with suppress(termios.error):  # It may be no terminal.
            input_flags, *others = termios.tcgetattr(terminal.fileno())
            input_flags &= ~(termios.ISTRIP | termios.INLCR | getattr(termios, "IUCLC", 0))
            termios.tcsetattr(terminal.fileno(), termios.TCSANOW, [input_flags, *others])
