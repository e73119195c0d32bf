"""What Enter would act on, and the guard against keys that were meant for something else."""

import time
from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from tablee_protocol import Move

SETTLE = 0.3
"""For so many seconds after a question appears, a key was not meant for it."""
_KEY_REPEAT = 0.12


class Spot(Enum):
    """A place that has no name of its own."""

    DEFAULT = auto()  # Wherever the screen starts: its first action, or the pointed card.
    MAIN_BUTTON = auto()  # The one that starts the game, whatever its label says.
    ADD_CHARACTER = auto()
    HAND = auto()  # The cards, while a player who has raised some moves along them.


class OnRow(Struct, frozen=True):
    """A row or a button, by its label or by something about it that does not change."""

    name: str | bytes | int


class OnControl(Struct, frozen=True):
    """One of the buttons that keep their columns under the hand."""

    column: int


class OnMove(Struct, frozen=True):
    """The button of a move that is on offer."""

    move: Move


Focus: TypeAlias = Spot | OnRow | OnControl | OnMove


class Cursor:
    """One screen's focus, and whether it has been still for long enough to be acted on.

    ``held_off`` counts the keys that came too soon, so that the player can be told of each.
    """

    def __init__(self) -> None:
        self.focus: Focus = Spot.DEFAULT
        self.held_off = 0
        self._settled_at = 0.0

    def settle(self) -> None:
        """The question has changed: keys that are already on their way must not answer it."""
        self._settled_at = time.monotonic() + SETTLE

    def too_soon(self) -> bool:
        """A key that is held down stays too soon until it is let go."""
        now = time.monotonic()
        if now >= self._settled_at:
            return False
        self._settled_at = max(self._settled_at, now + _KEY_REPEAT)
        self.held_off += 1
        return True
