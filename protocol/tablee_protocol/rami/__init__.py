"""Rami: get rid of your cards by laying melds. The rules are told in docs/rules.md."""

from ._game import RAMI, RamiState, points
from ._melds import Meld
from ._terms import (
    Add,
    BoughtBack,
    BuyBack,
    Decline,
    Discard,
    Discarded,
    Draw,
    Eliminated,
    Laid,
    Lay,
    Swap,
    Swapped,
    Take,
    Took,
)

__all__ = [
    "RAMI",
    "Add",
    "BoughtBack",
    "BuyBack",
    "Decline",
    "Discard",
    "Discarded",
    "Draw",
    "Eliminated",
    "Laid",
    "Lay",
    "Meld",
    "RamiState",
    "Swap",
    "Swapped",
    "Take",
    "Took",
    "points",
]
