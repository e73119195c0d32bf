"""Rami: get rid of your cards by laying melds. The rules are told in docs/rules.md."""

from ._card_values import points
from ._game import RAMI, RamiState
from ._melds import Meld
from ._moves import (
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
