"""The stage of a game in which this node holds a seat."""

from typing import Literal

from msgspec.structs import replace

from tablee_protocol import Charter

from ... import commands
from ..._storage.records import SeatRecord, Secrets
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...intents import Address
from ...snapshots import OwnSeat, SequelOptions, Table
from ..context import NodeContext
from ..drafts import with_nonces
from ..environment import Advert
from ..game.ending import Ending
from ..game.local_seats import LocalSeats
from ..limits import BEAT
from ..links.addresses import usable
from ..links.messages import VERSION, Denial, Have, Message, PeerStatus, Role
from ..links.open_links import Link
from ..sequels import Sequels
from .in_game import InGame
from .watching import Watching

# A home-made character that has failed so often gives its seat to the expert. It might otherwise
# stop the game after every resume.
_MAX_FAILURES = 2


def take_seat(
    context: NodeContext, secrets: Secrets, charter: Charter, before: "Seated | None" = None
) -> "Seated":
    """Store the seat's secrets, unless they are stored already, and only then sit down."""
    folder = SeatFolder(context.environment.disk, folder_name(charter.id, context.key))
    if not folder.claim():
        raise NodeError("already-running", charter.table)
    record = folder.record()
    if record is None:
        keys = before.keys_for_sequel() if before else ((), ())
        record = SeatRecord(charter, secrets, context.environment.date(), *keys)
        folder.create(record)
    return Seated(context, folder, record, before)


class Seated(InGame):
    """The stage of a player. To following the game, it adds signing, storing and sequels.

    ``hint`` is another player's address, which this one gave when resuming.
    """

    is_known = True

    def __init__(
        self,
        context: NodeContext,
        folder: SeatFolder,
        record: SeatRecord,
        before: InGame | None = None,
        hint: Address | None = None,
    ) -> None:
        status = folder.status()
        working = {
            name: spec
            for name, spec in record.secrets.characters.items()
            if status.failures.count(name) < _MAX_FAILURES
        }
        secrets = replace(record.secrets, characters=working)
        super().__init__(context, secrets, record.charter, folder, before, record.onlookers)
        for key, addresses in status.peers:
            self.address_book.known.setdefault(key, usable(addresses))
        self._folder, self._record, self._hint = folder, record, hint
        self._local_seats = LocalSeats(self.ledger, context, secrets, self._note_failure)
        self._me = self._local_seats.person.number
        self._sequels = Sequels(self.referee, context, secrets, self.others, self._me)
        self._ending = Ending(self.ledger, self.others, folder)
        self._stored_contacts: object = None
        self._called_a_copy: float | None = None

    def _note_failure(self, name: str) -> None:
        self._folder.update(failures=(*self._folder.status().failures, name))

    def keys_for_sequel(self) -> tuple[tuple[bytes, ...], tuple[bytes, ...]]:
        """A sequel's `SeatRecord.earlier_keys` and `SeatRecord.onlookers`."""
        referee, record = self.referee, self._record
        cheat = referee.conviction and self.others.runner(referee.conviction.seat)
        out = [
            key
            for seat, key in self.others.keys.items()
            if referee.state.standing(seat) is None and seat != cheat
        ]
        earlier = dict.fromkeys([*self.members, *record.earlier_keys])
        return tuple(earlier), tuple(dict.fromkeys([*out, *record.onlookers]))

    def role_towards(self, key: bytes) -> Role | None:
        return "seat" if key in self.members else None

    def knows(self, key: bytes) -> bool:
        # Someone who was left out comes in as a spectator, to be told so.
        return key in self.members or key in self._record.earlier_keys

    def objection(self, key: bytes, role: Role) -> Denial | None:
        return None if role == "watch" or self.knows(key) else "game-started"

    def denied(self, reason: Denial) -> None:
        """A copy of a seat that is being played stops before it can sign a second story.

        One player's word is not enough: any other has had time to let this node in.
        """
        if reason == "same-identity" and not (self.others.may_sign() or self.others.linked()):
            now = self.context.environment.now()
            if self._called_a_copy is None:
                self._called_a_copy = now
            elif now >= self._called_a_copy + BEAT:
                raise NodeError("seat-in-use", self.charter.table)

    def incompatible(self, address: Address) -> None:
        if address == self._hint and not self.others.linked():
            raise NodeError("incompatible", str(address))
        super().incompatible(address)

    def receive(self, link: Link, message: Message) -> None:
        super().receive(link, message)
        if isinstance(message, Have):
            self._ending.hear(link.key, message.position)

    def hear_of(self, sequel: Charter, link: Link) -> None:
        seats_me = any(player.key == self.context.key for player in sequel.players)
        if seats_me and self._sequels.was_agreed(sequel):
            self._go_on(sequel)
        elif link.key in self.members and self.referee.winners is None:
            (informer,) = (seat for seat, key in self.others.keys.items() if key == link.key)
            self.others.gone_on.add(informer)
            if not seats_me and self._is_deserted(sequel, informer):
                self._be_left_out(sequel, self.members[link.key])

    def _is_deserted(self, sequel: Charter, informer: int) -> bool:
        """Whether every other player has left or agreed too: one peer's word is not enough."""
        draft, playing = with_nonces(sequel, {}), self.others.needed() - {informer}
        return all(
            status.leaving or (status.wish is not None and status.wish.draft == draft)
            for seat, status in self.others.statuses().items()
            if seat in playing
        )

    def _be_left_out(self, sequel: Charter, informer: str) -> None:
        self.ledger.save()
        self._folder.update(left_out=informer or "?")
        if self.referee.state.standing(self._me):
            raise NodeError("left-out", informer)
        self._folder.release()
        self.successor = Watching(self.context, self.secrets, sequel, self)

    def _go_on(self, sequel: Charter) -> None:
        self.flush()
        self._folder.update(sequel=folder_name(sequel.id, self.context.key))
        # This node may be the last to agree, and the others need its nonce to write the charter.
        self.context.gossip.tell(self.status(), self.members)
        secrets = replace(self.secrets, characters=self.secrets.characters | self._sequels.specs)
        self.successor = take_seat(self.context, secrets, sequel, self)
        self._folder.release()

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Play(move, step) if self.others.may_sign():
                self._add(self._local_seats.play(move, step))
            case commands.NextRound():
                self._local_seats.next_round()
            case commands.ProposeSequel(stand_in):
                self._sequels.propose(stand_in)
            case commands.AnswerSequel(agree):
                self._sequels.answer(agree)

    def _add(self, entries: list[bytes]) -> None:
        for entry in entries:
            self.ledger.add(entry)

    def poll(self) -> float:
        now, step = self.context.environment.now(), self.referee.step
        self._add(self._local_seats.act(now) if self.others.may_sign() else [])
        self._ending.poll()
        self.address_book.learn(self.others.keys.values())
        deadlines = [
            self.flush(),
            self.others.poll(),
            self.address_book.dial(self.others.unlinked(), self._wanted_hint()),
            now if self.referee.step != step else self._local_seats.deadline,
        ]
        self._store_contacts()
        if sequel := self._sequels.poll():
            self._go_on(sequel)
        return min(deadline for deadline in deadlines if deadline is not None)

    def _wanted_hint(self) -> Address | None:
        """The address that the player gave is dialled until someone answers there."""
        if any((link.host, link.port) == self._hint for link in self.context.links):
            return None
        return None if self.others.may_sign() and self.others.linked() else self._hint

    def _store_contacts(self) -> None:
        """Keep what resuming needs where there is no multicast."""
        port = next((address.port for address in self.context.environment.addresses()), 0)
        book = self.address_book.known
        peers = tuple((k, tuple(map(tuple, book[k]))) for k in self.members if k in book)
        if (port, peers) != self._stored_contacts:
            self._folder.update(port=port, peers=peers)
            self._stored_contacts = (port, peers)

    @property
    def looking(self) -> bool:
        wanted = self._ending.lacking if self.ledger.ended else self.others.needed() - {self._me}
        return any(seat not in self.others.statuses() for seat in wanted)

    def status(self) -> PeerStatus:
        sequels = self._sequels
        return PeerStatus(
            self.ledger.position(), self.others.in_touch(), sequels.wish, sequels.refuses
        )

    def advert(self) -> Advert:
        charter = self.charter
        return Advert(
            version=VERSION,
            room=self.secrets.room,
            key=self.context.key,
            seat=self._me,
            table=charter.table,
            host=next(iter(self.members.values())),
            game=charter.game,
            players=len(charter.players),
            capacity=len(charter.players),
            state="playing" if self.referee.winners is None else "over",
            locked=self.secrets.password is not None,
        )

    def snapshot(self) -> Table:
        table, local, lacking_end = super().snapshot(), self._local_seats, self._ending.lacking
        view, may_sign, progress = local.view(), self.others.may_sign(), table.progress
        if local.sheet and not self.ledger.rounds.sheet:
            progress = replace(progress, activity="reading-scores", awaiting=(self._me,))
        own = OwnSeat(
            view=view if may_sign else replace(view, moves=()),
            asks_next=local.asks_next,
            window_ends=local.window_ends,
            catching_up=not may_sign and not self.ledger.ended,
        )
        settled = table.company.settled and not lacking_end
        return replace(
            table,
            progress=progress,
            shown=local.sheet or replace(table.shown, faces=view.faces),
            own=own,
            company=replace(table.company, lacking_end=lacking_end, settled=settled),
            sequel=self._sequel_options(),
        )

    def _sequel_options(self) -> SequelOptions:
        sequels, can_propose = self._sequels, self._sequels.can_propose()
        needs_stand_in = can_propose and sequels.needs_stand_in()
        return SequelOptions(sequels.leavers(), can_propose, needs_stand_in, sequels.proposal())

    def _needed_for(self) -> Literal["playing", "characters", "relay"] | None:
        if self.referee.state.standing(self._me):
            return "playing"
        return "characters" if self._me in self.others.needed() else super()._needed_for()
