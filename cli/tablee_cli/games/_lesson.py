"""A game's guided first round: a prepared deal, and what each of the two players does with it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from tablee_protocol import Card, Game, Move, OpenTable, Round, RoundDealt

PUPIL, TEACHER = 0, 1
"""The seats. The teacher deals, so the pupil plays first."""


def cards(names: str) -> tuple[Card, ...]:
    return tuple(map(Card, names.split()))


class Exercise(Struct, frozen=True):
    """One move that the pupil is asked for.

    Attributes:
        idea: names the game's texts under ``lesson.IDEA``. ``title`` and ``text`` tell the idea,
            ``keys`` what to press, and ``slip``, if there is one, answers another legal move.
        moves: any of these will do, if it is legal by then. The texts speak of the first such.
        replies: what the teacher then plays.
    """

    idea: str
    moves: Sequence[Move]
    replies: Sequence[Move] = ()


class Lesson(Struct, frozen=True):
    """A round that the pupil wins. The text ``lesson.count`` goes with its score sheet.

    Attributes:
        teacher: the character in the other seat.
        hands: the pupil's, then the teacher's.
        stock: its top cards, in the order in which they are drawn.
    """

    teacher: str
    hands: tuple[Sequence[Card], Sequence[Card]]
    upcard: Card
    stock: Sequence[Card]
    exercises: Sequence[Exercise]

    def deal(self, game: Game, on_round: Callable[[Round], None]) -> OpenTable:
        """A table under the game's usual rules, at which the lesson's cards have been dealt."""
        # A trial deal shows from which places in the deck this game takes each card.
        trial = OpenTable(game, len(self.hands), _StackedDeck({}))
        dealt = next(event for event in trial.history if isinstance(event, RoundDealt))
        places = dict(zip(dealt.stock, self.stock, strict=False))
        for slots, hand in zip(dealt.hands, self.hands, strict=True):
            places |= zip(slots or (), hand, strict=True)
        (turned_up,) = trial.view(PUPIL).faces.keys() - places.keys()
        deck = _StackedDeck(places | {turned_up: self.upcard})
        return OpenTable(game, len(self.hands), deck, on_round=on_round)


class _StackedDeck(Random):
    """A source of chance that leaves none: it puts cards in their places, and the teacher deals."""

    def __init__(self, places: dict[int, Card]) -> None:
        super().__init__(0)
        self._places = places

    def getrandbits(self, _: int, /) -> int:
        return TEACHER

    def shuffle(self, deck: Any) -> None:
        others = list(deck)
        for card in self._places.values():
            others.remove(card)
        deck[:] = [self._places.get(place) or others.pop() for place in range(len(deck))]
