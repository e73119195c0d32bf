"""The node's open links, and what it knows of the other end of each."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from tablee_protocol.wire import encode

from .limits import Budget
from .messages import Denial, Denied, Message, Position, Role
from .world import World

Neighbours: TypeAlias = Callable[[bytes], Collection[bytes]]
"""For a person's key, the keys of those that it says it is in touch with: see `Stance`."""


@dataclass(eq=False)
class Link:
    """``key`` was proved by the handshake. ``role`` is None until the link is through the door.

    ``port`` is where the other end listens, or 0; ``position`` is what it last said it has, and
    ``told`` what this node last said. ``rival_since`` is when a newcomer first showed its key.
    """

    id: int
    key: bytes
    host: str
    port: int
    dialled: bool
    opened: float
    role: Role | None = None
    last_heard: float = 0.0
    rival_since: float | None = None
    position: Position | None = None
    told: Position | None = None
    budget: Budget = field(default_factory=lambda: Budget(burst=200, rate=50))


class Links:
    """Iterating gives the links that are through the door."""

    def __init__(self, world: World) -> None:
        self.open: dict[int, Link] = {}
        self._world = world

    def __iter__(self) -> Iterator[Link]:
        return iter([link for link in self.open.values() if link.role])

    def __contains__(self, link: Link | None) -> bool:
        return link is not None and link.id in self.open

    def to(self, key: bytes) -> list[Link]:
        return [link for link in self if link.key == key]

    def send(self, link: Link, message: Message) -> None:
        self.send_each([link], message)

    def send_each(self, links: Iterable[Link], message: Message) -> None:
        data = encode(message)
        for link in links:
            if link in self:
                self._world.send(link.id, data)

    def drop(self, link: Link, reason: Denial | None = None) -> None:
        if reason:
            self.send(link, Denied(reason))
        if self.open.pop(link.id, None):
            self._world.close(link.id)
