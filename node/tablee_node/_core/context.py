"""The parts of a node that last while it goes from stage to stage."""

from collections.abc import Callable
from typing import Final

from tablee_protocol import SigningKey

from ..intents import Options
from .environment import Advert, Environment
from .links.gossip import Gossip
from .links.open_links import Links


class NodeContext:
    """What every stage works with: the environment, the node's key, its links and its gossip.

    ``auto`` is the character that plays this node's own seat, if any. Only ``pace`` and ``adverts``
    ever change, and only `Core` sets them. What belongs to a table is in each stage's ``secrets``.
    """

    def __init__(
        self,
        environment: Environment,
        identity: SigningKey,
        options: Options,
        room: Callable[[], bytes],
    ) -> None:
        self.environment: Final = environment
        self.identity: Final = identity
        self.key: Final = identity.public
        self.auto: Final = options.auto
        self.links: Final = Links(environment)
        self.gossip: Final = Gossip(environment, self.links, identity, room)
        self.pace = options.pace
        self.adverts: tuple[Advert, ...] = ()
