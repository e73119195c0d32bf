"""A whole node as one synchronous machine: tell it what happened, then call `Core.poll`.

Any method may raise NodeError, after which the node must stop and send nothing more.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tablee_protocol import SigningKey
from tablee_protocol.wire import DecodeError

from .. import characters, commands
from .._storage.identities import claim_identity, identity_named
from .._storage.records import Companion, Secrets
from ..errors import NodeError
from ..intents import Address, Host, Intent, Join, Options, Resume, Solo, Watch
from ..names import clean
from ..snapshots import Snapshot
from .context import NodeContext
from .environment import Advert, Environment
from .limits import MAX_COMPANIONS, MAX_VISITOR_FRAME
from .links.admission import Admission
from .links.messages import Note, read_message
from .links.open_links import Link
from .links.password import salt_password, stretch_password
from .stages.arriving import open_table, record_to_resume, stored_place
from .stages.evening import Arrival, Evening
from .stages.stage import NodeStage
from .stages.visiting import Visiting
from .table.readiness import Readiness


def _new_secrets(environment: Environment, intent: Solo | Host | Join | Watch) -> Secrets:
    if isinstance(intent, Watch):  # A spectator takes a key of its own, and leaves no trace.
        identity = environment.entropy(32)
    else:
        renew = isinstance(intent, Join) and intent.new_key
        identity = claim_identity(environment.disk, environment.entropy, renew, intent.name)
    return Secrets(identity, seed=environment.entropy(32))


def _companions(
    environment: Environment, secrets: Secrets, intent: Solo | Host | Join | Watch
) -> tuple[Companion, ...]:
    names = () if isinstance(intent, Watch) else intent.companions
    if len(names) > MAX_COMPANIONS:
        raise NodeError("table-full")
    renew = isinstance(intent, Join) and intent.new_key
    found = {identity_named(environment.disk, environment.entropy, n, renew): n for n in names}
    found.pop(secrets.identity, None)
    return tuple(Companion(clean(name) or "?", identity) for identity, name in found.items())


def _first_stage(
    context: NodeContext, secrets: Secrets, intent: Solo | Host | Join | Watch
) -> NodeStage:
    companions = _companions(context.environment, secrets, intent)
    if isinstance(intent, Join | Watch):
        return Visiting(context, secrets, companions, intent)
    if isinstance(intent, Solo):
        seats = 1 + len(companions) + len(intent.characters)
        intent = Host(intent.name, intent.game, "", intent.characters, intent.rules, seats)
    else:
        room = context.environment.entropy(16)
        password = salt_password(stretch_password(intent.password), room)
        secrets = replace(secrets, room=room, password=password)
    place = open_table(context, secrets, companions, intent)
    return Evening(context, place, Arrival("seat", Readiness(on_sight=False)))


class Core:
    """A node's logic. It hands each message and command to its present ``stage``."""

    def __init__(self, environment: Environment, intent: Intent, options: Options) -> None:
        def context_for(secrets: Secrets) -> NodeContext:
            identity = SigningKey(secrets.identity)
            return NodeContext(environment, identity, options, lambda: self.stage.room)

        if options.auto:
            characters.check(options.auto)
        self.stage: NodeStage
        if isinstance(intent, Resume):
            record = record_to_resume(environment, intent.folder)
            self.context = context = context_for(record.secrets)
            arrival = Arrival("seat", Readiness(on_sight=False), intent.at)
            self.stage = Evening(context, stored_place(context, record), arrival)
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
        in_game = link.admitted and (link.dialled or self.stage.knows(link.key))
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
        if not link.admitted:
            self._admission.receive(link, message, self.stage)
        elif isinstance(message, Note):
            context.gossip.receive(link, message, self.stage)
        else:
            self.stage.receive(link, message)

    def set_adverts(self, adverts: Sequence[Advert]) -> None:
        """Take the network's live adverts. One under this node's key may be from a copied home."""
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
        status = self.stage.status()
        return min(deadline, self.context.gossip.tell(status, self.stage)) if status else deadline

    def leave(self) -> None:
        """Tell the table, so that nobody waits for the silence to show."""
        if status := self.stage.status():
            self.context.gossip.tell(replace(status, leaving=True), self.stage)
        self.stage.leave()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.stage.snapshot(), tuple(self.context.gossip.chat))

    def _move_on(self) -> bool:
        successor = self.stage.successor
        self.stage = successor or self.stage
        return successor is not None
