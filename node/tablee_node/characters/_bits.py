"""Sets of cards as integers: sixteen bits a suit, aces lowest, and two jokers on top.

The three spare bits between suits keep a shifted run from spilling into the next one. All but
`mask` and `bag` is plain integer code, which scripts/tuning compiles as it stands.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tablee_protocol import JOKER, PACK, SUITS, Card

SUIT = 0x1FFF
ACES = 0x0001_0001_0001_0001
DECK = SUIT * ACES
JOKERS = 3 << 61
FIRST_JOKER = 1 << 61

BIT: dict[Card, int] = {c: 1 << (16 * SUITS.index(c.suit) + c.rank - 1) for c in PACK}
BIT[JOKER] = FIRST_JOKER


class Bag(NamedTuple):
    """Cards out of one pack or two: the set of their ``faces``, and of those that come twice.

    A third and a fourth joker are the ``twins`` of the first two.
    """

    faces: int
    twins: int


def bag(cards: Iterable[Card]) -> Bag:
    faces = twins = jokers = 0
    for card in cards:
        if card == JOKER:
            jokers += 1
        else:
            twins |= faces & BIT[card]
            faces |= BIT[card]
    places = (1 << jokers) - 1
    return Bag(faces | (places & 3) * FIRST_JOKER, twins | (places >> 2) * FIRST_JOKER)


def mask(cards: Iterable[Card]) -> int:
    """The set of these cards, in which twins count once."""
    return bag(cards).faces


def size(cards: Bag) -> int:
    return cards.faces.bit_count() + cards.twins.bit_count()


def count(cards: Bag, among: int) -> int:
    """How many of the cards have one of these faces."""
    return (cards.faces & among).bit_count() + (cards.twins & among).bit_count()


def less(cards: Bag, faces: int) -> Bag:
    """The cards, less one of each of these faces."""
    return Bag(cards.faces & ~faces | cards.twins & faces, cards.twins & ~faces)


def remainder(packs: int, seen: Bag) -> Bag:
    """The cards of so many packs that are not among these, jokers aside."""
    if packs == 1:
        return Bag(DECK & ~seen.faces, 0)
    return Bag(DECK & ~seen.twins, DECK & ~seen.faces)


def ranks(cards: int) -> int:
    """The ranks that are present, as thirteen bits."""
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & SUIT


def same_rank(cards: int) -> int:
    """Every card that has the rank of one of these."""
    return ranks(cards) * ACES


def paired(cards: int) -> int:
    """Every card of the ranks that are present twice or more."""
    a, b, c, d = cards, cards >> 16, cards >> 32, cards >> 48
    return ((a & b | c & d | (a | b) & (c | d)) & SUIT) * ACES


def same_suit(cards: int) -> int:
    """Every card that has the suit of one of these."""
    return (((cards & DECK) + DECK) >> 13 & ACES) * SUIT


def pips(cards: int) -> int:
    """The sum of the ranks, with 10 for a face card and 20 for a joker."""
    return (
        (cards & 0x0155 * ACES).bit_count()
        + 2 * (cards & 0x1E66 * ACES).bit_count()
        + 4 * (cards & 0x0078 * ACES).bit_count()
        + 8 * (cards & 0x1F80 * ACES).bit_count()
        + 20 * (cards & JOKERS).bit_count()
    )


def pips_among(cards: Bag, among: int) -> int:
    """The pips of those cards that have one of these faces."""
    return pips(cards.faces & among) + (pips(cards.twins & among) if cards.twins else 0)


def all_pips(cards: Bag) -> int:
    return pips_among(cards, cards.faces)
