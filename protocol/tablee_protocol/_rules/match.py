"""A game in progress, whichever dealer answers its needs."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Literal, Self, TypeAlias

from msgspec.structs import replace

from .cards import Card, Faces, Slot
from .events import Announcement, Cut, Event
from .game import Game, Refusal, Standing, State
from .needs import Answer, Begun, Choice, Choose, Deal, Move, Need, NewRound, Opened, Over
from .trail import Answered, SeenFaces, Trail, after_cut
from .view import Frame, Round, View

CommonRule: TypeAlias = Literal["not-your-turn", "not-held", "unknown-move", "malformed"]
"""Every rule for which a move is refused whatever the game."""


def _refusal(rule: CommonRule) -> Refusal:
    """A refusal whose name the type checker has found in `CommonRule`."""
    return Refusal(rule)


NOT_YOUR_TURN = _refusal("not-your-turn")
NOT_HELD = _refusal("not-held")
UNKNOWN_MOVE = _refusal("unknown-move")
MALFORMED = _refusal("malformed")
_NO_TRAIL = Trail((), {}, 0)


class IllegalMoveError(ValueError):
    """An attempt at a move that the rules refuse, for ``refusal``. Nothing has changed."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return f"illegal move: {self.refusal.rule}"


class Match:
    """A game in progress: its state, its history and the faces that everyone has seen.

    With a ``trail``, it goes on from a state that a view showed.
    """

    def __init__(
        self,
        game: Game,
        state: State,
        on_round: Callable[[Round], None] | None = None,
        trail: Trail = _NO_TRAIL,
    ) -> None:
        self.game = game
        self.state = state
        self.history: list[Event] = []
        self.faces: dict[Slot, Card] = dict(trail.faces)
        self.rounds = 0
        self._on_round = on_round
        self._frames: list[Frame] = []
        self._opened = False
        self._next_slot = trail.next_slot
        self._answered: list[Answered] = list(trail.answered)
        self._round_seats = trail.seats  # Empty between an opening and the next round.
        self._undealt = {slot for _, slots in trail.shuffles() for slot in slots}
        self._undealt.difference_update(slot for slot, _ in trail.dealt())
        self._before_round = trail.answered[0][0] if trail.answered else state
        self._announced: list[Event] = []  # They go into the first frame of the next opened round.
        self._check_need(state.need)

    def copy(self) -> Self:
        """A match that goes on apart from this one, and reports no round."""
        twin = copy(self)
        twin.history, twin.faces = self.history.copy(), self.faces.copy()
        twin._answered, twin._undealt = self._answered.copy(), self._undealt.copy()
        twin._on_round, twin._frames, twin._announced = None, [], []
        return twin

    @property
    def standings(self) -> tuple[Standing | None, ...]:
        """Each seat's standing, or None if it is out. An unopened round counts for nothing."""
        state = self._before_round if self._round_seats else self.state
        return tuple(map(state.standing, range(len(state.totals))))

    @property
    def is_in_round(self) -> bool:
        """Whether a round has its key, and has not been opened."""
        return bool(self._round_seats)

    @property
    def is_settling(self) -> bool:
        """Whether a choice is asked outside any round, as a buy-back is."""
        return not self._round_seats and isinstance(self.state.need, Choose)

    @property
    def is_dealt(self) -> bool:
        """Whether cards are held in a round that has not been opened."""
        return bool(self._round_seats) and any(self.state.hands)

    def start_afresh(self, state: State | None = None) -> None:
        """Void the unopened round. Go on from a state that `Game.start` made, or from before it."""
        self.state, self.faces, self._frames = state or self._before_round, {}, []
        self._round_seats, self._undealt, self._answered = (), set(), []
        self._check_need(self.state.need)

    def cut_of(self, replaced: Iterable[Slot]) -> Cut:
        """The round as a cut that replaces these slots would find it."""
        need, hands, waiting = self.state.need, self.state.hands, set(self._undealt)
        if isinstance(need, Deal):
            waiting.update(need.show, *(slots for _, slots in need.give))
        dealt = tuple(h if seat in self._round_seats else None for seat, h in enumerate(hands))
        return Cut(dealt, tuple(sorted(waiting.difference(*hands))), tuple(replaced))

    def announce(self, event: Announcement) -> None:
        """Record an event that does not come from the rules."""
        self.history.append(event)
        if event.cut:
            self._answered = list(after_cut(self._answered, set(event.cut.replaced)))
        if self._opened or event.cut:
            earlier = () if self._frames else self._announced
            self._frames.append(Frame((*earlier, event), self.state))
        if not self._opened:
            # Should a round that was cut be void, the next one tells only of the change of seats.
            self._announced.append(replace(event, cut=None))

    def fresh_slots(self, count: int) -> tuple[Slot, ...]:
        slots = tuple(range(self._next_slot, self._next_slot + count))
        self._next_slot += count
        self._undealt.update(slots)
        return slots

    def advance(self, answer: Answer) -> None:
        if type(answer) is Begun:
            assert type(self.state.need) is NewRound
            self.faces, self._undealt, self._round_seats = {}, set(), self.state.need.seats
            self._before_round = self.state
        elif type(answer) is Opened:
            self.faces, self._round_seats, self._answered = dict(answer.faces), (), []
            self.rounds += 1
            self._opened = True
        if self._round_seats:
            self._answered.append((self.state, answer))
        if self._on_round:
            events: list[Event] = []
            self.state = self.state.after(answer, events.append)
            self.history += events
            if not self._frames and (events or self._opened):
                events = self._announced + events
            self._frames += [Frame(tuple(events), self.state)] if events else []
        else:
            self.state = self.state.after(answer, self.history.append)
        if self._opened:
            self._announced = []
        need = self.state.need
        if type(need) is not Choose or not need.seats:
            self._check_need(need)
            if self._opened and isinstance(need, NewRound | Over):
                self.report_round()

    def _check_need(self, need: Need) -> None:
        """Stop a game whose need would expose a card or escape the audit, on either dealer."""
        if type(need) is Deal:
            for seat, slots in need.give:
                if seat not in self._round_seats:
                    raise RuntimeError(f"the game deals to seat {seat}, which is in no round")
                self._mark_dealt(slots)
            self._mark_dealt(need.show)
        elif isinstance(need, NewRound | Choose) and not need.seats:
            raise RuntimeError(f"the game asks for {type(need).__name__} with no seat")
        elif isinstance(need, NewRound | Over):
            if self._round_seats:
                raise RuntimeError("the game leaves a round without Open, which audits its moves")
        elif not self._round_seats and not isinstance(need, Choose):
            asked = type(need).__name__
            raise RuntimeError(f"the game asks for {asked} outside a round; NewRound comes first")

    def _mark_dealt(self, slots: tuple[Slot, ...]) -> None:
        for slot in slots:
            if slot in self._undealt:
                self._undealt.remove(slot)
            elif slot not in self.faces:
                raise RuntimeError(f"the game deals slot {slot} twice, or from another round")

    def report_round(self) -> None:
        """Pass the round to ``on_round``, if it has been opened, and start recording the next."""
        if self._opened and self._on_round:
            if not self._frames or self._frames[-1].state.totals != self.state.totals:
                self._frames.append(Frame((), self.state))  # The game has scored with no event.
            self._on_round(Round(tuple(self._frames), self.faces))
        self._frames, self._opened = [], False

    def view(self, seat: int, own: dict[Slot, Card], asked: bool) -> View[State]:
        """The view of a seat that also knows the faces in ``own``."""
        state, faces = self.state, SeenFaces(self.faces)
        faces |= own
        hand = []
        for slot in state.hands[seat]:
            if slot in own:  # Most are, and a plain dict is the faster to read.
                hand.append(own[slot])
            elif slot in faces:
                hand.append(faces[slot])
        faces.mark = (self._answered, len(self._answered), len(self.faces), self._next_slot)
        moves = tuple(state.moves(seat, hand)) if asked else ()
        return View(seat, state, tuple(hand), moves, tuple(self.history), faces)

    def choice(self, seat: int, move: Move, faces: Faces) -> Choice:
        """Find the slots that an asked seat's move shows, and check it. Raises IllegalMoveError."""
        if type(move) not in self.game.moves:
            raise IllegalMoveError(UNKNOWN_MOVE)
        held = self.state.hands[seat]
        hand = []
        for slot in held:  # Every move comes here, and a loop is faster than a comprehension.
            hand.append(faces[slot])
        slots: tuple[Slot, ...] = ()
        for card in move.shown():
            if type(card) is not Card:
                raise IllegalMoveError(MALFORMED)
            if hand.count(card) == 1 and (slot := held[hand.index(card)]) not in slots:
                slots += (slot,)
            else:
                alike = [slot for slot in held if faces[slot] == card and slot not in slots]
                slots += (self._slot_among_twins(seat, move, alike, card),)
        if refusal := self.state.check(seat, move, hand):
            raise IllegalMoveError(refusal)
        return Choice(seat, move, slots)

    def _slot_among_twins(self, seat: int, move: Move, alike: list[Slot], card: Card) -> Slot:
        """Which of the slots that hold the card to show. A face-up one reveals nothing.

        A move of one card may need a particular twin, such as the one that was just drawn.
        """
        if not alike:
            raise IllegalMoveError(NOT_HELD)

        def drawbacks(slot: Slot) -> tuple[bool, bool, Slot]:
            refusal = judge(self.state, Choice(seat, move, (slot,)), self.faces | {slot: card})
            return refusal is not None, slot not in self.faces, slot

        return min(alike, key=drawbacks)


def judge(state: State, choice: Choice, faces: Faces) -> Refusal | None:
    """Check a signed move: with the public faces in play, with all of them at the opening."""
    seat, slots = choice.seat, choice.slots
    if type(state.need) is not Choose or seat not in state.need.seats:
        return NOT_YOUR_TURN
    held, shown = state.hands[seat], choice.move.shown()
    if len(slots) != len(shown) or len(set(slots)) != len(slots):
        return NOT_HELD
    for slot, card in zip(slots, shown, strict=True):
        if slot not in held or faces.get(slot) != card:
            return NOT_HELD
    return state.check(seat, choice.move, list(map(faces.get, held)))
