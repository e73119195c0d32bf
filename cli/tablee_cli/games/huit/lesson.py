"""Le Huit's guided first round. Its words are under ``[lesson]`` in this folder's texts."""

from tablee_protocol import Card, Move
from tablee_protocol.huit import Draw, Pass, Play

from .._lesson import Exercise, Lesson, cards


def _plays(names: str, *, carte: bool = False) -> list[Move]:
    return [Play(card, carte=carte) for card in cards(names)]


_LAST_THREE = "6C 4C AC"  # The teacher answers each with a club, so they can go in any order.

LESSON = Lesson(
    teacher="berenice",
    hands=(cards(f"9H KC JC JS 10S {_LAST_THREE}"), cards("KH KD 2D 10H 3C QC 9C 5S")),
    upcard=Card("5H"),
    stock=cards("7D 8D 2C QS 8S AH"),
    exercises=(
        Exercise("suit", _plays("9H"), _plays("KH")),
        Exercise("rank", _plays("KC"), _plays("KD")),
        Exercise("draw", [Draw()]),
        Exercise("drawn", _plays("7D"), [*_plays("2D"), Draw(), Pass()]),
        Exercise("two", _plays("2C")),
        Exercise("jack", _plays("JC")),
        Exercise("second_jack", _plays("JS")),
        Exercise("follow", _plays("10S"), _plays("10H")),
        Exercise("eight", [Play(Card("8D"), "C")], _plays("3C")),
        Exercise("asked", _plays(_LAST_THREE), _plays("QC")),
        Exercise("carte", _plays(_LAST_THREE, carte=True), _plays("9C")),
        Exercise("out", _plays(_LAST_THREE)),
    ),
)
