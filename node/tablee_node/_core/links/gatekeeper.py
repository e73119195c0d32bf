"""What admitting a link needs to know from the node's present stage."""

from abc import ABC, abstractmethod

from ..._storage.records import Secrets
from ..environment import Advert
from .messages import Denial, Role
from .open_links import Link


class Gatekeeper(ABC):
    """The side of a stage that decides which links come in, and takes those that do.

    Attributes:
        secrets: among them, the table's room and password. Only the stage itself replaces them.
        is_known: this node's key is enough for the others to admit it, with no password.
    """

    secrets: Secrets
    is_known = False

    @abstractmethod
    def role_towards(self, key: bytes) -> Role | None:
        """What this node asks to be for a node that it dialled; None to hang up."""

    @abstractmethod
    def objection(self, key: bytes, role: Role) -> Denial | None:
        """Why that key cannot come in, password aside."""

    def knows(self, key: bytes) -> bool:
        """Whether that key needs no password."""
        return False

    def advert(self) -> Advert | None:
        """What this node says of its table on the network; None while it has no table."""
        return None

    def welcomed(self, room: bytes) -> None:  # noqa: B027 - only a visitor has yet to learn it
        """A node that this one dialled has said yes, and named its table's room."""

    def denied(self, reason: Denial) -> None:  # noqa: B027 - most stages just try again
        """A node that this one dialled has said no."""

    @abstractmethod
    def joined(self, link: Link) -> None:
        """That link has been admitted."""
