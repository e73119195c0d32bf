"""The stage of a game in which this node holds a seat."""

from typing import Literal

from msgspec.structs import replace

from tablee_protocol import Charter

from .. import commands
from .._store import Founding, SeatFolder, folder_name
from ..errors import NodeError
from ..intents import Address
from ..snapshots import OwnSeat, SequelOptions, Table
from .addresses import usable
from .drafts import with_nonces
from .ending import Ending
from .links import Link
from .messages import VERSION, Denial, Have, Message, Role, Stance
from .players import Players
from .playing import Playing, Watching
from .sequels import Sequels
from .site import Site
from .world import Advert

_CHANCES = 2  # For a home-made character; it might otherwise stop the game after every resume.


def take_seat(site: Site, charter: Charter, before: "Seated | None" = None) -> "Seated":
    """Store the seat's secrets, unless they are stored already, and only then sit down."""
    folder = SeatFolder(site.world.disk, folder_name(charter.id, site.key))
    if not folder.claim():
        raise NodeError("already-running", charter.table)
    founding = folder.founding()
    if founding is None:
        heritage = before.heritage() if before else ((), ())
        founding = Founding(charter, site.secrets(), site.world.date(), *heritage)
        folder.found(founding)
    return Seated(site, folder, founding, before)


class Seated(Playing):
    is_known = True

    def __init__(
        self,
        site: Site,
        folder: SeatFolder,
        founding: Founding,
        before: Playing | None = None,
        hint: Address | None = None,
    ) -> None:
        site.restore(founding.secrets)
        super().__init__(site, founding.charter, folder, before, founding.onlookers)
        status = folder.status()
        for key, addresses in status.peers:
            self.book.known.setdefault(key, usable(addresses))
        for name in status.failures:
            if status.failures.count(name) >= _CHANCES:
                site.characters.pop(name, None)
        self._folder, self._founding, self._hint = folder, founding, hint
        self._players = Players(self.ledger, site, self._note_failure)
        self._me = self._players.person.number
        self._sequels = Sequels(self.referee, site, self.peers, self._me)
        self._ending = Ending(self.ledger, self.peers, folder)
        self._stored_contacts: object = None

    def _note_failure(self, name: str) -> None:
        self._folder.update(failures=(*self._folder.status().failures, name))

    def heritage(self) -> tuple[tuple[bytes, ...], tuple[bytes, ...]]:
        """A sequel's `Founding.earlier_keys` and `Founding.onlookers`."""
        referee, founding = self.referee, self._founding
        cheat = referee.conviction and self.peers.runner(referee.conviction.seat)
        out = [
            key
            for seat, key in self.peers.keys.items()
            if referee.state.standing(seat) is None and seat != cheat
        ]
        earlier = dict.fromkeys([*self.members, *founding.earlier_keys])
        return tuple(earlier), tuple(dict.fromkeys([*out, *founding.onlookers]))

    def comes_to(self, key: bytes) -> Role | None:
        return "seat" if key in self.members else None

    def knows(self, key: bytes) -> bool:
        # Someone who was left out comes in as a spectator, to be told so.
        return key in self.members or key in self._founding.earlier_keys

    def objection(self, key: bytes, role: Role) -> Denial | None:
        return None if role == "watch" or self.knows(key) else "game-started"

    def incompatible(self, address: Address) -> None:
        if address == self._hint and not self.peers.linked():
            raise NodeError("incompatible", str(address))
        super().incompatible(address)

    def receive(self, link: Link, message: Message) -> None:
        super().receive(link, message)
        if isinstance(message, Have):
            self._ending.hear(link.key, message.position)

    def hear_of(self, sequel: Charter, link: Link) -> None:
        seats_me = any(player.key == self.site.key for player in sequel.players)
        if seats_me and self._sequels.was_agreed(sequel):
            self._go_on(sequel)
        elif link.key in self.members and self.referee.winners is None:
            (informer,) = (seat for seat, key in self.peers.keys.items() if key == link.key)
            self.peers.gone_on.add(informer)
            if not seats_me and self._is_deserted(sequel, informer):
                self._be_left_out(sequel, self.members[link.key])

    def _is_deserted(self, sequel: Charter, informer: int) -> bool:
        """One peer's word does not end the game while another player still holds to it."""
        draft, playing = with_nonces(sequel, {}), self.peers.needed() - {informer}
        return all(
            stance.leaving or (stance.wish is not None and stance.wish.draft == draft)
            for seat, stance in self.peers.stances().items()
            if seat in playing
        )

    def _be_left_out(self, sequel: Charter, informer: str) -> None:
        self.ledger.save()
        self._folder.update(left_out=informer or "?")
        if self.referee.state.standing(self._me):
            raise NodeError("left-out", informer)
        self._folder.release()
        self.successor = Watching(self.site, sequel, self)

    def _go_on(self, sequel: Charter) -> None:
        self.flush()
        self._folder.update(sequel=folder_name(sequel.id, self.site.key))
        # The last to agree must still say so: its wish reaches those who have no link to it.
        self.site.gossip.tell(self.stance(), self.members)
        self.successor = take_seat(self.site, sequel, self)
        self._folder.release()

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Play(move, step) if self.peers.may_sign():
                self._add(self._players.play(move, step))
            case commands.NextRound():
                self._players.next_round()
            case commands.ProposeSequel(stand_in):
                self._sequels.propose(stand_in)
            case commands.AnswerSequel(agree):
                self._sequels.answer(agree)

    def _add(self, entries: list[bytes]) -> None:
        for entry in entries:
            self.ledger.add(entry)

    def poll(self) -> float:
        now, step = self.site.world.now(), self.referee.step
        self._add(self._players.act(now) if self.peers.may_sign() else [])
        self._ending.poll()
        self.book.learn(self.peers.keys.values())
        deadlines = [
            self.flush(),
            self.peers.poll(),
            self.book.dial(self.peers.unlinked(), self._wanted_hint()),
            now if self.referee.step != step else self._players.deadline,
        ]
        self._store_contacts()
        if sequel := self._sequels.poll():
            self._go_on(sequel)
        return min(deadline for deadline in deadlines if deadline is not None)

    def _wanted_hint(self) -> Address | None:
        """The address that the player gave is dialled until someone answers there."""
        if any((link.host, link.port) == self._hint for link in self.site.links):
            return None
        return None if self.peers.may_sign() and self.peers.linked() else self._hint

    def _store_contacts(self) -> None:
        """Keep what resuming needs where there is no multicast."""
        port = next((address.port for address in self.site.world.addresses()), 0)
        book = self.book.known
        peers = tuple((k, tuple(map(tuple, book[k]))) for k in self.members if k in book)
        if (port, peers) != self._stored_contacts:
            self._folder.update(port=port, peers=peers)
            self._stored_contacts = (port, peers)

    @property
    def looking(self) -> bool:
        wanted = self._ending.lacking if self.ledger.ended else self.peers.needed() - {self._me}
        return any(seat not in self.peers.stances() for seat in wanted)

    def stance(self) -> Stance:
        sequels = self._sequels
        return Stance(self.ledger.position(), self.peers.in_touch(), sequels.wish, sequels.refuses)

    def advert(self) -> Advert:
        charter = self.charter
        return Advert(
            version=VERSION,
            room=self.site.room,
            key=self.site.key,
            seat=self._me,
            table=charter.table,
            host=next(iter(self.members.values())),
            game=charter.game,
            players=len(charter.players),
            capacity=len(charter.players),
            state="playing" if self.referee.winners is None else "over",
            locked=self.site.password is not None,
        )

    def snapshot(self) -> Table:
        table, players, lacking_end = super().snapshot(), self._players, self._ending.lacking
        view, may_sign, progress = players.view(), self.peers.may_sign(), table.progress
        if players.sheet and not self.ledger.rounds.sheet:
            progress = replace(progress, activity="reading-scores", awaiting=(self._me,))
        own = OwnSeat(
            view=view if may_sign else replace(view, moves=()),
            asks_next=players.asks_next,
            window_ends=players.window_ends,
            catching_up=not may_sign and not self.ledger.ended,
        )
        settled = table.company.settled and not lacking_end
        return replace(
            table,
            progress=progress,
            shown=players.sheet or replace(table.shown, faces=view.faces),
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
        return "characters" if self._me in self.peers.needed() else super()._needed_for()
