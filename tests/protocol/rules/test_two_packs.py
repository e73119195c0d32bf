"""Large tables: when there are two packs, and what twins may do."""

from random import Random

import pytest

from tablee_protocol import JOKER, Begun, Card, Drew, OpenTable, Standing, huit, rami
from tests.protocol.support import HUIT, RAMI, Position, cards

OTHERS = ["3C", "3C", "4C", "4C", "6C", "6C", "9C"]
STOCK = "AC AC 10C 10C QC QC KC KC AD AD"


def at_huit(hand, pile="5H", stock=STOCK, others=OTHERS, **rules):
    return Position(HUIT, [hand, *others], pile, stock, rules={"carte": "off"} | rules)


def at_rami(hand, pile="2D", phase="meld", **fields):
    return Position(RAMI, [hand, *OTHERS], pile, STOCK, phase=phase, **fields)


def shuffled(state):
    return state.after(Begun(0), lambda event: None).need.cards


@pytest.mark.parametrize(
    ("game", "seats", "rules", "size", "jokers"),
    [
        (HUIT, 6, {}, 52, 0),
        (HUIT, 7, {}, 104, 0),
        (RAMI, 5, {"jokers": 2}, 54, 2),
        (RAMI, 6, {}, 106, 2),
        (RAMI, 8, {"jokers": 2}, 108, 4),
    ],
)
def test_the_seats_at_the_start_decide_the_packs(game, seats, rules, size, jokers):
    deck = shuffled(game.opening(rules, [Standing()] * seats))
    assert (len(deck), deck.count(JOKER), game.revision) == (size, jokers, 1)


def test_rami_keeps_two_packs_when_players_are_eliminated():
    table, rng = OpenTable(RAMI, 6, Random(0), {"target": 60, "buybacks": 0}), Random(0)
    while len(table.state.playing) == 6:
        table.play({seat: rng.choice(table.view(seat).moves) for seat in table.awaiting})
    deal = table.history[-1]
    assert len(deal.stock) == 106 - 7 * len(table.state.playing) - 1


def test_either_two_of_spades_draws_four():
    table = at_huit("2S 7D", "5S", others=["2S 7D", *OTHERS[1:]], stack="on")
    table.make(huit.Play(Card("2S")), huit.Play(Card("2S")), huit.Draw())
    assert [event.seat for event in table.events(Drew)] == [2] * 8


def test_twins_are_offered_once_and_played_one_at_a_time():
    table = at_huit("7H 7H 8S 8S")
    assert len(table.view(0).moves) == 1 + 4
    assert table.make(huit.Play(Card("7H"))).hand(0) == "7H 8S 8S"


def test_a_card_goes_on_its_twin():
    assert at_huit("5H 9D").offered() == {huit.Play(Card("5H"))}


def test_a_hand_can_hold_all_but_the_cards_of_the_others():
    deck = list(shuffled(HUIT.opening({}, [Standing()] * 8)))
    for card in ("5H", *OTHERS):
        deck.remove(card)
    table = at_huit(" ".join(deck), stock="")
    moves = table.view(0).moves
    assert (len(deck), len(moves), len(set(moves))) == (96, 12 + 3 + 4 * 4, 12 + 3 + 4 * 4)


@pytest.mark.parametrize("meld", ["KS KS KH", "KS KS JOKER", "KS KH KD KD", "4S 5S 5S 6S"])
def test_no_meld_holds_twins(meld):
    assert at_rami(f"{meld} 9D").refusal(rami.Lay(cards(meld))) == "not-a-meld"


def test_a_set_takes_only_a_suit_that_it_lacks():
    table = at_rami("KS KD 9D", melds=["KS KH JOKER"], melded=frozenset({0}))
    assert table.refusal(rami.Add(0, cards("KS"))) == "does-not-fit"
    table.make(rami.Add(0, cards("KD")))


def test_twins_make_one_meld_each_and_it_is_offered_once():
    table = at_rami("4S 4S 5S 5S 6S 6S 9D")
    run = rami.Lay(cards("4S 5S 6S"))
    assert table.view(0).moves == (run, *map(rami.Discard, cards("4S 5S 6S 9D")))
    assert table.make(run).hand(0) == "4S 5S 6S 9D"


def test_the_upcard_just_taken_is_discarded_only_by_who_holds_its_twin():
    discard = rami.Discard(Card("2D"))
    assert at_rami("7S 9D", phase="take").make(rami.Take()).refusal(discard) == "upcard-just-taken"
    assert at_rami("2D 9D", phase="take").make(rami.Take(), discard).hand(0) == "2D 9D"
