"""`tablee learn`: a guided first round, and then the real game or the menu that it leads to."""

from msgspec.structs import replace

from .._parsing.games import read_game
from .._screens.lesson.visit import LessonVisit, lesson_of
from .._session import Session
from .._ui.shell import Shell
from . import menu
from ._arguments import Arguments
from ._console import converse
from ._seat_options import apply_options
from ._sit import sit
from ._who import Who


def run(session: Session, arguments: Arguments) -> int:
    game = read_game(session.t, arguments.argument)
    lesson_of(session.t, game)
    apply_options(session, arguments)
    visits: list[LessonVisit] = []

    async def learn(shell: Shell) -> int:
        visits.append(visit := LessonVisit(shell, game))
        await visit.run()
        return shell.status or 0

    if status := converse(session, learn):
        return status
    if intent := visits[0].intent:
        Who.read(session, arguments).sit_down(session, solo=True)
        return sit(session, replace(intent, name=session.name))
    return menu.run(session, arguments) if visits[0].wants_company else 0
