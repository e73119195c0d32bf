"""The moves, events and refusals of Rami."""

from typing import Literal, TypeAlias

from .._rules.cards import Card
from .._rules.events import Event
from .._rules.needs import Move
from ._melds import MeldRule

RamiRule: TypeAlias = Literal[
    MeldRule,
    "no-buyback-now",
    "buyback-or-decline",
    "already-taken",
    "take-first",
    "upcard-just-taken",
    "one-deposit",
    "new-meld-first",
    "no-such-meld",
]
"""Every rule for which Rami refuses a move."""


class Draw(Move, frozen=True, tag="draw"):
    """Take the top of the stock."""


class Take(Move, frozen=True, tag="take"):
    """Take the upcard."""


class Lay(Move, frozen=True, tag="lay"):
    """Lay a new meld, in the order of `Meld`: in a run, that declares the joker's place."""

    cards: tuple[Card, ...]

    def shown(self) -> tuple[Card, ...]:
        return self.cards


class Add(Move, frozen=True, tag="add"):
    """Add one or two cards, from low to high, to a meld; ``below`` is the low end of a run."""

    meld: int
    cards: tuple[Card, ...]
    below: bool = False

    def shown(self) -> tuple[Card, ...]:
        return self.cards


class Swap(Move, frozen=True, tag="swap"):
    """Take a run's joker, putting in its place the card that it stands for."""

    meld: int
    card: Card

    def shown(self) -> tuple[Card, ...]:
        return (self.card,)


class Discard(Move, frozen=True, tag="discard"):
    """End the turn."""

    card: Card

    def shown(self) -> tuple[Card, ...]:
        return (self.card,)


class BuyBack(Move, frozen=True, tag="buyback"):
    """Come back after busting."""


class Decline(Move, frozen=True, tag="decline"):
    """Leave the game after busting."""


class Took(Event, frozen=True, tag="take"):
    """A seat took the upcard."""

    seat: int
    card: Card


class Laid(Event, frozen=True, tag="lay"):
    """A seat laid a new meld or added to one; ``cards`` is the whole meld afterwards."""

    seat: int
    meld: int
    cards: tuple[Card, ...]


class Swapped(Event, frozen=True, tag="swap"):
    """A seat took the joker from a meld, and put ``card`` in its place."""

    seat: int
    meld: int
    card: Card


class Discarded(Event, frozen=True, tag="discard"):
    """A seat ended its turn; ``card`` is the new upcard."""

    seat: int
    card: Card


class BoughtBack(Event, frozen=True, tag="buyback"):
    """A seat that bust came back at this total."""

    seat: int
    total: int


class Eliminated(Event, frozen=True, tag="out"):
    """A seat is out of the game."""

    seat: int
