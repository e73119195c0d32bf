"""`tablee learn`: a guided first round, and then the real game or the menu that it leads to."""

from .._parsing.games import read_game
from .._screens.lesson.visit import LessonVisit, lesson_of
from .._session import Session
from .._ui.shell import Shell
from ._arguments import Arguments
from ._console import converse
from ._seat_options import apply_options
from ._sit import sit
from .menu import menu


def run(session: Session, arguments: Arguments) -> int:
    game = read_game(session.t, arguments.argument)
    lesson_of(session.t, game)
    apply_options(session, arguments)
    visits: list[LessonVisit] = []

    async def learn(shell: Shell) -> int:
        visits.append(visit := LessonVisit(shell, game))
        await visit.run()
        return await menu(shell) if visit.wants_company else shell.status or 0

    status = converse(session, learn)
    if status == 0 and (intent := visits[0].intent):
        return sit(session, intent)
    return status
