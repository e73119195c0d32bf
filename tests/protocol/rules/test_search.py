"""Copying an open table, guessing one from a view, and the character that searches with both."""

import pickle
from collections import Counter
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from examples.searcher import searcher
from examples.tricks import TRICKS, Play
from tablee_protocol import JOKER, PACK, Card, OpenTable, Reshuffled, View, huit, rami
from tests.protocol.cut.support import go_on_without, shorten_the_pack
from tests.protocol.seating.support import nodes, play, started, step
from tests.protocol.support import HUIT, RAMI, Table, any_move, eager


def move_on(table, rng, character=eager):
    moves = {seat: character(table.view(seat), rng) for seat in table.awaiting}
    table.play(moves)
    return moves


def views_of(table):
    return [table.view(seat) for seat in range(len(table.state.hands))]


def test_copy_is_played_apart_and_has_the_same_future():
    rounds = []
    table = OpenTable(HUIT, 3, Random(0), {"target": 60}, on_round=rounds.append)
    move_on(table, Random(0))
    before, same, other = views_of(table), table.copy(), table.copy(Random(1))
    assert views_of(same) == views_of(other) == before
    for twin in (same, other):
        twin.finish([eager] * 3, Random(2))
    assert (views_of(table), rounds) == (before, [])
    table.finish([eager] * 3, Random(2))
    assert len(rounds) > 1
    assert table.history == same.history != other.history


def illegal(made, faces):
    """Those of the moves that the game would not have offered, had the cards been these."""
    return [
        move
        for state, seat, move in made
        if move not in state.moves(seat, [faces[slot] for slot in state.hands[seat]])
    ]


def cards_of(table):
    """Every card of a game that has a stock and a pile, wherever it lies."""
    state, hands = table.state, [card for view in views_of(table) for card in view.hand]
    laid = [card for meld in getattr(state, "melds", ()) for card in meld.cards]
    return Counter([*hands, *(table._deck[slot] for slot in state.stock), *state.pile, *laid])


def hoarder(view, rng):
    """Takes the upcard, and discards its twin whenever it has one."""
    if view.state.phase == "take":
        return rami.Take() if view.state.pile[-1] in view.hand else rami.Draw()
    twin = view.state.taken and rami.Discard(view.state.taken)
    return twin if twin in view.moves else eager(view, rng)


CASES = {
    "huit": (HUIT, 3, {"draw": "until", "stack": "on"}, eager),
    "huit, reshuffled": (HUIT, 6, {}, eager),
    "huit, two packs": (HUIT, 8, {}, eager),
    "rami": (RAMI, 3, {"jokers": 2, "target": 20}, eager),
    "rami, two packs": (RAMI, 6, {}, hoarder),
    "tricks": (TRICKS, 4, {}, any_move),
}


@pytest.mark.parametrize("case", CASES)
def test_guess_agrees_with_all_that_the_view_knows(case):
    game, seats, rules, character = CASES[case]
    rng, made, blind_faults, new_cards = Random(3), [], 0, 0
    table = OpenTable(game, seats, Random(3), rules)
    while table.awaiting and not any(table.state.totals):
        view = table.view(rng.randrange(seats))
        guess = OpenTable.from_view(game, view, rng)
        assert (guess.view(view.seat), guess.awaiting) == (view, table.awaiting)
        assert illegal(made, guess._deck) == []
        assert game is TRICKS or cards_of(guess) == cards_of(table)
        for other in views_of(guess):
            assert other.faces.keys() == table.view(other.seat).faces.keys()
        new_cards += guess._deck != table._deck
        # The control: a guess that only keeps the faces seen would break the rules.
        hidden = [slot for slot in table._deck if slot not in view.faces]
        mixed = rng.sample([table._deck[slot] for slot in hidden], len(hidden))
        blind_faults += bool(illegal(made, view.faces | dict(zip(hidden, mixed, strict=True))))
        state = table.state
        made += [(state, *chosen) for chosen in move_on(table, rng, character).items()]
    assert new_cards > 10
    assert blind_faults or case == "rami"
    assert "reshuffled" not in case or any(isinstance(e, Reshuffled) for e in table.history)
    assert guess.finish([eager] * seats, rng)


def test_guess_between_rounds_goes_on_with_new_slots():
    table, rng = OpenTable(RAMI, 3, Random(0), {"target": 1}), Random(0)
    while table.state.phase != "buyback":
        move_on(table, rng)
    guess = OpenTable.from_view(RAMI, table.view(0), rng)
    assert views_of(guess) == views_of(table)
    for each in (guess, table):
        move_on(each, rng)
    assert guess.state.hands == table.state.hands
    assert min(guess.state.stock) > len((*PACK, JOKER))


def test_guess_finds_the_deal_when_no_card_is_left_over(monkeypatch):
    monkeypatch.setattr("tablee_protocol._rules.sampling._TRIES", 1)
    monkeypatch.setattr("tablee_protocol.PACK", (*(c for c in PACK if c.rank > 8), PACK[0]))
    for seed in range(10):
        table, rng, made = OpenTable(TRICKS, 4, Random(seed), {"target": 1}), Random(seed), []
        assert table.state.stock == ()
        while table.awaiting:
            assert illegal(made, OpenTable.from_view(TRICKS, table.view(0), rng)._deck) == []
            state = table.state
            made += [(state, *chosen) for chosen in move_on(table, rng).items()]


def test_guess_is_refused_when_the_view_shows_that_a_rule_was_broken(monkeypatch):
    monkeypatch.setattr("tablee_protocol.PACK", (*PACK[:10], Card("AH")))
    table = Table(TRICKS).run_to("move")
    leader, follower = table.view(), table.view(1 - table.turn)
    table.send(table.seats[leader.seat].play(Play(leader.hand[0])))
    assert table.send(table.forge_move(follower.seat, Play(Card("AH")))).status == "accepted"
    with pytest.raises(ValueError, match="no deal was found"):
        OpenTable.from_view(TRICKS, table.view(leader.seat), Random(0))


def test_view_keeps_its_trail_when_changed_or_pickled_and_one_made_by_hand_has_none():
    table = OpenTable(HUIT, 2, Random(0), {"target": 1})
    view = table.view(0)
    copies = (view, replace(view, moves=()), pickle.loads(pickle.dumps(view)))
    table.finish([eager] * 2, Random(0))  # The view is of its moment, whatever happens next.
    assert len({OpenTable.from_view(HUIT, v, Random(0)).view(1).hand for v in copies}) == 1
    by_hand = View(0, view.state, view.hand, view.moves, view.history, dict(view.faces))
    assert (by_hand, repr(by_hand)) == (view, repr(view))
    with pytest.raises(ValueError, match="a view that a Seat or an OpenTable made"):
        OpenTable.from_view(HUIT, by_hand, Random(0))


def test_guess_from_a_seat_forgets_what_a_leaver_showed_and_works_all_through_the_cut(monkeypatch):
    shorten_the_pack(monkeypatch, 26)
    *table, noah = nodes(3, seed=17)

    play(started(table), lambda referee: referee.state.takers)
    led, thrown = table[0].referee.history[-2:]
    assert led.card.suit != thrown.card.suit
    stayer, rng = table[led.seat], Random(0)

    def suits_guessed(times):
        guesses = [OpenTable.from_view(TRICKS, stayer.seats[0].view(), rng) for _ in range(times)]
        assert {guess.view(led.seat).hand for guess in guesses} == {stayer.seats[0].view().hand}
        return {card.suit for guess in guesses for card in guess.view(thrown.seat).hand}

    assert led.card.suit not in suits_guessed(20)
    table = go_on_without(table, table[thrown.seat], successors=[noah])
    assert stayer.referee.seatings[-1].cut
    while stayer.referee.step_kind != "move":
        assert led.card.suit in suits_guessed(20)
        guess = OpenTable.from_view(TRICKS, noah.seats[0].view(), rng)
        assert len(guess.view(thrown.seat).hand) == 4
        step(table)
    for view in (node.seats[0].view() for node in table):
        guess = OpenTable.from_view(TRICKS, view, rng)
        assert guess.view(view.seat) == view
        assert guess.finish([any_move] * 2, rng)


def test_guess_from_a_seat_works_at_every_step_of_a_secretly_dealt_round():
    table, rng, kinds = Table(HUIT, 2, {"target": 1}), Random(0), set()
    while table.referee.awaiting:
        view = table.view(0)
        guess = OpenTable.from_view(HUIT, view, rng)
        assert not view.moves or guess.view(0) == view
        assert guess.history[: len(view.history)] == view.history
        kinds.add(table.referee.step_kind)
        table.step()
    assert kinds == {"accept", "commit", "reveal", "shuffle", "share", "move", "open"}


class Restacked(Random):
    """Shuffles alike, but for what the first of two seats cannot see at the start."""

    def shuffle(self, cards):
        super().shuffle(cards)
        cards[8:16], cards[-8:] = cards[-8:], cards[8:16]


def test_searcher_learns_nothing_hidden():
    tables = [OpenTable(HUIT, 2, kind(0)) for kind in (Random, Restacked)]
    assert set(tables[0].view(1).hand).isdisjoint(tables[1].view(1).hand)
    views = [table.view(0) for table in tables]
    assert len(views[0].moves) > 1
    assert pickle.dumps(views[0]) == pickle.dumps(views[1])
    dice = [Random(0), Random(0)]
    assert searcher(views[0], dice[0], deals=2) == searcher(views[1], dice[1], deals=2)
    assert dice[0].getstate() == dice[1].getstate()


def test_guesses_are_right_no_more_often_than_chance():
    table, rng = OpenTable(HUIT, 2, Random(1)), Random(0)
    guesses = (OpenTable.from_view(HUIT, table.view(0), rng) for _ in range(430))
    counted = Counter(card for guess in guesses for card in guess.view(1).hand)
    assert len(counted) == 43
    assert all(50 < times < 110 for times in counted.values())  # 80 are expected.


def test_searcher_beats_random_play():
    def careful(view, rng):
        """At random, but never caught, so that the search alone makes the difference."""
        calls = [move for move in view.moves if not isinstance(move, huit.Silence)]
        return rng.choice(calls)

    totals = Counter()
    for seed in range(5):
        for seat in (0, 1):
            table, players = OpenTable(HUIT, 2, Random(seed), {"target": 1}), [careful] * 2
            players[seat] = partial(searcher, deals=2)
            table.finish(players, Random(seed))
            totals.update(searcher=table.state.totals[seat], random=table.state.totals[1 - seat])
    assert totals["searcher"] < 0.7 * totals["random"]
