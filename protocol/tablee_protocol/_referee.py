"""The one referee of live play, resuming and verifying. It holds public state only."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from ._chain import Chain
from ._dealing.dealer import SecretDealer
from ._dealing.steps import CheatError, PayloadFault, RuleName, Script, Step, StepKind
from ._dealing.transcript import Context
from ._log.charter import FORMAT, SUITE, Charter
from ._log.codec import DecodeError, decode, encode
from ._log.entry import MAX_ENTRY, Entry
from ._log.file import HEADER, record
from ._moves import MoveStep
from ._rules.cards import Card, Faces
from ._rules.events import Event
from ._rules.game import Game, Standing, State
from ._rules.match import Match, judge
from ._rules.needs import (
    Begun,
    Choice,
    Choose,
    Chosen,
    Deal,
    Dealt,
    Move,
    NewRound,
    Open,
    Opened,
    Over,
    Shuffle,
    Shuffled,
)
from ._rules.view import Round

Cheat: TypeAlias = Literal[PayloadFault, "two-stories", "out-of-turn"]
"""Every reason for a conviction, apart from the name of a rule that a move broke."""


class UnknownGameError(ValueError):
    """The charter names a format, suite, game or revision that the caller does not have."""


class Conviction(Struct, frozen=True):
    """The seat that cheated, the step at which it did, and the name of what it broke."""

    seat: int
    step: int
    reason: str


class Ruling(Struct, frozen=True):
    """What the referee made of an entry. Append ``log`` to the game's log.

    ``step`` and ``seat`` are the entry's, and ``events`` are those of the step that it closed.

    - ``accepted``: it is part of the game now. If it opens a round, the audit may still convict.
    - ``evidence``: it convicts its seat, and the game stops.
    - ``known``: the referee has it already.
    - ``unplaced``: it comes too early, follows another branch, or comes after a conviction.
    - ``invalid``: it is not an entry signed by a seat of this game; nobody is to blame.
    """

    status: Literal["accepted", "evidence", "known", "unplaced", "invalid"]
    step: int | None = None
    seat: int | None = None
    events: tuple[Event, ...] = ()
    log: bytes = b""


class _Accept(Struct, frozen=True):
    """Step 0. Its parent is the charter's hash, so an empty entry signs the charter."""

    kind: ClassVar[StepKind] = "accept"
    seats: tuple[int, ...]

    def payload(self, context: Context, seed: bytes) -> bytes:
        return b""

    def judge(self, context: Context, payload: bytes) -> None:
        if payload:
            raise CheatError(context, "malformed")


def _opening(charter: Charter, games: Iterable[Game]) -> tuple[Game, State]:
    known = {(game.name, game.revision): game for game in games}
    game = known.get((charter.game, charter.revision))
    if game is None or (charter.format, charter.suite) != (FORMAT, SUITE):
        raise UnknownGameError(f"unknown game: {charter.game!r}, revision {charter.revision}")
    # A charter built in memory has not met the reader's checks, and its log would be unreadable.
    if len(data := encode(charter)) > MAX_ENTRY or decode(data, Charter) != charter:
        raise ValueError("this charter does not fit in a log")
    if list(charter.rules.items()) != list(game.settle(charter.rules).items()):
        raise ValueError("a charter gives every option, in the game's order")
    standings = [Standing()] * len(charter.players)
    if charter.continues:
        standings = list(map(Standing, charter.continues.totals, charter.continues.counts))
    return game, game.opening(charter.rules, standings)


class Referee:
    """Judges the entries of one game, which must be one of ``games``.

    Raises UnknownGameError, or ValueError for a charter that its game does not allow.
    ``on_round`` is called with each round once it is opened and settled. Beside ``charter``, it
    holds the ``game``, the game's ``id``, and the ``conviction`` that stopped it, if any.
    """

    def __init__(
        self,
        charter: Charter,
        games: Iterable[Game],
        *,
        on_round: Callable[[Round], None] | None = None,
    ) -> None:
        self.charter = charter
        self.id = charter.id
        self.game, state = _opening(charter, games)
        self.conviction: Conviction | None = None
        self._match = Match(self.game, state, on_round)
        self._chain = Chain(self.id)
        self._dealer = SecretDealer[Card](self.id)
        self._script = self._run()
        self._step: Step | None = next(self._script)
        self._judged: dict[int, object] = {}
        self._interrupted = False

    @property
    def log_start(self) -> bytes:
        """The first bytes of the game's log: the header and the charter."""
        return HEADER + record(encode(self.charter))

    @property
    def state(self) -> State:
        """The game's public state."""
        return self._match.state

    @property
    def history(self) -> tuple[Event, ...]:
        """Every event of the game so far."""
        return tuple(self._match.history)

    @property
    def faces(self) -> Faces:
        """The faces that everyone has seen in this round."""
        return dict(self._match.faces)

    @property
    def rounds(self) -> int:
        """How many rounds have been scored."""
        return self._match.rounds

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the game is over."""
        return self.state.need.winners if isinstance(self.state.need, Over) else None

    @property
    def step(self) -> int:
        """The number of the open step, from 0."""
        return self._chain.step

    @property
    def head(self) -> bytes:
        """The hash of the last closed step; at first, the game's id."""
        return self._chain.head

    def head_at(self, step: int) -> bytes | None:
        """What `head` was when that step was open; None for a step yet to come."""
        return self._chain.parent_of(step)

    @property
    def step_kind(self) -> StepKind | None:
        """What the open step is for; None once the game is over or stopped."""
        return self._step.kind if self._step else None

    @property
    def awaiting(self) -> tuple[int, ...]:
        """The seats that still owe an entry for the open step."""
        owing = self._step.seats if self._step else ()
        return tuple(seat for seat in owing if seat not in self._chain.open)

    @property
    def moves_made(self) -> dict[int, Move]:
        """The moves already in, by seat, while several seats are asked at once."""
        return {
            seat: judged[0].move
            for seat, judged in self._judged.items()
            if self.step_kind == "move" and isinstance(judged, tuple)
        }

    def add(self, data: bytes) -> Ruling:
        """Judge an entry from anywhere. No bytes make it raise.

        If the game's code or ``on_round`` raises as a step closes, this referee is spent: it
        awaits nobody, and raises RuntimeError from then on.
        """
        if self._interrupted:
            raise RuntimeError("this referee was interrupted: give the entries to a new one")
        try:
            entry = Entry.read(data)
        except DecodeError:
            return Ruling("invalid")
        step, seat = entry.body.step, entry.body.seat
        if entry.body.game != self.id or seat >= len(self.charter.players):
            return Ruling("invalid")
        held = self._chain.identity_at(step, seat)
        if held == entry.identity:
            return Ruling("known", step, seat)
        if not entry.is_signed_by(self.charter.players[seat].key):
            return Ruling("invalid")
        if self.conviction:
            return Ruling("unplaced", step, seat)
        if held:
            first = [self._chain.open[seat]] if step == self.step else []
            return self._convict(seat, step, "two-stories", *first, entry)
        if entry.body.parent != self.head_at(step):
            return Ruling("unplaced", step, seat)
        if self._step is None or step < self.step or seat not in self._step.seats:
            return self._convict(seat, step, "out-of-turn", entry)
        try:
            self._judged[seat] = self._step.judge(self._context(seat), entry.body.payload)
        except CheatError as cheat:
            return self._convict(seat, step, cheat.reason, entry)
        self._chain.open[seat] = entry
        return Ruling("accepted", step, seat) if self.awaiting else self._close_step(seat)

    def _context(self, seat: int) -> Context:
        return Context(self.id, self.step, self.head, seat)

    def _convict(self, seat: int, step: int, reason: Cheat | RuleName, *evidence: Entry) -> Ruling:
        self.conviction, self._step = Conviction(seat, step, reason), None
        self._match.report_round()  # A round that was scored stands, though its buy-backs are cut.
        log = b"".join(record(entry.data) for entry in evidence)
        return Ruling("evidence", step, seat, log=log)

    def _close_step(self, seat: int) -> Ruling:
        # Were an exception to leave the old step in place, honest seats would sign for it again.
        self._step, self._interrupted = None, True
        step, seen = self.step, len(self._match.history)
        results = {self._context(s): self._judged[s] for s in sorted(self._judged)}
        log = b"".join(record(entry.data) for entry in self._chain.close())
        self._judged = {}
        try:
            self._step = self._script.send(results)
        except StopIteration:
            pass
        except CheatError as cheat:
            self._convict(cheat.context.seat, cheat.context.step, cheat.reason)
        self._interrupted = False
        return Ruling("accepted", step, seat, tuple(self._match.history[seen:]), log)

    def _run(self) -> Script[None]:
        """The whole game, as the steps that answer each of its needs."""
        match = self._match
        moves: list[tuple[Context, State, Choice]] = []
        yield _Accept(tuple(range(len(self.charter.players))))
        while True:
            match match.state.need:
                case NewRound(seats):
                    dealer = SecretDealer[Card](self.head)
                    lot = yield from dealer.begin(tuple(sorted(seats)))
                    self._dealer, moves = dealer, []
                    match.advance(Begun(lot))
                case Shuffle(cards):
                    slots = match.fresh_slots(len(cards))
                    yield from self._dealer.shuffle(cards, slots)
                    match.faces |= self._dealer.faces
                    match.advance(Shuffled(slots))
                case Deal(give, show):
                    given = [(slot, seat) for seat, slots in give for slot in slots]
                    yield from self._dealer.deal([*given, *((slot, None) for slot in show)])
                    match.faces |= self._dealer.faces
                    match.advance(Dealt(tuple(match.faces[slot] for slot in show)))
                case Choose(seats):
                    step = MoveStep(
                        tuple(sorted(seats)), self.game.moves, match.state, self._dealer
                    )
                    made = yield step
                    for context, (choice, shares) in made.items():
                        self._dealer.keep(context, shares)
                        moves.append((context, match.state, choice))
                    match.faces |= self._dealer.faces
                    match.advance(Chosen(tuple(choice for choice, _ in made.values())))
                case Open():
                    yield from self._dealer.open()
                    for context, state, choice in moves:
                        if refusal := judge(state, choice, self._dealer.faces):
                            raise CheatError(context, RuleName(refusal.rule))
                    match.advance(Opened(self._dealer.faces))
                case Over():
                    return
