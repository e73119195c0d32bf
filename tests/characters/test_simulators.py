"""The simulators of scripts/tuning, against the real rules and the real expert, move by move.

Each simulator plays at random, uncompiled, on the cards of an `OpenTable` that repeats its moves.
At each decision both must describe the same options by the same numbers, and a round must end
with the same points.
"""

from collections.abc import Callable, Iterable
from random import Random
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import pytest

from scripts.tuning import huit_simulator, rami_simulator
from tablee_node.characters._bits import BIT, DECK, FIRST_JOKER, Bag, mask, same_suit
from tablee_node.characters.huit import _expert as huit_expert
from tablee_node.characters.huit._features import hand_points
from tablee_node.characters.rami import _expert as rami_expert
from tablee_node.characters.rami._features import ADD, DISCARD, DRAW, LAY, SWAP, TAKE
from tablee_node.characters.rami._styles import melds_after
from tablee_protocol import Card, Game, Move, OpenTable, Rules, Scored, View, huit, rami

_RAMI_KINDS = {
    rami.Draw: DRAW,
    rami.Take: TAKE,
    rami.Lay: LAY,
    rami.Add: ADD,
    rami.Swap: SWAP,
    rami.Discard: DISCARD,
}


class _Dealer(Random):
    """A generator that keeps each order that it has shuffled, for a simulator to deal the same."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.orders: list[list[Card]] = []

    def shuffle(self, cards: Any) -> None:
        super().shuffle(cards)
        self.orders.append(list(cards))


class _Mirror:
    """One round on the real rules, for a simulator to be compared with."""

    def __init__(self, game: Game, seats: int, rules: Rules, seed: int) -> None:
        self.dealer, self.rng = _Dealer(seed), Random(seed)
        self.table = OpenTable(game, seats, self.dealer, rules)
        self.offered: list[list[float]] = []
        self.shuffles = self.decisions = 0

    def shuffled(self, cards: int) -> np.ndarray:
        """The real order, to be drawn from the end: all the hands first, as each game deals."""
        order, state = self.dealer.orders[self.shuffles], self.table.state
        if not self.shuffles:
            hands = state.hands
            hands = zip(*hands, strict=True) if isinstance(state, rami.RamiState) else hands
            dealt = [order[slot] for hand in hands for slot in hand]
            order = dealt + order[len(dealt) :]
        self.shuffles += 1
        assert mask(order) == cards
        return np.array([BIT[card] for card in reversed(order)])

    def patches(self, simulator: ModuleType, **more: Callable[..., Any]) -> Any:
        return patch.multiple(
            simulator,
            shuffled=self.shuffled,
            cards_of=lambda cards: [1 << bit for bit in range(63) if cards >> bit & 1],
            offer=lambda _tape, _number, features: self.offered.append(features),
            decide=lambda _tape, _network, _seat, count, _secrets: self.rng.randrange(count),
            **more,
        )

    def compare(self, expert: ModuleType, choose: Callable[[], Move]) -> None:
        real: list[list[float]] = []
        with patch.object(expert.NETWORK, "score", lambda features: real.append(features) or 0):
            choose()
        if real:
            # The options come in different orders: each must have its match on the other side.
            gaps = abs(np.array(real, float)[:, None] - np.array(self.offered, float)).max(2)
            assert len(real) == len(self.offered), self.table.state
            assert max(*gaps.min(0), *gaps.min(1)) < 1e-9, self.table.state
            self.decisions += 1
        self.offered.clear()

    def end(self, points: Iterable[int]) -> int:
        scored = [event.points for event in self.table.history if isinstance(event, Scored)]
        # The simulators give up on a long round sooner than the rules do.
        assert scored == [tuple(points)] if scored else self.table.state.turns >= 100
        return self.decisions


def check_huit(seats: int, rules: Rules, seed: int) -> int:
    """Returns how many decisions were compared."""
    mirror, simulated = _Mirror(huit.HUIT, seats, rules, seed), huit_simulator._move
    real = mirror.table

    def move(tape: None, network: None, table: Any, seat: int, *rest: Any) -> tuple[int, int]:
        card, suit = simulated(tape, network, table, seat, *rest)
        view = real.view(seat)
        assert real.awaiting == (seat,)
        mirror.compare(huit_expert, lambda: huit_expert.choose(view, mirror.rng))
        plays = {
            (BIT[m.card], same_suit(BIT[Card.of(1, m.suit or m.card.suit)])): m
            for m in view.moves
            if isinstance(m, huit.Play)
        }
        real.play({seat: plays[card, suit] if card else view.moves[-1]})
        return card, suit

    def turn(tape: None, network: None, table: Any, seat: int, owed: int) -> tuple[int, int]:
        played = simulated_turn(tape, network, table, seat, owed)
        # With nothing left to draw, the simulator passes without asking again.
        if not played[0] and real.awaiting == (seat,):
            real.play({seat: huit.Pass()})
        return played

    simulated_turn = huit_simulator._turn
    table_rules = huit_expert.knowledge_of(real.view(real.awaiting[0])).rules
    table = huit_simulator.blank_table(table_rules, seats)
    with mirror.patches(huit_simulator, _move=move, _turn=turn):
        huit_simulator._round(None, None, table, real.awaiting[0])
    return mirror.end(hand_points(Bag(hand, 0)) for hand in table.hands)


def _as_simulated(view: View[rami.RamiState], move: Move) -> tuple[int, ...]:
    """The kind of move, the cards that it gives, and the meld that it leaves."""
    kind = _RAMI_KINDS[type(move)]
    if not isinstance(move, rami.Lay | rami.Add | rami.Swap):
        return kind, BIT[view.state.pile[-1]] if kind == TAKE else mask(move.shown()), -1, 0, 0
    number = len(view.state.melds) if kind == LAY else move.meld
    meld = melds_after(view, move)[number]
    place = BIT[meld.joker_for] if meld.joker_for else 0
    return kind, mask(move.shown()), number, mask(meld.cards), place


def check_rami(seats: int, seed: int) -> int:
    """Returns how many decisions were compared."""
    mirror, simulated = _Mirror(rami.RAMI, seats, {}, seed), rami_simulator._choose
    real = mirror.table

    def choose(tape: None, network: None, table: Any, seat: int, moves: Any, *rest: Any) -> Any:
        view = real.view(seat)
        legal = {_as_simulated(view, move): move for move in view.moves}
        assert set(legal) == set(moves), view
        move = simulated(tape, network, table, seat, moves, *rest)
        mirror.compare(rami_expert, lambda: rami_expert.choose(view))
        real.play({seat: legal[move]})
        return move

    totals, buybacks = np.zeros(seats, np.int64), np.full(seats, 3)
    with mirror.patches(rami_simulator, _choose=choose):
        points = rami_simulator._round(
            None, None, totals, buybacks, DECK | FIRST_JOKER, real.awaiting[0]
        )
    return mirror.end(points)


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (2, {}),
        (2, {"stack": "on", "reverse": "ace", "draw": "until"}),
        (3, {"reverse": "spade-ace", "must_play": "off"}),
        (4, {"stack": "on", "reverse": "ace"}),
        (5, {"draw": "until", "must_play": "off"}),
        (6, {"stack": "on", "draw": "until"}),
    ],
)
def test_le_huit_is_simulated_by_its_rules(seats, rules):
    assert check_huit(seats, rules, seed=seats) >= 10


@pytest.mark.parametrize("seats", range(2, 6))
def test_rami_is_simulated_by_its_rules(seats):
    assert sum(check_rami(seats, seed) for seed in range(2)) >= 20
