"""A whole node as one synchronous machine: tell it what happened, then call `Core.poll`.

Any method may raise NodeError, after which the node must stop and send nothing more.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tablee_protocol.wire import DecodeError

from .. import characters, commands, games
from .._store import SeatFolder, Secrets, claim_identity, reserve_identity
from ..errors import NodeError
from ..intents import Address, Host, Intent, Join, Options, Resume, Solo, Watch
from ..snapshots import Snapshot
from .door import Door
from .hosting import Hosting
from .limits import MAX_VISITOR_FRAME
from .links import Link
from .messages import Note, read_message
from .password import stretched
from .seated import Seated
from .site import Site, Stage
from .visiting import Visiting
from .world import Advert, World


def _begin(world: World, intent: Intent, options: Options) -> tuple[Site, Stage]:
    if isinstance(intent, Resume):
        return _resume(world, intent, options)
    # A spectator is nobody: it takes a key of its own and leaves no trace.
    watching = isinstance(intent, Watch)
    renew = isinstance(intent, Join) and intent.new_key
    identity = world.entropy(32) if watching else claim_identity(world.disk, world.entropy, renew)
    site = Site(world, Secrets(identity, seed=world.entropy(32)), options)
    match intent:
        case Solo(name, game, cast, rules):
            return site, Hosting(site, Host(name, game, "", cast, rules, players=len(cast) + 1))
        case Host():
            site.room, site.password = world.entropy(16), stretched(intent.password)
            return site, Hosting(site, intent)
        case Join() | Watch():
            site.password = stretched(intent.password)
            return site, Visiting(site, intent)


def _resume(world: World, intent: Resume, options: Options) -> tuple[Site, Stage]:
    folder = SeatFolder(world.disk, intent.folder)
    while sequel := folder.sequel():
        folder = sequel
    founding = folder.founding()
    if founding is None:
        raise NodeError("no-such-game", folder.name)
    games.find(founding.charter.game, founding.charter.revision)  # Before anything is changed.
    if not folder.claim():
        raise NodeError("already-running", founding.charter.table)
    # Giving an address is a way to ask again, in case the news was false.
    if (informer := folder.status().left_out) and not intent.at:
        raise NodeError("left-out", informer)
    folder.update(forgotten=False, left_out="")
    reserve_identity(world.disk, founding.secrets.identity)
    site = Site(world, founding.secrets, options)
    return site, Seated(site, folder, founding, hint=intent.at)


class Core:
    def __init__(self, world: World, intent: Intent, options: Options) -> None:
        if options.auto:
            characters.check(options.auto)
        self.site, self.stage = _begin(world, intent, options)
        self._door = Door(self.site)

    def opened(self, link: int, key: bytes, host: str, port: int, *, dialled: bool) -> None:
        """A link to the holder of ``key`` is up. ``port`` is the one dialled, or 0."""
        new = Link(link, key, host, port, dialled, self.site.world.now())
        self.site.links.open[link] = new
        if dialled:
            self._door.knock(new, self.stage)

    def closed(self, link: int) -> None:
        self.site.links.open.pop(link, None)

    def incompatible(self, address: Address) -> None:
        """The node that was dialled there speaks another version."""
        self.stage.incompatible(address)

    def received(self, link: int, data: bytes) -> None:
        if link in self.site.links.open:
            self._receive(self.site.links.open[link], data)
            self._move_on()

    def _receive(self, link: Link, data: bytes) -> None:
        site = self.site
        link.last_heard = site.world.now()
        # Seats in a game may talk as fast as they play; anyone else has little to say.
        in_game = link.role == "seat" and (link.dialled or self.stage.is_known)
        if not in_game and (
            len(data) > MAX_VISITOR_FRAME or not link.budget.spend(site.world.now())
        ):
            site.links.drop(link)
            return
        try:
            message = read_message(data)
        except DecodeError:
            site.links.drop(link)
            return
        if link.role is None:
            self._door.receive(link, message, self.stage)
        elif not isinstance(message, Note):
            self.stage.receive(link, message)
        elif link.role == "seat":  # A spectator could only replay old notes.
            stage = self.stage
            site.gossip.receive(link, message, stage.members, stage.neighbours)

    def sighted(self, adverts: Sequence[Advert]) -> None:
        """These are the live adverts of the network now."""
        self.site.adverts = tuple(advert for advert in adverts if advert.key != self.site.key)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Say(text):
                self.site.gossip.say(text)
            case commands.SetPace(pace):
                self.site.pace = pace
            case _:
                self.stage.command(command)
        self._move_on()

    def poll(self) -> float:
        """Do what is due, and return when to be called again if nothing happens."""
        self._door.expire()
        deadline = self.stage.poll()
        while self._move_on():
            deadline = self.stage.poll()
        return min(deadline, self.site.gossip.tell(self.stage.stance(), self.stage.members))

    def leave(self) -> None:
        """Tell the table, so that nobody waits for the silence to show."""
        self.site.gossip.tell(replace(self.stage.stance(), leaving=True), self.stage.members)
        self.stage.leave()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.stage.snapshot(), tuple(self.site.gossip.chat))

    def _move_on(self) -> bool:
        successor = self.stage.successor
        self.stage = successor or self.stage
        return successor is not None
