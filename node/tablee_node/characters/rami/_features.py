"""Rami: an option, told in numbers. Plain integer code, which scripts/tune.py compiles too."""

from typing import NamedTuple

from .._bits import ACES, DECK, JOKERS, pips, ranks, same_rank
from ._melding import (
    Openings,
    completing,
    fitting,
    in_runs,
    in_sets,
    near,
    plan,
    waiting_on,
)

DRAW, TAKE, LAY, ADD, SWAP, DISCARD = range(6)
_HIGH = 0x1F00 * ACES


class Rival(NamedTuple):
    """The next player: the cards that it was seen to pick up, and those that it did not want."""

    size: int
    melded: bool
    known: int
    spurned: int


class Stakes(NamedTuple):
    """Points left before busting, and buy-backs left: the seat's own, and its opponents'."""

    room: int
    least_room: int
    most_room: int
    buybacks: int
    most_buybacks: int


class Sight(NamedTuple):
    """What a seat knows. ``live`` cards may still be in the stock."""

    seats: int
    live: int
    stock: int
    turns: int
    melded: bool
    deposited: bool
    taken: int
    ahead: Rival
    fewest: int
    stakes: Stakes


class Option(NamedTuple):
    """A move, with the ``cards`` that it takes or gives, and the hand and table that it leaves."""

    kind: int
    cards: int
    hand: int
    table: Openings


def describe(sight: Sight, option: Option) -> list[float]:
    return _situation(sight, option) + _hand(sight, option) + _gifts(sight, option)


def _situation(sight: Sight, option: Option) -> list[float]:
    stakes, kind = sight.stakes, option.kind
    return [
        kind == DRAW,
        kind == TAKE,
        kind in (LAY, ADD),
        kind == ADD,
        kind == SWAP,
        kind == DISCARD and not sight.deposited,
        1 / (sight.seats - 1),
        sight.stock / 30,
        1 / (1 + sight.stock // sight.seats),
        min(sight.turns / sight.seats, 20.0) / 10,
        sight.ahead.size / 7,
        sight.ahead.melded,
        sight.ahead.known.bit_count() / 3,
        1 / sight.fewest,
        min(stakes.room, 100) / 100,
        min(stakes.least_room, 100) / 100,
        min(stakes.most_room, 100) / 100,
        max(-3, min(3, stakes.buybacks - stakes.most_buybacks)) / 3,
        min(pips(option.hand) / stakes.room, 1.5),
    ]


def _costliest(cards: int) -> int:
    rank = 1 << 12
    while rank > 1 and not ranks(cards) & rank:
        rank >>= 1
    best = cards & rank * ACES
    return best & -best


def _hand(sight: Sight, option: Option) -> list[float]:
    kind, hand, table, live = option.kind, option.hand, option.table, sight.live
    melded = sight.melded or kind == LAY
    loose, melds, additions = plan(hand, table)
    dropped = 0
    if kind not in (DRAW, DISCARD):
        # Judge the hand as the discard will leave it, to compare like with like.
        spare = loose & ~(option.cards if kind == TAKE else sight.taken)
        dropped = _costliest(spare & ~waiting_on(loose, live) or spare)
        hand, loose = hand & ~dropped, loose & ~dropped
    may_deposit = kind in (DRAW, TAKE) or (kind == SWAP and not sight.deposited)
    waiting, count = waiting_on(loose, live), loose.bit_count()
    outs = completing(loose) & live
    runs, sets = in_runs(hand & DECK), in_sets(hand & DECK)
    longer = (runs << 1 | runs >> 1 | same_rank(sets)) & DECK & live
    bridges = (loose & table.above << 1) >> 1 | (loose & table.below >> 1) << 1
    bridges |= (loose & runs << 2) >> 1 | (loose & runs >> 2) << 1
    deposits = melds + additions
    return [
        melded,
        melded or melds > 0,
        hand.bit_count() / 7,
        1 / (1 + hand.bit_count()),
        pips(hand) / 40,
        (hand & JOKERS).bit_count(),
        count / 4,
        count == 0,
        count == 1,
        count == 2,
        pips(loose) / 30,
        pips(_costliest(loose)) / 10,
        pips(dropped) / 10,
        melds,
        additions,
        count == 0 and deposits <= may_deposit,
        count <= 1 and deposits <= 1,
        waiting.bit_count() / 3,
        pips(loose & ~waiting) / 20,
        outs.bit_count() / 3,
        outs != 0,
        (outs & _HIGH).bit_count() / 3,
        (outs & near(sight.ahead.known)).bit_count() / 2,
        longer.bit_count() / 2,
        (bridges & live).bit_count(),
        (near(loose) & live).bit_count() / 15,
        (completing(hand) & live).bit_count() / 3,
        (live & JOKERS).bit_count(),
        (table.free & hand).bit_count(),
    ]


def _ways(card: int, first: int, second: int) -> int:
    """How many melds of three the card makes with one card of each set."""
    count = (same_rank(card) & first).bit_count() * max(
        (same_rank(card) & second).bit_count() - 1, 0
    )
    for a, b in ((card >> 2, card >> 1), (card >> 1, card << 1), (card << 1, card << 2)):
        count += a & first != 0 and b & second != 0
        count += b & first != 0 and a & second != 0
    return count


def _gifts(sight: Sight, option: Option) -> list[float]:
    """What the option offers to the others."""
    rival, table, live = sight.ahead, option.table, sight.live & DECK
    card = option.cards & DECK if option.kind == DISCARD else 0
    known, fits = rival.known & DECK, fitting(table)
    return [
        option.cards & JOKERS != 0,
        (option.cards.bit_count() if option.kind in (LAY, ADD) else 0) / 3,
        card & fits != 0,
        card & fits != 0 and rival.melded,
        card & table.free != 0,
        card & (table.above << 1 | table.below >> 1) != 0,
        card & completing(known) != 0,
        _ways(card, known, live | known) / 2,
        _ways(card, live, live) / 6,
        card & same_rank(rival.spurned) != 0,
        card & (rival.spurned << 1 | rival.spurned >> 1) != 0,
        pips(card) / 10,
        (fits & live).bit_count() / 4,
        (fits & known).bit_count(),
        (table.free & (live | known)).bit_count(),
        table.wild > 0,
    ]
