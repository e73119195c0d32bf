"""The commands that hold a conversation, on the full screen or line by line."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from tablee_node.errors import NodeError
from tablee_node.intents import Intent
from tablee_protocol import Charter, Round

from ._errors import CommandError, explain
from ._loading import loading
from ._output import is_terminal
from ._screens.shell import Front, Shell
from ._session import Session

_SIGNALLED = 128  # Plus the signal's number, as shells have it.
_HUNG_UP = _SIGNALLED + 1


def run_menu(session: Session) -> int:
    return _converse(session, menu)


def run_game(session: Session, intent: Intent) -> int:
    """Raises NodeError, once the terminal is clean."""
    from ._screens.sitting import Visit

    visits: list[Visit] = []

    async def play(shell: Shell) -> int:
        visit = Visit(shell, intent)
        visits.append(visit)
        await visit.run()
        return shell.status or (CommandError.code if visit.table and visit.table.conviction else 0)

    def part() -> None:
        if words := [line for visit in visits for line in visit.parting_words()]:
            with suppress(OSError):  # The terminal may be what has gone.
                session.say(*words)

    try:
        status = _converse(session, play)
    except KeyboardInterrupt:
        part()
        raise
    part()
    return status


def run_replay(session: Session, charter: Charter, rounds: Sequence[Round]) -> int:
    from ._screens.replay import Replay

    async def replay(shell: Shell) -> int:
        await shell.visit(Replay(shell, charter, rounds))
        return shell.status or 0

    return _converse(session, replay)


async def menu(shell: Shell) -> int:
    """The menu, and each game that is started from it."""
    from ._screens.menu import Menu

    if shell.front.full_screen and shell.session.problems:
        shell.refuse(" ".join(shell.session.problems))
    while shell.status is None:
        screen = Menu(shell)
        await shell.visit(screen, screen.browse())
        if screen.intent:
            from ._screens.sitting import Visit

            try:
                await Visit(shell, screen.intent, screen.table).run()
            except NodeError as error:
                shell.refuse(explain(shell.t, error))
    return shell.status


def _front(session: Session) -> Front:
    if session.plain or session.options.auto:
        from ._plain.printer import Printer

        return Printer(session, listening=not session.options.auto)
    with loading():
        from ._console.app import Console
    return Console(session)


def _converse(session: Session, script: Callable[[Shell], Awaitable[int]]) -> int:
    streams = [sys.stdout] if session.options.auto else [sys.stdout, sys.stdin]
    terminals = [stream for stream in streams if is_terminal(stream)]

    def window_closed() -> bool:
        """It shows as a signal, the end of the input or a failed write, in any order."""
        return not all(map(is_terminal, terminals))

    async def main() -> int:
        front, loop = _front(session), asyncio.get_running_loop()
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            # Windows has no such handlers, and under nohup a hang-up is meant to be ignored.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                with suppress(NotImplementedError, RuntimeError):
                    loop.add_signal_handler(number, front.shell.quit, _SIGNALLED + number)
        try:
            return await front.run(script)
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
