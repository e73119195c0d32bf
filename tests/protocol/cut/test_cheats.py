"""Whoever cheats in a cut, or before one, is named. Nobody else is."""

import pytest

from tablee_protocol import Conviction, RoundDealt
from tablee_protocol._dealing import dealer, elgamal, group, shuffle
from tablee_protocol._dealing.elgamal import Cipher
from tablee_protocol._dealing.tags import BlindStep
from tablee_protocol._referee.referee import progress_of
from tablee_protocol._rules.match import judge
from tests.protocol.dealing.test_proofs import false_shuffle
from tests.protocol.seating.support import at, nodes, play, started, step
from tests.protocol.seating.test_seatings import forged_revoke

from .support import (
    go_on_without,
    gullible,
    hands_of,
    moved,
    send,
    shorten_the_pack,
    step_of,
    turn_of,
)


@pytest.fixture
def table(monkeypatch):
    """A round of Tricks in which Zoé has just taken over from Max, beside Léa."""
    shorten_the_pack(monkeypatch, 24)
    lea, max_, zoe = nodes(3)
    before = play(started([lea, max_], rules={"target": 1}), moved(2))
    return go_on_without(before, max_, successors=[zoe])


def assert_convicted(table, culprit, step, reason):
    """Every node and `verify` name that key, and no seat signs again."""
    verdict = table[0].verdict()
    assert (verdict.kind, verdict.step, verdict.reason) == ("cheated", step, reason)
    assert {verdict.culprit_key, *(node.referee.culprit_key for node in table)} == {culprit.key}
    assert verdict.culprit == (table.index(culprit) if culprit in table else None)
    assert (verdict.rounds, [node.speak() for node in table]) == (0, [None] * len(table))


def assert_refused(table, cheat, payload, reason):
    number = cheat.referee.step
    assert send(table, cheat.forge(payload)) == "evidence"
    assert_convicted(table, cheat, number, reason)


def honest_payload(table, node, kind):
    play(table, turn_of(node, kind))
    its_step, context = step_of(node)
    return its_step.payload(context, node.seed)


def with_point_doubled(payload, place):
    start = place * group.POINT_SIZE
    point = group.decode_point(payload[start : start + group.POINT_SIZE])
    doubled = group.encode_points([group.add(point, point)])
    return payload[:start] + doubled + payload[start + group.POINT_SIZE :]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("trick", ["replaced", "doubled"])
def test_false_shuffle_in_a_cut_convicts(table, seat, trick):
    shuffling, context = step_of(play(table, turn_of(table[seat], "shuffle"))[seat])
    payload = false_shuffle(context, shuffling.key, shuffling.deck, trick)
    assert_refused(table, table[seat], payload, "false-shuffle")


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("place", [0, 1, 2, 48], ids=["T", "a mask", "a body", "a held card"])
def test_false_blinding_convicts(table, seat, place):
    payload = honest_payload(table, table[seat], "blind")
    assert_refused(table, table[seat], with_point_doubled(payload, place), "false-blinding")


def test_blinding_copied_from_another_seat_convicts(table):
    lea, zoe = table
    payload = honest_payload(table, lea, "blind")
    assert_refused(table, zoe, payload, "false-blinding")


def test_factors_that_cancel_convict_the_last_seat(table, monkeypatch):
    monkeypatch.setattr(BlindStep, "factor", lambda _, context, seed: 7 - 14 * context.seat)
    number = play(table, at("blind"))[0].referee.step
    step(table)
    step(table)
    assert_convicted(table, table[1], number, "false-blinding")


@pytest.mark.parametrize("part", ["held", "deck", "swapped", "held left out"])
def test_false_untagging_share_convicts(table, part):
    payload = honest_payload(table, table[0], "untag")
    size = elgamal.shares_size(4)  # Léa's four cards, under the first key.
    held, deck = payload[:size], payload[size:]
    forged = {
        "held": with_point_doubled(held, 3) + deck,
        "deck": held + with_point_doubled(deck, 20),
        "swapped": deck + held,
        "held left out": deck,
    }
    assert_refused(table, table[0], forged[part], "false-share")


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("blind", "false-blinding"), ("untag", "false-share"), ("open", "false-secret")],
)
@pytest.mark.parametrize("size", [0, 20, -32, None], ids=["empty", "tiny", "short", "long"])
def test_payload_of_another_length_convicts(table, kind, reason, size):
    payload = honest_payload(table, table[0], kind)
    forged = payload + payload[-32:] if size is None else payload[:size]
    assert_refused(table, table[0], forged, reason)


def test_false_secret_for_the_key_before_the_cut_convicts(table):
    payload = honest_payload(table, table[0], "open")
    assert_refused(table, table[0], payload[32:] * 2, "false-secret")


# Lies about a hand


def lie_in_tricks(seed=1):
    """Three nodes, the one of the first two that has just failed to follow suit, and that step."""
    *table, zoe = nodes(3, seed)

    def could_revoke(referee):
        view = table[referee.awaiting[0]].seats[0].view()
        return 0 < len(view.moves) < len(view.hand)

    referee = play(started(table, rules={"target": 1}), could_revoke)[0].referee
    liar, number = table[referee.awaiting[0]], referee.step
    assert send(table, forged_revoke(liar)) == "accepted"
    return table, zoe, liar, number


@pytest.mark.parametrize("moment", ["move", "open"])
def test_kept_seats_lie_from_before_the_cut_is_caught(moment):
    table, zoe, liar, number = lie_in_tricks()
    (honest,) = set(table) - {liar}
    table = go_on_without(play(table, at(moment)), honest, successors=[zoe])
    assert_convicted(play(table), liar, number, "follow-suit")


def test_leavers_lie_is_caught_if_its_shown_cards_prove_it_and_its_successor_is_not_named():
    table, zoe, liar, number = lie_in_tricks()
    table = play(go_on_without(play(table, at("open")), liar, successors=[zoe]))
    assert zoe.referee.conviction == Conviction(table.index(zoe), number, "follow-suit")
    assert_convicted(table, liar, number, "follow-suit")


def test_leavers_lie_about_cards_that_it_never_showed_stands():
    table, zoe, liar, _ = lie_in_tricks()
    assert play(go_on_without(table, liar, successors=[zoe]))[0].verdict().kind == "finished"


def test_honest_leaver_is_not_judged_on_its_successors_cards():
    lea, max_, zoe = nodes(3, seed=3)
    moves = progress_of(started([lea, max_], rules={"target": 1})[0].referee)._script

    def had_none_of_the_suit(referee):
        trick = moves._moves[-1].state.trick if moves._moves else ()
        return trick and trick[0].card.suit != moves._moves[-1].choice.move.card.suit

    made = play([lea, max_], had_none_of_the_suit) and moves._moves[-1]
    table = go_on_without([lea, max_], [lea, max_][made.choice.seat], successors=[zoe])
    assert judge(made.state, made.choice, zoe.referee.faces) is None
    new_hand = hands_of(play(table, at("move")))[made.choice.seat]
    assert judge(made.state, made.choice, zoe.referee.faces | new_hand).rule == "follow-suit"
    assert play(table)[0].verdict().kind == "finished"


# What the opening still sees, if a proof were flawed


def gullible_shuffle(context, key, deck, data):
    points = group.decode(data[: 2 * len(deck) * group.POINT_SIZE], 2 * len(deck), 0)[0]
    return list(map(Cipher, points[::2], points[1::2]))


def test_opening_would_catch_a_false_shuffle_under_the_last_key(table, monkeypatch):
    monkeypatch.setattr(shuffle, "verify", gullible_shuffle)
    shuffling, context = step_of(play(table, turn_of(table[0], "shuffle"))[0])
    payload = false_shuffle(context, shuffling.key, shuffling.deck, "doubled")
    assert send(table, table[0].forge(payload)) == "accepted"
    assert_convicted(play(table), table[0], context.step, "false-shuffle")


def assert_dealt_again(table):
    verdict = play(table)[0].verdict()
    assert (verdict.kind, verdict.rounds, sum(verdict.totals)) == ("finished", 1, 5)
    assert sum(isinstance(event, RoundDealt) for event in table[0].referee.history) == 2


def test_round_would_be_void_if_a_held_card_were_not_struck_out(table, monkeypatch):
    monkeypatch.setattr(elgamal, "verify_shares", gullible)
    payload = honest_payload(table, table[0], "untag")
    assert send(table, table[0].forge(with_point_doubled(payload, 0))) == "accepted"
    assert_dealt_again(table)


def test_round_would_be_void_if_the_wrong_card_were_struck_out(table, monkeypatch):
    """Each deck is sound, yet the opening finds one card twice."""

    def striking_the_last(key, deck, held):
        left = yield from strike_out(key, deck, held)
        return [*left[:-1], next(cipher for cipher in deck if cipher not in left)]

    strike_out = dealer.strike_out
    monkeypatch.setattr(dealer, "strike_out", striking_the_last)
    assert_dealt_again(table)
