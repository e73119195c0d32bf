"""The parts of a node that last while it goes from stage to stage."""

from collections.abc import Callable
from typing import Final

from tablee_protocol import SigningKey

from ..intents import Options
from .environment import Advert, Environment
from .limits import SPECTATOR_BYTES, RateLimit
from .links.gossip import Gossip
from .links.open_links import Links
from .people import OwnPeople


class NodeContext:
    """What every stage works with: the environment, the node's key, its links and its gossip.

    ``people`` is filled once the node has a place at a table. Only `Core` sets ``pace`` and
    ``adverts``. ``for_spectators`` limits the bytes of logs sent to those who have had no seat.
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
        self.options: Final = options
        self.people: Final = OwnPeople()
        self.links: Final = Links(environment)
        self.gossip: Final = Gossip(environment, self.links, identity, self.people, room)
        self.for_spectators: Final = RateLimit(burst=4 * SPECTATOR_BYTES, rate=SPECTATOR_BYTES)
        self.pace = options.pace
        self.adverts: tuple[Advert, ...] = ()
