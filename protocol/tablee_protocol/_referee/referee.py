"""The referee as callers see it, and the order in which it weighs an entry as evidence."""

from collections.abc import Callable, Iterable

from .._dealing.names import StepKind
from .._dealing.steps import CheatError, RuleName
from .._log.certificate import consents_among
from .._log.charter import Charter, Player, format_of
from .._log.codec import DecodeError, encode
from .._log.entry import Entry
from .._log.file import HEADERS, record
from .._rules.cards import Faces
from .._rules.events import Event
from .._rules.game import Game, Standing, State
from .._rules.match import Match
from .._rules.needs import Move, Over
from .._rules.view import Round
from .progress import Progress
from .rulings import Cheat, Conviction, Ruling
from .seating import Plan, ProposalError, Reseated, Seating, is_seating, read_certified
from .start import find_game, first_state


class Referee:
    """The judge of one game's entries.

    Its game is the first of ``games`` with the charter's name and revision; no later one is read.
    Raises UnknownGameError, or ValueError for a charter that its game does not allow.
    ``on_round`` is called with each round once it is opened and settled. Beside ``charter``, it
    holds the ``game``, the ``conviction`` that stopped it, if any, and the ``id`` that entries must
    name: the game's, or that of its last seating.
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
        return HEADERS[format_of(self.charter)] + record(encode(self.charter))

    @property
    def players(self) -> tuple[Player, ...]:
        """Who holds each seat now."""
        return self._progress.sitters[-1].players

    @property
    def seatings(self) -> tuple[Reseated, ...]:
        """Every change of seats so far."""
        return self._progress.changes

    @property
    def standings(self) -> tuple[Standing | None, ...]:
        """What each seat would carry into a round started afresh, or None if it is out."""
        return self._progress.match.standings

    @property
    def culprit_key(self) -> bytes | None:
        """The key that signed the entry at fault, if there is a conviction."""
        if (found := self.conviction) is None:
            return None
        then = [sitters for sitters in self._progress.sitters if sitters.first_step <= found.step]
        return then[-1].players[found.seat].key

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
        """The hash of the last closed step, which for a seating is its id; at first, the game's."""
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
        self._check_running()
        recalled = self._progress.authentic.get(bytes(data))
        try:
            entry = recalled or Entry.read(data)
        except DecodeError:
            return Ruling("invalid")
        step, seat = entry.body.step, entry.body.seat
        sitters = self._progress.sitters[-1]
        if entry.body.game != self.id:
            if any(entry.body.game == earlier.id for earlier in self._progress.sitters):
                return Ruling("ignored")
            return Ruling("unplaced" if self._progress.has_seatings else "invalid")
        if seat >= len(sitters.players):
            return Ruling("invalid")
        if step < sitters.first_step or seat not in sitters.signers:
            return Ruling("ignored")
        held = self._progress.chain.identity_at(step, seat)
        if held == entry.identity:
            return Ruling("known", step, seat)
        if not (recalled or entry.is_signed_by(sitters.players[seat].key)):
            return Ruling("invalid")
        if self.conviction or self._progress.held:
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

    def follow(self, data: bytes) -> Ruling:
        """Judge a record of a log: an entry, as `add` does, or a seating with its certificate.

        It is for watching a game, and for reading back what was stored. A seating binds only its
        signers, and one player alone can sign one that replaces all the others. So the referee of
        an `Agreement` follows none: only that agreement takes it into a seating.
        """
        if not (self._progress.has_seatings and is_seating(data)):
            return self.add(data)
        return Ruling("unplaced") if self._progress.guarded else reseat(self, data)

    def preview(self, seating: Seating) -> Reseated | None:
        """What a seating at this head would change; None if nothing. Raises ProposalError."""
        return plan_of(self, seating).change

    def _check_running(self) -> None:
        if self._interrupted:
            raise RuntimeError("this referee was interrupted: give the entries to a new one")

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
    """The referee's game as it stands, for the library's own `Seat`, `Agreement` and `verify`.

    It is a function rather than a property so that it stays out of the public API.
    """
    return referee._progress


def plan_of(referee: Referee, seating: Seating) -> Plan:
    """What the seating would do to the referee's game. Raises ProposalError."""
    referee._check_running()
    progress = referee._progress
    if (seating.game, seating.head) != (referee.charter.id, referee.head):
        raise ProposalError("wrong-log")
    if not progress.has_seatings or referee.step_kind in ("accept", None):
        raise ProposalError("not-in-play")
    return progress.plan(seating)


def reseat(referee: Referee, data: bytes) -> Ruling:
    """Take the referee into the seating that a record holds, if its certificate is whole."""
    progress, step = referee._progress, referee.step
    try:
        seating, certificate = read_certified(data)
        planned = plan_of(referee, seating)
    except DecodeError:
        return Ruling("invalid")
    except ProposalError as error:
        return Ruling("invalid") if error.reason == "bad-seats" else Ruling("unplaced", step)
    consents = consents_among(certificate, seating.id, seating.players)
    if (tuple(consents), tuple(consents.values())) != (planned.signers, certificate):
        return Ruling("invalid")
    referee._interrupted = True
    progress.reseat(planned)
    referee._interrupted, referee.id = False, seating.id
    return Ruling("accepted", step, None, (planned.change,) if planned.change else (), record(data))


def _records(entries: Iterable[Entry]) -> bytes:
    return b"".join(record(entry.data) for entry in entries)
