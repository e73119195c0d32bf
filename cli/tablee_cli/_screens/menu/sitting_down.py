"""Between the menu and a table: making sure of who sits down."""

from msgspec.structs import replace

from tablee_node import games
from tablee_node.intents import Host, Intent, Join, Solo

from ..._errors import InputError
from ..._ui.shell import Shell
from ..._wording.people import too_many_people
from .people_screen import name_question


async def sit_down(shell: Shell, intent: Intent) -> Intent | None:
    """The intent, with the people who are now kept for this terminal; None if they went back.

    Raises NodeError or CommandError.
    """
    if not isinstance(intent, Solo | Host | Join):
        return intent
    session, t, people = shell.session, shell.t, shell.session.people
    if not isinstance(intent, Join):
        game = games.find(intent.game).game
        if complaint := too_many_people(t, game, len(people.names)):
            raise InputError(complaint)
    usual_table = session.default_table()
    if not await _is_named(shell, solo=isinstance(intent, Solo)):
        return None
    people.sit_down(solo=isinstance(intent, Solo))
    if isinstance(intent, Host) and intent.table == usual_table:
        intent = replace(intent, table=session.default_table())
    return replace(intent, name=session.name, companions=session.companions)


async def _is_named(shell: Shell, *, solo: bool) -> bool:
    """Ask who is playing if that is in doubt, and if anyone is there to answer."""
    t, people = shell.t, shell.session.people
    people.look_again()
    before, why = people.person, t("people.ask.first") if people.needs_name else ""
    if people.is_elsewhere and not people.is_pinned and (why or not solo):
        people.step_aside(for_a_stranger=shell.can_ask)
        why = t("people.ask.second", name=before.name)
    if not (why and shell.can_ask):
        return True
    answers: list[bool] = []
    await shell.visit(name_question(shell, why, lambda: answers.append(True)))
    if not answers:
        people.person = before
    return bool(answers)
