"""The numbers, or features, by which the expert's network judges a move at Rami.

Sets of cards are as in `_bits`. This is plain integer code, which scripts/tuning compiles too.
The weights depend on the order and the scale of every feature. Counts of unseen cards are for
each pack, so that two packs stay on the scale of one.
"""

from typing import NamedTuple

from .._bits import (
    ACES,
    DECK,
    JOKERS,
    Bag,
    all_pips,
    count,
    less,
    pips,
    ranks,
    same_rank,
    size,
)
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
    packs: int
    unseen: Bag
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
    hand: Bag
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
        known.stock / (30 * known.packs),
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
        min(all_pips(move.hand) / margins.points_left, 1.5),
    ]


def _unseen(known: RamiKnowledge, faces: int) -> float:
    """How many of these cards are unseen, for each pack."""
    return count(known.unseen, faces) / known.packs


def _costliest(cards: int) -> int:
    rank = 1 << 12
    while rank > 1 and not ranks(cards) & rank:
        rank >>= 1
    best = cards & rank * ACES
    return best & -best


def _hand_features(known: RamiKnowledge, move: Candidate) -> list[float]:
    """The hand that the move leaves. Its ``loose`` cards are those that fit in no meld."""
    kind, hand, table, unseen = move.kind, move.hand, move.table, known.unseen.faces
    melded = known.melded or kind == LAY
    loose, melds, additions = plan(hand, table)
    next_discard = 0
    if kind not in (DRAW, DISCARD):
        # Judge the hand as the discard will leave it, to compare like with like.
        taken = move.cards if kind == TAKE else known.taken
        discardable = loose.faces & ~(taken & ~hand.twins)
        useless = discardable & ~waiting_on(loose.faces, unseen) | loose.twins
        next_discard = _costliest(useless or discardable)
        hand, loose = less(hand, next_discard), less(loose, next_discard)
    may_deposit = kind in (DRAW, TAKE) or (kind == SWAP and not known.deposited)
    strays, left = loose.faces, size(loose)
    waiting, completing_cards = waiting_on(strays, unseen), completing(strays) & unseen
    runs, sets = in_runs(hand.faces & DECK), in_sets(hand.faces & DECK)
    extensions = (runs << 1 | runs >> 1 | same_rank(sets)) & DECK & unseen
    gap_fillers = (strays & table.above << 1) >> 1 | (strays & table.below >> 1) << 1
    gap_fillers |= (strays & runs << 2) >> 1 | (strays & runs >> 2) << 1
    deposits = melds + additions
    return [
        melded,
        melded or melds > 0,  # A first meld is laid, or in hand.
        size(hand) / 7,
        1 / (1 + size(hand)),
        all_pips(hand) / 40,
        count(hand, JOKERS),
        left / 4,
        left == 0,
        left == 1,
        left == 2,
        all_pips(loose) / 30,
        pips(_costliest(strays)) / 10,
        pips(next_discard) / 10,
        melds,
        additions,
        left == 0 and deposits <= may_deposit,  # The hand can go out in this turn.
        left <= 1 and deposits <= 1,  # One deposit and one discard would empty it.
        waiting.bit_count() / 3,  # The loose cards that are one card short of a meld.
        all_pips(less(loose, waiting)) / 20,  # The points of the other loose cards.
        _unseen(known, completing_cards) / 3,
        completing_cards != 0,
        _unseen(known, completing_cards & _HIGH) / 3,  # The completing cards that are 9s or higher.
        # Those that the next player may want too.
        _unseen(known, completing_cards & near(known.next_player.picked_up)) / 2,
        _unseen(known, extensions) / 2,  # The cards that would extend a meld in hand.
        _unseen(known, gap_fillers),  # The cards that would join a loose card to a run.
        _unseen(known, near(strays)) / 15,  # The cards that would pair with a loose one.
        _unseen(known, completing(hand.faces)) / 3,  # The cards that would make any new meld.
        _unseen(known, JOKERS),
        (table.free & hand.faces).bit_count(),  # The cards in hand that could win a joker back.
    ]


def _count_melds(card: int, first: int, second: int) -> int:
    """How many melds of three the card makes with one card of each set."""
    melds = (same_rank(card) & first).bit_count() * max(
        (same_rank(card) & second).bit_count() - 1, 0
    )
    for a, b in ((card >> 2, card >> 1), (card >> 1, card << 1), (card << 1, card << 2)):
        melds += a & first != 0 and b & second != 0
        melds += b & first != 0 and a & second != 0
    return melds


def _gift_features(known: RamiKnowledge, move: Candidate) -> list[float]:
    """What the move offers to the others."""
    opponent, table, unseen = known.next_player, move.table, known.unseen.faces & DECK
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
        _unseen(known, fits) / 4,  # The unseen cards that the table could take.
        (fits & picked_up).bit_count(),  # The next player's cards that the table could take.
        (table.free & (unseen | picked_up)).bit_count(),  # The jokers that others could win back.
        table.wild > 0,  # A meld has room for a joker.
    ]
