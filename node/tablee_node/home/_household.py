"""The people of a home: their names, their keys, and which of them sit at a table now."""

import getpass
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Player, SigningKey

from .._storage import identities
from .._storage.disk import RealDisk, disk_errors
from .._storage.identities import IDENTITY_NAME
from .._storage.seat_folder import SeatFolder
from ..errors import NodeError
from ..names import clean, distinct, fold
from ._folders import folder_endings, latest_under
from ._stored_game import StoredGame

_A_NUMBER = re.compile(r"[1-9][0-9]{0,5}")
_LOCK = f"{IDENTITY_NAME}/lock"
_LOCK_PATIENCE = 10.0
_SEATS_ASKED = 10  # So many seats are opened to find a name. The menu waits for the answer.


class Person(Struct, frozen=True):
    """Someone who plays from this home.

    Attributes:
        name: empty if they have never had one.
        key: their public key; empty if it is yet to be made, or cannot be read.
        former_keys: those that they gave up because another computer had a copy.
    """

    number: int
    name: str
    key: bytes = b""
    former_keys: tuple[bytes, ...] = ()

    @property
    def keys(self) -> tuple[bytes, ...]:
        return tuple(filter(None, (self.key, *self.former_keys)))

    def owns(self, game: StoredGame) -> bool:
        """Whether that seat's folder is named after their key, or they shared its keyboard."""
        is_named_so = game.folder.endswith(folder_endings(self.keys))
        return is_named_so or not {*self.keys}.isdisjoint(game.keys)


def account_name() -> str:
    """What someone who has never had a name goes by. It is empty if the system does not say."""
    with suppress(OSError, KeyError, ImportError):
        return clean(getpass.getuser())
    return ""


def _names_of(people: list[Person]) -> dict[int, str]:
    return {person.number: person.name for person in people if person.name}


def _named(people: list[Person], name: str) -> Person | None:
    return next((p for p in people if p.name and fold(p.name) == fold(name)), None)


class Household:
    """The people of the home whose data is in that folder. Any method may raise NodeError."""

    def __init__(self, data: Path) -> None:
        self._data, self._disk = data, RealDisk(data)
        self._claimed: set[int] = set()
        self._is_alone = False
        self._played_as: dict[tuple[bytes, ...], str] = {}

    def people(self) -> list[Person]:
        """In the order in which they came. No two have names that `fold` alike."""
        people = self._read()
        if _names_of(people) != identities.stored_names(self._disk):
            # A home that is read-only still has its people.
            with suppress(NodeError), self.alone():
                self._store(people := self._read())
        return people

    def _read(self) -> list[Person]:
        """The people. A key with no stored name, as in release 1, takes its last game's."""
        with disk_errors(self._data):
            files = sorted(path.name for path in (self._data / IDENTITY_NAME).glob("*"))
        names, people = identities.stored_names(self._disk), []
        for number in sorted({*names, *map(int, filter(_A_NUMBER.fullmatch, files))}):
            former = (self._key_in(file) for file in files if file.startswith(f"{number}.copied-"))
            person = Person(number, "", self._key_in(str(number)), tuple(former))
            if number not in names and (name := self._last_played_as(person)):
                names[number] = distinct(name, names.values())
            people.append(replace(person, name=names.get(number, "")))
        return people

    def _key_in(self, file: str) -> bytes:
        secret = identities.stored_secret(self._disk, file)
        return SigningKey(secret).public if secret else b""

    def _last_played_as(self, person: Person) -> str:
        if person.keys not in self._played_as:
            latest = islice(latest_under(self._data, person.keys), _SEATS_ASKED)
            seated = (player for name in latest for player in self._players_in(name))
            names = (clean(player.name) for player in seated if player.key in person.keys)
            self._played_as[person.keys] = next(names, "")
        return self._played_as[person.keys]

    def _players_in(self, name: str) -> tuple[Player, ...]:
        folder = SeatFolder(self._disk, name)
        with suppress(NodeError):
            if record := folder.record():
                return folder.players() or record.charter.players
        return ()

    def named(self, name: str) -> Person | None:
        """Whoever has that name, whatever its letter case and accents."""
        return _named(self.people(), name)

    def present(self) -> Person | None:
        """Whoever was last chosen to play, or else the first. A new home has nobody."""
        number = identities.stored_present(self._disk)
        return min(self.people(), key=lambda person: person.number != number, default=None)

    def make_present(self, person: Person) -> None:
        identities.store_present(self._disk, person.number)

    def add(self, name: str) -> Person:
        """A new person with a key of their own, unless someone has that name already."""
        with self.alone():
            people = self._read()
            number = max((person.number for person in people), default=0) + 1
            return _named(people, name) or self._put(people, Person(number, name))

    def rename(self, person: Person, name: str) -> Person | None:
        """They keep their key and their games. None if someone else has that name."""
        with self.alone():
            others = [other for other in self._read() if other.number != person.number]
            return None if _named(others, name) else self._put(others, replace(person, name=name))

    def _put(self, others: list[Person], person: Person) -> Person:
        self._store([*others, person])
        if not (self._data / IDENTITY_NAME / str(person.number)).exists():
            identities.identity_of(self._disk, person.number, os.urandom)
        return replace(person, key=self._key_in(str(person.number)))

    def _store(self, people: list[Person]) -> None:
        identities.store_names(self._disk, _names_of(people))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Hold the home's lock, or two terminals that start together would choose one person."""
        if self._is_alone:
            yield
            return
        deadline = time.monotonic() + _LOCK_PATIENCE
        while not self._disk.claim(_LOCK):
            if time.monotonic() > deadline:
                raise NodeError("file-in-use", str(self._data / _LOCK))
        self._is_alone = True
        try:
            yield
        finally:
            self._is_alone = False
            self._disk.release(_LOCK)

    def claim(self, person: Person) -> bool:
        """Keep other terminals off that person until `release`. False if one has them."""
        if claimed := self._disk.claim(identities.lock_of(person.number)):
            self._claimed.add(person.number)
        return claimed

    def is_elsewhere(self, person: Person) -> bool:
        """Whether they sit at a table in another terminal."""
        lock = identities.lock_of(person.number)
        if person.number in self._claimed or not (self._data / lock).exists():
            return False
        with suppress(NodeError):  # A home that is read-only has nobody at a table.
            if not self._disk.claim(lock):
                return True
            self._disk.release(lock)
        return False

    def release(self) -> None:
        for number in self._claimed:
            self._disk.release(identities.lock_of(number))
        self._claimed.clear()
