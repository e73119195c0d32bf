"""Computer characters: pure functions of a view and some randomness.

A *spec* says which one: a key of `CAST`, or for a function of the player's own,
``module:name`` or ``file.py:name``.
"""

from functools import partial
from random import Random
from typing import Any

from tablee_protocol import Character, Move, View
from tablee_protocol.rami import RamiState

from ..errors import NodeError
from ..names import clean, fold
from . import _custom, _huit, _rami
from ._cast import CAST, ORDINARY, Profile, Traits
from ._expert import expert
from ._hint import Hint, explain
from ._memory import grudge

__all__ = [
    "CAST",
    "ORDINARY",
    "Hint",
    "Profile",
    "Traits",
    "display_name",
    "grudge",
    "hint",
    "label",
    "load",
    "pick",
    "resolve",
    "with_traits",
]


def resolve(typed: str) -> str:
    """The spec for a name as someone typed it. Imports nothing. Raises NodeError."""
    if fold(typed) in CAST:
        return fold(typed)
    if spec := _custom.as_spec(typed):
        return spec
    raise NodeError("unknown-character", typed)


def load(spec: str) -> Character:
    """The character. Raises NodeError; so does a custom one that fails or moves illegally."""
    spec = resolve(spec)
    if spec not in CAST:
        return _custom.load(spec)
    if traits := CAST[spec].traits:
        return with_traits(traits)
    return expert if spec == "expert" else _random


def with_traits(traits: Traits) -> Character:
    """The character that has this style, in both games."""
    return partial(_styled, traits)


def display_name(spec: str) -> str:
    """The name that the character's seat gets."""
    return CAST[spec].name if spec in CAST else clean(spec.rpartition(":")[2])


def label(spec: str) -> str:
    """What other nodes are told: a name from the cast, or ``custom``. Never code to import."""
    return spec if spec in CAST else "custom"


def pick(count: int, rng: Random) -> list[str]:
    """The specs of so many different ordinary characters."""
    return rng.sample(ORDINARY, count)


def hint(view: View[Any], rng: Random) -> Hint:
    """The expert's move for a seat that is asked for one, and why."""
    move = expert(view, rng)
    return Hint(move, explain(view, move))


def _random(view: View[Any], rng: Random) -> Move:
    return rng.choice(view.moves)


def _styled(traits: Traits, view: View[Any], rng: Random) -> Move:
    if isinstance(view.state, RamiState):
        return _rami.choose(traits, view, rng)
    return _huit.choose(traits, view, rng)
