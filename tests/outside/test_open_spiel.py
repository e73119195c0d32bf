"""The rules against OpenSpiel's, where the games agree: `pytest -m outside tests/outside`."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from tablee_protocol import PACK, Card, Drew, huit, rami
from tests.protocol.support import HUIT, RAMI, Position

pytestmark = pytest.mark.outside

DRAW, PASS, FIRST_SUIT, FIRST_DEALER = 52, 53, 54, 52
THEIR_SUITS = "CDHS"
# Their queen skips, as our jack does.
THEIR_RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Q", "J", "K", "A"]


def action(card):
    return 4 * THEIR_RANKS.index(card[:-1]) + THEIR_SUITS.index(card.suit)


def actions(move):
    match move:
        case huit.Play(card, None):
            return [action(card)]
        case huit.Play(card, suit):
            return [action(card), FIRST_SUIT + THEIR_SUITS.index(suit)]
    return [DRAW if move == huit.Draw() else PASS]


def same_deal(seats, rng):
    """Both games, dealt alike. The 2♠ differs, as does a special upcard: neither is dealt."""
    import pyspiel

    options = {"use_special_cards": True, "max_draw_cards": 1, "max_turns": 500}
    theirs = pyspiel.load_game("crazy_eights", {"players": seats} | options).new_initial_state()
    upcard = rng.choice([card for card in PACK if card.rank not in (1, 2, 8, 11)])
    deck = rng.sample([card for card in PACK if card not in (upcard, "2S")], 50)
    dealt = seats * (7 if seats == 2 else 5)
    for chance in (FIRST_DEALER + seats - 1, *map(action, [*deck[:dealt], upcard])):
        theirs.apply_action_with_legality_check(chance)
    hands = [" ".join(deck[seat:dealt:seats]) for seat in range(seats)]
    rules = {"stack": "on", "reverse": "ace", "carte": "off"}
    return Position(HUIT, hands, upcard, " ".join(deck[dealt:]), rules=rules), theirs


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 7, 8])
def test_playable_cards_and_turn_order_agree_with_crazy_eights(seats):
    """Their game has one pack, so at seven and eight seats only one of our two is dealt."""
    rng, met = Random(seats), Counter()
    for _ in range(500 if seats < 7 else 1500):
        ours, theirs = same_deal(seats, rng)
        # The games part ways at the end of the stock, and on a last card.
        while len(ours.state.stock) > 6:
            (seat,), view = ours.awaiting, ours.view(ours.awaiting[0])
            assert theirs.current_player() == seat
            playable = {action(move.card) for move in view.moves if isinstance(move, huit.Play)}
            assert playable == {legal for legal in theirs.legal_actions() if legal < DRAW}
            move, seen = rng.choice(view.moves), len(view.history)
            if len(view.hand) == 1 and move.shown():
                break
            ours.make(move)
            draws = [event for event in ours.history[seen:] if isinstance(event, Drew)]
            for step in (*actions(move), *(action(ours.view(seat).faces[d.slot]) for d in draws)):
                theirs.apply_action_with_legality_check(step)
            met.update([(view.state.phase, *(card.rank for card in move.shown()))])
    assert met.keys() >= {("turn", 1), ("turn", 8), ("turn", 11), ("counter", 2), ("drawn",)}
    assert met.total() > 10_000


@pytest.fixture
def gin():
    import pyspiel

    return pyspiel.gin_rummy.GinRummyUtils(13, 4, 7)


def numbers(gin, cards):
    return [gin.card_int(card[:-1].replace("10", "T") + card.suit.lower()) for card in cards]


def depositing(seats=2):
    return Position(RAMI, PACK[:seats], "KS", phase="meld").state


def test_every_three_cards_are_a_meld_in_both_or_in_neither(gin):
    state, melds = depositing(), 0
    for cards in combinations(PACK, 3):
        ours = any(not state.check(0, rami.Lay(order), cards) for order in permutations(cards))
        assert ours == (
            gin.is_rank_meld(numbers(gin, cards)) or gin.is_suit_meld(numbers(gin, cards))
        )
        melds += ours
    assert melds == 13 * 4 + 4 * 11


@pytest.mark.parametrize(("seats", "packs"), [(2, 1), (8, 2)])
def test_melds_of_a_hand_agree_with_gin_rummy(gin, seats, packs):
    """Twins add no meld to those of the different cards, which are all that gin rummy knows."""
    state, rng, sizes = depositing(seats), Random(0), Counter()
    for _ in range(3000):
        low = rng.randrange(13)
        near = [Card.of((low + i) % 13 + 1, suit) for i in range(6) for suit in "SHDC"]
        hand = rng.sample(near * packs, 10)
        lays = [move.cards for move in state.moves(0, hand) if isinstance(move, rami.Lay)]
        # Their list leaves out runs of more than five cards.
        ours = sorted(sorted(numbers(gin, cards)) for cards in lays if len(cards) <= 5)
        assert ours == sorted(map(sorted, gin.all_melds(numbers(gin, set(hand)))))
        assert all(gin.is_suit_meld(numbers(gin, cards)) for cards in lays if len(cards) > 5)
        sizes.update(map(len, lays))
    assert sizes.keys() == {3, 4, 5, 6}
