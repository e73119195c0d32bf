"""``--as``, ``--name`` and ``--with``: who plays. A command never asks."""

import re
from functools import partial
from typing import Self

from msgspec import Struct

from tablee_node.names import fold
from tablee_protocol import Game

from .._errors import InputError
from .._parsing.values import read_name, read_person
from .._session import Session
from .._terminal.output import warn
from .._wording.people import namesake_note, too_many_people
from ._arguments import Arguments


class Who(Struct, frozen=True):
    """The people whom a command line names. Reading them changes nothing in the home."""

    player: str | None
    new_name: str | None
    companions: tuple[str, ...]

    @classmethod
    def read(cls, session: Session, arguments: Arguments, game: Game | None = None) -> Self:
        t = session.t
        player = arguments.read("as", partial(read_person, t))
        new_name = arguments.read("name", partial(read_name, t))
        companions = tuple(read_person(t, text) for text in arguments.all("with"))
        seen = {fold(name) for name in (player, new_name) if name}
        for name in companions:
            # `--bots` takes such a list, and here it would make one person with both names.
            if re.search(r",\S", name) and not session.people.named(name):
                raise InputError(t("people.list", name=name))
            if fold(name) in seen:
                raise InputError(t("people.twice", name=name))
            seen.add(fold(name))
        if game and (complaint := too_many_people(t, game, 1 + len(companions))):
            raise InputError(complaint)
        return cls(player, new_name, companions)

    @property
    def count(self) -> int:
        return 1 + len(self.companions)

    def choose(self, session: Session) -> None:
        """Make them the session's people. Raises NodeError or InputError."""
        people, t = session.people, session.t
        if self.player and self.new_name:
            other = people.named(self.new_name)
            if other and fold(self.new_name) != fold(self.player):
                raise InputError(t("people.taken", name=other.name))
        if self.player:
            people.pin(self.player)
        if self.new_name and (failure := self._rename(session, self.new_name)):
            warn(t("settings.not-saved") if session.problems else failure)

    def _rename(self, session: Session, name: str) -> str | None:
        """Returns why the settings were not stored.

        Someone who is at a table in another terminal is not renamed: the name is a new person's.
        """
        people = session.people
        if self.player:
            return people.rename(name)
        known = people.named(name)
        if people.is_elsewhere or (known and people.household.is_elsewhere(known)):
            people.person = people.add(name)
            return None
        return people.introduce(name)

    def sit_down(self, session: Session, *, solo: bool = False) -> None:
        """`choose` them, and keep other terminals off them. Raises NodeError or CommandError."""
        t, people = session.t, session.people
        with people.household.alone():
            people.look_again()
            known = [fold(person.name) for person in people.everyone()]
            self.choose(session)
            if people.is_elsewhere and not (solo or self.player):
                busy = session.name
                people.step_aside(for_a_stranger=bool(self.new_name), avoiding=self.companions)
                warn(t("people.stepped_aside", busy=busy, name=session.name))
            if fold(session.name) in map(fold, self.companions):
                raise InputError(t("people.twice", name=session.name))
            people.keep_player()
            people.companions = [*map(people.add, self.companions)]
            people.sit_down(solo=solo)
        for name in filter(None, (self.player, *self.companions)):
            if fold(name) not in known and (note := namesake_note(t, name)):
                warn(note)
