"""What both stages of a node must do."""

from abc import abstractmethod
from collections.abc import Collection

from ... import snapshots
from ...commands import Command
from ...intents import Address
from ..links.gatekeeper import Gatekeeper
from ..links.messages import Message, PeerStatus
from ..links.open_links import Link


class NodeStage(Gatekeeper):
    """One part of a node's life: looking for a table, or being at one.

    A stage ends by setting ``successor``.
    """

    successor: "NodeStage | None" = None

    def name_of(self, key: bytes) -> str:
        """What that person is called here."""
        return "?"

    def neighbours(self, key: bytes) -> Collection[bytes]:
        """The other people that this one says it is in touch with."""
        return ()

    @abstractmethod
    def incompatible(self, address: Address) -> None:
        """The node that was dialled there speaks another version."""

    def leave(self) -> None:
        """The player has chosen to quit."""

    def receive(self, link: Link, message: Message) -> None:
        """Deal with a message from a link that has been admitted."""

    @abstractmethod
    def command(self, command: Command) -> None:
        """Do what the player asks, if it still applies."""

    @abstractmethod
    def poll(self) -> float:
        """Do what is due, and return when to be called again at the latest."""

    def status(self) -> PeerStatus | None:
        """What this node tells the whole table of itself, if it is at one."""
        return None

    @abstractmethod
    def snapshot(self) -> snapshots.Stage:
        """All that the console may show."""

    @property
    @abstractmethod
    def looking(self) -> bool:
        """Whether the stage wants to hear the network's adverts."""

    @property
    def gathering(self) -> bool:
        """Whether the poll is worth putting off for an instant: more entries are on their way."""
        return False

    def log(self) -> bytes:
        """The public log of the game, as far as it is stored."""
        return b""
