"""Running a node in the console, for a command that sits at one table."""

from contextlib import suppress

from tablee_node.intents import Intent

from .._errors import CommandError
from .._screens.parting import parting_words, why_left_out
from .._screens.visit import Visit
from .._session import Session
from .._ui.page import in_media
from .._ui.shell import Shell
from ._console import converse


def sit(session: Session, intent: Intent) -> int:
    """Raises NodeError or CommandError, once the terminal is clean."""
    visit: Visit | None = None

    async def play(shell: Shell) -> int:
        nonlocal visit
        visit = Visit(shell, intent)
        await visit.run()
        cheated = visit.table and visit.table.progress.conviction
        return shell.status or (CommandError.code if cheated else 0)

    def part() -> None:
        if not (visit and visit.table):
            return
        words: list[str] = in_media(parting_words(visit.shell, visit.table), visit.shell.media)
        if words:
            with suppress(OSError):  # The terminal may be what has gone.
                session.say(*words)

    try:
        status = converse(session, play)
    except KeyboardInterrupt:
        part()
        raise
    part()
    if status == 0 and session.options.auto and visit and visit.table and visit.left_out:
        raise CommandError(why_left_out(session.t, visit.table))
    return status
