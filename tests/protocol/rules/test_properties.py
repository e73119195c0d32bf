"""What holds in every game, over all variants and table sizes."""

import json
from collections import Counter
from itertools import permutations, product
from random import Random

import pytest

from tablee_protocol import (
    JOKER,
    PACK,
    SUITS,
    Choose,
    Chosen,
    Deal,
    IllegalMoveError,
    OpenTable,
    Over,
    huit,
    rami,
)
from tablee_protocol._rules.match import judge
from tests.protocol.replay import is_meld, replay
from tests.protocol.support import HUIT, NAMES, RAMI, Table, any_move, cards, eager


def variants(game, target):
    options = [option for option in game.options if option.key != "target"]
    for values in product(*(option.values for option in options)):
        yield {o.key: value for o, value in zip(options, values, strict=True)} | {"target": target}


def tables(game, seats, long_target):
    """For each variant: its rules, its opened rounds, its table and its `turns`.

    Most games are one round of eager play; every sixth is longer, and every fifth random.
    """
    for number, rules in enumerate(variants(game, 1), seats):
        rules["target"] = long_target if game is RAMI or number % 6 == 0 else 1
        rounds, rng = [], Random(number * 10 + seats)
        table = OpenTable(game, seats, rng, rules, on_round=rounds.append)
        yield rules, rounds, table, turns(table, eager if number % 5 else any_move, rng)


def each_size(test):
    """Every size that has one pack, and the largest, which has two."""
    sizes = [(HUIT, seats) for seats in (2, 3, 4, 5, 6, 8)]
    sizes += [(RAMI, seats) for seats in (2, 3, 4, 5, 8)]
    ids = [f"{game.name}-{seats}" for game, seats in sizes]
    return pytest.mark.parametrize(("game", "seats"), sizes, ids=ids)(test)


def turns(table, character, rng):
    """Plays the game, pausing before each move."""
    for _ in range(200_000):
        if not table.awaiting:
            return
        yield
        table.play({seat: character(table.view(seat), rng) for seat in table.awaiting})
    raise AssertionError("the game does not end")


def exported(game, rules, seats, rounds):
    events = [game.exported(rules, NAMES[:seats], [0] * seats)]
    return json.loads(json.dumps(events + [event for r in rounds for event in r.exported()]))


@each_size
def test_cards_are_conserved_games_end_and_exports_replay(game, seats):
    for rules, rounds, table, pauses in tables(game, seats, 60):
        packs = 2 if seats >= (7 if game is HUIT else 6) else 1
        whole = sorted((PACK + (JOKER,) * rules.get("jokers", 0)) * packs)
        for _ in pauses:
            state = table.state
            hidden = [table._deck[slot] for hand in (*state.hands, state.stock) for slot in hand]
            melded = [card for meld in getattr(state, "melds", ()) for card in meld.cards]
            assert sorted([*hidden, *state.pile, *melded]) == whole
        assert Over(tuple(replay(exported(game, rules, seats, rounds)))) == table.state.need


@pytest.mark.parametrize("game", [HUIT, RAMI], ids=["huit", "rami"])
def test_replay_notices_a_missing_event(game):
    rounds = []
    OpenTable(game, 3, Random(1), on_round=rounds.append).finish([eager] * 3, Random(1))
    events = exported(game, {}, 3, rounds[:1])
    assert replay(events) is None
    for lost in range(1, len(events)):
        if events[lost]["event"] != "carte":
            with pytest.raises((AssertionError, IndexError, ValueError)):
                replay(events[:lost] + events[lost + 1 :])


def huit_candidates(view):
    for card, suit, carte in product({*view.hand, *PACK[::17]}, (None, *SUITS), (False, True)):
        yield huit.Play(card, suit, carte)
    yield from (huit.Draw(), huit.Pass(), huit.Carte(), huit.Catch(), huit.Silence())


def arrangements(hand):
    """Every order of up to three cards; beyond, of any cards that share a suit or a rank."""
    for size in range(4):
        yield from permutations(hand, size)
    for mark in {mark for card in hand for mark in (card.suit, card.rank)}:
        alike = [card for card in hand if card == JOKER or mark in (card.suit, card.rank)]
        for size in range(4, len(alike) + 1):
            yield from permutations(alike, size)


def rami_candidates(view):
    yield from (rami.Draw(), rami.Take(), rami.BuyBack(), rami.Decline())
    yield from map(rami.Discard, {*view.hand, *PACK[::17], JOKER})
    yield from map(rami.Lay, arrangements(view.hand))
    groups = [group for size in range(3) for group in permutations(view.hand, size)]
    for meld in range(-1, len(view.state.melds) + 1):
        yield from (rami.Swap(meld, card) for card in {*view.hand, JOKER})
        for group, below in product([*groups, view.hand[:3]], (False, True)):
            yield rami.Add(meld, group, below)


def accepted(table, seat, move):
    try:
        return table._match.choice(seat, move, table._deck)
    except IllegalMoveError:
        return None


@each_size
def test_listed_moves_are_exactly_those_that_the_checker_accepts(game, seats):
    candidates = huit_candidates if game is HUIT else rami_candidates
    listed, rng = set(), Random(seats)
    for _, _, table, pauses in tables(game, seats, 25):
        for _ in pauses:
            for view in map(table.view, table.awaiting):
                kinds = set(map(type, view.moves))
                if rng.random() < 0.03 or kinds & {rami.Swap} or kinds - listed:
                    legal = {move for move in candidates(view) if accepted(table, view.seat, move)}
                    assert Counter(view.moves) == Counter(legal)
                    listed |= kinds
    assert listed == set(game.moves)


@each_size
def test_legal_move_is_never_refused_while_faces_are_hidden(game, seats):
    for _, _, table, pauses in tables(game, seats, 1):
        for _ in pauses:
            for seat in table.awaiting:
                for move in table.view(seat).moves:
                    choice = accepted(table, seat, move)
                    public = table._match.faces | {slot: table._deck[slot] for slot in choice.slots}
                    assert judge(table.state, choice, public) is None
                    assert judge(table.state, choice, table._deck) is None


def test_melds_offered_are_those_of_the_rule_sheet():
    rng = Random(0)
    near = cards("AS 2S 3S 4S JS QS KS AH AD AC KH KD 2H JOKER JOKER AS 2S 3S KH AD")
    state = OpenTable(RAMI, 6, rng)
    state.play({state.awaiting[0]: rami.Draw()})

    def identity(meld):
        return frozenset(meld) if len({card.rank for card in meld} - {0}) == 1 else meld

    for _ in range(25):
        hand = rng.sample(near, 7)
        offered = [move.cards for move in state.state.moves(0, hand) if isinstance(move, rami.Lay)]
        lawful = {identity(meld) for meld in set(arrangements(hand)) if is_meld(meld)}
        assert Counter(map(identity, offered)) == Counter(lawful)


class Stacked:
    """Stands for a generator, and deals what a secret game dealt."""

    def __init__(self, rounds):
        self.decks = [face for each in rounds for _, face in sorted(each.faces.items())]
        self.first_dealer = rounds[0].frames[0].events[0].dealer

    def getrandbits(self, bits):
        return self.first_dealer

    def shuffle(self, deck):
        dealt, self.decks = self.decks[: len(deck)], self.decks[len(deck) :]
        assert sorted(dealt) == sorted(deck)
        deck[:] = dealt


@each_size
def test_open_and_secret_dealers_drive_the_rules_alike(game, seats):
    rules = Random(seats).choice([*variants(game, 12)])
    rules |= {"buybacks": int(seats == 2)} if game is RAMI else {}
    seen = []

    def watched(view, rng):
        seen.append((view, eager(view, rng)))
        return seen[-1][1]

    secret = Table(game, seats, rules, seed=seats, character=watched).run()
    rounds, script = [], iter(seen)

    def copycat(view, rng):
        secret_view, move = next(script)
        assert view == secret_view
        return move

    table = OpenTable(game, seats, Stacked(secret.rounds), rules, on_round=rounds.append)
    assert table.finish([copycat] * seats, None) == secret.referee.winners
    assert rounds == secret.rounds


@pytest.mark.parametrize("game", [HUIT, RAMI], ids=["huit", "rami"])
def test_one_seed_gives_one_game(game):
    def history(seed):
        table = OpenTable(game, 3, Random(seed))
        table.finish([eager] * 3, Random(0))
        return table.history

    assert history(1) == history(1) != history(2)


def test_states_are_values_that_search_can_branch_from():
    table = OpenTable(HUIT, 2, Random(0))
    (seat,), before = table.awaiting, table.state
    fingerprint = hash(before)
    for move in table.view(seat).moves:
        after = before.after(Chosen((accepted(table, seat, move),)), lambda event: None)
        assert after != before
        assert isinstance(after.need, Choose | Deal)
    assert (table.state, hash(before)) == (before, fingerprint)
