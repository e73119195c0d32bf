"""The parts of a node that last while it goes from stage to stage."""

from collections.abc import Callable
from typing import Final

from tablee_protocol import SigningKey

from ..intents import Options, Wish
from .environment import Advert, Environment
from .limits import SPECTATOR_BYTES, RateLimit
from .links.gossip import Gossip
from .links.open_links import Links
from .links.own_people import OwnPeople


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

    @property
    def is_unattended(self) -> bool:
        """Whether nobody is there to ask: by the options, or as its people have stepped away."""
        people = (self.people[key] for key in self.people.wishing(self.people.wish))
        return self.options.unattended or all(person.stand_in for person in people)

    def said_name(self, key: bytes) -> str:
        """What that person last asked to be called; empty for someone who was never heard."""
        if key in self.people:
            return self.people[key].name
        heard = self.gossip.last_from(key)
        return heard.statuses[key].name if heard and key in heard.statuses else ""

    def wishes(self) -> dict[bytes, Wish]:
        """What the others who are here want, by key. At a shared keyboard, its people count too."""
        own = self.people.items() if self.people.share_a_keyboard else ()
        present = self.gossip.present().items()
        return {key: each.wish for key, each in present} | {key: each.wish for key, each in own}
