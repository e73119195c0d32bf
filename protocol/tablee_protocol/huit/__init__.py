"""Le Huit: be the first to empty your hand. The rules are told in docs/rules.md."""

from ._game import HUIT, HuitState
from ._terms import (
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
    penalty,
    points,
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
