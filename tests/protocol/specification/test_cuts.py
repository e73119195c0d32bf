"""Cuts and two packs: the library and a verifier that follows the specification agree."""

import json
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from tablee_protocol import Choice, Standing, huit, rami
from tablee_protocol._dealing import elgamal, shuffle
from tablee_protocol._dealing.tags import BlindStep
from tablee_protocol._referee.referee import progress_of
from tests.protocol.cut.random_games import MOMENTS, RandomGame, _heading_for
from tests.protocol.cut.support import (
    go_on_without,
    gullible,
    hands_of,
    holders_of,
    moved,
    new_character,
    send,
    step_of,
    turn_of,
)
from tests.protocol.cut.test_cheats import gullible_shuffle, honest_payload, with_point_doubled
from tests.protocol.dealing.test_proofs import alterations, false_shuffle
from tests.protocol.seating.conftest import proofs_checked_once, remembered
from tests.protocol.seating.support import (
    at,
    never_lays,
    nodes,
    play,
    reseat,
    seating_of,
    signed_by_all,
    started,
    step,
)
from tests.protocol.support import HUIT, RAMI

from . import stranger
from .stranger_rounds import CutError, Round
from .test_format_2 import agreed
from .test_samples import SAMPLES

__all__ = ["proofs_checked_once"]

CHECKS = {name: remembered(getattr(stranger, name)) for name in ("check_shuffle", "check_shares")}


@pytest.fixture(autouse=True)
def stranger_checks_each_proof_once(monkeypatch):
    for name, check in CHECKS.items():
        monkeypatch.setattr(stranger, name, check)


# The samples

VECTORS = json.loads((SAMPLES / "cut_vectors.json").read_bytes())


class WorkedCut:
    """The vectors' steps, in place of a log."""

    version, id = 2, bytes.fromhex(VECTORS["game"])

    def __init__(self):
        self.number, self.slots, self.was_cut = 0, count(), False

    @property
    def head(self):
        return bytes.fromhex(VECTORS["steps"][self.number]["parent"])

    def step(self, seats, reason, read_payload):
        if self.head.hex() == VECTORS["seating"] and not self.was_cut:
            self.was_cut = True
            raise CutError({1: b"the leaver's key"})
        payloads = VECTORS["steps"][self.number]["payloads"]
        assert list(payloads) == [str(seat) for seat in seats]
        found = {
            s: read_payload(s, [self.id, self.head, bytes([s])], bytes.fromhex(payloads[str(s)]))
            for s in seats
        }
        self.number += 1
        return found


def test_stranger_follows_the_worked_cut(monkeypatch):
    tags, found = Round.tags, []
    monkeypatch.setattr(Round, "tags", lambda *given: found.extend(tags(*given)) or found)
    log = WorkedCut()
    cards = Round(log, [0, 1])
    cards.make_key()
    cards.shuffle(VECTORS["cards"])
    cards.deal({0: 0, 1: 1, 2: None})
    cards.deal({3: 0})
    owed = {0: cards.masks(VECTORS["steps"][log.number]["slots"])}
    shown = log.step([0], None, lambda *entry: cards.read_shares(owed, *entry))
    cards.keep_shares(0, shown[0])
    assert cards.faces == {slot: VECTORS["faces"][slot] for slot in (0, 2, 3)}
    cards.open()
    assert [cards.faces[slot] for slot in range(5)] == VECTORS["faces"]
    tag_of = {stranger.point("card", name.encode()): tag for name, tag in VECTORS["tags"].items()}
    expected = [tag_of[cards.points[slot]] for slot in (0, 1, 3, 4, 0)]
    assert sorted(tag.hex() for tag in found) == sorted(expected)


def test_stranger_accepts_the_worked_blinding_and_no_alteration_of_it():
    (blinding,) = (each for each in VECTORS["steps"] if each["kind"] == "blind")
    game, seed, origin = map(bytes.fromhex, map(VECTORS.get, ["game", "successor_seed", "seating"]))
    start = [game, bytes.fromhex(blinding["parent"]), b"\x01"]
    points = stranger.cut(bytes.fromhex(blinding["list"]), 33)
    payload = bytes.fromhex(blinding["payloads"]["1"])
    (factor,) = stranger.scalars(1, "secret/blind/factor", seed, *start, origin)
    assert factor.to_bytes(32) == bytes.fromhex(blinding["factors"])[32:]
    blinded = [stranger.total((factor, point)) for point in (stranger.G, *points)]
    assert stranger.check_blinding(start, points, payload) == blinded
    for altered in alterations(payload, len(blinded)):
        with pytest.raises(AssertionError):
            stranger.check_blinding(start, points, altered)


# Honest cuts


def cut_at(game, seats, first, later, seed):
    """A random game that loses someone at ``first``, then at each later kind of step.

    None if the deal never led there.
    """
    played = RandomGame(game, seats, first, Random(seed))
    if not played.play(MOMENTS[first], _heading_for(first)):
        return None
    played.lose_someone()
    for kind in later:
        if not played.play(at(kind)):
            return None
        played.lose_someone()
    return played


@pytest.mark.parametrize(
    ("game", "first", "later", "cuts"),
    [
        (HUIT, "draw", ["untag", "share", "move"], [True, True, True, False]),
        (HUIT, "reshuffled", [], [True]),
        (RAMI, "opening", ["open"], [True, True]),
    ],
    ids=["until it is dealt again", "with two shuffles", "twice at the opening"],
)
def test_round_that_is_cut_ends_the_same_for_both(game, first, later, cuts):
    played = next(filter(None, (cut_at(game, 2, first, later, seed) for seed in range(20))))
    verdict = agreed(play(played.table)[0].log)
    assert (verdict.kind, [bool(change.cut) for change in verdict.seatings]) == ("finished", cuts)


def test_seating_that_changes_nothing_may_come_at_each_step_of_a_cut(table):
    for kind in ("commit", "reveal", "shuffle", "blind", "untag", "share"):
        reseat(table[0], holders_of(play(table, at(kind))))
    assert agreed(play(table, at("move"))[0].log).awaiting == table[0].referee.awaiting


def test_seat_that_is_out_signs_a_cut_only_if_its_player_differs():
    lea, max_, zoe = nodes(3)
    started([lea, max_], RAMI, {"target": 10})
    holders = [lea, max_, max_.character("Out")]
    table = reseat(lea, holders, [0, 1, Standing(4, (0,))])
    play(play(table, at("commit", rounds=1), never_lays), moved(2))
    table = go_on_without(table, max_, successors=[zoe])
    assert lea.referee.standings[2] is None
    verdict = agreed(play(table, at("move"))[0].log)
    assert (verdict.reason, len(verdict.seatings[-1].left)) == (None, 2)


# Seatings that may not cut


def test_leaver_cannot_come_back_in_the_same_round():
    lea, max_, zoe = everyone = nodes(3)
    go_on_without(play(started([lea, max_], HUIT), moved(1)), max_, successors=[zoe])
    back = signed_by_all(seating_of(lea.referee, [lea, max_]), everyone)
    assert agreed(lea.log + back).reason == "bad-entry"


def test_signer_cannot_have_its_character_replaced_by_another():
    (lea,) = nodes(1)
    play(started([lea, new_character(lea)], HUIT), moved(1))
    seating = seating_of(lea.referee, [lea, other := new_character(lea)])
    robot = SimpleNamespace(key=lea.keys[other[1]].public, keys=lea.keys, name=other[1])
    assert agreed(lea.log + signed_by_all(seating, [lea, robot])).reason == "bad-entry"


# Cheats in a cut


def one_round(game):
    return {"target": 1} | ({"buybacks": 0} if game is RAMI else {})


@pytest.fixture
def table():
    """A round of Le Huit in which Zoé has just taken over from Max, beside Léa."""
    lea, max_, zoe = nodes(3)
    before = play(started([lea, max_], HUIT, one_round(HUIT)), moved(2))
    return go_on_without(before, max_, successors=[zoe])


def assert_convicted(table, key, number, reason):
    verdict = agreed(table[0].log)
    assert (verdict.culprit_key, verdict.step, verdict.reason) == (key, number, reason)
    return verdict


def assert_refused(table, cheat, payload, reason):
    number = cheat.referee.step
    assert send(table, cheat.forge(payload)) == "evidence"
    assert_convicted(table, cheat.key, number, reason)


@pytest.mark.parametrize(
    ("kind", "seat", "place", "reason"),
    [
        ("reveal", 1, 0, "false-reveal"),
        ("blind", 0, 0, "false-blinding"),
        ("blind", 1, 1, "false-blinding"),
        ("blind", 1, 104, "false-blinding"),
        ("untag", 0, 0, "false-share"),
        ("untag", 1, 40, "false-share"),
        ("share", 0, 3, "false-share"),
    ],
)
def test_false_point_in_a_cut_names_the_same_key(table, kind, seat, place, reason):
    payload = with_point_doubled(honest_payload(table, table[seat], kind), place)
    assert_refused(table, table[seat], payload, reason)


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("commit", "malformed"),
        ("blind", "false-blinding"),
        ("untag", "false-share"),
    ],
)
def test_payload_that_is_too_long_names_the_same_key(table, kind, reason):
    payload = honest_payload(table, table[0], kind)
    assert_refused(table, table[0], payload + payload[-32:], reason)


def doubled_card(table, node):
    shuffling, context = step_of(play(table, turn_of(node, "shuffle"))[table.index(node)])
    return false_shuffle(context, shuffling.key, shuffling.deck, "doubled")


def test_false_shuffle_in_a_cut_names_the_same_key(table):
    assert_refused(table, table[1], doubled_card(table, table[1]), "false-shuffle")


def test_factors_that_cancel_name_the_same_key(table, monkeypatch):
    monkeypatch.setattr(BlindStep, "factor", lambda _, context, seed: 7 - 14 * context.seat)
    number = play(table, at("blind"))[0].referee.step
    step(table)
    step(table)
    verdict = assert_convicted(table, table[1].key, number, "false-blinding")
    assert verdict.head == table[0].referee.head_at(number + 1)


# Lies about a hand


def force(table, node, move, slots=()):
    """The node's person makes that move, legal or not. Returns its step."""
    progress, number = progress_of(node.referee), node.referee.step
    seat = node.seats[0].number
    payload = progress.step.payload_for(
        progress.context(seat), node.seed, Choice(seat, move, slots)
    )
    assert send(table, node.forge(payload)) == "accepted"
    return number


def lie_in_huit():
    """Two nodes, Zoé, the node that has just drawn although it could play, and that step."""
    *table, zoe = nodes(3)

    def view(referee):
        return table[referee.awaiting[0]].seats[0].view()

    def must_play(referee):
        return referee.step_kind == "move" and huit.Draw() not in view(referee).moves

    referee = play(started(table, HUIT, one_round(HUIT)), must_play)[0].referee
    liar = table[referee.awaiting[0]]
    return table, zoe, liar, force(table, liar, huit.Draw())


def test_kept_seats_lie_from_before_the_cut_names_the_same_key():
    table, zoe, liar, number = lie_in_huit()
    (honest,) = set(table) - {liar}
    table = play(go_on_without(table, honest, successors=[zoe]))
    assert assert_convicted(table, liar.key, number, "must-play").culprit == table.index(liar)


def test_twins_outlive_a_cut_of_two_packs_and_so_does_a_lie_about_one():
    lea, max_ = nodes(2)
    table = started([lea, max_, *(new_character(lea) for _ in range(4))], RAMI, one_round(RAMI))
    play(table, turn_of(lea, "move"))
    force(table, lea, rami.Take())
    view = lea.seats[0].view()
    slot = view.state.hands[0][-1]
    assert view.hand.count(view.faces[slot]) == 1
    number = force(table, lea, rami.Discard(view.faces[slot]), (slot,))
    kept = [card for hand in hands_of([lea]).values() for card in hand.values()]
    assert len(set(kept)) < len(kept)
    assert_convicted(play(go_on_without(table, max_)), lea.key, number, "upcard-just-taken")


def test_leavers_lie_that_its_shown_cards_prove_names_its_key_and_no_seat():
    table, zoe, liar, number = lie_in_huit()
    table = play(go_on_without(play(table, at("open")), liar, successors=[zoe]))
    assert assert_convicted(table, liar.key, number, "must-play").culprit is None


def test_leavers_lie_about_cards_that_it_never_showed_stands_for_both():
    table, zoe, liar, _ = lie_in_huit()
    assert agreed(play(go_on_without(table, liar, successors=[zoe]))[0].log).kind == "finished"


# What the opening still sees, if a proof were flawed


def test_both_would_deal_again_if_a_held_card_were_not_struck_out(table, monkeypatch):
    def unchecked(start, key, masks, payload):
        return stranger.read(payload, len(masks), 2)[0]

    monkeypatch.setattr(elgamal, "verify_shares", gullible)
    monkeypatch.setattr(stranger, "check_shares", unchecked)
    payload = with_point_doubled(honest_payload(table, table[0], "untag"), 0)
    assert send(table, table[0].forge(payload)) == "accepted"
    play(play(table, at("commit")), moved(3))
    assert agreed(table[0].log).awaiting == table[0].referee.awaiting


def test_both_would_name_a_false_shuffler_at_the_opening(table, monkeypatch):
    def unchecked(start, key, deck, payload):
        return stranger.cut(payload[: 33 * len(deck)], 33)

    monkeypatch.setattr(shuffle, "verify", gullible_shuffle)
    monkeypatch.setattr(stranger, "check_shuffle", unchecked)
    payload, number = doubled_card(table, table[0]), table[0].referee.step
    assert send(table, table[0].forge(payload)) == "accepted"
    assert_convicted(play(table), table[0].key, number, "false-shuffle")
