"""A game as this node plays or watches it, from one seating to the next."""

from typing import Literal

from msgspec.structs import replace

from ... import commands
from ..._storage.records import Secrets
from ...snapshots import Company, OwnSeat, Table
from ..context import NodeContext
from ..links.addresses import AddressBook
from ..links.messages import Entries, Have, Message
from ..links.open_links import Link, Neighbours
from .ending import Ending
from .ledger import Ledger
from .local_seats import LocalSeats
from .remote_players import RemotePlayers
from .summary import absences, holding_up, progress_in, way_back
from .sync import LedgerSync

# A home-made character that has failed so often gives its seat to the expert. It might otherwise
# stop the game after every resume.
_MAX_FAILURES = 2


class LiveGame:
    """A ledger in play under one seating. With ``secrets``, this node signs for its seats there.

    ``paused`` keeps those seats from signing, while the table changes who sits.
    """

    def __init__(self, ledger: Ledger, context: NodeContext, secrets: Secrets | None) -> None:
        self.ledger, self.referee, self._context = ledger, ledger.referee, context
        self.seating = self.referee.id
        self.others = RemotePlayers(ledger, context)
        self.sync = LedgerSync(ledger, context)
        self.paused = False
        self.seats: LocalSeats | None = None
        self._ending: Ending | None = None
        if secrets and (folder := ledger.folder):
            failures = folder.status().failures
            working = {
                name: spec
                for name, spec in secrets.characters.items()
                if failures.count(name) < _MAX_FAILURES
            }

            def note_failure(name: str) -> None:
                folder.update(failures=(*folder.status().failures, name))

            secrets = replace(secrets, characters=working)
            self.seats = LocalSeats(ledger, context, secrets, note_failure)
            self._ending = Ending(ledger, self.others, folder)

    @property
    def me(self) -> int | None:
        return self.seats.person.number if self.seats else None

    @property
    def lacking_end(self) -> tuple[int, ...]:
        return self._ending.lacking if self._ending else ()

    @property
    def gathering(self) -> bool:
        return self.referee.step_kind not in ("move", None) and self.sync.mid_step

    def receive(self, link: Link, message: Message) -> None:
        match message:
            case Have(position):
                self.sync.receive_have(link, position)
                if self._ending:
                    self._ending.hear(link.key, position)
            case Entries() if link.dialled or link.key in self.ledger.people:
                self.sync.receive_entries(link, message)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Play(move, step) if self.seats and self._may_act():
                for entry in self.seats.play(move, step):
                    self.ledger.add(entry)
            case commands.NextRound() if self.seats:
                self.seats.next_round()

    def _may_act(self) -> bool:
        return self.others.may_sign() and not self.paused

    def poll(self, neighbours: Neighbours) -> float:
        """Sign, store and send what is due. Returns when to be called again."""
        now, step, deadlines = self._context.environment.now(), self.referee.step, []
        if self.seats and self._may_act():
            for entry in self.seats.act(now):
                self.ledger.add(entry)
            deadlines.append(now if self.referee.step != step else self.seats.deadline)
        if self._ending:
            self._ending.poll()
        deadlines += [self.sync.flush(now, neighbours), self.others.poll(is_paused=self.paused)]
        return min(deadline for deadline in deadlines if deadline is not None)

    def snapshot(self, book: AddressBook) -> Table:
        ledger, referee, others = self.ledger, self.referee, self.others
        shown, absent = (
            ledger.rounds.shown(),
            absences(ledger, others, book, self._context.environment),
        )
        company = Company(
            absent=absent,
            holding_up=() if ledger.ended else holding_up(absent, others, shown.state),
            way_back=way_back(others, book, self._context.environment),
            needed_for=None if ledger.ended else self._needed_for(),
            lacking_end=self.lacking_end,
            stepped_away=tuple(s for s, status in others.statuses().items() if status.stepped_away),
            settled=self.sync.settled() and not self.lacking_end,
        )
        progress = progress_in(ledger)
        table = Table(
            referee.charter,
            referee.game,
            ledger.id,
            referee.players,
            progress,
            shown,
            None,
            company,
        )
        return self._with_own_seat(table, self.seats) if self.seats else table

    def _with_own_seat(self, table: Table, seats: LocalSeats) -> Table:
        view, progress = seats.view(), table.progress
        if seats.sheet and not self.ledger.rounds.sheet:
            progress = replace(progress, activity="reading-scores", awaiting=(view.seat,))
        own = OwnSeat(
            view=view if self._may_act() else replace(view, moves=()),
            asks_next=seats.asks_next,
            window_ends=seats.window_ends,
            catching_up=not self.others.may_sign() and not self.ledger.ended,
        )
        shown = seats.sheet or replace(table.shown, faces=view.faces)
        return replace(table, progress=progress, shown=shown, own=own)

    def _needed_for(self) -> Literal["playing", "characters", "relay"] | None:
        if self.me in self.others.needed():
            return "playing" if self.referee.standings[self.me] else "characters"
        has_played = self._context.key in self.ledger.people
        return "relay" if has_played and self.others.is_bridge() else None
