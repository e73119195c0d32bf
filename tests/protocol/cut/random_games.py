"""Seeded games that are cut at a chosen kind of step, and what must hold of each.

For a longer run than the tests make:  python -m tests.protocol.cut.random_games FIRST_SEED COUNT
"""

import sys
from collections import Counter
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from tablee_protocol import JOKER, PACK, Open, Reseated, Shuffle, huit
from tablee_protocol._referee.referee import progress_of
from tests.protocol.seating.conftest import REMEMBERED
from tests.protocol.seating.support import TRICKS, Node, reseat, started, step
from tests.protocol.support import HUIT, RAMI, eager

from .support import go_on_without, hands_of, holders_of, rounds_of


def _in_play(kind, holds=lambda state: True):
    """A step of that kind that the rules ask for after the round's first move."""

    def condition(referee):
        script = progress_of(referee)._script
        return referee.step_kind == kind and script._moves and holds(referee.state)

    return condition


MOMENTS = {
    "turn": _in_play("move"),
    "draw": _in_play("share"),
    "reshuffle": _in_play("shuffle", lambda state: isinstance(state.need, Shuffle)),
    "reshuffled": _in_play("move", lambda state: max(state.stock, default=0) >= 52 * state.packs),
    "window": _in_play("move", lambda state: state.phase == "window"),
    "meld": _in_play("move", lambda state: state.taken),
    "opening": _in_play("open", lambda state: isinstance(state.need, Open)),
    "buyback": _in_play("move", lambda state: state.phase == "buyback"),
    "first deal": lambda referee: referee.step_kind == "share",
}
FIRST = {
    HUIT: ["turn", "draw", "reshuffle", "reshuffled", "window", "opening", "first deal"],
    RAMI: ["turn", "draw", "meld", "opening", "buyback", "first deal"],
    TRICKS: ["turn", "opening", "first deal"],
}
SECOND = ["commit", "reveal", "shuffle", "blind", "untag", "share", "move", "open"]
"""The kind of step at which the second leaver goes: one of the first cut's, or a later one."""

NO_CUT = ("buyback", "first deal")


def _rules(game, first, rng):
    if game is HUIT:
        drawing = "off" if first.startswith("reshuffle") else rng.choice(["on", "off"])
        return {"target": 1, "must_play": drawing, "stack": rng.choice(["on", "off"])}
    if game is RAMI:
        return {"target": 1, "jokers": rng.choice([1, 2]), "buybacks": int(first == "buyback")}
    return {"target": 1}


def _heading_for(moment):
    """A character that plays so as to bring that moment about."""

    def character(view, rng):
        state, moves = view.state, view.moves
        if moment.startswith("reshuffle") and len(state.pile) > 4 and huit.Draw() in moves:
            return huit.Draw()
        if moment == "meld" and state.phase == "take":
            return moves[-1]
        quiet = [move for move in moves if not getattr(move, "carte", False)]
        return eager(replace(view, moves=quiet), rng)

    return character


class RandomGame:
    """One game, with a note of each card that any seat saw in its hand."""

    def __init__(self, game, seats, first, rng):
        self.game, self.rng, self.seen, self._people = game, rng, set(), 0
        holders = [self._person(), self._person()]
        while len(holders) < seats:
            runner = holders[rng.randrange(2)]
            holders.append(rng.choice([self._person(), runner.character(f"Guest {len(holders)}")]))
        self.table = started(holders, game, _rules(game, first, rng))

    def _person(self):
        self._people += 1
        return Node(f"Person {self._people}", self.rng)

    @property
    def referee(self):
        return self.table[0].referee

    def play(self, until, character=eager):
        """Whether the condition came to hold before the end."""
        while self.referee.awaiting and not until(self.referee):
            step(self.table, character)
        return bool(self.referee.awaiting)

    def lose_someone(self):
        """Some nodes vanish, perhaps in the middle of a step, and the others go on."""
        rng, referee = self.rng, self.referee
        if len(referee.awaiting) > 1 and rng.random() < 0.5:
            step(self.table)
        if rng.random() < 0.15:
            reseat(self.table[0], holders_of(self.table))
        state, before, people = referee.state, self._look(), len(self.table)
        leavers = rng.sample(self.table, rng.randrange(1, people))
        waiting = [self._person() for _ in range(rng.randint(people - len(leavers) < 2, 2))]
        self.table = go_on_without(self.table, *leavers, successors=waiting)
        rng.choice(self.table).restart()
        change = self.referee.seatings[-1]
        if change.cut:
            after = self._look()
            assert self.referee.state == state
            assert all(after[s] == before[s] for s in after if s not in change.newcomers)
        return change

    def _look(self):
        hands, changes = hands_of(self.table), len(self.referee.seatings)
        self.seen |= {(changes, *item) for hand in hands.values() for item in hand.items()}
        return hands

    def finish(self):
        self.play(lambda referee: referee.step_kind in ("move", "open"))
        for seat, hand in self._look().items():
            assert hand.keys() == set(self.referee.state.hands[seat])
        self.play(lambda referee: False)
        verdict = self.table[0].verdict()
        assert (verdict.kind, len({node.log for node in self.table})) == ("finished", 1)
        assert verdict.seatings == self.table[-1].referee.seatings
        for opened in rounds_of(self.table[0]):
            self._check_cards(opened)

    def _check_cards(self, opened):
        """Every card is somewhere at the end, and each that a seat saw is as the round says."""
        state, faces = opened.frames[-1].state, opened.faces
        hidden = [faces[slot] for slots in (*state.hands, state.stock) for slot in slots]
        events = [event for frame in opened.frames for event in frame.events]
        if self.game is TRICKS:
            shown = [getattr(e, "card", None) or getattr(e, "upcard", None) for e in events]
        else:
            shown = [*state.pile, *(c for meld in getattr(state, "melds", ()) for c in meld.cards)]
        pack = [*PACK, *[JOKER] * getattr(state, "jokers", 0)]
        found = Counter(filter(None, hidden + shown))
        assert found == Counter(pack * getattr(state, "packs", 1))

        seatings = self.referee.seatings
        for index, frame in enumerate(opened.frames):
            for event in frame.events:
                if isinstance(event, Reseated) and event.cut:
                    changes = seatings.index(event)
                    self._check_seen(changes, opened.faces_at(index - 1))
                    self._check_seen(changes + 1, opened.faces_at(index))

    def _check_seen(self, changes, faces):
        for then, slot, card in self.seen:
            assert then != changes or faces.get(slot, card) == card


def cut_game(game, seats, first, second, seed):
    """Play a game that loses someone at ``first``, then at ``second`` if it is not None.

    Returns the seatings, or None if the deal never led to one of those moments.
    """
    played = RandomGame(game, seats, first, Random(f"{game.name} {first} {second} {seed}"))
    if not played.play(MOMENTS[first], _heading_for(first)):
        return None
    changes = [played.lose_someone()]
    assert (changes[0].cut is None) == (first in NO_CUT)
    if second:
        if not played.play(lambda referee: referee.step_kind == second):
            return None
        changes.append(played.lose_someone())
        assert first in NO_CUT or changes[1].cut
    played.finish()
    return changes


if __name__ == "__main__":
    start, count = map(int, sys.argv[1:])
    cases = [(g, *pair) for g in FIRST for pair in product(FIRST[g], [None, *SECOND])]
    Random(0).shuffle(cases)
    reached = Counter()
    with pytest.MonkeyPatch.context() as patch:
        for replacement in REMEMBERED:
            patch.setattr(*replacement)
        for seed in range(start, start + count):
            game, first, second = cases[seed % len(cases)]
            seats = Random(seed).choices(game.seats, [n**-2 for n in game.seats])[0]
            print(seed, game.name, seats, first, second, flush=True)
            reached[game.name, bool(cut_game(game, seats, first, second, seed))] += 1
    print(dict(reached))
