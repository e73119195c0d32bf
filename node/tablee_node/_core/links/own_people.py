"""The people who are at this computer: one, or several who share its keyboard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tablee_protocol import Player, SigningKey

from ..._storage.records import TableRecord
from ...intents import Wish
from ...names import clean
from ...snapshots import Keyboard, LocalPerson


@dataclass
class OwnPerson:
    """Someone at this computer. ``stand_in`` is the character that plays their hand for now."""

    identity: SigningKey
    name: str
    wish: Wish = "seat"
    stand_in: str | None = None


class OwnPeople(dict[bytes, OwnPerson]):
    """This node's people, by key. The first one's key is also the node's, on links and on disk."""

    def follow(self, record: TableRecord) -> None:
        """Take their keys and names from the table's record. A table never loses one of them."""
        companions = ((each.identity, each.name) for each in record.companions)
        for secret, name in ((record.secrets.identity, record.name), *companions):
            identity = SigningKey(secret)
            self.setdefault(identity.public, OwnPerson(identity, name)).name = name

    @property
    def share_a_keyboard(self) -> bool:
        return len(self) > 1

    @property
    def wish(self) -> Wish:
        """What they want together: a seat if any of them does."""
        wishes = {person.wish for person in self.values()}
        return "seat" if "seat" in wishes else "go" if "go" in wishes else "watch"

    def wishing(self, wish: Wish) -> dict[bytes, str]:
        """The names of those who want that, by key."""
        return {key: person.name for key, person in self.items() if person.wish == wish}

    def meant_by(self, key: bytes | None) -> list[OwnPerson]:
        """Whom a command is for: the person with that key, or with None all of them."""
        return [person for own, person in self.items() if key in (None, own)]

    def seats_in(self, players: Iterable[Player]) -> dict[bytes, int]:
        """The seat of each of them who is among those players, in the keyboard's order."""
        seats = {player.key: seat for seat, player in enumerate(players) if player.runner is None}
        return {key: seats[key] for key in self if key in seats}

    def keyboard(self, players: Sequence[Player]) -> Keyboard | None:
        """How a snapshot lists them, with their seats among those players. None for one person."""
        if not self.share_a_keyboard:
            return None
        seats = self.seats_in(players)
        names = {key: clean(players[seat].name) for key, seat in seats.items()}
        return Keyboard(
            tuple(
                LocalPerson(
                    names.get(key, each.name), key, seats.get(key), each.wish, each.stand_in
                )
                for key, each in self.items()
            )
        )
