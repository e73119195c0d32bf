"""The order of a game's steps: those that answer each need of its rules."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from .._dealing.dealer import SecretDealer, VoidRoundError
from .._dealing.steps import CheatError, RuleName, Script
from .._dealing.transcript import Context
from .._rules.cards import Card, Faces
from .._rules.events import Cut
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

MAX_CUTS = 2
"""How many cuts may give new cards in one round. Each new hand helps to guess the others."""


class _MadeMove(Struct):
    """A move with the state before it, to be judged again at the opening.

    Once its author has left, ``faces`` are those that were public then. Later ones may be the
    successor's cards, and would blame an honest leaver.
    """

    context: Context
    state: State
    choice: Choice
    faces: Faces | None = None


class GameScript:
    """The link between a match and mental poker: it asks for the steps that answer each need.

    ``dealer`` is that of the current round, or of the last one until the next has its key.
    ``leavers`` are the keys that have left that round by a cut.
    """

    def __init__(self, match: Match, chain: Chain, twins_apart: bool) -> None:
        self.dealer = SecretDealer[Card]()
        self.leavers: set[bytes] = set()
        self._match, self._chain, self._twins_apart = match, chain, twins_apart
        self._moves: list[_MadeMove] = []

    def steps(self, seats: int) -> Script[None]:
        """Every step of a game of so many seats, from the signing of the charter to the end."""
        yield AcceptStep(tuple(range(seats)))
        yield from self.rounds()

    def rounds(self) -> Script[None]:
        """Every step from the match's present need to the end."""
        while not isinstance(need := self._match.state.need, Over):
            try:
                self._match.advance((yield from self._answer(need)))
            except VoidRoundError:
                self._match.start_afresh()

    def cut_for(self, seats: Sequence[int]) -> Cut | None:
        """What new holders for these seats would do now; None if the round cannot be cut."""
        match = self._match
        is_mid_round = match.is_in_round and bool(self._moves)
        if is_mid_round and match.game.can_be_cut and self.dealer.cuts < MAX_CUTS:
            return match.cut_of(self.dealer.unread(leaving=seats))
        return None

    def cut(self, seats: Sequence[int], leavers: Iterable[bytes]) -> Script[None]:
        """Every step from a cut to the end. The need that it interrupts is answered anew."""
        self.leavers.update(leavers)
        public = dict(self.dealer.faces)
        for made in self._moves:
            if made.choice.seat in seats and made.faces is None:
                made.faces = public
        try:
            yield from self.dealer.cut(self._chain.head)
            self._match.faces |= self.dealer.faces
        except VoidRoundError:
            self._match.start_afresh()
        yield from self.rounds()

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
        dealer = SecretDealer[Card](tuple(sorted(need.seats)), self._twins_apart)
        lot = yield from dealer.make_key(self._chain.head)
        self.dealer, self.leavers, self._moves = dealer, set(), []
        return Begun(lot)

    def _shuffle(self, need: Shuffle) -> Script[Shuffled]:
        slots = yield from self.dealer.shuffle(need.cards, self._match.fresh_slots)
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
            self._moves.append(_MadeMove(context, state, choice))
        self._match.faces |= self.dealer.faces
        return Chosen(tuple(choice for choice, _ in made.values()))

    def _open(self) -> Script[Opened]:
        yield from self.dealer.open()
        for made in self._moves:
            faces = self.dealer.faces if made.faces is None else made.faces
            if refusal := judge(made.state, made.choice, faces):
                raise CheatError(made.context, RuleName(refusal.rule))
        return Opened(self.dealer.faces)
