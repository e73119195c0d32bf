"""The open dealer: a seeded shuffle in place of mental poker, for arenas, search and tests."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from random import Random
from typing import Self

from ._rules.cards import Card, Slot
from ._rules.events import Event
from ._rules.game import Game, Rules, Standing, State
from ._rules.match import NOT_YOUR_TURN, IllegalMoveError, Match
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
from ._rules.sampling import sample_deal
from ._rules.trail import SeenFaces
from ._rules.view import Character, Round, View


class OpenTable:
    """A whole game in one process, dealt by ``rng``. It always waits on a move, or is over.

    ``awaiting`` holds the seats that must move now, in order; none once the game is over.
    """

    def __init__(
        self,
        game: Game,
        seats: int,
        rng: Random,
        rules: Rules | None = None,
        *,
        on_round: Callable[[Round], None] | None = None,
    ) -> None:
        self._match = Match(game, game.opening(rules, [Standing()] * seats), on_round)
        self._rng = rng
        self._deck: dict[Slot, Card] = {}
        self._given: list[dict[Slot, Card]] = [{} for _ in range(seats)]
        self.awaiting: tuple[int, ...] = self._deal()

    @classmethod
    def from_view(cls, game: Game, view: View[State], rng: Random) -> Self:
        """A table at the view's point of the game, with hidden cards that ``rng`` guesses.

        The guess agrees with all that the view knows: the faces that its seat has seen, the cards
        that went into each shuffle, and the round's moves, which are all legal under it. Raises
        ValueError for a view that no `Seat` or `OpenTable` made, or if no such deal is found, as
        when a player has broken a rule that only the opening will prove.
        """
        if not isinstance(view.faces, SeenFaces):
            raise ValueError("a table can start only from a view that a Seat or an OpenTable made")
        table, trail = cls.__new__(cls), view.faces.trail
        table._match, table._rng = Match(game, view.state, trail=trail), rng
        table._match.history += view.history
        table._deck = sample_deal(trail, view.faces, rng)
        table._given = [{} for _ in view.state.hands]
        for slot, seat in trail.dealt():
            if seat is not None and slot not in trail.faces:
                table._given[seat][slot] = table._deck[slot]
        table.awaiting = table._deal()
        return table

    def copy(self, rng: Random | None = None) -> Self:
        """A table with the same cards, which is played apart from this one. It has no ``on_round``.

        Its later shuffles are drawn from ``rng``, or else from a copy of this table's generator.
        """
        twin = copy(self)
        twin._match, twin._rng = self._match.copy(), rng or copy(self._rng)
        twin._deck, twin._given = self._deck.copy(), [given.copy() for given in self._given]
        return twin

    @property
    def state(self) -> State:
        """The game's public state."""
        return self._match.state

    @property
    def history(self) -> tuple[Event, ...]:
        """Every event of the game so far."""
        return tuple(self._match.history)

    def view(self, seat: int) -> View[State]:
        """All that this seat may know now."""
        return self._match.view(seat, self._given[seat], seat in self.awaiting)

    def play(self, moves: Mapping[int, Move]) -> None:
        """Make one move for each awaited seat. Raises IllegalMoveError, and changes nothing."""
        match = self._match
        if not moves or len(moves) != len(self.awaiting):
            raise IllegalMoveError(NOT_YOUR_TURN)
        choices: tuple[Choice, ...] = ()
        for seat in self.awaiting:
            if seat not in moves:
                raise IllegalMoveError(NOT_YOUR_TURN)
            choices += (match.choice(seat, moves[seat], self._deck),)
        for choice in choices:
            for slot in choice.slots:
                match.faces[slot] = self._deck[slot]
                self._given[choice.seat].pop(slot, None)
        match.advance(Chosen(choices))
        self.awaiting = self._deal()

    def finish(self, characters: Sequence[Character], rng: Random) -> tuple[int, ...]:
        """Let one character a seat play to the end, and return the winners."""
        while not isinstance(need := self._match.state.need, Over):
            self.play({seat: characters[seat](self.view(seat), rng) for seat in self.awaiting})
        return need.winners

    def _deal(self) -> tuple[int, ...]:
        """Answer the game's needs up to its next choice, and return the seats that it asks."""
        match = self._match
        while type(need := match.state.need) is not Choose:
            match need:
                case Deal():
                    match.advance(self._hand_out(need))
                case Shuffle(cards):
                    slots, order = match.fresh_slots(len(cards)), list(cards)
                    self._rng.shuffle(order)
                    self._deck.update(zip(slots, order, strict=True))
                    if len(cards) == 1:
                        match.faces[slots[0]] = cards[0]
                    match.advance(Shuffled(slots))
                case NewRound():
                    self._deck = {}
                    self._given = [{} for _ in self._given]
                    match.advance(Begun(self._rng.getrandbits(256)))
                case Open():
                    match.advance(Opened(self._deck))
                case Over():
                    return ()
        return need.seats if len(need.seats) == 1 else tuple(sorted(need.seats))

    def _hand_out(self, deal: Deal) -> Dealt:
        for seat, slots in deal.give:
            for slot in slots:
                self._given[seat][slot] = self._deck[slot]
        shown: tuple[Card, ...] = ()
        for slot in deal.show:
            self._match.faces[slot] = face = self._deck[slot]
            shown += (face,)
        return Dealt(shown)
