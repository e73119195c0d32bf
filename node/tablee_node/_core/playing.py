"""The stage of a game in progress, for a node that has a seat in it or only watches."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Literal

from tablee_protocol import Charter, State, StepKind

from .. import commands
from .._store import SeatFolder, folder_name
from ..errors import NodeError
from ..intents import Address
from ..snapshots import Absence, Activity, Company, Progress, Table
from .addresses import AddressBook
from .ledger import Ledger, is_playable
from .links import Link
from .messages import Denial, Entries, Founded, Have, Message, Role
from .peers import Peers
from .rounds import AFTER_SHEET
from .site import Site, Stage
from .sync import Sync

_ACTIVITIES: dict[StepKind | None, Activity] = {
    "accept": "shuffling",
    "commit": "shuffling",
    "reveal": "shuffling",
    "shuffle": "shuffling",
    "share": "dealing",
    "move": "moving",
    "open": "opening",
    None: "over",
}


class Playing(Stage):
    """What seats and spectators share: following the game's entries from its people's nodes.

    ``before`` is the stage of the game that the node comes from, without having stopped.
    """

    def __init__(
        self,
        site: Site,
        charter: Charter,
        folder: SeatFolder | None,
        before: "Playing | None",
        onlookers: Collection[bytes] = (),
    ) -> None:
        self.site, self.charter = site, charter
        self.ledger = Ledger(charter, folder)
        self.referee = self.ledger.referee
        self.peers = Peers(self.ledger, site)
        self.book: AddressBook = before.book if before else AddressBook(site, {})
        kept = before.ledger if before else None
        self.sync = Sync(self.ledger, site, cache(lambda: kept or self._stored_previous()))
        self._members = {p.key: p.name for p in charter.players if p.runner is None}
        self._carriers = {*self._members, *onlookers}
        for link in site.links:
            self.joined(link)

    def _stored_previous(self) -> Ledger | None:
        """This node's copy of the game that this one continues, read without changing it."""
        assert self.charter.continues is not None
        name = folder_name(self.charter.continues.id, self.site.key)
        folder = SeatFolder(self.site.world.disk, name)
        with suppress(NodeError):
            if founding := folder.founding():
                ledger = Ledger(founding.charter, None)
                folder.read_entries(ledger.takes)
                return ledger
        return None

    @property
    def members(self) -> Mapping[bytes, str]:
        return self._members

    def joined(self, link: Link) -> None:
        link.role = "seat" if link.key in self._carriers else "watch"
        self.sync.greet(link)

    def receive(self, link: Link, message: Message) -> None:
        match message:
            case Have(position):
                self.sync.receive_have(link, position)
            case Entries() if link.role == "seat":
                self.sync.receive_entries(link, message)
            # Not on the greeting: the peer may first have the end of this game to send.
            case Founded(charter) if link.role == "seat" and link.position:
                if charter.continues and charter != self.charter and is_playable(charter):
                    self.hear_of(charter, link)

    @abstractmethod
    def hear_of(self, sequel: Charter, link: Link) -> None:
        """A neighbour says that it is in that other game."""

    def incompatible(self, address: Address) -> None:
        self.book.note_other_version(address)

    def neighbours(self, key: bytes) -> Collection[bytes]:
        return self.peers.neighbours(key)

    def flush(self) -> float:
        return self.sync.flush(self.site.world.now(), self.neighbours)

    @property
    def gathering(self) -> bool:
        return self.referee.step_kind not in ("move", None) and self.sync.mid_step

    def log(self) -> bytes:
        return self.ledger.log

    def snapshot(self) -> Table:
        referee = self.referee
        progress = Progress(
            head=referee.head,
            step=referee.step,
            rounds=referee.rounds,
            activity=self._activity(),
            awaiting=referee.awaiting,
            winners=referee.winners,
            conviction=referee.conviction,
        )
        shown = self.ledger.rounds.shown()
        company = self._company(shown.state)
        return Table(self.charter, referee.game, referee.id, progress, shown, company=company)

    def _activity(self) -> Activity:
        kind = self.referee.step_kind
        if self.ledger.rounds.sheet:
            return "reading-scores" if kind in AFTER_SHEET else "shuffling"
        return _ACTIVITIES[kind]

    def _company(self, state: State) -> Company:
        peers, ended = self.peers, self.ledger.ended
        silent, needed = peers.silent(), peers.needed()
        absences = {seat: self._absence(seat, since) for seat, since in silent.items()}
        absent = {
            seat: absences[peers.runner(seat)]
            for seat in range(len(self.charter.players))
            if peers.runner(seat) in absences
            and (ended or seat in needed or self.referee.state.standing(seat))
        }
        in_play = {peers.runner(seat) for seat in absent if state.standing(seat)}
        return Company(
            absent=absent,
            holding_up=() if ended else tuple(sorted(in_play & absent.keys())),
            way_back=self._way_back(silent.keys() & needed),
            needed_for=None if ended else self._needed_for(),
            settled=ended and self.sync.settled(),
        )

    def _absence(self, seat: int, since: float) -> Absence:
        if seat in self.peers.gone_on:
            return Absence(since, "gone-on")
        if self.book.runs_other_version(self.peers.keys[seat]):
            return Absence(since, "other-version")
        said = self.peers.stances().get(seat)
        return Absence(since, "quit" if said and said.leaving else "silent")

    def _way_back(self, missing: Collection[int]) -> Address | None:
        """Where these people could reach this node, from where the first of them last was."""
        world, book = self.site.world, self.book.known
        for seat in sorted(missing):
            if known := book.get(self.peers.keys[seat]):
                return world.address_for(known[0].host)
        return next(iter(world.addresses()), None) if missing else None

    def _needed_for(self) -> Literal["playing", "characters", "relay"] | None:
        return "relay" if self.is_known and self.peers.is_bridge() else None


class Watching(Playing):
    """A spectator stores nothing, and is never waited for.

    It keeps one link, unless it was eliminated from an earlier game and the players know its key:
    then it keeps them all, since it may be the only way from one player to another.
    """

    def __init__(self, site: Site, charter: Charter, before: Playing | None = None) -> None:
        super().__init__(site, charter, None, before)
        self.is_known = before is not None and before.is_known
        self._past: set[bytes] = before._past if isinstance(before, Watching) else set()
        self._past.add(charter.continues.id if charter.continues else charter.id)
        if before:
            self._past.add(before.referee.id)

    def comes_to(self, key: bytes) -> Role | None:
        return "watch" if key in self.members else None

    def objection(self, key: bytes, role: Role) -> Denial:
        return "not-here"

    def hear_of(self, sequel: Charter, link: Link) -> None:
        if sequel.id not in self._past:
            self.successor = Watching(self.site, sequel, self)

    def command(self, command: commands.Command) -> None:
        """A spectator has nothing to ask."""

    def _to_dial(self) -> list[bytes]:
        return self.peers.unlinked() if self.is_known or not self.peers.linked() else []

    @property
    def looking(self) -> bool:
        return bool(self._to_dial())

    def poll(self) -> float:
        self.book.learn(self.members)
        return min(self.peers.poll(), self.book.dial(self._to_dial()), self.flush())
