"""What a player is shown: a seat's view during play, and a whole round once it is opened."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from .cards import Card, Faces, Slot
from .events import Announcement, Event
from .game import State
from .needs import Move

S_co = TypeVar("S_co", bound=State, covariant=True)


class View(Struct, Generic[S_co], frozen=True):
    """All that one seat may know, and nothing else.

    ``hand`` follows ``state.hands[seat]``: the card received last comes last. ``moves`` is empty
    unless the seat is asked for one. ``history`` covers the whole game, ``faces`` this round.
    While a cut is under way, a newcomer's ``hand`` lacks the cards that it has yet to be dealt.
    """

    seat: int
    state: S_co
    hand: tuple[Card, ...]
    moves: tuple[Move, ...]
    history: tuple[Event, ...]
    faces: Faces


Character: TypeAlias = Callable[[View[Any], Random], Move]
"""A computer player: given a view and some randomness, it returns one of ``view.moves``."""


class Frame(Struct, frozen=True):
    """Events that happened together, and the state after them."""

    events: tuple[Event, ...]
    state: State


class Round(Struct, frozen=True):
    """An opened round, from its deal to whatever followed from its score.

    ``faces`` has each slot's last face. If the round was cut, use `faces_at` for earlier frames.
    """

    frames: tuple[Frame, ...]
    faces: Faces

    def faces_at(self, frame: int) -> Faces:
        """The faces in the frame of that index, less those that a later cut replaced unseen."""
        replaced, index = self._last_replaced(), range(len(self.frames))[frame]
        return {slot: card for slot, card in self.faces.items() if replaced.get(slot, 0) <= index}

    def exported(self) -> Iterator[dict[str, Any]]:
        """The round's events as plain JSON data, cards face up, with None for an unknown one."""
        changes, faces = {0, *self._last_replaced().values()}, self.faces
        for index, frame in enumerate(self.frames):
            if index in changes:
                faces = self.faces_at(index)
            yield from (event.exported(faces) for event in frame.events)

    def _last_replaced(self) -> dict[Slot, int]:
        """For each slot that a cut replaced, the frame of the last cut that did."""
        return {
            slot: index
            for index, frame in enumerate(self.frames)
            for event in frame.events
            if isinstance(event, Announcement) and event.cut
            for slot in event.cut.replaced
        }
