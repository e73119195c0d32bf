"""The numbers, or features, by which the expert's network judges a move at Rami.

Sets of cards are as in `_bits`. This is plain integer code, which scripts/tuning compiles too.
The weights depend on the order and the scale of every feature.
"""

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


class RamiOpponent(NamedTuple):
    """What can be told of an opponent: the cards that it picked up, and those it did not want."""

    size: int
    melded: bool
    picked_up: int
    passed_over: int


class BustMargins(NamedTuple):
    """How far from going out of the game the seat is, and its opponents at least and at most."""

    points_left: int
    least_points_left: int
    most_points_left: int
    buybacks: int
    most_buybacks: int


class RamiKnowledge(NamedTuple):
    """What a seat knows when it must move.

    Attributes:
        unseen: the cards that may still be in the stock.
        deposited: it has laid or added cards in this turn.
        taken: the card that it took from the pile in this turn.
        fewest_cards: the size of the smallest hand among its opponents.
    """

    seats: int
    unseen: int
    stock: int
    turns: int
    melded: bool
    deposited: bool
    taken: int
    next_player: RamiOpponent
    fewest_cards: int
    margins: BustMargins


class Candidate(NamedTuple):
    """A move, with the ``cards`` that it takes or gives, and the hand and table that it leaves."""

    kind: int
    cards: int
    hand: int
    table: Openings


def features(known: RamiKnowledge, move: Candidate) -> list[float]:
    return _game_features(known, move) + _hand_features(known, move) + _gift_features(known, move)


def _game_features(known: RamiKnowledge, move: Candidate) -> list[float]:
    """The kind of move, how far the round has gone, and the totals."""
    margins, kind = known.margins, move.kind
    return [
        kind == DRAW,
        kind == TAKE,
        kind in (LAY, ADD),
        kind == ADD,
        kind == SWAP,
        kind == DISCARD and not known.deposited,  # A discard in a turn with no deposit.
        1 / (known.seats - 1),
        known.stock / 30,
        1 / (1 + known.stock // known.seats),  # How near the stock's end is, in turns each.
        min(known.turns / known.seats, 20.0) / 10,  # The turns that each seat has had.
        known.next_player.size / 7,
        known.next_player.melded,
        known.next_player.picked_up.bit_count() / 3,
        1 / known.fewest_cards,  # How near an opponent is to going out.
        min(margins.points_left, 100) / 100,
        min(margins.least_points_left, 100) / 100,
        min(margins.most_points_left, 100) / 100,
        max(-3, min(3, margins.buybacks - margins.most_buybacks)) / 3,  # The lead in buy-backs.
        # The share of the points left that this hand would cost.
        min(pips(move.hand) / margins.points_left, 1.5),
    ]


def _costliest(cards: int) -> int:
    rank = 1 << 12
    while rank > 1 and not ranks(cards) & rank:
        rank >>= 1
    best = cards & rank * ACES
    return best & -best


def _hand_features(known: RamiKnowledge, move: Candidate) -> list[float]:
    """The hand that the move leaves. Its ``loose`` cards are those that fit in no meld."""
    kind, hand, table, unseen = move.kind, move.hand, move.table, known.unseen
    melded = known.melded or kind == LAY
    loose, melds, additions = plan(hand, table)
    next_discard = 0
    if kind not in (DRAW, DISCARD):
        # Judge the hand as the discard will leave it, to compare like with like.
        discardable = loose & ~(move.cards if kind == TAKE else known.taken)
        next_discard = _costliest(discardable & ~waiting_on(loose, unseen) or discardable)
        hand, loose = hand & ~next_discard, loose & ~next_discard
    may_deposit = kind in (DRAW, TAKE) or (kind == SWAP and not known.deposited)
    waiting, count = waiting_on(loose, unseen), loose.bit_count()
    completing_cards = completing(loose) & unseen
    runs, sets = in_runs(hand & DECK), in_sets(hand & DECK)
    extensions = (runs << 1 | runs >> 1 | same_rank(sets)) & DECK & unseen
    gap_fillers = (loose & table.above << 1) >> 1 | (loose & table.below >> 1) << 1
    gap_fillers |= (loose & runs << 2) >> 1 | (loose & runs >> 2) << 1
    deposits = melds + additions
    return [
        melded,
        melded or melds > 0,  # A first meld is laid, or in hand.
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
        pips(next_discard) / 10,
        melds,
        additions,
        count == 0 and deposits <= may_deposit,  # The hand can go out in this turn.
        count <= 1 and deposits <= 1,  # One deposit and one discard would empty it.
        waiting.bit_count() / 3,  # The loose cards that are one card short of a meld.
        pips(loose & ~waiting) / 20,  # The points of the other loose cards.
        completing_cards.bit_count() / 3,
        completing_cards != 0,
        (completing_cards & _HIGH).bit_count() / 3,  # The completing cards that are 9s or higher.
        # Those that the next player may want too.
        (completing_cards & near(known.next_player.picked_up)).bit_count() / 2,
        extensions.bit_count() / 2,  # The cards that would extend a meld in hand.
        (gap_fillers & unseen).bit_count(),  # The cards that would join a loose card to a run.
        (near(loose) & unseen).bit_count() / 15,  # The cards that would pair with a loose one.
        (completing(hand) & unseen).bit_count() / 3,  # The cards that would make any new meld.
        (unseen & JOKERS).bit_count(),
        (table.free & hand).bit_count(),  # The cards in hand that could win a joker back.
    ]


def _count_melds(card: int, first: int, second: int) -> int:
    """How many melds of three the card makes with one card of each set."""
    count = (same_rank(card) & first).bit_count() * max(
        (same_rank(card) & second).bit_count() - 1, 0
    )
    for a, b in ((card >> 2, card >> 1), (card >> 1, card << 1), (card << 1, card << 2)):
        count += a & first != 0 and b & second != 0
        count += b & first != 0 and a & second != 0
    return count


def _gift_features(known: RamiKnowledge, move: Candidate) -> list[float]:
    """What the move offers to the others."""
    opponent, table, unseen = known.next_player, move.table, known.unseen & DECK
    card = move.cards & DECK if move.kind == DISCARD else 0
    picked_up, fits = opponent.picked_up & DECK, fitting(table)
    return [
        move.cards & JOKERS != 0,  # The move takes or gives a joker.
        # How many cards it lays down.
        (move.cards.bit_count() if move.kind in (LAY, ADD) else 0) / 3,
        card & fits != 0,  # The discard fits a meld on the table.
        card & fits != 0 and opponent.melded,
        card & table.free != 0,  # The discard wins a joker back.
        # The discard is one card away from a run on the table.
        card & (table.above << 1 | table.below >> 1) != 0,
        card & completing(picked_up) != 0,  # The discard completes a meld for the next player.
        # The melds that it could make with a card that they picked up.
        _count_melds(card, picked_up, unseen | picked_up) / 2,
        _count_melds(card, unseen, unseen) / 6,  # The melds that it could make with unseen cards.
        card & same_rank(opponent.passed_over) != 0,  # The next player passed over this rank.
        # The next player passed over a neighbouring card.
        card & (opponent.passed_over << 1 | opponent.passed_over >> 1) != 0,
        pips(card) / 10,
        (fits & unseen).bit_count() / 4,  # The unseen cards that the table could take.
        (fits & picked_up).bit_count(),  # The next player's cards that the table could take.
        (table.free & (unseen | picked_up)).bit_count(),  # The jokers that others could win back.
        table.wild > 0,  # A meld has room for a joker.
    ]
