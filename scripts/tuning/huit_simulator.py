"""Le Huit with one pack, for `tune` to compile. The arena measures strength on the real rules."""

from typing import NamedTuple, TypeAlias

import numpy as np

from tablee_node.characters._bits import ACES, DECK, SUIT, Bag, same_suit
from tablee_node.characters.huit._features import (
    ATTACKS,
    EIGHTS,
    JACKS,
    SPADE_TWO,
    TWOS,
    HuitKnowledge,
    HuitOpponent,
    TableRules,
    features,
    hand_points,
    playable_on,
)

from .tape import Tape, Weights, cards_of, decide, offer, reward, shuffled

FEATURES = 69
MEASURE = "games won against one random:"
# The sizes of table, each as often as it is to be trained on.
_SEATS = np.array([2] * 9 + [3] * 3 + [4] * 6 + [5, 6])
# The places in a table's ``now``. The pool is the cards that the present stock was made from.
_TOP, _SUIT, _PILE, _POOL, _STOCK, _DIRECTION = range(6)

_Play: TypeAlias = tuple[int, int]


class _HuitTable(NamedTuple):
    """A game in arrays. ``may_be[seat, i]`` is what the others can tell of ``cards[seat, i]``."""

    rules: TableRules
    learners: int
    totals: np.ndarray
    hands: np.ndarray
    cards: np.ndarray
    may_be: np.ndarray
    named: np.ndarray
    stock: np.ndarray
    now: np.ndarray


def blank_table(rules: TableRules, learners: int) -> _HuitTable:
    """The first ``learners`` seats play by the network, and the others as `random` does."""
    seats = rules.seats
    return _HuitTable(
        *(rules, learners, np.zeros(seats, np.int64), np.zeros(seats, np.int64)),
        *(np.zeros((seats, 52), np.int64), np.zeros((seats, 52), np.int64)),
        *(np.zeros(seats, np.int64), np.zeros(52, np.int64), np.zeros(6, np.int64)),
    )


def _restock(table: _HuitTable, cards: int) -> None:
    for index, card in enumerate(shuffled(cards)):
        table.stock[index] = card
    table.now[_STOCK], table.now[_POOL] = cards.bit_count(), cards


def _draw(table: _HuitTable, seat: int, count: int) -> int:
    """Draw what there is, and return the last card."""
    now, card = table.now, 0
    for _ in range(count):
        if not now[_STOCK]:
            if not now[_PILE]:
                break
            for other in range(table.rules.seats):
                _exclude(table, other, now[_PILE])
            _restock(table, now[_PILE])
            now[_PILE] = 0
        now[_STOCK] -= 1
        card, place = table.stock[now[_STOCK]], table.hands[seat].bit_count()
        table.cards[seat, place], table.may_be[seat, place] = card, now[_POOL]
        table.hands[seat] |= card
    return card


def _exclude(table: _HuitTable, seat: int, cards: int) -> None:
    for place in range(table.hands[seat].bit_count()):
        table.may_be[seat, place] &= ~cards


def _opponent(table: _HuitTable, seat: int, unseen: int) -> HuitOpponent:
    places = range(table.hands[seat].bit_count())
    cards = [table.may_be[seat, place] & unseen or unseen for place in places]
    return HuitOpponent(cards, 0, table.named[seat], table.totals[seat])


def _choose(
    tape: Tape,
    network: Weights,
    table: _HuitTable,
    seat: int,
    options: list[_Play],
    owed: int,
    drawn: bool,
) -> int:
    now, seats, hand = table.now, table.rules.seats, table.hands[seat]
    ahead, behind = (seat + now[_DIRECTION]) % seats, (seat - now[_DIRECTION]) % seats
    second = (ahead + now[_DIRECTION]) % seats if seats > 2 else ahead
    unseen = DECK & ~(hand | now[_PILE] | now[_TOP])
    fewest_cards, lowest_total, highest_total, others = 99, 9999, 0, 0
    for other in range(seats):
        if other != seat:
            fewest_cards = min(fewest_cards, table.hands[other].bit_count())
            lowest_total, highest_total = (
                min(lowest_total, table.totals[other]),
                max(highest_total, table.totals[other]),
            )
            others |= table.hands[other]
    known = HuitKnowledge(
        *(table.rules, Bag(hand, 0), table.totals[seat], Bag(unseen, 0), now[_TOP], now[_SUIT]),
        *(now[_STOCK], owed, drawn, _opponent(table, ahead, unseen)),
        *(_opponent(table, second, unseen), _opponent(table, behind, unseen)),
        *(fewest_cards, lowest_total, highest_total),
    )
    for number, (card, suit) in enumerate(options):
        offer(tape, number, features(known, card, suit))
    theirs = table.hands[ahead]
    hidden_facts = [
        (theirs & EIGHTS).bit_count(),
        (theirs & TWOS).bit_count(),
        (theirs & JACKS).bit_count(),
        theirs & SPADE_TWO != 0,
        hand_points(Bag(theirs & ~EIGHTS, 0)) / 40,
        (same_suit(theirs) & ACES).bit_count() / 4,
        (theirs & now[_SUIT]).bit_count() / 2,
        (hand & ~same_suit(theirs & ~EIGHTS)).bit_count() / 2,
        (others & EIGHTS).bit_count(),
        (table.hands[behind] & ATTACKS).bit_count(),
        others.bit_count() / (8 * seats),
        table.learners == 1,
    ]
    return decide(tape, network, seat, len(options), hidden_facts)


def _move(
    tape: Tape,
    network: Weights,
    table: _HuitTable,
    seat: int,
    playable: int,
    may_refuse: bool,
    owed: int,
    drawn: bool,
) -> _Play:
    """The card played and the suit asked; no card for a draw or a pass."""
    options = [(0, table.now[_SUIT])]
    if playable and not may_refuse:
        options.pop()
    last = table.hands[seat].bit_count() == 1
    if playable and last and seat < table.learners:
        return playable, same_suit(playable)
    for card in cards_of(playable):
        if card & EIGHTS and not last:
            options += [(card, SUIT << shift) for shift in range(0, 64, 16)]
        else:
            options.append((card, same_suit(card)))
    if len(options) == 1 or seat >= table.learners:
        return options[np.random.randint(len(options))]
    return options[_choose(tape, network, table, seat, options, owed, drawn)]


def _turn(tape: Tape, network: Weights, table: _HuitTable, seat: int, owed: int) -> _Play:
    rules, now, hand = table.rules, table.now, table.hands[seat]
    allowed = TWOS if owed else playable_on(now[_TOP], now[_SUIT])
    playable, may_refuse, drawn = hand & allowed, owed > 0 or not rules.must_play, False
    while True:
        card, suit = _move(tape, network, table, seat, playable, may_refuse, owed, drawn)
        if card or owed:
            return card, suit
        if drawn and (playable or not rules.draw_until):
            break
        if not now[_STOCK] and not now[_PILE]:
            break
        _exclude(table, seat, allowed if rules.must_play else allowed & ~EIGHTS)
        card = _draw(table, seat, 1)
        table.named[seat] = 0
        playable, may_refuse, drawn = card & allowed, True, True
    _exclude(table, seat, allowed & ~EIGHTS)
    return 0, 0


def _put_down(table: _HuitTable, seat: int, card: int, suit: int) -> None:
    last = table.hands[seat].bit_count() - 1
    for place in range(last):
        if table.cards[seat, place] == card:
            table.cards[seat, place] = table.cards[seat, last]
            table.may_be[seat, place] = table.may_be[seat, last]
    table.hands[seat] ^= card
    table.now[_PILE] |= table.now[_TOP]
    table.now[_TOP], table.now[_SUIT] = card, suit
    if card & EIGHTS:
        table.named[seat] = suit


def _round(tape: Tape, network: Weights, table: _HuitTable, seat: int) -> None:
    rules, now, seats, owed = table.rules, table.now, table.rules.seats, 0
    table.hands[:], table.named[:], now[_PILE], now[_DIRECTION] = 0, 0, 0, 1
    _restock(table, DECK)
    for other in range(seats):
        _draw(table, other, 8)
    now[_STOCK] -= 1
    now[_TOP] = table.stock[now[_STOCK]]
    now[_SUIT] = same_suit(now[_TOP])
    for _ in range(300):
        card, suit = _turn(tape, network, table, seat, owed)
        if card:
            _put_down(table, seat, card, suit)
        # `random` forgets half of the time, and then says it late half of the time.
        slips = seat >= table.learners and np.random.random() < 0.25
        if card and table.hands[seat].bit_count() == 1 and slips:
            _draw(table, seat, 2)
        gone_out = not table.hands[seat]
        if card & rules.reversers:
            now[_DIRECTION] *= -1
        if card & ATTACKS:
            seat = (seat + now[_DIRECTION]) % seats
        if card & TWOS:
            owed += 4 if card == SPADE_TWO else 2
            if rules.stack and not gone_out:
                continue
        _draw(table, seat, owed)
        if gone_out:
            return
        owed, seat = 0, (seat + now[_DIRECTION]) % seats


def _chances(totals: np.ndarray) -> np.ndarray:
    """A rough chance of winning the game, for each seat."""
    points_left = 100 - totals.max()
    odds = np.exp((totals.min() - totals) / (22 + 0.28 * points_left if points_left > 0 else 0.01))
    return odds / odds.sum()


def play(tape: Tape, network: Weights) -> float:
    """One game, against itself or `random`. Returns its share of a win against one `random`."""
    seats = _SEATS[np.random.randint(len(_SEATS))]
    learners = 1 if np.random.random() < 0.55 else seats
    varied = np.random.random(5) < (0.5 if np.random.random() < 0.45 else 0)
    reversers = (1 if varied[4] else ACES) if varied[3] and seats > 2 else 0
    rules = TableRules(seats, 1, varied[0], varied[1], not varied[2], reversers, 100)
    table = blank_table(rules, learners)
    first, points = np.random.randint(seats), np.zeros(seats, np.int64)
    while table.totals.max() < 100:
        first, before = (first + 1) % seats, _chances(table.totals)
        _round(tape, network, table, first)
        for seat in range(seats):
            points[seat] = hand_points(Bag(table.hands[seat], 0))
            table.totals[seat] += points[seat]
        after = _chances(table.totals)
        for seat in range(learners):
            reward(tape, seat, after[seat] - before[seat], points, seats)
    measured = seats == 2 and learners == 1 and not varied.any()
    return _chances(table.totals)[0] if measured else np.nan
