"""What happens at a table, as everyone sees it. Games add events of their own."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

from msgspec import Struct, to_builtins

from .cards import Card, Faces, Slot


class Event(Struct, frozen=True, tag_field="event"):
    """Base of all events. Give each a ``tag``: it names the event in exports."""

    def exported(self, faces: Faces) -> dict[str, Any]:
        """This event as plain JSON data, cards face up, given the faces of its round.

        ``faces`` lacks any slot whose card a cut replaced afterwards: such a card is None.
        """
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


def _name(slot: Slot, faces: Faces) -> str | None:
    return str(faces[slot]) if slot in faces else None


def _names(slots: Iterable[Slot], faces: Faces) -> list[str | None]:
    return [_name(slot, faces) for slot in slots]


def _layout(
    hands: Iterable[Iterable[Slot] | None], stock: Iterable[Slot], faces: Faces
) -> dict[str, Any]:
    named = [None if hand is None else _names(hand, faces) for hand in hands]
    return {"hands": named, "stock": _names(stock, faces)}


class Cut(Struct, frozen=True):
    """A round that goes on although seats change hands, as it stood then.

    Slots keep their numbers, and those in ``replaced`` get other cards: the hidden ones that no
    seat that stays was dealt. What they held before is unknown for ever. A seat that is not in the
    round has no hand; ``stock`` has the slots that are still to be dealt, in increasing order.
    """

    hands: tuple[tuple[Slot, ...] | None, ...]
    stock: tuple[Slot, ...]
    replaced: tuple[Slot, ...]


class Announcement(Event, frozen=True, kw_only=True):
    """Base of the events that come from the referee and not from the rules."""

    cut: Cut | None = None

    def _exported_cut(self, faces: Faces) -> dict[str, Any]:
        """The hands and the stock after its cut, if there is one and its round was opened."""
        if self.cut and faces:
            return _layout(self.cut.hands, self.cut.stock, faces)
        return {"hands": None, "stock": None}


class RoundDealt(Event, frozen=True, tag="round"):
    """The deal. A seat that is out has no hand; ``stock`` is in drawing order."""

    dealer: int
    hands: tuple[tuple[Slot, ...] | None, ...]
    upcard: Card | None
    stock: tuple[Slot, ...]

    def exported(self, faces: Faces) -> dict[str, Any]:
        return super().exported(faces) | _layout(self.hands, self.stock, faces)


class Drew(Event, frozen=True, tag="draw"):
    """A seat drew one card from the stock."""

    seat: int
    slot: Slot
    why: Literal["turn", "penalty", "caught"] = "turn"

    def exported(self, faces: Faces) -> dict[str, Any]:
        card = _name(self.slot, faces)
        return {"event": "draw", "seat": self.seat, "card": card, "why": self.why}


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
