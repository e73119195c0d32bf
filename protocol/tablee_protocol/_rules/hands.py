"""Handling of hands and totals that the games share."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeVar

from .cards import Slot
from .needs import Deal

T = TypeVar("T")
Hands: TypeAlias = tuple[tuple[Slot, ...], ...]

MAX_TURNS = 500
"""A round stops at this turn, so that every game ends."""


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """The items with that one replaced or, just past the end, added."""
    return (*items[:index], item, *items[index + 1 :])


def add_to_hand(hands: Hands, seat: int, slots: tuple[Slot, ...]) -> Hands:
    """A state's ``hands``, once that seat has received these slots. They come last in its hand."""
    changed = list(hands)
    changed[seat] += slots
    return tuple(changed)


def remove_from_hand(hands: Hands, seat: int, slots: tuple[Slot, ...]) -> Hands:
    """A state's ``hands``, once that seat has given up these slots, which it must hold."""
    changed, hand = list(hands), list(hands[seat])
    for slot in slots:
        hand.remove(slot)
    changed[seat] = tuple(hand)
    return tuple(changed)


def first_deal(
    deck: tuple[Slot, ...], seats: Sequence[int], size: int, *, show: int = 0
) -> tuple[Deal, tuple[Slot, ...]]:
    """The deal of ``size`` slots to each seat in turn, then ``show`` face up; and the stock left.

    Raises ValueError if the deck is too small.
    """
    given = len(seats) * size
    if len(deck) < given + show:
        raise ValueError(f"this deal takes {given + show} cards, and the deck has {len(deck)}")
    give = tuple((seat, deck[i * size : (i + 1) * size]) for i, seat in enumerate(seats))
    return Deal(give, deck[given : given + show]), deck[given + show :]


def lowest_seats(totals: Sequence[int], among: Iterable[int]) -> tuple[int, ...]:
    """Those of the seats ``among`` that share the lowest total."""
    seats = tuple(among)
    best = min(totals[seat] for seat in seats)
    return tuple(seat for seat in seats if totals[seat] == best)
