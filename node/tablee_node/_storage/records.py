"""The values that are stored for a table, and for a seat beside its entries."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from tablee_protocol import Charter, Charter2, SigningKey
from tablee_protocol.wire import Pledge, digest

Peers: TypeAlias = tuple[tuple[bytes, tuple[tuple[str, int], ...]], ...]
"""People's keys, each with the addresses where they were last found."""


class Secrets(Struct, frozen=True, array_like=True):
    """What makes this node a member of a table. It lasts from one game to the next.

    ``room`` names the table on the network, and is empty for solo play. ``password`` is stretched
    and, except in a seat of format 1, salted. ``characters`` says, by seat name, what plays each
    character that this node runs.
    """

    identity: bytes
    seed: bytes
    room: bytes = b""
    password: bytes | None = None
    characters: dict[str, str] = {}

    def character_key(self, name: str, companion: bytes | None = None) -> SigningKey:
        """The key of the character that this node runs under that name.

        A kept key cannot change its runner, so it is another key if that is a ``companion``.
        """
        runner = [companion] if companion else []
        return SigningKey(digest("secret/character", self.seed, name.encode(), *runner))


class Companion(Struct, frozen=True, array_like=True):
    """Someone who shares the keyboard of a node's first person, with their own key's secret."""

    name: str
    identity: bytes


def _public_keys(secrets: Secrets, companions: Iterable[Companion] = ()) -> tuple[bytes, ...]:
    identities = (secrets.identity, *(companion.identity for companion in companions))
    return tuple(SigningKey(identity).public for identity in identities)


class SeatRecord(Struct, frozen=True, array_like=True):
    """All that is needed to take a seat again. It is written before the seat signs.

    Only seats of format 1 fill ``earlier_keys``, the people of the games that this one continues,
    and ``onlookers``, those of them who were eliminated.
    """

    charter: Charter
    secrets: Secrets
    created: float
    earlier_keys: tuple[bytes, ...] = ()
    onlookers: tuple[bytes, ...] = ()

    @property
    def keys(self) -> tuple[bytes, ...]:
        """Those of the people at this keyboard. The folder is named after the first."""
        return _public_keys(self.secrets)


class SeatRecord2(SeatRecord, frozen=True, array_like=True):
    """The record of a seat in a game of format 2."""

    charter: Charter2
    companions: tuple[Companion, ...] = ()

    @property
    def keys(self) -> tuple[bytes, ...]:
        return _public_keys(self.secrets, self.companions)


class SeatStatus(Struct, frozen=True, array_like=True):
    """A seat's summary, for lists. Losing it loses nothing of the game.

    ``carried_to`` is the folder of the game that took over its totals. ``port`` and ``peers`` are
    read only for a seat that has no `TableRecord` yet.
    """

    rounds: int = 0
    totals: tuple[int, ...] = ()
    finished: bool = False
    cheated: bool = False
    forgotten: bool = False
    left_out: str = ""  # Someone who signed to go on without this seat.
    carried_to: str | None = None
    port: int = 0
    peers: Peers = ()
    failures: tuple[str, ...] = ()  # The seat name of a home-made character, each time it failed.


class TableRecord(Struct, frozen=True, array_like=True):
    """This node's place at one table. It is stored before the node tells any nonce.

    Attributes:
        game: the folder of the last game in which it had a seat. No other may sign again.
        seated: it still signs for that seat.
        in_lobby: it was ready for a game that has not started here, so `resume` comes back.
        host: the key of whoever opened the table.
        setup: the game that it was ready for, or that it hosts.
        starts_at: the number of seats at which a host's first game starts by itself.
        known: the people of the table's earlier games.
        nodes: for each of them who shares another's keyboard, their key and their node's.
    """

    secrets: Secrets
    pledge: Pledge
    name: str
    game: str | None = None
    seated: bool = False
    in_lobby: bool = False
    host: bytes = b""
    setup: Charter2 | None = None
    starts_at: int | None = None
    known: tuple[bytes, ...] = ()
    port: int = 0
    peers: Peers = ()
    companions: tuple[Companion, ...] = ()
    nodes: tuple[tuple[bytes, bytes], ...] = ()

    @property
    def keys(self) -> tuple[bytes, ...]:
        """Those of the people at this keyboard. The file is named after the first."""
        return _public_keys(self.secrets, self.companions)
