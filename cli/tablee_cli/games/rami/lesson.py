"""Rami's guided first round. Its words are under ``[lesson]`` in this folder's texts."""

from tablee_protocol import JOKER, Card
from tablee_protocol.rami import Add, Discard, Draw, Lay, Swap, Take

from .._lesson import Exercise, Lesson, cards

_SPARE = "KD JC 2D"  # They go with no other card, so they can be discarded in any order.
_DISCARDS = [Discard(card) for card in cards(_SPARE)]
_TEACHERS_RUN = (Card("JS"), JOKER, Card("KS"))

LESSON = Lesson(
    teacher="berenice",
    hands=(cards(f"4H 5H 9S 9C {_SPARE}"), (*_TEACHERS_RUN, *cards("7H 9D 3C AC"))),
    upcard=Card("7S"),
    stock=cards("6H 8D QD QS"),
    exercises=(
        Exercise("draw", [Draw()]),
        Exercise("run", [Lay(cards("4H 5H 6H"))]),
        Exercise("discard", _DISCARDS, [Draw(), Lay(_TEACHERS_RUN), Discard(Card("9D"))]),
        Exercise("take", [Take()]),
        Exercise("set", [Lay(cards("9S 9D 9C"))]),
        Exercise("second_discard", _DISCARDS, [Draw(), Add(0, cards("7H")), Discard(Card("3C"))]),
        Exercise("added", [Draw()]),
        Exercise("joker", [Swap(1, Card("QS"))]),
        Exercise(
            "add",
            [Add(meld, (JOKER,), below) for meld in range(3) for below in (False, True)],
        ),
        Exercise("out", _DISCARDS),
    ),
)
