"""Running a node in the console, for a command that sits at one table."""

from contextlib import suppress

from tablee_node.intents import Intent

from .._errors import CommandError
from .._screens.visit import Visit
from .._session import Session
from .._ui.shell import Shell
from ._console import converse


def sit(session: Session, intent: Intent) -> int:
    """Raises NodeError or CommandError, once the terminal is clean."""
    visits: list[Visit] = []

    async def play(shell: Shell) -> int:
        visit = Visit(shell, intent)
        visits.append(visit)
        await visit.run()
        cheated = visit.table and visit.table.progress.conviction
        return shell.status or (CommandError.code if cheated else 0)

    def part() -> None:
        if words := [line for visit in visits for line in visit.parting_words()]:
            with suppress(OSError):  # The terminal may be what has gone.
                session.say(*words)

    try:
        status = converse(session, play)
    except KeyboardInterrupt:
        part()
        raise
    part()
    if status == 0 and session.options.auto and visits and visits[0].left_out:
        raise CommandError(visits[0].why_left_out())
    return status
