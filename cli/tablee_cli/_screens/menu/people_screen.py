"""Who is playing: choosing, adding and naming the home's people, and sharing the keyboard."""

from collections.abc import Callable, Sequence
from functools import partial

from tablee_node.home import Person
from tablee_node.names import fingerprint, fold

from ..._errors import InputError
from ..._parsing.values import read_person
from ..._ui.dialogs import LineQuestion, field
from ..._ui.focus import OnRow
from ..._ui.page import Action, Face, Gathering, Guest, Heading, Item, Page, Tab, Text
from ..._ui.screen import Navigator, Screen, command
from ..._wording.people import namesake_note

WHO = OnRow("who")


def _tell(shell: Navigator, failure: str | None, note: str = "") -> None:
    if failure:
        shell.refuse(failure)
    elif note:
        shell.inform(note)


def rename(shell: Navigator, text: str) -> None:
    """Give the player another name. Raises InputError."""
    name = read_person(shell.t, text)
    _tell(shell, shell.session.people.rename(name), namesake_note(shell.t, name))


def switch_by(shell: Navigator, by: int) -> None:
    """To the next person of the home, or the one before."""
    people = shell.session.people
    everyone = people.everyone()
    numbers = [person.number for person in everyone]
    if len(everyone) > 1 and people.person.number in numbers:
        place = numbers.index(people.person.number) + by
        _tell(shell, people.switch(everyone[place % len(everyone)]))


def who_row(shell: Navigator) -> Action:
    """It opens the people's screen, and takes a name typed after its label."""
    t, people = shell.t, shell.session.people

    def become(text: str) -> None:
        name = read_person(t, text)
        is_new = people.named(name) is None
        failure = people.rename(name) if is_new and people.needs_name else None
        failure = failure or people.switch(people.add(name))
        _tell(shell, failure, namesake_note(t, name) if is_new else "")

    return Action(
        t("people.who"),
        lambda: shell.push(PeopleScreen(shell)),
        "who",
        detail=t("people.who_detail", names=t.join(people.names)),
        enter=become,
        place=WHO,
    )


def _new_person(shell: Navigator, text: str) -> Person:
    t, people = shell.t, shell.session.people
    name = read_person(t, text)
    if known := next((p for p in people.everyone() if fold(p.name) == fold(name)), None):
        raise InputError(t("people.exists", name=known.name))
    _tell(shell, None, namesake_note(t, name))
    return people.add(name)


def keyboard_row(shell: Navigator) -> Action:
    """It opens the choice of companions, and takes the name of one typed after its label."""
    t, people = shell.t, shell.session.people

    def add(text: str) -> None:
        name = read_person(t, text)
        person = people.named(name) or _new_person(shell, name)
        if person.name in people.names:
            raise InputError(t("people.already_here", name=person.name))
        people.companions.append(person)

    return Action(
        t("people.share"),
        lambda: shell.push(CompanionsScreen(shell)),
        "share",
        t("people.share_about"),
        detail=t.join(people.names[1:]) or t("people.nobody_else"),
        enter=add,
        place=OnRow("share"),
    )


def _gathering(everyone: Sequence[Person], chosen: Sequence[Person]) -> Gathering:
    numbers = [person.number for person in chosen]
    return Gathering([Guest(p.name, Face(p.key), lit=p.number in numbers) for p in everyone])


def name_question(shell: Navigator, why: str, then: Callable[[], object]) -> LineQuestion:
    """The question that the menu puts before someone first sits at a table."""
    t, people, usual = shell.t, shell.session.people, shell.session.name

    def answer(text: str) -> None:
        name = read_person(t, text)
        if (known := people.named(name)) and known in people.companions:
            raise InputError(t("people.already_here", name=known.name))
        if known and people.household.is_elsewhere(known):
            raise InputError(t("people.ask.busy", name=known.name))
        _tell(shell, people.introduce(name))
        then()

    explanation = f"{why} {t('people.ask.keep', name=usual)}"
    return LineQuestion(shell, t("people.ask.title"), explanation, answer, default=usual)


class PeopleScreen(Screen):
    """The home's people. Choosing one makes them the player."""

    def __init__(self, shell: Navigator) -> None:
        super().__init__(shell)
        self._people = people = shell.session.people
        self._everyone = people.everyone()
        self._busy = [p.number for p in self._everyone if people.household.is_elsewhere(p)]
        self.cursor.focus = OnRow(people.person.number)

    def describe(self) -> Page:
        t, shell, name = self.t, self.shell, self._people.person.name
        body: list[Item] = [
            _gathering(self._everyone, [self._people.person]),
            Text(t("people.intro")),
            Text(),
            *map(self._row, self._everyone),
            field(shell, f"+ {t('people.new')}", "", t("people.new_about"), self._add, word="add"),
            Heading(name),
            field(
                shell, t("people.rename"), "", t("people.rename_about"), self._rename, word="name"
            ),
            keyboard_row(shell),
        ]
        buttons = [self.back_button(), command(t, "details", self._details)]
        return Page("people", t("people.who"), body=body, buttons=buttons)

    def _row(self, person: Person) -> Action:
        is_player = person.number == self._people.person.number
        state = "playing" if is_player else "busy" if person.number in self._busy else ""
        return Action(
            person.name,
            partial(self._choose, person),
            detail=self.t(f"people.state.{state}") if state else "",
            place=OnRow(person.number),
            face=Face(person.key) if person.key else None,
        )

    def _choose(self, person: Person) -> None:
        _tell(self.shell, self._people.switch(person))
        self.back()

    def _add(self, text: str) -> None:
        person = _new_person(self.shell, text)
        _tell(self.shell, self._people.switch(person))
        self._everyone, self.cursor.focus = self._people.everyone(), OnRow(person.number)

    def _rename(self, text: str) -> None:
        rename(self.shell, text)
        self._everyone = self._people.everyone()

    def _details(self) -> None:
        t, keyed = self.t, [person for person in self._people.everyone() if person.key]
        lines = [Text(t("plain.pair", key=p.name, value=fingerprint(p.key))) for p in keyed]
        about = Text(t("people.keys" if keyed else "people.no_keys"))
        self.shell.read(Tab(t("console.command.details"), [Text(), about, Text(), *lines]))


class CompanionsScreen(Screen):
    """The choice of who shares the player's keyboard, from the next game on."""

    def __init__(self, shell: Navigator) -> None:
        super().__init__(shell)
        self._people = shell.session.people
        self._others = self._other_people()

    @property
    def _here(self) -> list[Person]:
        return [self._people.person, *self._people.companions]

    def _other_people(self) -> list[Person]:
        return [p for p in self._people.everyone() if p.number != self._people.person.number]

    def describe(self) -> Page:
        t, shell = self.t, self.shell
        body: list[Item] = [
            _gathering([self._people.person, *self._others], self._here),
            Text(t("people.share_intro", name=self._people.person.name)),
            Text(),
            *map(self._row, self._others),
            field(shell, f"+ {t('people.new')}", "", t("people.new_about"), self._add, word="add"),
            Text(),
            Text(t("keyboard.trust"), "accent"),
        ]
        done = Action(t("people.done"), self.back, "back")
        return Page("companions", t("people.share"), body=body, buttons=[done])

    def _row(self, person: Person) -> Action:
        is_here = person in self._people.companions
        return Action(
            person.name,
            partial(self._toggle, person),
            detail=self.t("people.state.shares" if is_here else "people.state.apart"),
            place=OnRow(person.number),
            face=Face(person.key) if person.key else None,
        )

    def _toggle(self, person: Person) -> None:
        if person in self._people.companions:
            self._people.companions.remove(person)
        else:
            self._people.companions.append(person)

    def _add(self, text: str) -> None:
        self._people.companions.append(_new_person(self.shell, text))
        self._others = self._other_people()
