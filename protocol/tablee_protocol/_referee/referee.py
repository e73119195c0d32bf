"""The referee as callers see it, and the order in which it weighs an entry as evidence."""

from collections.abc import Callable, Iterable

from .._dealing.steps import CheatError, RuleName, StepKind
from .._log.charter import Charter
from .._log.codec import DecodeError, encode
from .._log.entry import Entry
from .._log.file import HEADER, record
from .._rules.cards import Faces
from .._rules.events import Event
from .._rules.game import Game, State
from .._rules.match import Match
from .._rules.needs import Move, Over
from .._rules.view import Round
from .progress import Progress
from .rulings import Cheat, Conviction, Ruling
from .start import find_game, first_state


class Referee:
    """The judge of one game's entries.

    Its game is the first of ``games`` with the charter's name and revision; no later one is read.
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
        self.game = find_game(charter, games)
        self.conviction: Conviction | None = None
        match = Match(self.game, first_state(charter, self.game), on_round)
        self._progress = Progress(charter, match)
        self._interrupted = False

    @property
    def log_start(self) -> bytes:
        """The first bytes of the game's log: the header and the charter."""
        return HEADER + record(encode(self.charter))

    @property
    def state(self) -> State:
        """The game's public state."""
        return self._progress.match.state

    @property
    def history(self) -> tuple[Event, ...]:
        """Every event of the game so far."""
        return tuple(self._progress.match.history)

    @property
    def faces(self) -> Faces:
        """The faces that everyone has seen in this round."""
        return dict(self._progress.match.faces)

    @property
    def rounds(self) -> int:
        """How many rounds have been scored."""
        return self._progress.match.rounds

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the game is over."""
        return self.state.need.winners if isinstance(self.state.need, Over) else None

    @property
    def step(self) -> int:
        """The number of the open step, from 0."""
        return self._progress.chain.step

    @property
    def head(self) -> bytes:
        """The hash of the last closed step; at first, the game's id."""
        return self._progress.chain.head

    def head_at(self, step: int) -> bytes | None:
        """What `head` was when that step was open; None for a step yet to come."""
        return self._progress.chain.parent_of(step)

    @property
    def step_kind(self) -> StepKind | None:
        """What the open step is for; None once the game is over or stopped."""
        return step.kind if (step := self._progress.step) else None

    @property
    def awaiting(self) -> tuple[int, ...]:
        """The seats that still owe an entry for the open step."""
        return self._progress.awaiting

    @property
    def moves_made(self) -> dict[int, Move]:
        """The moves already in, by seat, while several seats are asked at once."""
        return {
            seat: judged[0].move
            for seat, judged in self._progress.judged.items()
            if self.step_kind == "move" and isinstance(judged, tuple)
        }

    def add(self, data: bytes) -> Ruling:
        """Judge an entry from anywhere. No bytes make it raise.

        If the game's code or ``on_round`` raises as a step closes, this referee cannot go on:
        it awaits nobody, and raises RuntimeError from then on.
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
        held = self._progress.chain.identity_at(step, seat)
        if held == entry.identity:
            return Ruling("known", step, seat)
        if not entry.is_signed_by(self.charter.players[seat].key):
            return Ruling("invalid")
        if self.conviction:
            return Ruling("unplaced", step, seat)
        if held:
            first = [self._progress.chain.open[seat]] if step == self.step else []
            return self._convict(seat, step, "two-stories", *first, entry)
        if entry.body.parent != self.head_at(step):
            return Ruling("unplaced", step, seat)
        if step < self.step or seat not in self.awaiting:
            return self._convict(seat, step, "out-of-turn", entry)
        try:
            self._progress.accept(entry)
        except CheatError as cheat:
            return self._convict(seat, step, cheat.reason, entry)
        return Ruling("accepted", step, seat) if self.awaiting else self._close_step(seat)

    def _convict(self, seat: int, step: int, reason: Cheat | RuleName, *evidence: Entry) -> Ruling:
        self.conviction = Conviction(seat, step, reason)
        self._progress.stop()
        return Ruling("evidence", step, seat, log=_records(evidence))

    def _close_step(self, seat: int) -> Ruling:
        history = self._progress.match.history
        step, seen = self.step, len(history)
        log = _records(self._progress.chain.open_entries())
        self._interrupted = True
        try:
            self._progress.close_step()
        except CheatError as cheat:
            self._convict(cheat.context.seat, cheat.context.step, cheat.reason)
        self._interrupted = False
        return Ruling("accepted", step, seat, tuple(history[seen:]), log)


def progress_of(referee: Referee) -> Progress:
    """The referee's game as it stands, for the library's own `Seat` and `verify`.

    It is a function rather than a property so that it stays out of the public API.
    """
    return referee._progress


def _records(entries: Iterable[Entry]) -> bytes:
    return b"".join(record(entry.data) for entry in entries)
