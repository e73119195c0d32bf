"""A game as this node plays or watches it, from one seating to the next."""

from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from tablee_protocol import SigningKey

from ... import commands
from ..._storage.records import Secrets
from ...snapshots import Company, Keyboard, OwnSeat, Table
from ..context import NodeContext
from ..links.addresses import AddressBook
from ..links.messages import Entries, Have, Message
from ..links.open_links import Link, Neighbours
from .ending import Ending
from .ledger import Ledger
from .local_seats import LocalSeats
from .remote_players import RemotePlayers
from .summary import absences, hears_elsewhere, holding_up, progress_in, way_back
from .sync import LedgerSync

# A home-made character that has failed so often gives its seat to the expert. It might otherwise
# stop the game after every resume.
_MAX_FAILURES = 2


class LiveGame:
    """A ledger in play under one seating. This node signs for the seats whose ``keys`` it has.

    ``paused`` keeps those seats from signing, while the table changes who sits.
    """

    def __init__(
        self, ledger: Ledger, context: NodeContext, secrets: Secrets, keys: Mapping[int, SigningKey]
    ) -> None:
        self.ledger, self.referee, self._context = ledger, ledger.referee, context
        self.seating = self.referee.id
        self.others = RemotePlayers(ledger, context)
        self.sync = LedgerSync(ledger, context)
        self.paused = False
        self.seats: LocalSeats | None = None
        self._ending: Ending | None = None
        if keys and (folder := ledger.folder):
            failures = folder.status().failures
            working = {
                name: spec
                for name, spec in secrets.characters.items()
                if failures.count(name) < _MAX_FAILURES
            }

            def note_failure(name: str) -> None:
                folder.update(failures=(*folder.status().failures, name))

            secrets = replace(secrets, characters=working)
            self.seats = LocalSeats(ledger, context, secrets, keys, note_failure)
            self._ending = Ending(ledger, self.others, folder)

    @property
    def own_seats(self) -> tuple[int, ...]:
        """Those of this node's people."""
        return self.seats.people if self.seats else ()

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
                    self._ending.hear(self._context.links.people_on(link.key), position)
            case Entries() if link.dialled or self.sync.has_played(link):
                self.sync.receive_entries(link, message)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Play(move, step) if self.seats and self._may_act():
                for entry in self.seats.play(move, step):
                    self.ledger.add(entry)
            case commands.NextRound() if self.seats:
                self.seats.next_round()
            case commands.TakeKeyboard(person) if self.seats:
                seats = self._context.people.seats_in(self.referee.players)
                self.seats.keyboard.take(seats.get(person) if person else None)
                self.seats.follow_keyboard()

    def _may_act(self) -> bool:
        return self.others.may_sign() and not self.paused

    def poll(self, neighbours: Neighbours) -> float:
        """Sign, store and send what is due. Returns when to be called again."""
        now, step, deadlines = self._context.environment.now(), self.referee.step, []
        if self.seats:
            self._let_stand_ins_play(self.seats)
            self.seats.follow_keyboard()
        if self.seats and self._may_act():
            for entry in self.seats.act(now):
                self.ledger.add(entry)
            self.seats.follow_keyboard()
            deadlines.append(now if self.referee.step != step else self.seats.deadline)
        if self._ending:
            self._ending.poll()
        deadlines += [self.sync.flush(now, neighbours), self.others.poll(is_paused=self.paused)]
        return min(deadline for deadline in deadlines if deadline is not None)

    def _let_stand_ins_play(self, seats: LocalSeats) -> None:
        context = self._context
        for number in seats.people:
            person = context.people[self.referee.players[number].key]
            seats.let_play(number, context.options.auto or person.stand_in)

    def snapshot(self, book: AddressBook) -> Table:
        ledger, referee, others = self.ledger, self.referee, self.others
        shown, absent = (
            ledger.rounds.shown(),
            absences(ledger, others, book, self._context.environment),
        )
        company = Company(
            absent=absent,
            holding_up=() if ledger.ended else holding_up(absent, others, shown.state),
            hears_elsewhere=bool(absent) and hears_elsewhere(self._context),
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
            keyboard=self._context.people.keyboard(referee.players if self.seats else ()),
        )
        return self._with_own_seats(table, self.seats) if self.seats else table

    def _with_own_seats(self, table: Table, seats: LocalSeats) -> Table:
        progress, shown, own = table.progress, seats.sheet or table.shown, self._own_seat(seats)
        if seats.sheet and not self.ledger.rounds.sheet:
            progress = replace(progress, activity="reading-scores", awaiting=tuple(seats.attended))
        # At a shared keyboard the history is told with public faces, so it can stay on the screen.
        if own and not (seats.sheet or table.keyboard):
            shown = replace(shown, faces=own.view.faces)
        keyboard = table.keyboard and self._keyboard(table.keyboard, seats)
        return replace(table, progress=progress, shown=shown, own=own, keyboard=keyboard)

    def _own_seat(self, seats: LocalSeats) -> OwnSeat | None:
        if (number := seats.keyboard.seat) is None:
            return None
        view = seats.view(number)
        return OwnSeat(
            view=view if self._may_act() else replace(view, moves=()),
            asks_next=seats.asks_next,
            window_ends=seats.window_ends(number),
            catching_up=self._is_catching_up(),
            stand_in=self._context.people[self.referee.players[number].key].stand_in,
        )

    def _keyboard(self, keyboard: Keyboard, seats: LocalSeats) -> Keyboard:
        is_asked = self._may_act() and not seats.sheet
        wanted = seats.keyboard.wanted(seats.attended) if is_asked else None
        return replace(
            keyboard,
            wanted=next(
                (p for p in keyboard.people if wanted is not None and p.seat == wanted), None
            ),
            calls=seats.calls() if is_asked else (),
            asks_next=seats.asks_next,
            catching_up=self._is_catching_up(),
        )

    def _is_catching_up(self) -> bool:
        return not self.others.may_sign() and not self.ledger.ended

    def _needed_for(self) -> Literal["playing", "characters", "relay"] | None:
        if needed := self.others.needed().intersection(self.own_seats):
            is_playing = any(self.referee.standings[seat] for seat in needed)
            return "playing" if is_playing else "characters"
        has_played = any(key in self.ledger.people for key in self._context.people)
        return "relay" if has_played and self.others.is_bridge() else None
