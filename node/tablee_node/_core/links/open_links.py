"""The node's open links, and what it knows of the other end of each."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from tablee_protocol.wire import encode

from ..environment import Environment
from ..limits import RateLimit
from .messages import Denial, Denied, Message, Position

Neighbours: TypeAlias = Callable[[bytes], Collection[bytes]]
"""For a person's key, the keys of those that it says it is in touch with: see `PeerStatus`."""


@dataclass(eq=False)
class Link:
    """One connection to another node, and what that node has said on it.

    Attributes:
        key: the other node's, as the handshake proved it.
        port: where the other node listens, or 0.
        twin_since: since when another link with the same key has been waiting for an answer.
        position: how far the other node last said that its log goes.
        told: how far this node last said that its own goes.
    """

    id: int
    key: bytes
    host: str
    port: int
    dialled: bool
    opened: float
    admitted: bool = False
    last_heard: float = 0.0
    twin_since: float | None = None
    position: Position | None = None
    told: Position | None = None
    rate_limit: RateLimit = field(default_factory=lambda: RateLimit(burst=200, rate=50))


class Links:
    """The node's links. ``open`` holds them all; iterating gives only the admitted ones.

    A node goes by the key of its first person. ``nodes`` gives it for each person of another
    computer who shares that one's keyboard.
    """

    def __init__(self, environment: Environment) -> None:
        self.open: dict[int, Link] = {}
        self.nodes: dict[bytes, bytes] = {}
        self._environment = environment

    def __iter__(self) -> Iterator[Link]:
        return iter([link for link in self.open.values() if link.admitted])

    def __contains__(self, link: Link | None) -> bool:
        return link is not None and link.id in self.open

    def node_of(self, person: bytes) -> bytes:
        return self.nodes.get(person, person)

    def people_on(self, node: bytes) -> list[bytes]:
        return [node, *(person for person, key in self.nodes.items() if key == node)]

    def to(self, person: bytes) -> list[Link]:
        node = self.node_of(person)
        return [link for link in self if link.key == node]

    def send(self, link: Link, message: Message) -> None:
        self.send_each([link], message)

    def send_each(self, links: Iterable[Link], message: Message) -> None:
        data = encode(message)
        for link in links:
            if link in self:
                self._environment.send(link.id, data)

    def drop(self, link: Link, reason: Denial | None = None) -> None:
        if reason:
            self.send(link, Denied(reason))
        if self.open.pop(link.id, None):
            self._environment.close(link.id)
