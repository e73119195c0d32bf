"""Le Huit: be the first to empty your hand. The rules are told in docs/rules.md."""

from ._card_values import penalty, points
from ._game import HUIT, HuitState
from ._moves import (
    Carte,
    Catch,
    Caught,
    Draw,
    Pass,
    Passed,
    Play,
    Played,
    SaidCarte,
    Silence,
    Variants,
)

__all__ = [
    "HUIT",
    "Carte",
    "Catch",
    "Caught",
    "Draw",
    "HuitState",
    "Pass",
    "Passed",
    "Play",
    "Played",
    "SaidCarte",
    "Silence",
    "Variants",
    "penalty",
    "points",
]
