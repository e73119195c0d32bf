"""Le Huit: the deal, playing, drawing and the special cards."""

from random import Random

import pytest
from msgspec.structs import replace

from tablee_protocol import PACK, SUITS, Card, Drew, OpenTable, Reshuffled, RoundDealt, Scored
from tablee_protocol.huit import HUIT, Draw, Pass, Passed, Play, Played
from tablee_protocol.rami import Take
from tests.protocol.support import Position, any_move

STOCK = "3C 4C 5C 6C 7C 9C 10C QC"


def play(card, suit=None, carte=False):
    return Play(Card(card), suit, carte)


def huit(hands, pile="5H", stock=STOCK, *, state=None, **rules):
    return Position(HUIT, hands, pile, stock, rules={"carte": "off"} | rules, **(state or {}))


@pytest.mark.parametrize("seats", range(2, 9))
def test_deal_gives_eight_cards_each_and_the_seat_after_the_dealer_starts(seats):
    table = OpenTable(HUIT, seats, Random(seats))
    (deal,) = table.history
    assert [len(table.view(seat).hand) for seat in range(seats)] == [8] * seats
    assert len(deal.stock) == (52 if seats < 7 else 104) - 8 * seats - 1
    assert table.awaiting == ((deal.dealer + 1) % seats,)


@pytest.mark.parametrize("seats", [0, 1, 9])
def test_table_of_the_wrong_size_is_refused(seats):
    with pytest.raises(ValueError, match="2 to 8"):
        OpenTable(HUIT, seats, Random(0))


def test_first_dealer_is_drawn_by_lot():
    assert {OpenTable(HUIT, 5, Random(seed)).state.dealer for seed in range(40)} == set(range(5))


def test_deal_moves_on_one_seat_each_round():
    table = OpenTable(HUIT, 3, Random(1), {"target": 400})
    table.finish([any_move] * 3, Random(1))
    dealers = [event.dealer for event in table.history if isinstance(event, RoundDealt)]
    assert len(dealers) > 3
    assert dealers == [(dealers[0] + i) % 3 for i in range(len(dealers))]


def test_first_upcard_has_no_effect_and_asks_for_its_own_suit():
    seen = set()
    for seed in range(400):
        table = OpenTable(HUIT, 3, Random(seed), {"reverse": "ace", "stack": "on"})
        state, (upcard,) = table.state, table.state.pile
        seen.add(upcard)
        assert (state.turn, state.direction, state.owed) == ((state.dealer + 1) % 3, 1, 0)
        assert (state.phase, state.suit) == ("turn", upcard.suit)
    assert seen >= {"8D", "2S", "JH", "AS"}


def test_card_goes_on_its_suit_or_its_rank_and_an_eight_on_anything():
    opening = huit(["3H", "4H"]).state
    for top in PACK:
        state = replace(opening, pile=(top,), suit=top.suit)
        for card in set(PACK) - {top}:
            fits = card[-1] == top[-1] or card[:-1] == top[:-1] or card[:-1] == "8"
            assert (state.check(0, Play(card), [card]) is None) == fits


def test_upcard_eight_of_diamonds_takes_diamonds_and_eights():
    table = huit(["3D 8S 4H", "KS"], pile="8D")
    assert table.offered() == {play("3D"), *(play("8S", suit) for suit in SUITS)}
    assert table.refusal(play("4H")) == "no-match"


def test_card_played_sets_the_suit():
    table = huit(["5S KH", "9S 9H"]).make(play("5S"))
    assert table.history == (Played(0, "5S", "S", False),)
    assert table.offered() == {play("9S")}


@pytest.mark.parametrize("suit", SUITS)
def test_eight_names_any_suit(suit):
    table = huit(["8S KH", "9S 9H 9D KC"]).make(play("8S", suit))
    assert table.history == (Played(0, "8S", suit, False),)
    assert [move.card.suit for move in table.offered()] == [suit]


def test_eight_with_no_suit_stays_in_hand_and_the_turn_stays():
    table = huit(["8S KH", "9S"])
    assert table.refusal(play("8S")) == "name-a-suit"
    assert table.refusal(play("8S", "X")) == "name-a-suit"
    assert (table.hand(0), table.awaiting) == ("8S KH", (0,))


def test_only_an_eight_names_a_suit():
    assert huit(["KH 3S", "9S"]).refusal(play("KH", "S")) == "no-suit-to-name"


def test_card_not_held_wrong_seat_and_foreign_move_are_refused():
    table = huit(["KH 3S", "9H"])
    assert table.refusal(play("9H")) == "not-held"
    assert table.refusal(play("9H"), seat=1) == "not-your-turn"
    assert table.refusal(Take()) == "unknown-move"
    assert table.refusal(Play("3S")) == "malformed"


@pytest.mark.parametrize("playable", ["KH", "5S", "8C"])
@pytest.mark.parametrize("move", [Draw(), Pass()])
def test_playable_card_must_be_played(playable, move):
    assert huit([f"3S {playable}", "9S"]).refusal(move) == "must-play"


def test_with_nothing_to_play_you_draw_before_passing():
    table = huit(["3S 4S", "9S"])
    assert table.offered() == {Draw()}
    assert table.refusal(Pass()) == "draw-first"
    table.make(Draw())
    assert table.hand(0) == "3S 4S 3C"
    assert [(event.seat, event.why) for event in table.history] == [(0, "turn")]


@pytest.mark.parametrize("stock", ["KC", "KC QC"])
def test_unplayable_drawn_card_leaves_only_the_pass(stock):
    table = huit(["3S 4S", "9S"], pile="6D 5H", stock=stock).make(Draw())
    assert table.offered() == {Pass()}
    assert table.refusal(Draw()) == "already-drawn"
    assert table.refusal(play("KC")) == "no-match"
    table.make(Pass())
    assert (table.history[-1], table.awaiting) == (Passed(0), (1,))
    assert not table.events(Reshuffled)


@pytest.mark.parametrize("draw", ["one", "until"])
def test_playable_drawn_card_is_played_or_kept_but_ends_the_drawing(draw):
    table = huit(["3S 4S", "9S"], stock="KH QC", draw=draw).make(Draw())
    assert table.offered() == {play("KH"), Pass()}
    assert table.refusal(Draw()) == "already-drawn"
    assert table.make(Pass()).hand(0) == "3S 4S KH"


def test_draw_until_goes_on_to_a_playable_card():
    table = huit(["3S", "9S"], stock="KC QC 4H 3C", draw="until").make(Draw())
    assert table.refusal(Pass()) == "keep-drawing"
    table.make(Draw(), Draw(), play("4H"))
    assert table.hand(0) == "3S KC QC"


def test_draw_until_stops_when_nothing_is_left():
    table = huit(["3S", "9S"], pile="QD 5H", stock="KC", draw="until").make(Draw(), Draw())
    assert table.hand(0) == "3S KC QD"
    assert table.refusal(Draw()) == "nothing-to-draw"
    assert table.offered() == {Pass()}


def test_without_must_play_you_may_draw_and_then_play_only_that_card():
    table = huit(["KH 3S", "9S"], stock="4H", must_play="off")
    assert table.offered() == {play("KH"), Draw()}
    assert table.refusal(Pass()) == "draw-first"
    table.make(Draw())
    assert table.refusal(play("KH")) == "only-drawn-card"
    assert table.offered() == {play("4H"), Pass()}


def test_with_nothing_to_draw_you_pass():
    table = huit(["3S", "9S"], stock="")
    assert table.refusal(Draw()) == "nothing-to-draw"
    assert table.make(Pass()).awaiting == (1,)
    assert huit(["3H", "9S"], stock="").refusal(Pass()) == "must-play"
    assert huit(["3H", "9S"], stock="", must_play="off").offered() == {play("3H"), Pass()}


def test_named_suit_survives_a_reshuffle():
    table = huit(["8S KH", "9H 9S"], pile="3C 4C 5H", stock="").make(play("8S", "D"), Draw())
    (reshuffle,) = table.events(Reshuffled)
    assert sorted(table._deck[slot] for slot in reshuffle.stock) == ["3C", "4C", "5H"]
    assert (table.state.pile, table.state.suit) == (("8S",), "D")


def test_lone_discard_becomes_a_stock_that_everyone_knows():
    table = huit(["3S", "9S"], pile="QD 5H", stock="").make(Draw())
    (slot,) = table.events(Reshuffled)[0].stock
    assert table.view(1).faces[slot] == "QD"


def test_penalty_reshuffles_on_its_way():
    table = huit(["2S KH", "9H", "9D"], pile="3D 4D 6D 5S", stock="KC").make(play("2S"))
    assert [type(event) for event in table.history] == [Played, Drew, Reshuffled, Drew, Drew, Drew]
    assert (len(table.state.stock), table.awaiting) == (1, (2,))


def test_penalty_takes_what_there_is_and_nothing_more_is_owed():
    table = huit(["2S KH", "9H", "9D"], pile="5S", stock="KC").make(play("2S"))
    assert table.hand(1) == "9H KC 5S"
    assert (table.state.owed, table.awaiting) == (0, (2,))


@pytest.mark.parametrize(("seats", "then"), [(2, 0), (3, 2), (4, 2)])
@pytest.mark.parametrize("suit", SUITS)
def test_jack_and_two_cost_the_next_seat_its_turn(suit, seats, then):
    hands = [f"J{suit} 2{suit} KH", "9H", "9D", "9S"][:seats]
    jack = huit(hands, pile=f"A{suit}").make(play(f"J{suit}"))
    assert (jack.awaiting, len(jack.history)) == ((then,), 1)
    two = huit(hands, pile=f"A{suit}").make(play(f"2{suit}"))
    drawn = [(event.seat, event.why) for event in two.history[1:]]
    assert (two.awaiting, drawn) == ((then,), [(1, "penalty")] * (4 if suit == "S" else 2))


def test_two_cannot_be_countered_by_default():
    table = huit(["2H KH", "2D 9S", "9D"]).make(play("2H"))
    assert (table.hand(1), table.awaiting) == ("2D 9S 3C 4C", (2,))


def test_counter_is_a_choice_between_a_two_and_the_whole_penalty():
    table = huit(["2H KH", "2D 8H 9H", "9D"], stack="on").make(play("2H"))
    assert table.offered() == {play("2D"), Draw()}
    for move in (play("8H", "S"), play("9H"), Pass()):
        assert table.refusal(move) == "counter-or-draw"
    table.make(Draw())
    assert (table.hand(1), table.awaiting) == ("2D 8H 9H 3C 4C", (2,))
    assert not table.events(Passed)


@pytest.mark.parametrize(("first", "second", "owed"), [("H", "S", 6), ("S", "D", 6), ("H", "D", 4)])
def test_penalties_add_up_and_nothing_is_owed_after(first, second, owed):
    hands = [f"2{first} 2C KH", f"2{second} KD", "9D"]
    table = huit(hands, pile=f"A{first}", stock=f"{STOCK} KC", stack="on")
    table.make(play(f"2{first}"), play(f"2{second}"), Draw())
    assert len(table.view(2).hand) == 1 + owed
    assert (table.awaiting, table.state.phase, table.state.owed) == ((0,), "turn", 0)
    assert table.make(play("2C")).state.owed == 2


@pytest.mark.parametrize("reverse", ["none", "ace", "spade-ace"])
@pytest.mark.parametrize("suit", SUITS)
def test_chosen_aces_reverse_the_direction_at_once(reverse, suit):
    table = huit([f"A{suit} KH", "9H", "9D", "9S"], pile=f"J{suit}", reverse=reverse)
    reverses = reverse == "ace" or (reverse, suit) == ("spade-ace", "S")
    assert table.make(play(f"A{suit}")).awaiting == ((3,) if reverses else (1,))


def test_jack_and_two_follow_the_reversed_direction():
    table = huit(["AH KH", "2H KD", "9D", "JH KS"], reverse="ace")
    table.make(play("AH"), play("JH"), play("2H"))
    assert (table.hand(0), table.awaiting) == ("KH 3C 4C", (3,))


def test_reversing_changes_nothing_with_two_players():
    table = huit(["AH KH", "9H"], reverse="ace").make(play("AH"))
    assert (table.awaiting, table.state.direction) == ((1,), 1)


def test_round_ends_when_only_the_eights_circulate():
    table = huit(["8S 3S 4S", "8D 6S 7S"], pile="8H", stock="", draw="until", target=1)

    def eights_for_ever(view, rng):
        return next(move for move in view.moves if getattr(move, "suit", "C") == "C")

    table.finish([eights_for_ever] * 2, Random(0))
    assert len(table.events(Played)) == 500
    assert table.events(Scored)
