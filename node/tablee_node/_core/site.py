"""What lasts while a node goes from stage to stage, and what each stage must do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from tablee_protocol import SigningKey
from tablee_protocol.wire import digest

from .. import snapshots
from .._store import Secrets
from ..commands import Command
from ..intents import Address, Options
from .gossip import Gossip
from .links import Link, Links
from .messages import Denial, Message, Role, Stance
from .world import Advert, World


class Site:
    """``room`` is the table's random name, empty until it is known and in solo play."""

    def __init__(self, world: World, secrets: Secrets, options: Options) -> None:
        self.world, self.auto, self.pace = world, options.auto, options.pace
        self.identity = SigningKey(secrets.identity)
        self.key = self.identity.public
        self._identity_secret = secrets.identity
        self.restore(secrets)
        self.links = Links(world)
        self.gossip = Gossip(world, self.links, self.identity, lambda: self.room)
        self.adverts: tuple[Advert, ...] = ()

    def restore(self, secrets: Secrets) -> None:
        self.seed, self.room, self.password = secrets.seed, secrets.room, secrets.password
        self.characters = dict(secrets.characters)

    def secrets(self) -> Secrets:
        return Secrets(self._identity_secret, self.seed, self.room, self.password, self.characters)

    def nonce(self, purpose: bytes = b"") -> bytes:
        return digest("secret/nonce", self.seed, purpose)

    def character_key(self, name: str) -> SigningKey:
        return SigningKey(digest("secret/character", self.seed, name.encode()))


class Stage(ABC):
    """Looking for a table, hosting one, or playing. A stage ends by setting ``successor``."""

    successor: "Stage | None" = None
    is_known = False
    """Whether this node's key is enough to get through the others' doors."""

    @property
    @abstractmethod
    def members(self) -> Mapping[bytes, str]:
        """The people at the table: their keys and names."""

    @abstractmethod
    def comes_to(self, key: bytes) -> Role | None:
        """What this node asks of a node that it dialled; None to hang up."""

    @abstractmethod
    def objection(self, key: bytes, role: Role) -> Denial | None:
        """Why that key cannot come in, password aside."""

    def knows(self, key: bytes) -> bool:
        """Whether that key needs no password."""
        return False

    def neighbours(self, key: bytes) -> Collection[bytes]:
        """The other people that this one says it is in touch with."""
        return ()

    def denied(self, reason: Denial) -> None:  # noqa: B027 - most stages just try again
        """A node that this one dialled has said no."""

    def incompatible(self, address: Address) -> None:  # noqa: B027 - a host dials nobody
        """The node that was dialled there speaks another version."""

    def leave(self) -> None:  # noqa: B027 - a game outlives its nodes
        """The player has chosen to quit."""

    @abstractmethod
    def joined(self, link: Link) -> None: ...

    @abstractmethod
    def receive(self, link: Link, message: Message) -> None: ...

    @abstractmethod
    def command(self, command: Command) -> None: ...

    @abstractmethod
    def poll(self) -> float:
        """Do what is due, and return when to be called again at the latest."""

    def stance(self) -> Stance:
        return Stance()

    @abstractmethod
    def snapshot(self) -> snapshots.Stage: ...

    def advert(self) -> Advert | None:
        return None

    @property
    def looking(self) -> bool:
        """Whether the stage wants to hear the network's adverts."""
        return False

    @property
    def gathering(self) -> bool:
        """Whether the poll is worth putting off for an instant: more entries are on their way."""
        return False

    def log(self) -> bytes:
        return b""
