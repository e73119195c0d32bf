"""The bare command: the menu, and each game that is started from it.

The menu is drawn before the node, the verifier and zeroconf are loaded, so what its rows lead to
is imported here, when they are chosen.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from tablee_node.errors import NodeError
from tablee_node.intents import Intent

from .._errors import CommandError, explain
from .._screens.menu.menu_screen import MenuScreen, Welcome
from .._screens.menu.sitting_down import sit_down
from .._session import Session
from .._terminal.output import warn
from .._ui.screen import Navigator, Screen
from .._ui.shell import Shell
from ._arguments import Arguments
from ._console import converse
from ._seat_options import apply_options
from ._who import Who

if TYPE_CHECKING:
    from tablee_node.snapshots import Listing

_FIRST_DRAWING = 0.1


def run(session: Session, arguments: Arguments) -> int:
    who = Who.read(session, arguments)
    apply_options(session, arguments)
    try:
        who.choose(session)
    except NodeError as error:  # The menu is of use in a home that cannot be written, too.
        warn(explain(session.t, error))
    return converse(session, partial(_first_menu, after_a_lesson=arguments.command.name == "learn"))


async def _first_menu(shell: Shell, *, after_a_lesson: bool) -> int:
    """The lesson is offered once, and only to someone who is there to read the offer."""
    is_first = shell.can_ask and shell.session.home.first_welcome()
    return await menu(shell, "company" if after_a_lesson else "lesson" if is_first else None)


async def menu(shell: Shell, welcome: Welcome = None) -> int:
    if shell.session.problems:
        shell.frontend.repeat(" ".join(shell.session.problems))
    people = shell.session.people
    with suppress(NodeError):
        if people.is_elsewhere and not people.is_pinned:
            people.step_aside()
    while shell.status is None:
        screen, welcome = MenuScreen(shell, _past_games, welcome), None
        await shell.visit(screen, _browse(shell.session, screen))
        if screen.intent:
            await _play(shell, screen.intent, screen.table)
        elif screen.wants_lesson:
            welcome = await _learn(shell)
    return shell.status


async def _learn(shell: Shell) -> Welcome:
    from .._screens.lesson.visit import LessonVisit

    lesson = LessonVisit(shell, None)
    await lesson.run()
    if lesson.intent:
        await _play(shell, lesson.intent, None)
    return "company" if lesson.wants_company else None


async def _play(shell: Shell, chosen: Intent, table: "Listing | None") -> None:
    from .._screens.visit import Visit

    try:
        if intent := await sit_down(shell, chosen):
            await Visit(shell, intent, table).run()
    except NodeError as error:
        shell.refuse(explain(shell.t, error))
    except CommandError as error:
        shell.refuse(str(error))
    finally:
        shell.session.people.stand_up()


def _past_games(shell: Navigator, start: Callable[[Intent], object]) -> Screen:
    from .._screens.menu.past_games import PastGames

    return PastGames(shell, start)


async def _browse(session: Session, screen: MenuScreen) -> None:
    if not session.options.zeroconf:
        return
    await asyncio.sleep(_FIRST_DRAWING)
    await asyncio.to_thread(import_module, "tablee_node.discovery")  # The menu answers meanwhile.
    from tablee_node.discovery import TableBrowser

    try:
        async with TableBrowser(interface=session.options.interface) as browser:
            async for tables in browser:
                screen.list_tables(tables)
    except NodeError as error:
        screen.list_tables((), trouble=explain(session.t, error))
