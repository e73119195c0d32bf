"""Holding a conversation, on the full screen or line by line, until it ends or is ended."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from .._loading import loading
from .._session import Session
from .._terminal.output import is_terminal
from .._ui.shell import Frontend, Shell

_SIGNALLED = 128  # Plus the signal's number, as shells have it.
_HUNG_UP = _SIGNALLED + 1


def _frontend(session: Session) -> Frontend:
    """Only the one that is used is imported."""
    if session.plain or session.unattended:
        from .._frontends.plain.printer import Printer

        return Printer(session)
    with loading():
        from .._frontends.fullscreen.app import Console
    return Console(session)


def converse(session: Session, script: Callable[[Shell], Awaitable[int]]) -> int:
    streams = [sys.stdout] if session.unattended else [sys.stdout, sys.stdin]
    terminals = [stream for stream in streams if is_terminal(stream)]

    def window_closed() -> bool:
        """It shows as a signal, the end of the input or a failed write, in any order."""
        return not all(map(is_terminal, terminals))

    async def main() -> int:
        frontend, loop = _frontend(session), asyncio.get_running_loop()
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            # Windows has no such handlers, and under nohup a hang-up is meant to be ignored.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                with suppress(NotImplementedError, RuntimeError):
                    loop.add_signal_handler(number, frontend.shell.quit, _SIGNALLED + number)
        try:
            return await frontend.run(script)
        finally:
            if window_closed() and sys.platform != "win32":  # Its signal may be yet to come.
                loop.remove_signal_handler(signal.SIGHUP)
                signal.signal(signal.SIGHUP, signal.SIG_IGN)

    try:
        status = asyncio.run(main())
    except Exception:
        if not window_closed():
            raise
    else:
        if not window_closed():
            return status
    if sys.stdout in terminals:  # What is still to be written has nowhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return _HUNG_UP
