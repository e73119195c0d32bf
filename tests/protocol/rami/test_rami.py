"""Rami, sentence by sentence."""

from random import Random

import pytest

from tablee_protocol import JOKER, PACK, Card, Ended, OpenTable, RoundDealt, Scored, Standing
from tablee_protocol.rami import (
    RAMI,
    Add,
    BoughtBack,
    BuyBack,
    Decline,
    Discard,
    Draw,
    Eliminated,
    Laid,
    Lay,
    Swap,
    Swapped,
    Take,
    Took,
    points,
)
from tests.protocol.support import Position, cards


def rami(hand, *melds, others=("2C 3C",), pile="QD", stock="9C 10C", rules=None, **state):
    """Seat 0 has taken its card, and has made a first deposit in an earlier turn."""
    state = {"phase": "meld", "melded": frozenset({0})} | state
    return Position(RAMI, [hand, *others], pile, stock, rules=rules, melds=melds, **state)


def lay(text):
    return Lay(cards(text))


def add(text, below=False, meld=0):
    return Add(meld, cards(text), below)


def swap(card, meld=0):
    return Swap(meld, Card(card))


def discard(card):
    return Discard(Card(card))


def next_turn(table, card):
    """Seat 0 discards; seat 1 draws and throws that card away; seat 0 takes it."""
    table.make(discard(card), Draw())
    return table.make(Discard(table.view(1).hand[-1]), Take())


TWO_JOKERS = {"jokers": 2}


@pytest.mark.parametrize("jokers", [1, 2])
@pytest.mark.parametrize("seats", range(2, 9))
def test_deal_gives_seven_cards_each_and_an_upcard(seats, jokers):
    table = OpenTable(RAMI, seats, Random(seats), {"jokers": jokers})
    (deal,) = table.history
    assert [len(hand) for hand in deal.hands] == [7] * seats
    assert len(deal.stock) == (52 + jokers) * (1 if seats < 6 else 2) - 7 * seats - 1
    assert table.awaiting == ((deal.dealer + 1) % seats,)


def test_options_table_sizes_and_lot():
    assert RAMI.settle() == {"jokers": 1, "buybacks": 3, "target": 100}
    assert list(RAMI.seats) == [2, 3, 4, 5, 6, 7, 8]
    assert {OpenTable(RAMI, 4, Random(seed)).state.dealer for seed in range(30)} == set(range(4))
    for rules in ({"jokers": 0}, {"jokers": 3}, {"buybacks": 4}, {"target": 1001}):
        with pytest.raises(ValueError, match="cannot be"):
            RAMI.settle(rules)


def test_turn_is_one_card_taken_then_a_discard():
    table = rami("5H 6H 7H KS", phase="take")
    assert table.offered() == {Draw(), Take()}
    assert table.refusal(discard("KS")) == table.refusal(lay("5H 6H 7H")) == "take-first"
    assert table.refusal(BuyBack()) == table.refusal(Decline()) == "no-buyback-now"
    assert table.make(Draw()).hand(0) == "5H 6H 7H KS 9C"
    assert table.refusal(Draw()) == table.refusal(Take()) == "already-taken"
    table.make(discard("9C"))
    assert table.refusal(lay("5H 6H 7H"), seat=0) == "not-your-turn"
    assert table.make(Take()).history[-1] == Took(1, "9C")
    assert table.state.pile == ("QD",)


def test_upcard_just_taken_cannot_be_discarded_until_the_next_turn():
    table = rami("5H KS", phase="take").make(Take())
    assert table.refusal(discard("QD")) == "upcard-just-taken"
    assert discard("QD") in next_turn(table, "KS").offered()


def test_upcard_can_be_discarded_when_it_is_the_only_card():
    table = rami("5H 6H 7H", phase="take").make(Take(), lay("5H 6H 7H"), discard("QD"))
    assert table.events(Scored)[0].points == (0, 5)


def test_joker_just_taken_can_be_discarded_only_by_who_holds_the_other():
    lone = rami("5H KS", pile="JOKER", phase="take", rules=TWO_JOKERS).make(Take())
    assert lone.refusal(discard("JOKER")) == "upcard-just-taken"
    pair = rami("5H JOKER", pile="JOKER", phase="take", rules=TWO_JOKERS)
    pair.make(Take(), discard("JOKER"))
    assert not set(pair.state.hands[0]) & set(pair.view(1).faces)


def test_joker_just_taken_cannot_be_discarded_by_laying_it_and_taking_it_back():
    table = rami("8H KS", "5H 6H 7H", pile="JOKER", phase="take")
    table.make(Take(), add("JOKER"), swap("8H"))
    assert table.refusal(discard("JOKER")) == "upcard-just-taken"
    table = rami("8S KS", "5H 6H 7H", "6S 7S JOKER", pile="JOKER", phase="take", rules=TWO_JOKERS)
    table.make(Take(), add("JOKER"), swap("8S", meld=1), discard("JOKER"))


@pytest.mark.parametrize(
    "meld",
    [
        "AS 2S 3S",
        "JS QS KS",
        "4H 5H 6H 7H 8H 9H 10H",
        "KS KH KD",
        "KS KH KD KC",
        "KS KH JOKER",
        "KS KH KD JOKER",
        "JOKER 2S 3S",
        "5H JOKER 7H",
        "JS QS JOKER",
    ],
)
def test_meld_is_laid_and_goes_out_without_a_discard(meld):
    table = rami(meld, melded=frozenset()).make(lay(meld))
    assert table.history[0] == Laid(0, 0, cards(meld))
    assert table.history[1].points == (0, 5)


@pytest.mark.parametrize(
    ("meld", "rule"),
    [
        ("KC KD AD", "not-a-meld"),
        ("QS KS AS", "not-a-meld"),
        ("KS AS 2S", "not-a-meld"),
        ("QS KS JOKER", "not-a-meld"),
        ("JOKER AS 2S", "not-a-meld"),
        ("5H 6H 8H", "not-a-meld"),
        ("5H 6S 7H", "not-a-meld"),
        ("7H 6H 5H", "not-a-meld"),
        ("5H 6H", "meld-too-short"),
        ("", "meld-too-short"),
        ("5H JOKER JOKER", "one-joker"),
        ("KS KH KD KC JOKER", "set-is-full"),
        ("KH KS KD", "set-order"),
    ],
)
def test_false_meld_is_refused(meld, rule):
    assert rami(f"{meld} 4D", rules=TWO_JOKERS).refusal(lay(meld)) == rule


@pytest.mark.parametrize("meld", ["5H 6H 7H", "KS KS KH", "5H 6H JOKER"])
def test_meld_with_a_card_not_held_or_named_twice_leaves_the_hand_intact(meld):
    table = rami("5H 6H KS KH")
    assert table.refusal(lay(meld)) == "not-held"
    assert table.hand(0) == "5H 6H KS KH"


def test_first_deposit_is_a_new_meld_and_the_only_one_of_its_turn():
    table = rami("8H KS KH KD 3S 4S 5S 2D", "5H 6H 7H", melded=frozenset())
    assert table.refusal(add("8H")) == "new-meld-first"
    table.make(lay("KS KH KD"))
    assert table.refusal(add("8H")) == table.refusal(lay("3S 4S 5S")) == "one-deposit"
    next_turn(table, "2D")
    assert {add("8H"), lay("3S 4S 5S")} <= table.offered()
    assert table.make(add("8H")).refusal(lay("3S 4S 5S")) == "one-deposit"


def test_added_cards_follow_each_other():
    table = rami("QH KH 8H 7H 6H 2S", "9H 10H JH")
    additions = {move for move in table.offered() if isinstance(move, Add)}
    assert additions == {add("QH"), add("QH KH"), add("8H", True), add("7H 8H", True)}
    for move in (add("8H QH"), add("8H QH", True), add("8H"), add("7H", True), add("2S")):
        assert table.refusal(move) == "does-not-fit"
    assert table.refusal(add("6H 7H 8H", True)) == table.refusal(add("")) == "add-one-or-two"
    assert table.refusal(add("QH", meld=1)) == table.refusal(add("QH", meld=-1)) == "no-such-meld"


def test_run_grows_downwards_turn_after_turn():
    table = rami("4H 3H 2S KS", "5H 6H 7H").make(add("4H", True))
    next_turn(table, "KS").make(add("3H", True))
    assert table.history[-1] == Laid(0, 0, cards("3H 4H 5H 6H 7H"))


@pytest.mark.parametrize("card", ["AS", "JOKER"])
def test_nothing_goes_past_the_king(card):
    assert rami(f"{card} 2D", "JS QS KS").refusal(add(card)) == "does-not-fit"


@pytest.mark.parametrize(("meld", "after"), [(0, "10S 10H 10D JOKER"), (1, "7S 8S 9S 10S")])
def test_card_that_fits_two_melds_goes_to_the_one_named(meld, after):
    table = rami("10S 2D", "10H 10D JOKER", "7S 8S 9S").make(add("10S", meld=meld))
    assert table.history == (Laid(0, meld, cards(after)),)


def test_jokers_place_in_a_run_is_declared():
    assert {lay("JOKER 5H 6H"), lay("5H 6H JOKER")} < rami("5H 6H JOKER").offered()
    table = rami("4H 7H 2S", "5H 6H JOKER")
    assert table.refusal(add("7H")) == "does-not-fit"
    assert table.refusal(swap("4H")) == "not-the-jokers-card"


def test_meld_holds_one_joker_at_most():
    assert rami("JOKER 2S", "5H 6H JOKER", rules=TWO_JOKERS).refusal(add("JOKER")) == "one-joker"


def test_joker_is_taken_back_besides_the_deposit_and_may_be_kept():
    table = rami("6H 8H 2S", "5H JOKER 7H").make(swap("6H"))
    assert (table.history, table.hand(0)) == ((Swapped(0, 0, "6H"),), "8H 2S JOKER")
    assert table.state.melds[0].cards == cards("5H 6H 7H")
    assert table.make(add("8H"), discard("2S")).hand(0) == "JOKER"


def test_joker_is_taken_after_a_first_deposit_even_in_that_turn():
    table = rami("6H KS KH KD", "5H JOKER 7H", melded=frozenset(), phase="take")
    assert table.refusal(swap("6H")) == "take-first"
    assert table.make(Draw()).refusal(swap("6H")) == "new-meld-first"
    assert table.make(lay("KS KH KD"), swap("6H")).hand(0) == "9C JOKER"


def test_owner_takes_back_its_own_joker():
    table = rami("5H 6H 7H JOKER 2S").make(lay("5H JOKER 7H"), swap("6H"))
    assert table.hand(0) == "2S JOKER"


def test_joker_can_be_added_then_taken_then_laid_again():
    table = rami("JOKER 8H KS KH 2S", "5H 6H 7H").make(add("JOKER"), swap("8H"))
    assert next_turn(table, "2S").make(lay("KS KH JOKER")).hand(0) == "9C"


def test_joker_stays_in_a_set_and_the_last_king_must_go_in_a_run():
    table = rami("KD KC 2S", "KS KH JOKER", "5H 6H 7H")
    assert table.refusal(swap("KD")) == "joker-stays-in-set"
    assert table.refusal(swap("KD", meld=1)) == "no-joker-there"
    assert table.refusal(add("KD KC")) == "set-is-full"
    assert table.refusal(add("KD", True)) == "does-not-fit"
    assert next_turn(table.make(add("KD")), "2S").refusal(add("KC")) == "set-is-full"


def test_whoever_draws_the_last_card_finishes_the_turn_then_everybody_counts():
    table = rami("5H 6H KS JOKER", stock="7H", phase="take").make(Draw(), lay("5H 6H 7H"))
    assert not table.events(Scored)
    assert table.make(discard("KS")).events(Scored)[0].points == (20, 5)


@pytest.mark.parametrize(("turns", "scored"), [(498, []), (499, [(5, 5)])])
def test_round_stops_at_the_500th_discard(turns, scored):
    table = rami("5H KS", turns=turns).make(discard("KS"))
    assert [event.points for event in table.events(Scored)] == scored


def test_points_of_every_card():
    worth = {"A": 1, "J": 10, "Q": 10, "K": 10}
    assert [points(card) for card in PACK] == [worth.get(c[:-1]) or int(c[:-1]) for c in PACK]
    assert points(JOKER) == 20


def counted(totals, **state):
    """The stock has run out, and each seat counts 10."""
    others = ("KH", "KD", "KC")[: len(totals) - 1]
    return rami("KS 2S", others=others, stock="", totals=totals, **state).make(discard("2S"))


def test_bust_at_100_comes_back_at_the_highest_total_under_it():
    table = counted((90, 89, 20))
    assert table.offered() == {BuyBack(), Decline()}
    assert table.refusal(Draw()) == "buyback-or-decline"
    assert table.state.standing(0) == Standing(99, (2,))
    assert table.make(BuyBack()).events(BoughtBack) == [BoughtBack(0, 99)]
    assert (table.state.totals, table.state.buybacks) == ((99, 99, 30), (2, 3, 3))


def test_when_everyone_busts_they_come_back_at_the_highest_total_from_before():
    table = counted((90, 95, 92))
    table.play(dict.fromkeys(range(3), BuyBack()))
    assert table.state.totals == (95, 95, 95)


@pytest.mark.parametrize("declines", [False, True])
def test_eliminated_seat_is_dealt_nothing_and_deals_nothing(declines):
    table = counted((0, 90, 0), buybacks=(3, int(declines), 3), dealer=0)
    table.make(*[Decline()] * declines)
    (deal,) = table.events(RoundDealt)
    assert table.events(Eliminated) == [Eliminated(1)]
    assert (deal.hands[1], deal.dealer, table.awaiting) == (None, 2, (0,))
    assert table.state.standing(1) is None
    assert table.make(Draw()).make(Discard(table.view(0).hand[0])).awaiting == (2,)


def test_last_player_left_wins_whatever_the_totals():
    table = counted((90, 99), buybacks=(0, 1))
    assert table.make(BuyBack()).events(Ended) == [Ended((1,))]
    assert counted((90, 0), buybacks=(0, 3)).events(Ended) == [Ended((1,))]


@pytest.mark.parametrize(("totals", "winners"), [((95, 91, 99), (1,)), ((91, 91, 99), (0, 1))])
def test_lowest_total_wins_when_the_last_players_all_go_out_together(totals, winners):
    assert counted(totals, buybacks=(0, 0, 1)).make(Decline()).events(Ended) == [Ended(winners)]


def test_seat_eliminated_earlier_cannot_win_on_its_total():
    table = counted((99, 98, 100), buybacks=(0, 0, 0), playing=(0, 1))
    assert table.events(Scored)[0].totals == (109, 108, None)
    assert table.events(Ended) == [Ended((1,))]


def test_sequel_carries_totals_and_buybacks():
    state = RAMI.opening(None, [Standing(40, (1,)), Standing(7)])
    assert (state.totals, state.buybacks) == ((40, 7), (1, 3))
    for standing in (Standing(100), Standing(0, (4,)), Standing(0, (-1,)), Standing(0, (1, 1))):
        with pytest.raises(ValueError, match="cannot go on"):
            RAMI.opening(None, [Standing(), standing])
