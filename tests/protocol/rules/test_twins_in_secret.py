"""Showing a card tells nobody where its twin is, and a hidden twin excuses no cheat."""

from random import Random

import pytest

from tablee_protocol import JOKER, PACK, Card, Standing, huit, rami
from tablee_protocol._dealing import elgamal
from tablee_protocol._referee.referee import progress_of
from tests.protocol.dealing import test_secrecy
from tests.protocol.dealing.test_secrecy import attack
from tests.protocol.seating.support import at, nodes, play, reseat, started
from tests.protocol.seating.test_secrecy import hidden_hand, seen_by_all
from tests.protocol.support import HUIT, RAMI, Table

from .test_two_packs import at_huit, at_rami


def seen_from_the_next_seat(table):
    """What seat 1 knows, with each of seat 0's slots given as its face or None."""
    view = table.view(1)
    return [view.faces.get(slot) for slot in view.state.hands[0]], view.state.pile


@pytest.mark.parametrize("hand", ["7H 9D", "QS 9D"], ids=["with its twin", "without"])
def test_a_card_played_as_it_is_drawn_is_the_very_one(hand):
    table = at_huit(hand, stock="7H AC", must_play="off")
    before = table.state.hands[0]
    table.make(huit.Draw(), huit.Play(Card("7H")))
    # Had the older twin gone, everyone would know the card that was drawn.
    assert table.state.hands[0] == before
    assert seen_from_the_next_seat(table)[0] == [None, None]


def test_of_two_twins_the_one_that_everyone_has_seen_is_laid():
    def after_laying(hand):
        table = at_rami(hand, phase="take")
        table.make(rami.Take(), rami.Lay(tuple(map(Card, ("2D", "3D", "4D")))))
        return seen_from_the_next_seat(table)

    assert after_laying("2D 3D 4D 9S") == after_laying("7H 3D 4D 9S") == ([None, None], ())


def test_all_other_secrets_do_not_open_the_twin_of_a_card_that_is_known(monkeypatch):
    faces = {elgamal.card_point(name): c for c in (*PACK, JOKER) for name in (c, f"{c}/1")}
    monkeypatch.setattr(test_secrecy, "FACES", faces)
    (lea,) = nodes(1)
    started([lea, *map(lea.character, "ABCDE")], RAMI)
    play([lea], at("move"))
    hands = [seat.view().hand for seat in lea.seats]
    known = {card for hand in hands[1:] for card in hand}
    twins = {slot: card for slot, card in hidden_hand(lea).items() if card in known}
    everything = seen_by_all([lea] * 6)
    assert twins
    assert attack(everything, twins, range(1, 6)) == {}
    assert attack(everything, twins, range(6)) == twins


@pytest.mark.parametrize(("game", "seats", "sizes"), [(HUIT, 6, (52, 104)), (RAMI, 5, (53, 106))])
def test_the_packs_follow_each_seating_and_no_two_cards_share_a_point(game, seats, sizes):
    (lea,) = nodes(1)
    holders = [lea, *map(lea.character, "ABCDEF"[:seats])]

    def points():
        return len(set(progress_of(play([lea], at("shuffle"))[0].referee).step.deck))

    started(holders[:-1], game)
    assert points() == sizes[0]
    reseat(lea, holders, [*range(seats), Standing()])
    assert points() == sizes[1]
    reseat(lea, holders[:-1])
    assert points() == sizes[0]


def test_discarding_the_upcard_without_its_twin_is_caught_at_the_opening():
    table = Table(RAMI, 6).run_to("move")
    cheat, upcard = table.turn, table.referee.state.pile[-1]
    assert upcard not in table.view().hand
    table.send(table.seats[cheat].play(rami.Take()))
    assert table.send(table.forge_move(cheat, rami.Discard(upcard))).status == "accepted"
    while table.referee.awaiting:
        seat = table.seats[table.turn]
        table.send(seat.owed() or seat.play(table.character(seat.view(), Random(0))))
    verdict = table.referee.conviction
    assert (verdict.seat, verdict.reason) == (cheat, "upcard-just-taken")
