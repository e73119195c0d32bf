"""Changing one's name in a lobby: at the table, and in the home."""

from functools import partial

from tablee_node.commands import SetName
from tablee_node.snapshots import Lobby, LocalPerson

from ..._parsing.values import read_person
from ..._ui.dialogs import Question, field
from ..._ui.page import Action
from ..menu.people_screen import rename
from ..sitting import Sitting


def name_button(sitting: Sitting, lobby: Lobby) -> Action:
    """At a shared keyboard it first asks whose name. One typed after it is the player's."""
    shell, t = sitting.shell, sitting.shell.t

    def naming(label: str, person: LocalPerson | None) -> Action:
        about = t("people.rename_about")
        return field(shell, label, "", about, partial(_rename, sitting, person), word="name")

    if lobby.keyboard is None:
        return naming(t("lobby.my_name"), None)
    people = [naming(person.name, person) for person in lobby.keyboard.people]
    cancel = Action(t("console.cancel"), None, "no")
    question = Question(shell, t("lobby.whose_name"), (), [*people, cancel], as_rows=True)
    ask = partial(shell.push, question)
    return Action(t("lobby.my_name"), ask, "name", people[0].about, enter=people[0].enter)


def _rename(sitting: Sitting, local: LocalPerson | None, text: str) -> None:
    shell, people = sitting.shell, sitting.shell.session.people
    name = read_person(shell.t, text)
    person = next((p for p in people.everyone() if local and local.key in p.keys), people.person)
    if person.number == people.person.number:
        rename(shell, name)
    else:
        people.renamed(person, name)
    sitting.send(SetName(name, local.key if local else None))
