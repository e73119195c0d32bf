"""Two characters that differ by one trait choose differently, each as its trait says."""

import pytest
from msgspec.structs import astuple, fields

from tablee_node.characters import CAST, Traits
from tablee_node.characters._bits import BIT
from tablee_node.characters.huit import HuitPolicy, grudge
from tablee_node.characters.huit import _expert as huit_expert
from tablee_node.characters.rami import _expert as rami_expert
from tablee_protocol import Card, Cut, Player, Reseated, RoundDealt, SigningKey, huit, rami
from tablee_protocol.huit import HUIT, Carte, Catch, Draw, Pass, Silence
from tablee_protocol.rami import RAMI
from tests.protocol.support import Position, cards

from .support import ORDINARY, choices


def play(card, suit=None, carte=False):
    return huit.Play(Card(card), suit, carte)


def discard(card):
    return rami.Discard(Card(card))


@pytest.mark.parametrize("trait", [field.name for field in fields(Traits)])
def test_the_cast_has_each_trait_both_ways(trait):
    assert {getattr(CAST[spec].traits, trait) for spec in ORDINARY} == {True, False}


def test_eight_characters_have_a_style_of_their_own_in_each_game():
    styles = [astuple(CAST[spec].traits) for spec in ORDINARY]
    assert len({style[:6] for style in styles}) == len({style[6:] for style in styles}) == 8


@pytest.mark.parametrize("weapon", ["2H", "JH"])
def test_one_attacks_at_once_and_the_other_waits_for_the_last_card(weapon):
    early = Position(HUIT, [f"{weapon} 9H 5C 6D", "3C 4C 5D"], "7H")
    assert choices(early, attacks=True) == {play(weapon)}
    assert choices(early, attacks=False) == {play("9H")}
    late = Position(HUIT, [f"{weapon} 9H 5C 6D", "3C"], "7H")
    assert choices(late, attacks=False) == {play(weapon)}


def test_one_keeps_its_eight_and_the_other_dumps_it():
    table = Position(HUIT, ["8C 9H 5D 6D", "3C 4C 5S"], "7H")
    assert choices(table, keeps_eights=True) == {play("9H")}
    assert choices(table, keeps_eights=False) == {play("8C", "D")}


def test_one_that_remembers_asks_for_the_suit_that_you_drew_on():
    table = Position(HUIT, ["4C 9C 4H 6H 7H", "3D 5D"], "7C", "KD")
    table.make(play("4C"), Draw(), Pass())
    assert choices(table, remembers=True) == {play("9C")}
    assert choices(table, remembers=False) == {play("4H")}


def take_over(table, seat):
    """Tell the table that someone else holds that seat from now on, with new cards."""
    state, seats = table.state, range(len(table.state.hands))
    *before, successor = (
        Player("", SigningKey(bytes([n] * 32)).public, bytes(32)) for n in (*seats, 9)
    )
    players = tuple(successor if s == seat else before[s] for s in seats)
    cut = Cut(state.hands, state.stock, (*state.hands[seat], *state.stock))
    change = Reseated(1, tuple(before), players, tuple(seats), state.totals, False, cut=cut)
    table._match.announce(change)


@pytest.mark.parametrize(("seat", "is_remembered"), [(0, True), (1, False)])
def test_what_a_leaver_drew_on_says_nothing_of_the_successors_hand(seat, is_remembered):
    table = Position(HUIT, ["4C 9C 4H 6H 7H", "3D 5D"], "7C", "KD")
    table._match.history.append(RoundDealt(1, table.state.hands, Card("7C"), table.state.stock))
    table.make(play("4C"), Draw(), Pass())
    take_over(table, seat)
    view = table.view(0)
    may_hold = huit_expert.knowledge_of(view).next_player.cards
    assert (choices(table, remembers=True) == {play("9C")}) == is_remembered
    assert (HuitPolicy().reason(view, play("9C")) == "lacks-suit") == is_remembered
    assert any(cards & BIT[Card("KC")] for cards in may_hold) != is_remembered


@pytest.mark.parametrize(("seat", "is_remembered"), [(0, True), (1, False)])
def test_what_a_leaver_discarded_says_nothing_of_the_successors_hand(seat, is_remembered):
    table = Position(RAMI, ["QH 7C 2C", "AS 3S 5S"], "QD", "6H 10D", turn=1)
    table.make(rami.Draw(), discard("AS"))
    take_over(table, seat)
    assert bool(rami_expert.knowledge_of(table.view(0)).next_player.passed_over) == is_remembered


def test_only_the_forgetful_one_forgets_carte():
    table = Position(HUIT, ["9H 5C", "3C 4C"], "7H")
    assert choices(table, forgetful=False) == {play("9H", carte=True)}
    assert choices(table, forgetful=True) == {play("9H", carte=True), play("9H")}
    table.make(play("9H"))
    assert choices(table, 0, forgetful=True) == {Carte(), Silence()}


def test_only_the_vigilant_one_catches_a_slip():
    table = Position(HUIT, ["9H 5C", "3C 4C"], "7H").make(play("9H"))
    assert choices(table, 1, vigilant=True) == {Catch()}
    assert choices(table, 1, vigilant=False) == {Silence()}


def test_the_vengeful_one_pays_back_who_made_it_draw_and_is_then_even():
    table = Position(HUIT, ["2H 4H 5C 6C 7C", "2D 9D 4D 5S"], "7H", "KS QS KC QC 10C")
    table.make(play("2H"), play("4H"), play("4D"), Draw(), Pass())
    assert grudge(table.history, 1) == 0
    assert choices(table, vengeful=True) == {play("2D")}
    assert choices(table, vengeful=False) == {play("9D")}
    table.make(play("2D"))
    assert grudge(table.history, 1) is None


def test_the_vengeful_one_reverses_towards_its_foe():
    hands = ["2H 3H 5C 6C", "AH 9H 4S 5S", "4H 6H 7S 9S"]
    table = Position(HUIT, hands, "7H", "KS QS", rules={"reverse": "ace"})
    table.make(play("2H"), play("4H"), play("3H"))
    assert choices(table, vengeful=True) == {play("AH")}
    assert choices(table, vengeful=False) == {play("9H")}


def test_anyone_reverses_away_from_a_player_with_one_card():
    table = Position(HUIT, ["AH 9H 4S", "5C", "4H 6H 7S"], "7H", rules={"reverse": "ace"})
    assert choices(table) == {play("AH")}


@pytest.mark.parametrize("attacks", [True, False])
def test_anyone_counters_a_two(attacks):
    table = Position(HUIT, ["2H 4H 5C", "2D 9D 4D"], "7H", "KS QS", rules={"stack": "on"})
    assert choices(table.make(play("2H")), attacks=attacks) == {play("2D")}


def melding(hand, other="AS 3S 5S 7S 9S JS KS"):
    """Rami, early in a round, once seat 0 has drawn."""
    return Position(RAMI, [hand, other], "AC", "8C 8D 8H 8S 10C 10D 10H 10S", phase="meld")


def test_one_lays_at_once_and_the_other_holds_back_until_the_end_is_near():
    hand, run = "4H 5H 6H KC 9D 2C 7C QD", rami.Lay(cards("4H 5H 6H"))
    assert choices(melding(hand), lays_at_once=True) == {run}
    assert {type(move) for move in choices(melding(hand), lays_at_once=False)} == {rami.Discard}
    assert choices(melding(hand, other="AS 3S"), lays_at_once=False) == {run}


def test_one_sheds_a_high_pair_and_the_other_keeps_it():
    table = melding("KH KD 2C 3C 4D 5D 3H AD")
    assert choices(table, sheds_high=True) == {discard("KH"), discard("KD")}
    assert not choices(table, sheds_high=False) & {discard("KH"), discard("KD")}


def test_one_that_watches_does_not_feed_what_you_picked_up():
    hands = ["QH 7C 2C 2D 4D 4H 6S", "AS 3S 5S 7S 9S JS KS"]
    stock = "6H 10D 10H 10S 8C 8D 8H 8S 7D 7H 5C 5D 5H"
    table = Position(RAMI, hands, "QD", stock, turn=1)
    table.make(rami.Take(), discard("AS"), rami.Draw())
    assert choices(table, watches=False) == {discard("QH")}
    assert choices(table, watches=True) == {discard("7C")}


def test_one_hoards_the_joker_and_the_other_lays_it():
    table = melding("JOKER KH KD 2C 5D 7H 9C JD")
    (laid,) = choices(table, lays_at_once=True, hoards_joker=False)
    assert isinstance(laid, rami.Lay)
    assert "JOKER" in laid.cards
    kept = choices(table, lays_at_once=True, hoards_joker=True)
    assert all(isinstance(move, rami.Discard) and move.card != "JOKER" for move in kept)
