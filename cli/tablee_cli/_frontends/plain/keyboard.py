"""Lines from standard input, without blocking the event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..._terminal.input import next_line
from ..._terminal.modes import pass_bytes_unchanged
from ..._terminal.output import is_terminal

if sys.platform == "win32":
    import msvcrt
    from ctypes import byref, windll, wintypes
else:
    import termios

_INPUT_FLAGS, _LOCAL_FLAGS, _SPECIAL_KEYS = 0, 3, 6  # Places in a Unix terminal's modes.
_ENABLE_ECHO_INPUT = 4  # A bit of a Windows console's mode.


async def read_line() -> str | None:
    """The next line, or None at the end of the input."""
    loop = asyncio.get_running_loop()
    line: asyncio.Future[str | None] = loop.create_future()

    def deliver(text: str | None) -> None:
        if not line.done():
            line.set_result(text)

    def wait() -> None:
        text = next_line()
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(deliver, text)

    threading.Thread(target=wait, daemon=True).start()
    return await line


@contextmanager
def line_by_line() -> Iterator[None]:
    """Have a terminal send whole lines, and neither abort at Ctrl-\\ nor freeze at Ctrl-S."""
    if sys.platform == "win32" or not is_terminal(sys.stdin):
        yield
        return
    with _restored_modes() as modes:
        modes[_INPUT_FLAGS] = modes[_INPUT_FLAGS] & ~(termios.IXON | termios.IGNCR) | termios.ICRNL
        modes[_LOCAL_FLAGS] |= termios.ICANON | termios.ECHO | termios.ISIG
        modes[_SPECIAL_KEYS][termios.VQUIT] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
        pass_bytes_unchanged(sys.stdin)
        yield


@contextmanager
def no_echo() -> Iterator[None]:
    """Hide what is typed, if it is typed at a terminal."""
    if not is_terminal(sys.stdin):
        yield
    elif sys.platform == "win32":
        console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdin.fileno())), wintypes.DWORD()
        windll.kernel32.GetConsoleMode(console, byref(mode))
        windll.kernel32.SetConsoleMode(console, mode.value & ~_ENABLE_ECHO_INPUT)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleMode(console, mode.value)
    else:
        with _restored_modes() as modes:
            modes[_LOCAL_FLAGS] &= ~termios.ECHO
            termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
            yield


@contextmanager
def _restored_modes() -> Iterator[list[Any]]:
    """A copy of a Unix terminal's modes, which are put back afterwards."""
    before = termios.tcgetattr(sys.stdin)
    try:
        yield termios.tcgetattr(sys.stdin)
    finally:
        with suppress(termios.error):  # Its window may have been closed.
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
