"""`tablee replay`: a game move by move, with every hand open."""

from .._errors import CommandError
from .._files.logs import check_log, find_log
from .._screens.table.replay_screen import ReplayScreen
from .._session import Session
from .._ui.shell import Shell
from ._arguments import Arguments
from ._console import converse
from ._verdicts import conclude, sound_charter


def run(session: Session, arguments: Arguments) -> int:
    checked = check_log(
        session.t, find_log(session.t, session.home, arguments.argument), progress=True
    )
    charter = sound_charter(session.t, checked.verdict)
    if not checked.rounds:
        conclude(session, checked.verdict)
        raise CommandError(session.t("verdict.no-round"))

    async def replay(shell: Shell) -> int:
        await shell.visit(ReplayScreen(shell, charter, checked.rounds, then=checked.last_seatings))
        return shell.status or 0

    return converse(session, replay) or conclude(session, checked.verdict)
