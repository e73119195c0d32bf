"""How a game ended, kept beside its log so that nobody has to check the log again to know it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import Struct

from tablee_protocol import Player, Reseated

from ..errors import NodeError
from .checksums import read_checked, with_checksum
from .disk import Disk

if TYPE_CHECKING:
    from tablee_protocol import Referee


class Contender(Struct, frozen=True, array_like=True):
    """A person with their ``key``, or a character with its label.

    A character's key is left out, since it changes with the table and with who runs it.
    """

    name: str
    key: bytes | None = None
    character: str | None = None

    @classmethod
    def of(cls, player: Player) -> "Contender":
        if player.runner is None:
            return cls(player.name, key=player.key)
        return cls(player.name, character=player.character or "custom")


class Replacement(Struct, frozen=True, array_like=True):
    """One seat changing hands from ``round`` on, which is None if that is not known.

    Nobody ``left`` a seat that was added, and nobody ``joined`` one that was dropped.
    """

    round: int | None
    left: str | None
    joined: str | None


class Result(Struct, frozen=True, array_like=True):
    """The end of a game that was won. ``players`` held the seats then; ``winners`` are seats."""

    players: tuple[Contender, ...]
    totals: tuple[int, ...]
    winners: tuple[int, ...]
    replacements: tuple[Replacement, ...] = ()

    @classmethod
    def of(cls, referee: "Referee") -> "Result | None":
        """None unless the game was fairly won."""
        if referee.winners is None or referee.conviction:
            return None
        return cls(
            tuple(map(Contender.of, referee.players)),
            tuple(referee.state.totals),
            tuple(referee.winners),
            tuple(each for seating in referee.seatings for each in _replacements(seating)),
        )


def _replacements(seating: Reseated) -> Iterator[Replacement]:
    for seat, player in enumerate(seating.before):
        if seat not in seating.continues:
            yield Replacement(seating.round, player.name, None)
    for seat in seating.newcomers:
        taken, new = seating.continues[seat], seating.players[seat]
        if taken is None:
            yield Replacement(seating.round, None, new.name)
        elif Contender.of(old := seating.before[taken]) != Contender.of(new):
            yield Replacement(seating.round, old.name, new.name)


def read_result(disk: Disk, folder: str) -> Result | None:
    """None if that seat's folder holds none that can be read."""
    with suppress(NodeError):
        return read_checked(disk.read(_path(folder)) or b"", Result, _path(folder))
    return None


def write_result(disk: Disk, folder: str, result: Result | None) -> None:
    """Store the result. The log holds the same facts, so nothing stops if this fails."""
    if result and result != read_result(disk, folder):
        with suppress(NodeError):
            disk.replace(_path(folder), with_checksum(result))


def _path(folder: str) -> str:
    return f"games/{folder}/result"
