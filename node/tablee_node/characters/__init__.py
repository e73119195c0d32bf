"""Computer characters: pure functions of a view and some randomness.

A *spec* says which one: a key of `CAST`, or for a function of the player's own,
``module:name`` or ``file.py:name``. The cast plays each game by that game's `Policy`.
The folders here hold those of Tablée's own games, and only the games' entry points import them.
"""

import sys
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any

from tablee_protocol import Character, Game, Move, View

from .. import games
from ..character_policy import Policy, Traits
from ..errors import NodeError
from ..names import clean, fold
from . import _custom
from ._cast import CAST, ORDINARY, Profile
from ._guard import guarded

__all__ = [
    "CAST",
    "ORDINARY",
    "Profile",
    "Traits",
    "check",
    "display_name",
    "from_label",
    "label",
    "load",
    "pick",
    "resolve",
]


def resolve(typed: str) -> str:
    """The spec for a name as someone typed it. Imports nothing. Raises NodeError."""
    if fold(typed) in CAST:
        return fold(typed)
    if spec := _custom.as_spec(typed):
        return spec
    raise NodeError("unknown-character", typed)


def check(spec: str) -> None:
    """Make sure that the character can be loaded, whatever the game. Raises NodeError."""
    if (spec := resolve(spec)) not in CAST:
        _custom.check(spec)


def load(spec: str, game: Game) -> Character:
    """The character, for an installed game.

    Raises NodeError; so does the character, if it fails or moves illegally.
    """
    spec = resolve(spec)
    if spec not in CAST:
        return _custom.load(spec)
    if spec == "random":
        return guarded(partial(Policy().choose, Traits()), spec, None)
    return _played_by(game, CAST[spec].traits, spec)


def _played_by(game: Game, traits: Traits | None, name: str) -> Character:
    """The game's policy with those traits, or its expert. With no policy, any legal move."""
    policy = games.find(game.name, game.revision).policy or Policy()
    file = getattr(sys.modules.get(type(policy).__module__), "__file__", None)
    character = guarded(partial(policy.choose, traits) if traits else policy.best, name, file)

    def blaming_the_game(view: View[Any], rng: Random) -> Move:
        """Report a failure as the game's: the whole cast shares its policy."""
        try:
            return character(view, rng)
        except NodeError as error:
            raise NodeError("broken-game", f"{game.name} ({error.detail})") from error

    return character if games.is_own(game.name) else blaming_the_game


def display_name(spec: str) -> str:
    """The name that the character's seat gets."""
    return CAST[spec].name if spec in CAST else clean(spec.rpartition(":")[2])


def label(spec: str) -> str:
    """What other nodes are told: a name from the cast, or ``custom``. Never code to import."""
    return spec if spec in CAST else "custom"


def from_label(told: str | None) -> str:
    """The spec for another node's `label`. It may pick from the cast, and never names code."""
    return told if told is not None and told in CAST else "expert"


def pick(count: int, rng: Random) -> list[str]:
    """The specs of so many ordinary characters. They all differ, until the cast runs out."""
    return list(islice(cycle(rng.sample(ORDINARY, min(count, len(ORDINARY)))), count))
