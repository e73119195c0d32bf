"""What every stage of a node must do."""

from abc import abstractmethod
from collections.abc import Collection, Mapping

from ... import snapshots
from ...commands import Command
from ...intents import Address
from ..links.gatekeeper import Gatekeeper
from ..links.messages import Message, PeerStatus
from ..links.open_links import Link


class NodeStage(Gatekeeper):
    """One part of a node's life: looking for a table, hosting one, playing or watching.

    A stage ends by setting ``successor``, to which it hands its ``secrets``.
    """

    successor: "NodeStage | None" = None

    @property
    @abstractmethod
    def members(self) -> Mapping[bytes, str]:
        """The people at the table: their keys and names."""

    def neighbours(self, key: bytes) -> Collection[bytes]:
        """The other people that this one says it is in touch with."""
        return ()

    def incompatible(self, address: Address) -> None:
        """The node that was dialled there speaks another version."""

    def leave(self) -> None:
        """The player has chosen to quit."""

    @abstractmethod
    def receive(self, link: Link, message: Message) -> None:
        """Deal with a message from a link that has been admitted."""

    @abstractmethod
    def command(self, command: Command) -> None:
        """Do what the player asks, if it still applies."""

    @abstractmethod
    def poll(self) -> float:
        """Do what is due, and return when to be called again at the latest."""

    def status(self) -> PeerStatus:
        """What this node tells the whole table of itself."""
        return PeerStatus()

    @abstractmethod
    def snapshot(self) -> snapshots.Stage:
        """All that the console may show."""

    @property
    def looking(self) -> bool:
        """Whether the stage wants to hear the network's adverts."""
        return False

    @property
    def gathering(self) -> bool:
        """Whether the poll is worth putting off for an instant: more entries are on their way."""
        return False

    def log(self) -> bytes:
        """The public log of the game, as far as it is stored."""
        return b""
