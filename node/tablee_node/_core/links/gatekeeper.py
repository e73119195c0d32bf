"""What admitting a link needs to know from the node's present stage."""

from abc import ABC, abstractmethod
from typing import Literal

from ..environment import Advert
from .messages import Denial, Knock
from .open_links import Link


class Gatekeeper(ABC):
    """The side of a stage that decides which links come in, and takes those that do."""

    @property
    def room(self) -> bytes:
        """The table's; empty while the node has yet to find one."""
        return b""

    @abstractmethod
    def password(self, room: bytes) -> bytes | None:
        """What this node proves, or asks for, at the table with that room."""

    @abstractmethod
    def knock(self, key: bytes, port: int) -> Knock | None:
        """What this node says to one that it dialled; None to hang up."""

    @abstractmethod
    def objection(self, key: bytes, knock: Knock) -> Denial | None:
        """Why that key cannot come in, password aside."""

    def knows(self, key: bytes) -> bool:
        """Whether that key has had a seat at this table, and so needs no password."""
        return False

    def advert(self) -> Advert | None:
        """What this node says of its table on the network; None while it has nothing to say."""
        return None

    @abstractmethod
    def denied(self, reason: Denial | Literal["password-unproved"]) -> None:
        """A node that this one dialled has said no, or keeps failing to prove the password."""

    @abstractmethod
    def joined(self, link: Link, room: bytes) -> None:
        """That link has been admitted, at the table with that room."""
