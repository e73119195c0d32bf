"""Sets of cards as integers: sixteen bits a suit, aces lowest, and two jokers on top.

The three spare bits between suits keep a shifted run from spilling into the next one. All but
`mask` is plain integer code, which scripts/tuning compiles as it stands.
"""

from collections.abc import Iterable

from tablee_protocol import JOKER, PACK, SUITS, Card

SUIT = 0x1FFF
ACES = 0x0001_0001_0001_0001
DECK = SUIT * ACES
JOKERS = 3 << 61
FIRST_JOKER = 1 << 61

BIT: dict[Card, int] = {c: 1 << (16 * SUITS.index(c.suit) + c.rank - 1) for c in PACK}
BIT[JOKER] = FIRST_JOKER


def mask(cards: Iterable[Card]) -> int:
    """The set of these cards. A second joker carries into the next bit, and is then put back."""
    total = sum(map(BIT.__getitem__, cards))
    return total | FIRST_JOKER if total & JOKERS else total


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
