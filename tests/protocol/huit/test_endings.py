"""Le Huit: « Carte ! », going out, the 500th turn and the count."""

from itertools import product

import pytest

from tablee_protocol import PACK, SUITS, Card, Drew, Ended, Over, RoundDealt, Scored, Standing
from tablee_protocol.huit import (
    HUIT,
    Carte,
    Catch,
    Caught,
    Draw,
    Pass,
    Played,
    SaidCarte,
    Silence,
    points,
)

from .test_turns import huit, play


def window(card="KH", suit=None, **rules):
    """Seat 0 has just played its last card but one, and said nothing."""
    return huit([f"{card} 3S", "9H 2D", "9D 4D"], carte="on", **rules).make(play(card, suit))


def test_carte_is_offered_with_two_cards_only():
    assert huit(["KH 3S", "9S"], carte="on").offered() == {play("KH"), play("KH", carte=True)}
    for hand in ("KH", "KH 3S 4S"):
        assert huit([hand, "9S"], carte="on").refusal(play("KH", carte=True)) == "carte-not-now"


def test_carte_said_with_the_card_opens_no_window():
    table = huit(["KH 3S", "9S"], carte="on").make(play("KH", carte=True))
    assert (table.history, table.awaiting) == ((Played(0, "KH", "H", True),), (1,))


def test_carte_off_has_no_call_and_no_window():
    table = huit(["KH 3S", "9S"])
    assert table.refusal(play("KH", carte=True)) == "carte-not-now"
    assert table.make(play("KH")).awaiting == (1,)


def test_window_asks_everyone_before_the_card_takes_effect():
    table = window("2H")
    assert (table.awaiting, table.state.need.silence) == ((0, 1, 2), Silence())
    assert table.hand(1) == "9H 2D"
    assert table.refusal(Catch(), seat=0) == "nobody-to-catch"
    assert table.refusal(Carte(), seat=1) == "carte-not-now"
    assert table.refusal(play("9H"), seat=1) == "not-your-turn"


@pytest.mark.parametrize(
    "calls", [*product([Carte(), Silence()], [Catch(), Silence()], [Catch(), Silence()])]
)
def test_carte_beats_a_catch_and_catches_cost_two_cards_once(calls):
    table = window()
    table.play(dict(enumerate(calls)))
    said, catchers = calls[0] == Carte(), [seat for seat in (1, 2) if calls[seat] == Catch()]
    caught = bool(catchers) and not said
    assert table.events(SaidCarte) == [SaidCarte(0)] * said
    assert table.events(Caught) == ([Caught(catchers[0], 0)] if caught else [])
    assert [(event.seat, event.why) for event in table.events(Drew)] == [(0, "caught")] * 2 * caught
    assert table.awaiting == (1,)


CAUGHT = {0: Silence(), 1: Catch(), 2: Silence()}


@pytest.mark.parametrize("suit", SUITS)
def test_named_suit_stands_after_a_catch(suit):
    table = window("8S", suit)
    table.play(CAUGHT)
    assert (table.hand(0), table.state.suit) == ("3S 3C 4C", suit)


def test_card_takes_effect_after_the_catch():
    two, jack, ace = window("2H"), window("JH"), window("AH", reverse="ace")
    for table in (two, jack, ace):
        table.play(CAUGHT)
        assert (table.hand(0), table.awaiting) == ("3S 3C 4C", (2,))
    assert two.hand(1) == "9H 2D 5C 6C"


@pytest.mark.parametrize("call", [Catch(), Silence()])
def test_stacked_penalty_survives_a_window(call):
    table = huit(["2H 3S 4S", "2S KD", "9D"], carte="on", stack="on").make(play("2H"), play("2S"))
    table.play({0: call, 1: Silence(), 2: Silence()})
    assert (table.awaiting, table.state.owed) == ((2,), 6)


def test_calls_at_any_other_time_change_nothing():
    table = huit(["KH 3S", "9S"], carte="on")
    for _ in range(3):
        assert table.refusal(Catch()) == "nobody-to-catch"
        assert table.refusal(Catch(), seat=1) == "not-your-turn"
        assert table.refusal(Carte()) == "carte-not-now"
        assert table.refusal(Silence()) == "nobody-to-catch"


def test_carte_is_needed_again_after_drawing_and_playing():
    table = huit(["3S", "9S"], stock="KH", carte="on").make(Draw())
    assert play("KH", carte=True) in table.offered()
    assert table.make(play("KH")).state.phase == "window"


@pytest.mark.parametrize("card", ["KH", "JH", "AH", "8S"])
def test_any_card_goes_out(card):
    table = huit([card, "9S KD", "AD"], reverse="ace", carte="on").make(play(card))
    assert table.history[0] == Played(0, card, card[-1], False)
    assert table.history[1] == Scored((0, 19, 1), (0, 19, 1), ((), ("9S", "KD"), ("AD",)))
    assert isinstance(table.history[2], RoundDealt)


def test_last_eight_names_no_suit():
    assert huit(["8S", "9S"]).refusal(play("8S", "H")) == "no-suit-to-name"


@pytest.mark.parametrize("stack", ["off", "on"])
def test_last_two_is_drawn_before_the_count_and_cannot_be_countered(stack):
    table = huit(["2H", "2D"], stack=stack).make(play("2H"))
    assert table.events(Scored)[0].points == (0, 2 + 3 + 4)


def test_last_two_passes_on_what_it_counters():
    table = huit(["2H KD", "2S", "AD"], stack="on").make(play("2H"), play("2S"))
    assert [event.seat for event in table.events(Drew)] == [2] * 6


def test_points_of_every_card():
    worth = {"A": 1, "8": 50, "J": 10, "Q": 10, "K": 10}
    assert [points(card) for card in PACK] == [worth.get(c[:-1]) or int(c[:-1]) for c in PACK]


@pytest.mark.parametrize(
    ("totals", "target", "winners"),
    [
        ((40, 89, 0), 100, None),
        ((40, 90, 0), 100, (2,)),
        ((1, 90, 0), 100, (0, 2)),
        ((0, 0, 0), 10, (0,)),
        ((40, 90, 0), 1000, None),
    ],
)
def test_game_stops_at_the_target_and_the_lowest_totals_win(totals, target, winners):
    table = huit(["KH", "10S", "AD"], state={"totals": totals}, target=target).make(play("KH"))
    assert table.state.totals == (totals[0], totals[1] + 10, totals[2] + 1)
    assert table.events(Ended) == ([Ended(winners)] if winners else [])
    assert (table.state.need == Over(winners)) == (not table.awaiting) == bool(winners)


@pytest.mark.parametrize("card", ["KH", "2H", "JH"])
def test_500th_card_has_no_effect_opens_no_window_and_everybody_counts(card):
    table = huit([f"{card} 3S", "9S"], state={"turns": 499}, carte="on").make(play(card))
    assert table.history[1].points == (3, 9)


def test_500th_card_has_its_effect_if_it_empties_the_hand():
    table = huit(["2H", "9S"], state={"turns": 499}).make(play("2H"))
    assert table.events(Scored)[0].points == (0, 9 + 3 + 4)


def test_passes_are_turns_but_draws_and_lost_turns_are_not():
    table = huit(["2H 3S", "9S"], state={"turns": 498}, stack="on").make(play("2H"), Draw(), Draw())
    assert not table.events(Scored)
    assert table.make(Pass()).events(Scored)


@pytest.mark.parametrize(
    "rules",
    [{"target": 0}, {"target": 1001}, {"target": True}, {"target": "5"}, {"draw": "two"}, {"x": 1}],
)
def test_wrong_option_is_refused(rules):
    with pytest.raises(ValueError, match=next(iter(rules))):
        HUIT.settle(rules)


def test_default_rules():
    assert HUIT.settle() == {
        "draw": "one",
        "stack": "off",
        "reverse": "none",
        "carte": "on",
        "must_play": "on",
        "target": 100,
    }


@pytest.mark.parametrize("standing", [Standing(100), Standing(-1), Standing(0, (1,))])
def test_sequel_cannot_carry_an_impossible_standing(standing):
    with pytest.raises(ValueError, match="cannot go on"):
        HUIT.opening(None, [Standing(), standing])


@pytest.mark.parametrize("name", ["", "1S", "8s", "8", "joker", 8, None, []])
def test_only_real_cards_exist(name):
    with pytest.raises(ValueError, match="not a card"):
        Card(name)
