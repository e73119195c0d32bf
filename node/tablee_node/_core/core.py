"""A whole node as one synchronous machine: tell it what happened, then call `Core.poll`.

Any method may raise NodeError, after which the node must stop and send nothing more.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tablee_protocol import SigningKey
from tablee_protocol.wire import DecodeError

from .. import characters, commands, games
from .._storage.disk import Disk
from .._storage.identities import claim_identity, reserve_identity
from .._storage.records import SeatRecord, Secrets
from .._storage.seat_folder import SeatFolder
from ..errors import NodeError
from ..intents import Address, Host, Intent, Join, Options, Resume, Solo, Watch
from ..snapshots import Snapshot
from .context import NodeContext
from .environment import Advert, Environment
from .limits import MAX_VISITOR_FRAME
from .links.admission import Admission
from .links.messages import Note, read_message
from .links.open_links import Link
from .links.password import stretch_password
from .stages.hosting import Hosting
from .stages.seated import Seated
from .stages.stage import NodeStage
from .stages.visiting import Visiting


def _new_secrets(environment: Environment, intent: Solo | Host | Join | Watch) -> Secrets:
    if isinstance(intent, Watch):  # A spectator takes a key of its own, and leaves no trace.
        identity = environment.entropy(32)
    else:
        renew = isinstance(intent, Join) and intent.new_key
        identity = claim_identity(environment.disk, environment.entropy, renew)
    return Secrets(identity, seed=environment.entropy(32))


def _first_stage(
    context: NodeContext, secrets: Secrets, intent: Solo | Host | Join | Watch
) -> NodeStage:
    if isinstance(intent, Solo):
        seats = len(intent.characters) + 1
        host = Host(intent.name, intent.game, "", intent.characters, intent.rules, seats)
        return Hosting(context, secrets, host)
    secrets = replace(secrets, password=stretch_password(intent.password))
    if isinstance(intent, Host):
        return Hosting(context, replace(secrets, room=context.environment.entropy(16)), intent)
    return Visiting(context, secrets, intent)


def _claim_seat(disk: Disk, intent: Resume) -> tuple[SeatFolder, SeatRecord]:
    """Lock the seat to resume, which is in the last of its game's sequels."""
    folder = SeatFolder(disk, intent.folder)
    while sequel := folder.sequel():
        folder = sequel
    record = folder.record()
    if record is None:
        raise NodeError("no-such-game", folder.name)
    games.find(record.charter.game, record.charter.revision)  # It raises before anything changes.
    if not folder.claim():
        raise NodeError("already-running", record.charter.table)
    # A player who was told that the others went on may give an address to check for themselves.
    if (informer := folder.status().left_out) and not intent.at:
        raise NodeError("left-out", informer)
    folder.update(forgotten=False, left_out="")
    reserve_identity(disk, record.secrets.identity)
    return folder, record


class Core:
    """A node's logic. It hands each message and command to its present ``stage``."""

    def __init__(self, environment: Environment, intent: Intent, options: Options) -> None:
        def context_for(secrets: Secrets) -> NodeContext:
            identity = SigningKey(secrets.identity)
            return NodeContext(environment, identity, options, lambda: self.stage.secrets.room)

        if options.auto:
            characters.check(options.auto)
        self.stage: NodeStage
        if isinstance(intent, Resume):
            folder, record = _claim_seat(environment.disk, intent)
            self.context = context = context_for(record.secrets)
            self.stage = Seated(context, folder, record, hint=intent.at)
        else:
            secrets = _new_secrets(environment, intent)
            self.context = context = context_for(secrets)
            self.stage = _first_stage(context, secrets, intent)
        self._admission = Admission(environment, context.key, context.links, context.gossip)

    def opened(self, link: int, key: bytes, host: str, port: int, *, dialled: bool) -> None:
        """A link to the holder of ``key`` is up. ``port`` is the one dialled, or 0."""
        new = Link(link, key, host, port, dialled, self.context.environment.now())
        self.context.links.open[link] = new
        if dialled:
            self._admission.knock(new, self.stage)

    def closed(self, link: int) -> None:
        self.context.links.open.pop(link, None)

    def incompatible(self, address: Address) -> None:
        """The node that was dialled there speaks another version."""
        self.stage.incompatible(address)

    def received(self, link: int, data: bytes) -> None:
        if link in self.context.links.open:
            self._receive(self.context.links.open[link], data)
            self._move_on()

    def _receive(self, link: Link, data: bytes) -> None:
        context = self.context
        link.last_heard = context.environment.now()
        # Seats in a game may talk as fast as they play; anyone else has little to say.
        in_game = link.role == "seat" and (link.dialled or self.stage.is_known)
        if not in_game and (
            len(data) > MAX_VISITOR_FRAME or not link.rate_limit.spend(context.environment.now())
        ):
            context.links.drop(link)
            return
        try:
            message = read_message(data)
        except DecodeError:
            context.links.drop(link)
            return
        if link.role is None:
            self._admission.receive(link, message, self.stage)
        elif not isinstance(message, Note):
            self.stage.receive(link, message)
        elif link.role == "seat":  # A spectator could only replay old notes.
            stage = self.stage
            context.gossip.receive(link, message, stage.members, stage.neighbours)

    def set_adverts(self, adverts: Sequence[Advert]) -> None:
        """These are the live adverts of the network now. A copy of this home has this key too."""
        self.context.adverts = tuple(adverts)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Say(text):
                self.context.gossip.say(text)
            case commands.SetPace(pace):
                self.context.pace = pace
            case _:
                self.stage.command(command)
        self._move_on()

    def poll(self) -> float:
        """Do what is due, and return when to be called again if nothing happens."""
        self._admission.expire()
        deadline = self.stage.poll()
        while self._move_on():
            deadline = self.stage.poll()
        return min(deadline, self.context.gossip.tell(self.stage.status(), self.stage.members))

    def leave(self) -> None:
        """Tell the table, so that nobody waits for the silence to show."""
        self.context.gossip.tell(replace(self.stage.status(), leaving=True), self.stage.members)
        self.stage.leave()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.stage.snapshot(), tuple(self.context.gossip.chat))

    def _move_on(self) -> bool:
        successor = self.stage.successor
        self.stage = successor or self.stage
        return successor is not None
