"""What happens at a table, as everyone sees it. Games add events of their own."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

from msgspec import Struct, to_builtins

from .cards import Card, Faces, Slot


class Event(Struct, frozen=True, tag_field="event"):
    """Base of all events. Give each a ``tag``: it names the event in exports."""

    def exported(self, faces: Faces) -> dict[str, Any]:
        """This event as plain JSON data, cards face up, given the faces of its round."""
        data: dict[str, Any] = _for_json(to_builtins(self, enc_hook=str))
        return {key: list(v) if isinstance(v, tuple) else v for key, v in data.items()}


def _for_json(value: Any) -> Any:
    """JSON has no key of several parts and no infinity, so these become text."""
    if isinstance(value, dict):
        return {str(k) if isinstance(k, tuple) else k: _for_json(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_for_json, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


Emit: TypeAlias = Callable[[Event], None]


def _names(slots: Iterable[Slot], faces: Faces) -> list[str]:
    return [str(faces[slot]) for slot in slots]


class RoundDealt(Event, frozen=True, tag="round"):
    """The deal. A seat that is out has no hand; ``stock`` is in drawing order."""

    dealer: int
    hands: tuple[tuple[Slot, ...] | None, ...]
    upcard: Card | None
    stock: tuple[Slot, ...]

    def exported(self, faces: Faces) -> dict[str, Any]:
        hands = [None if hand is None else _names(hand, faces) for hand in self.hands]
        return super().exported(faces) | {"hands": hands, "stock": _names(self.stock, faces)}


class Drew(Event, frozen=True, tag="draw"):
    """A seat drew one card from the stock."""

    seat: int
    slot: Slot
    why: Literal["turn", "penalty", "caught"] = "turn"

    def exported(self, faces: Faces) -> dict[str, Any]:
        return {"event": "draw", "seat": self.seat, "card": str(faces[self.slot]), "why": self.why}


class Reshuffled(Event, frozen=True, tag="reshuffle"):
    """The played cards became a new stock."""

    stock: tuple[Slot, ...]

    def exported(self, faces: Faces) -> dict[str, Any]:
        return {"event": "reshuffle", "stock": _names(self.stock, faces)}


class Scored(Event, frozen=True, tag="score"):
    """A round's points, the totals with them, and the cards left. None for a seat that was out."""

    points: tuple[int | None, ...]
    totals: tuple[int | None, ...]
    hands: tuple[tuple[Card, ...] | None, ...]

    def exported(self, faces: Faces) -> dict[str, Any]:
        return {"event": "score", "points": list(self.points), "totals": list(self.totals)}


class Ended(Event, frozen=True, tag="end"):
    """The game is over."""

    winners: tuple[int, ...]
