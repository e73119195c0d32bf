"""The moves, events, refusals and variants of Le Huit."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .._rules.cards import PACK, SUITS, Card, Suit
from .._rules.events import Event
from .._rules.needs import Move
from ._card_values import EIGHT

HuitRule: TypeAlias = Literal[
    "not-your-turn",
    "carte-not-now",
    "nobody-to-catch",
    "counter-or-draw",
    "only-drawn-card",
    "no-match",
    "name-a-suit",
    "no-suit-to-name",
    "already-drawn",
    "must-play",
    "nothing-to-draw",
    "keep-drawing",
    "draw-first",
]
"""Every rule for which Le Huit refuses a move."""


class Play(Move, frozen=True, tag="play"):
    """Play a card. An 8 names a ``suit`` unless it is the last card."""

    card: Card
    suit: Suit | None = None
    carte: bool = False

    def shown(self) -> tuple[Card, ...]:
        return (self.card,)


class Draw(Move, frozen=True, tag="draw"):
    """Draw one card or, when a 2 could be countered, the whole penalty."""


class Pass(Move, frozen=True, tag="pass"):
    """End the turn after drawing, or with nothing left to draw."""


class Carte(Move, frozen=True, tag="carte"):
    """Say « Carte ! » just after playing."""


class Catch(Move, frozen=True, tag="catch"):
    """Say « Pas dit carte ! »."""


class Silence(Move, frozen=True, tag="silence"):
    """Let the « Carte ! » window go by."""


class Played(Event, frozen=True, tag="play"):
    """A seat played a card.

    ``suit`` is the suit now asked, and ``carte`` tells whether « Carte ! » was said with the card.
    """

    seat: int
    card: Card
    suit: str
    carte: bool


class Passed(Event, frozen=True, tag="pass"):
    """A seat ended its own turn without playing."""

    seat: int


class SaidCarte(Event, frozen=True, tag="carte"):
    """A seat said « Carte ! » in the window that followed its card."""

    seat: int


class Caught(Event, frozen=True, tag="catch"):
    """A seat said « Pas dit carte ! », and ``target``, whom it caught, must draw."""

    seat: int
    target: int


class Variants(Struct, frozen=True):
    """The options of a game, as the rules use them."""

    draw_until: bool
    stack: bool
    reversers: frozenset[Card]
    carte: bool
    must_play: bool
    target: int


def _ways_to_play(*, last: bool, carte: bool) -> dict[Card, list[Move]]:
    return {
        card: [
            Play(card, suit, said)
            for suit in (SUITS if card.rank == EIGHT and not last else (None,))
            for said in ((False, True) if carte else (False,))
        ]
        for card in PACK
    }


# The ways to play each card. Every move consults these tables, so they are built once.
PLAYS = _ways_to_play(last=False, carte=False)
PLAYS_WITH_CARTE = _ways_to_play(last=False, carte=True)
LAST_PLAYS = _ways_to_play(last=True, carte=False)
