"""Who plays at this terminal: one of the home's people, and those who share their keyboard."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tablee_node.errors import NodeError
from tablee_node.home import Home, Household, Person, StoredGame, account_name
from tablee_node.names import distinct, fold

from ._errors import CommandError, InputError
from ._text.translator import Translator

_NOT_STORED = 0  # The number of someone who has yet to sit down, or to be given a name.


class People:
    """The home's people, as one run of the program sees them. Its methods may raise NodeError.

    The settings' ``name`` is that of whoever plays by default. If it is changed by hand, it chooses
    the person who has that name, or else renames the present one.

    Attributes:
        person: who is playing.
        companions: the others at this keyboard.
        is_pinned: ``person`` was asked for by name, so nobody else may be taken in their place.
    """

    def __init__(
        self,
        home: Home,
        t: Translator,
        remembered: str | None,
        remember: Callable[[str | None], str | None],
    ) -> None:
        self._home, self._t, self.household = home, t, Household(home.data)
        self._remembered, self._remember = remembered, remember
        self.companions: list[Person] = []
        self.is_pinned = False
        self.person = Person(_NOT_STORED, remembered or self._account)
        with suppress(NodeError):  # A home that cannot be read says so once somebody sits down.
            self._find_present()

    def _find_present(self) -> None:
        wanted, present = self._remembered, self.household.present()
        if person := (self.household.named(wanted) if wanted else None) or present:
            self.person = self._as_stored(person)
            if wanted and wanted != person.name and not self.household.is_elsewhere(person):
                self.person = replace(person, name=wanted)
                self.household.rename(person, wanted)

    @property
    def _account(self) -> str:
        return account_name() or self._t("settings.anonymous")

    def _as_stored(self, person: Person) -> Person:
        return next((other for other in self._stored() if other.number == person.number), person)

    def _stored(self) -> list[Person]:
        """The home's people. One who has never had a name goes by the account's."""
        people = self.household.people()
        for place, person in enumerate(people):
            if not person.name:
                name = distinct(self._account, [other.name for other in people])
                people[place] = replace(person, name=name)
        return people

    def everyone(self) -> list[Person]:
        return [*self._stored(), *([self.person] if self.person.number == _NOT_STORED else [])]

    def named(self, name: str) -> Person | None:
        return next((person for person in self._stored() if fold(person.name) == fold(name)), None)

    @property
    def needs_name(self) -> bool:
        """Whether the player goes by a name that nobody chose."""
        name = self.person.name
        is_accounts = re.fullmatch(rf"{re.escape(self._account)}( \d+)?", name) is not None
        return name != self._remembered and (is_accounts or self.person.number == _NOT_STORED)

    @property
    def is_default(self) -> bool:
        """Whether the player is the one whom a command with no ``--as`` would take."""
        present = (self._remembered and self.named(self._remembered)) or self.household.present()
        return not present or self.person.number in (_NOT_STORED, present.number)

    @property
    def names(self) -> list[str]:
        """Of all who are at this keyboard, the player first."""
        return [person.name for person in (self.person, *self.companions)]

    # Choosing and naming. A method that returns a text is saying why the settings were not stored.

    def add(self, name: str) -> Person:
        """The person with that name, who is made if there is none."""
        if self.person.number == _NOT_STORED and not self.needs_name:
            self.keep_player()  # The settings' name is the first person's, and must stay theirs.
        known = self.named(name)
        return self._with_a_stored_name(known) if known else self.household.add(name)

    def pin(self, name: str) -> None:
        """That person plays, in this run only."""
        self.person, self.is_pinned = self.add(name), True

    def switch(self, person: Person) -> str | None:
        """From now on that person plays, in later runs too."""
        self.person, self.is_pinned = person, False
        self.companions = [other for other in self.companions if other.number != person.number]
        if person.number == _NOT_STORED:
            return None
        self.household.make_present(person)
        return self._keep_name(None if self.needs_name else person.name)

    def rename(self, name: str) -> str | None:
        """Rename the player, who keeps their key and games. Raises InputError if it is taken."""
        is_default = self.is_default
        self.person = self.renamed(self.person, name)
        if not is_default:
            return None
        self.household.make_present(self.person)
        return self._keep_name(name)

    def renamed(self, person: Person, name: str) -> Person:
        """Rename anyone, and leave the settings alone. Raises InputError if the name is taken."""
        with self.household.alone():
            if (other := self.named(name)) and other.number != person.number:
                raise InputError(self._t("people.taken", name=other.name))
            if person.number == _NOT_STORED:
                return self.household.add(name)
            person = self.household.rename(person, name) or person
        self.companions = [person if p.number == person.number else p for p in self.companions]
        return person

    def introduce(self, name: str) -> str | None:
        """The player says who they are: someone of the home, or themself under a new name."""
        failure = self.switch(known) if (known := self.named(name)) else None
        return self.rename(name) or failure

    def _keep_name(self, name: str | None) -> str | None:
        self._remembered = name
        return self._remember(name)

    def _with_a_stored_name(self, person: Person) -> Person:
        """The same person, once their name is on disk: a node finds their key by that name."""
        if person.number == _NOT_STORED:
            return self.household.add(person.name)
        stored = self._as_stored(person)
        is_stored = stored.key and self.household.named(stored.name)
        return stored if is_stored else self.household.rename(stored, stored.name) or stored

    def keep_player(self) -> None:
        """Store the player, if that is yet to be done."""
        self.person = self._with_a_stored_name(self.person)

    # Other terminals

    def look_again(self) -> None:
        """Another terminal may have made or renamed someone meanwhile."""
        if self.person.number != _NOT_STORED:
            self.person = self._as_stored(self.person)
        elif known := self.named(self.person.name):
            self.person = known
        elif self.person.name == self._account and (present := self.household.present()):
            self.person = self._as_stored(present)

    @property
    def is_elsewhere(self) -> bool:
        return self.household.is_elsewhere(self.person)

    def step_aside(self, *, for_a_stranger: bool = False, avoiding: Sequence[str] = ()) -> None:
        """The player is at a table in another terminal, so this one is somebody else's.

        It goes to the first person who is free, or else to one whose name has a number after it.
        """
        free, taken = [], [*avoiding, *self.names]
        for person in self._stored():
            if self.household.is_elsewhere(person):
                taken.append(person.name)
            elif distinct(person.name, taken) == person.name:
                free.append(person)
        name = distinct(self.person.name, taken)
        stranger = self.named(name) or Person(_NOT_STORED, name)
        self.person = free[0] if free and not for_a_stranger else stranger

    def sit_down(self, *, solo: bool) -> None:
        """Keep other terminals off these people until `stand_up`. Raises CommandError.

        A key can be at one table of the network only, but games with no socket never meet.
        """
        with self.household.alone():
            self.keep_player()
            self.companions = [*map(self._with_a_stored_name, self.companions)]
            for person in (self.person, *self.companions):
                if not (self.household.claim(person) or solo):
                    self.stand_up()
                    raise CommandError(self._t("people.elsewhere", name=person.name))

    def stand_up(self) -> None:
        self.household.release()

    # Unfinished games

    def give_way_to_owner(self, game: StoredGame) -> Person | None:
        """If the game is someone else's, they become the player, and are returned."""
        owner = next((person for person in self._stored() if person.owns(game)), None)
        if owner is None or self.person.owns(game):
            return None
        self.person = owner
        return owner

    def to_resume(self, wanted: str | None = None) -> StoredGame:
        """The stored game that is wanted, or the latest, in the player's own seat if it has one."""
        return self._home.to_resume(wanted, self.person, only_theirs=self.is_pinned)
