"""The order of a game's steps: those that answer each need of its rules."""

from .._dealing.dealer import SecretDealer
from .._dealing.steps import CheatError, RuleName, Script
from .._dealing.transcript import Context
from .._rules.cards import Card
from .._rules.game import State
from .._rules.match import Match, judge
from .._rules.needs import (
    Answer,
    Begun,
    Choice,
    Choose,
    Chosen,
    Deal,
    Dealt,
    NewRound,
    Open,
    Opened,
    Over,
    Shuffle,
    Shuffled,
)
from .chain import Chain
from .steps import AcceptStep, MoveStep


class GameScript:
    """The link between a match and mental poker: it asks for the steps that answer each need.

    ``dealer`` is that of the current round, or of the last one until the next has its key.
    """

    def __init__(self, match: Match, chain: Chain, twins_apart: bool) -> None:
        self.dealer = SecretDealer[Card](chain.head)
        self._match, self._chain, self._twins_apart = match, chain, twins_apart
        # The round's moves, each with the state before it, to be judged again at the opening.
        self._moves: list[tuple[Context, State, Choice]] = []

    def steps(self, seats: int) -> Script[None]:
        """Every step of a game of so many seats, from the signing of the charter to the end."""
        yield AcceptStep(tuple(range(seats)))
        yield from self.rounds()

    def rounds(self) -> Script[None]:
        """Every step from the match's present need to the end."""
        while not isinstance(need := self._match.state.need, Over):
            self._match.advance((yield from self._answer(need)))

    def _answer(self, need: NewRound | Shuffle | Deal | Choose | Open) -> Script[Answer]:
        match need:
            case NewRound():
                return self._begin(need)
            case Shuffle():
                return self._shuffle(need)
            case Deal():
                return self._deal(need)
            case Choose():
                return self._choose(need)
            case Open():
                return self._open()

    def _begin(self, need: NewRound) -> Script[Begun]:
        dealer = SecretDealer[Card](self._chain.head, self._twins_apart)
        lot = yield from dealer.begin(tuple(sorted(need.seats)))
        self.dealer, self._moves = dealer, []
        return Begun(lot)

    def _shuffle(self, need: Shuffle) -> Script[Shuffled]:
        slots = self._match.fresh_slots(len(need.cards))
        yield from self.dealer.shuffle(need.cards, slots)
        self._match.faces |= self.dealer.faces
        return Shuffled(slots)

    def _deal(self, need: Deal) -> Script[Dealt]:
        given = [(slot, seat) for seat, slots in need.give for slot in slots]
        yield from self.dealer.deal([*given, *((slot, None) for slot in need.show)])
        self._match.faces |= self.dealer.faces
        return Dealt(tuple(self._match.faces[slot] for slot in need.show))

    def _choose(self, need: Choose) -> Script[Chosen]:
        state = self._match.state
        made = yield MoveStep(tuple(sorted(need.seats)), self._match.game.moves, state, self.dealer)
        for context, (choice, shares) in made.items():
            self.dealer.keep(context, shares)
            self._moves.append((context, state, choice))
        self._match.faces |= self.dealer.faces
        return Chosen(tuple(choice for choice, _ in made.values()))

    def _open(self) -> Script[Opened]:
        yield from self.dealer.open()
        for context, state, choice in self._moves:
            if refusal := judge(state, choice, self.dealer.faces):
                raise CheatError(context, RuleName(refusal.rule))
        return Opened(self.dealer.faces)
