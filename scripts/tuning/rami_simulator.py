"""Rami with one pack, for `tune` to compile. The arena measures strength on the real rules."""

from typing import NamedTuple, TypeAlias

import numpy as np

from tablee_node.characters._bits import (
    ACES,
    DECK,
    FIRST_JOKER,
    JOKERS,
    Bag,
    pips,
    ranks,
    same_rank,
    size,
)
from tablee_node.characters.rami._features import (
    ADD,
    DISCARD,
    DRAW,
    LAY,
    SWAP,
    TAKE,
    BustMargins,
    Candidate,
    RamiKnowledge,
    RamiOpponent,
    features,
)
from tablee_node.characters.rami._melding import (
    Openings,
    completing,
    fitting,
    plan,
    waiting_on,
    with_meld,
)

from .tape import Tape, Weights, cards_of, decide, offer, reward, shuffled

FEATURES = 64
MEASURE = "mean points a round:"
# The sizes of table, each as often as it is to be trained on.
_SEATS = np.array([2] * 4 + [3] * 2 + [4] * 3 + [5])
# The places in a table's ``now``: two sets of cards, then three counts.
_UP, _UNSEEN, _STOCK, _TURNS, _MELDS = range(5)

_Move: TypeAlias = tuple[int, int, int, int, int]


class _RamiTable(NamedTuple):
    """One round, among the seats still in. A meld is its cards and its joker's place."""

    totals: np.ndarray
    buybacks: np.ndarray
    hands: np.ndarray
    picked_up: np.ndarray
    passed_over: np.ndarray
    melded: np.ndarray
    melds: np.ndarray
    stock: np.ndarray
    now: np.ndarray


def _openings(table: _RamiTable, changed: int, cards: int, place: int) -> Openings:
    """With one meld replaced or added, unless ``changed`` is -1."""
    result = Openings(0, 0, 0, 0, 0)
    for number in range(table.now[_MELDS]):
        if number != changed:
            result = with_meld(result, table.melds[number, 0], table.melds[number, 1])
    return with_meld(result, cards, place) if changed >= 0 else result


def _grow(
    moves: list[_Move],
    kind: int,
    number: int,
    hand: int,
    given: int,
    cards: int,
    place: int,
    card: int,
    upwards: bool,
    most: int,
) -> None:
    """Each way to lengthen a run from this card on, by up to so many cards."""
    joker = hand & JOKERS & -(hand & JOKERS)
    paths = [(given, cards, place, card)]
    while len(paths):
        given, cards, place, card = paths.pop()
        if given and cards.bit_count() >= 3:
            moves.append((kind, given, number, cards, place))
        if card & DECK and given.bit_count() < most:
            beyond = card << 1 if upwards else card >> 1
            if card & hand:
                paths.append((given | card, cards | card, place, beyond))
            if joker and not place:
                paths.append((given | joker, cards | joker, card, beyond))


def _new_melds(moves: list[_Move], number: int, hand: int) -> None:
    joker = hand & JOKERS & -(hand & JOKERS)
    starts = (hand | hand >> 1) & DECK if joker else hand & hand >> 1 & hand >> 2
    for card in cards_of(starts):
        _grow(moves, LAY, number, hand, 0, 0, 0, card, True, 13)
    for rank in cards_of(ranks(hand)):
        alike = subset = hand & rank * ACES | joker
        while subset and alike.bit_count() >= 3:
            if 3 <= subset.bit_count() <= 4:
                moves.append((LAY, subset, number, subset, 0))
            subset = subset - 1 & alike


def _moves(table: _RamiTable, seat: int, deposited: bool, taken: int) -> list[_Move]:
    """Each move is its kind, the cards given, then the meld's number, cards and joker's place."""
    hand = table.hands[seat]
    moves = [(DISCARD, card, -1, 0, 0) for card in cards_of(hand & ~taken or hand)]
    if not deposited:
        _new_melds(moves, table.now[_MELDS], hand)
    for number in range(table.now[_MELDS] if table.melded[seat] else 0):
        cards, place = table.melds[number, 0], table.melds[number, 1]
        if place & hand:
            moves.append((SWAP, place, number, cards & DECK | place, 0))
        if deposited:
            continue
        ends = with_meld(Openings(0, 0, 0, 0, 0), cards, place)
        wild = hand & JOKERS & -(hand & JOKERS) if ends.wild else 0
        if ends.sets:
            for card in cards_of(ends.sets & hand | wild):
                moves.append((ADD, card, number, cards | card, 0))
        if ends.above and (wild or ends.above & hand):
            _grow(moves, ADD, number, hand, 0, cards, place, ends.above, True, 2)
        if ends.below and (wild or ends.below & hand):
            _grow(moves, ADD, number, hand, 0, cards, place, ends.below, False, 2)
    return moves


def _hand_after(table: _RamiTable, seat: int, move: _Move) -> int:
    kind, cards, number, _, _ = move
    hand = table.hands[seat]
    if kind == SWAP:
        hand |= table.melds[number, 0] & JOKERS
    return hand ^ cards


def _choose(
    tape: Tape,
    network: Weights,
    table: _RamiTable,
    seat: int,
    moves: list[_Move],
    deposited: bool,
    taken: int,
) -> _Move:
    now, seats = table.now, len(table.hands)
    ahead, hand = (seat + 1) % seats, table.hands[seat]
    if len(moves) == 1:
        return moves[0]
    fewest_cards, least, most, buybacks = 99, 100, 0, 0
    for other in range(seats):
        if other != seat:
            fewest_cards = min(fewest_cards, table.hands[other].bit_count())
            least, most = (
                min(least, 100 - table.totals[other]),
                max(most, 100 - table.totals[other]),
            )
            buybacks = max(buybacks, table.buybacks[other])
    theirs, unseen = table.hands[ahead], now[_UNSEEN] & ~hand
    known = RamiKnowledge(
        *(seats, 1, Bag(unseen, 0), now[_STOCK], now[_TURNS]),
        *(table.melded[seat] > 0, deposited, taken),
        RamiOpponent(
            theirs.bit_count(),
            table.melded[ahead] > 0,
            table.picked_up[ahead],
            table.passed_over[ahead],
        ),
        fewest_cards,
        BustMargins(100 - table.totals[seat], least, most, table.buybacks[seat], buybacks),
    )
    before = _openings(table, -1, 0, 0)
    for index, move in enumerate(moves):
        kind, given, number, cards, place = move
        rest = _hand_after(table, seat, move)
        if kind in (LAY, ADD) and rest.bit_count() <= 1:
            return move
        after = before if number < 0 else _openings(table, number, cards, place)
        offer(tape, index, features(known, Candidate(kind, given, Bag(rest, 0), after)))
    their_plan, nearest = plan(Bag(theirs, 0), before), 9
    loose = their_plan.loose.faces
    for other in range(seats):
        if other != seat:
            nearest = min(nearest, size(plan(Bag(table.hands[other], 0), before).loose))
    hidden_facts = [
        loose.bit_count() / 4,
        loose.bit_count() <= 1,
        pips(loose) / 30,
        pips(theirs) / 40,
        their_plan.melds,
        their_plan.additions,
        (theirs & JOKERS).bit_count(),
        (completing(loose) & unseen).bit_count() / 3,
        waiting_on(loose, unseen).bit_count() / 3,
        (completing(hand) & theirs).bit_count() + (same_rank(hand) & theirs).bit_count() / 8,
        ((completing(loose) | fitting(before)) & hand).bit_count(),
        nearest / 4,
    ]
    return moves[decide(tape, network, seat, len(moves), hidden_facts)]


def _turn(tape: Tape, network: Weights, table: _RamiTable, seat: int) -> None:
    now, moves = table.now, [(DRAW, 0, -1, 0, 0), (TAKE, table.now[_UP], -1, 0, 0)]
    taken, deposited = _choose(tape, network, table, seat, moves, False, 0)[1], False
    if taken:
        table.hands[seat] |= taken
        table.picked_up[seat] |= taken
        table.passed_over[seat] &= ~taken
    else:
        now[_STOCK] -= 1
        table.hands[seat] |= table.stock[now[_STOCK]]
        table.passed_over[seat] |= now[_UP] & DECK
    while table.hands[seat]:
        moves = _moves(table, seat, deposited, taken)
        move = _choose(tape, network, table, seat, moves, deposited, taken)
        kind, given, number, cards, place = move
        hand = _hand_after(table, seat, move)
        table.picked_up[seat] = (table.picked_up[seat] | ~table.hands[seat]) & hand
        table.hands[seat] = hand
        now[_UNSEEN] &= ~given
        if kind == DISCARD:
            now[_UP] = given
            table.passed_over[seat] |= given & DECK
            return
        table.melds[number, 0], table.melds[number, 1] = cards, place
        now[_MELDS] = max(now[_MELDS], number + 1)
        table.melded[seat], deposited = 1, deposited or kind != SWAP


def _round(
    tape: Tape, network: Weights, totals: np.ndarray, buybacks: np.ndarray, deck: int, first: int
) -> np.ndarray:
    """The points that each seat is left with."""
    seats, stock = len(totals), shuffled(deck)
    own = np.zeros((4, seats), np.int64)
    melds, now = np.zeros((20, 2), np.int64), np.zeros(5, np.int64)
    table = _RamiTable(totals, buybacks, own[0], own[1], own[2], own[3], melds, stock, now)
    for index in range(7 * seats):
        table.hands[index % seats] |= stock[-1 - index]
    now[_STOCK] = len(stock) - 7 * seats - 1
    now[_UP] = stock[now[_STOCK]]
    now[_UNSEEN], seat = deck & ~now[_UP], first
    while now[_STOCK] and now[_TURNS] < 100 and table.hands.all():
        _turn(tape, network, table, seat)
        now[_TURNS] += 1
        seat = (seat + 1) % seats
    # Not a comprehension: numba would then take the deal above for dead code, and drop it.
    points = np.zeros(seats, np.int64)
    for seat in range(seats):
        points[seat] = pips(table.hands[seat])
    return points


def _chances(totals: np.ndarray, buybacks: np.ndarray) -> np.ndarray:
    """A rough chance of winning the game, for each seat; -1 buy-backs for one that is out."""
    playing = buybacks >= 0
    if not playing.any():
        playing = totals == totals.min()
        return playing / playing.sum()
    room = np.maximum(108 - totals, 0) * playing
    strength = buybacks + 0.5 * room * playing.sum() / room.sum()
    lives = (buybacks * playing).sum() / playing.sum()
    odds = np.exp(strength * 2.2 / np.sqrt(1 + 3.2 * lives)) * playing
    return odds / odds.sum()


def play(tape: Tape, network: Weights) -> float:
    """One game against itself. Returns the mean points of its last round."""
    seats = _SEATS[np.random.randint(len(_SEATS))]
    deck = DECK | (JOKERS if np.random.random() < 0.2 else FIRST_JOKER)
    totals = np.zeros(seats, np.int64)
    buybacks = np.full(seats, np.random.randint(4))
    points = totals
    while len(totals) > 1:
        before, first = _chances(totals, buybacks), np.random.randint(len(totals))
        points = _round(tape, network, totals, buybacks, deck, first)
        reached, comeback = totals + points, -1
        for total in reached:
            comeback = max(comeback, total if total < 100 else -1)
        comeback = totals.max() if comeback < 0 else comeback
        for seat in range(len(totals)):
            buybacks[seat] -= reached[seat] >= 100
            if reached[seat] >= 100 and buybacks[seat] >= 0:
                reached[seat] = comeback
        after = _chances(reached, buybacks)
        for seat in range(len(totals)):
            reward(tape, seat, after[seat] - before[seat], points, len(totals))
        totals, buybacks = reached[buybacks >= 0], buybacks[buybacks >= 0]
    return points.mean()
