"""All that the node's logic needs from outside. `_runtime` and the simulation each provide it."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from .._storage.disk import Disk
from ..intents import Address


class Environment(Protocol):
    """A node's disk, clock, randomness and network."""

    @property
    def disk(self) -> Disk: ...

    @property
    def unlisted(self) -> bool:
        """Whether advertising has failed, so that this node can be found only by its address."""

    @property
    def offline(self) -> bool:
        """Whether this node has no address from which it could reach another computer."""

    def now(self) -> float:
        """Monotonic seconds."""

    def date(self) -> float:
        """Unix time, used only to order stored games."""

    def entropy(self, size: int) -> bytes: ...

    def note_reading(self, share: float) -> None:
        """So much of a stored game has been read back, from 0 to 1. It may raise, to give up."""

    def addresses(self) -> tuple[Address, ...]:
        """Where this node listens, the likeliest to be reached first."""

    def address_for(self, peer: str) -> Address | None:
        """Where a node on that host could reach this one, if anywhere."""

    def dial(self, addresses: Sequence[Address], key: bytes | None) -> None:
        """Try for one link to that key, or to whoever answers. Success is `Core.opened`."""

    def send(self, link: int, data: bytes) -> None: ...

    def close(self, link: int) -> None:
        """Close a link, after what was sent on it."""


class Advert(Struct, frozen=True):
    """What one node says of its table on the network. Nothing in it is proved."""

    version: int
    room: bytes
    key: bytes
    seat: int
    table: str
    host: str
    game: str
    players: int
    capacity: int
    state: Literal["lobby", "playing", "over"]
    locked: bool
    addresses: tuple[Address, ...] = ()
