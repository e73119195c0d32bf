"""With two packs, characters count each twin: in their hand, on the table and among the unseen."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from tablee_node.characters._bits import BIT, JOKERS, all_pips, bag, count, less, size
from tablee_node.characters.huit import _expert as huit_expert
from tablee_node.characters.huit._features import chance_to_hold
from tablee_node.characters.huit._memory import circling, suits_kept
from tablee_node.characters.rami import RamiPolicy
from tablee_node.characters.rami import _expert as rami_expert
from tablee_node.characters.rami._melding import plan
from tablee_node.characters.rami._styles import openings
from tablee_protocol import JOKER, PACK, Card, Reshuffled, huit, rami
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI, Meld
from tests.protocol.rules.test_two_packs import at_huit, at_rami
from tests.protocol.support import cards

from .support import ORDINARY, choices, positions


def counted(held):
    return +Counter(
        {card: count(held, JOKERS if card == JOKER else bit) for card, bit in BIT.items()}
    )


def test_a_bag_holds_any_cards_of_two_packs():
    rng = Random(0)
    for length in range(1, 109):
        some = rng.sample((*PACK, JOKER, JOKER) * 2, length)
        held = bag(some)
        assert (counted(held), size(held)) == (Counter(some), length)
        assert all_pips(held) == sum(map(rami.points, some))
        assert some[0] == JOKER or less(held, BIT[some[0]]) == bag(some[1:])


def test_the_expert_at_le_huit_never_rules_out_a_card_that_is_held():
    # Those who dump their 8s keep no playable card back, which alone would mislead it.
    rules = {"draw": "until", "target": 1000}
    for table in islice(positions(HUIT, ["zephyr"] * 8, rules), 0, 900, 3):
        state = table.state
        if state.phase == "window":
            continue
        known = huit_expert.knowledge_of(table.view(state.turn))
        others = (hand for seat, hand in enumerate(state.hands) if seat != state.turn)
        hidden = Counter(table._deck[slot] for hand in (*others, state.stock) for slot in hand)
        assert counted(known.unseen) == hidden
        held = table.view(state.next_seat()).hand
        assert all(BIT[c] & may for c, may in zip(held, known.next_player.cards, strict=True))
    assert any(isinstance(event, Reshuffled) for event in table.history)


def test_a_card_with_an_unseen_twin_is_half_as_likely_as_one_unseen_twice():
    opponent = huit_expert.knowledge_of(at_huit("7H 9D").view(0)).next_player
    chances = [chance_to_hold(opponent, BIT[card]) for card in cards("7H 7S")]
    assert chances == pytest.approx([1 / 101, 2 / 101])


def test_the_expert_at_rami_counts_what_it_has_not_seen():
    for table in islice(positions(RAMI, ORDINARY, {"jokers": 2, "target": 1000}), 0, 300, 3):
        view = table.view(table.state.turn)
        slots = (slot for hand in (*view.state.hands, view.state.stock) for slot in hand)
        hidden = Counter(table._deck[slot] for slot in slots if slot not in view.faces)
        assert counted(rami_expert.knowledge_of(view).unseen) == hidden


def test_the_twin_of_the_card_played_stays_in_its_suit():
    assert suits_kept(cards("7H 7H 8H 9D"), Card("7H")) == ["H", "D"]


def test_twins_played_in_a_row_are_no_loop():
    plays = [huit.Played(0, card, "H", False) for card in cards("3H 3H 5H 5H 7H 7H")]
    assert not circling(plays)
    assert circling([*plays[:3], Reshuffled(()), *plays[3:]])


@pytest.mark.parametrize(
    ("hand", "table", "loose"),
    [
        ("4S 5S 6S 5S", "", "5S"),
        ("4S 5S 6S 4S 5S 6S", "", ""),
        ("4S 5S 6S 5S 5H 5D", "", ""),
        ("KS KS KH", "", "KS KS KH"),
        ("7S 7S", "4S 5S 6S", "7S"),
        ("7S 7S 7H 7D", "4S 5S 6S", ""),
        ("2H 3H 6D 7D QC KC JOKER JOKER JOKER", "", ""),
    ],
)
def test_a_plan_finds_each_twin_a_place_of_its_own(hand, table, loose):
    melds = [Meld(0, cards(table))] if table else []
    assert plan(bag(cards(hand)), openings(melds)).loose == bag(cards(loose))


def test_a_character_sheds_the_twin_that_its_meld_does_not_need():
    table = at_rami("JS QS KS KS 2H 3H", deposited=True)
    assert choices(table) == {rami.Discard(Card("KS"))}


def test_a_hint_does_not_take_a_twin_for_the_start_of_a_meld():
    view = at_rami("KS 2H", "KS", phase="take").view(0)
    assert RamiPolicy().reason(view, rami.Take()) == "best-odds"
