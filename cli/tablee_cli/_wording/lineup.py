"""Who sits where at one moment of a game, and who has sat there before."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tablee_node.names import clean, distinct
from tablee_protocol import Event, Player, Reseated

from .._text.cast_names import seat_name
from ..games._wording import Wording

T = TypeVar("T")


class Occupant(Struct, frozen=True):
    """A person or a character who holds a seat or has held one, as they last sat down.

    ``name`` is printable and no other occupant has it, whatever the log's author wrote.
    """

    name: str
    player: Player


class Lineup(Struct, frozen=True):
    """The seats of a game between two seatings.

    Attributes:
        players: who holds each seat.
        occupants: everyone who has held a seat so far, in their order of arrival.
        columns: each seat's place among ``occupants``, which is its column on a score sheet.
        reader: the key that is addressed as "you".
    """

    players: tuple[Player, ...] = ()
    occupants: tuple[Occupant, ...] = ()
    columns: tuple[int, ...] = ()
    reader: bytes | None = None

    @classmethod
    def of(cls, players: Sequence[Player]) -> "Lineup":
        """The first lineup of a game, whose charter seats these players."""
        return cls()._seat(players)

    def after(self, events: Iterable[Event]) -> "Lineup":
        """The lineup once the seatings among these events have taken place."""
        lineup = self
        for event in events:
            if isinstance(event, Reseated):
                lineup = lineup._seat(event.players)
        return lineup

    def _seat(self, players: Sequence[Player]) -> "Lineup":
        occupants, columns = list(self.occupants), list[int]()
        known = {occupant.player.key: column for column, occupant in enumerate(occupants)}
        keys = {player.key for player in players}
        for seat, player in enumerate(players):
            namesakes = (
                column
                for column, occupant in enumerate(occupants)
                if occupant.player.key not in keys and _is_same_character(occupant.player, player)
            )
            column = known.get(player.key, next(namesakes, len(occupants)))
            others = [occupant.name for place, occupant in enumerate(occupants) if place != column]
            if column < len(occupants) and occupants[column].player.name == player.name:
                name = occupants[column].name
            else:
                name = distinct(clean(player.name) or f"#{seat + 1}", others)
            occupants[column : column + 1] = [Occupant(name, player)]
            columns.append(column)
        return Lineup(tuple(players), tuple(occupants), tuple(columns), self.reader)

    @property
    def names(self) -> list[str]:
        """Each seat's name."""
        return [self.occupants[column].name for column in self.columns]

    @property
    def former(self) -> list[int]:
        """The columns of those who no longer have a seat."""
        return [column for column in range(len(self.occupants)) if column not in self.columns]

    def by_column(self, by_seat: Iterable[T]) -> dict[int, T]:
        return dict(zip(self.columns, by_seat, strict=True))

    def worded(self, words: Wording) -> Wording:
        """The same wording, with these seats' names and the reader in their place among them."""
        mine = (seat for seat, player in enumerate(self.players) if player.key == self.reader)
        seats = zip(self.players, self.names, strict=True)
        names = [seat_name(words.t, player.character, name) for player, name in seats]
        return replace(words, names=names, seat=next(mine, None))

    def stretches(self, events: Sequence[Event]) -> Iterator[tuple["Lineup", int, int]]:
        """Each lineup from this one on, with the bounds of its events. A seating lies between."""
        lineup, start = self, 0
        for place, event in enumerate(events):
            if isinstance(event, Reseated):
                yield lineup, start, place
                lineup, start = lineup.after([event]), place + 1
        yield lineup, start, len(events)


def _is_same_character(old: Player, new: Player) -> bool:
    """A character gets a new key when another computer runs it, and is the same to the players."""
    are_characters = old.runner is not None and new.runner is not None
    return are_characters and (old.name, old.character) == (new.name, new.character)
