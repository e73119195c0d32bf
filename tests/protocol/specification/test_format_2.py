"""Format 2: the library and a verifier that follows the specification agree on seatings."""

import json

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from tablee_protocol import Standing, verify, wire
from tests.protocol.seating.support import (
    GAMES,
    at,
    at_the_buybacks,
    charter_of,
    never_lays,
    nodes,
    play,
    players_of,
    reseat,
    seating_of,
    settle,
    signed_by_all,
    started,
    step,
    with_player,
)
from tests.protocol.support import HUIT

from . import stranger_files


def agreed(log):
    """The library's verdict, once the stranger has given the same in every field."""
    verdict = verify(log, GAMES)
    fields = to_builtins(verdict, builtin_types=(bytes,))
    fields = {name: value for name, value in fields.items() if not name.startswith("_")}
    fields["id"] = verdict.charter and verdict.charter.id

    def keys(players):
        return [player.key for player in players]

    if verdict.head:
        fields |= {"players": keys(verdict.players), "culprit_key": verdict.culprit_key}
        fields["seatings"] = [
            {"round": change.round, "left": keys(change.left), "joined": keys(change.joined)}
            for change in verdict.seatings
        ]
    assert stranger_files.verdict(log) == json.loads(json.dumps(fields, default=bytes.hex))
    return verdict


@pytest.fixture(scope="module")
def begun():
    """Three nodes whose round of Le Huit has its commitments, and a fourth."""
    *table, noah = nodes(4)
    return *play(started(table, HUIT), at("reveal")), noah


@pytest.mark.parametrize(
    ("who", "sources", "reason"),
    [
        ("LMZ", [0, 1, 2], None),
        ("ZML", [2, 1, 0], None),
        ("LN", [0, 2], None),
        ("LMZN", [0, 1, 2, Standing(99)], None),
        ("LMZN", [0, 1, 2, Standing(100)], "bad-entry"),
        ("LMZN", [0, 1, 2, Standing(0, (0,))], "bad-entry"),
        ("LMZ", [0, 1, Standing()], "bad-entry"),
        ("LMZ", [1, 0, 2], "bad-entry"),
        ("LMN", [0, 1, 1], "bad-entry"),
        ("LMN", [0, 1, -1], "bad-entry"),
        ("LMN", [0, 1, 3], "bad-entry"),
        ("L", [0], "bad-entry"),
    ],
)
def test_seating_that_all_have_signed_must_still_suit_the_game(begun, who, sources, reason):
    lea, by_initial = begun[0], {node.name[0]: node for node in begun}
    seating = seating_of(lea.referee, [by_initial[initial] for initial in who], sources)
    verdict = agreed(lea.log + signed_by_all(seating, begun))
    assert (verdict.reason, verdict.head == seating.id) == (reason, reason is None)


def test_seating_out_of_its_place_or_short_of_a_signature_is_damage(begun):
    lea, *_ = table = list(begun[:3])
    seating = seating_of(lea.referee, table)
    whole, entry = signed_by_all(seating, table), wire.record(lea.forge(b"x", step=1))
    first_step = replace(seating, head=seating.game)
    for log, reason in [
        (lea.log + signed_by_all(seating, table, [0, 1]), "bad-entry"),
        (lea.log + signed_by_all(with_player(seating, 1, name="Léa"), table), "bad-entry"),
        (lea.log + signed_by_all(replace(seating, game=bytes(32)), table), "broken-chain"),
        (lea.log + signed_by_all(first_step, table), "broken-chain"),
        (lea.referee.log_start + signed_by_all(first_step, table), "broken-chain"),
        (lea.log + wire.record(lea.speak()) + whole, "broken-chain"),
        (lea.log + whole + whole, "broken-chain"),
        (lea.log + whole + entry, "bad-entry"),
        (lea.log + wire.record(b"\x92\x01\x02"), "bad-entry"),
        (lea.log + whole[:-1], "torn"),
    ]:
        assert agreed(log).reason == reason


def test_strangers_cannot_go_on_with_a_log_that_they_have_copied():
    lea, max_, *strangers = nodes(4)
    started([lea, max_], HUIT)
    seating = seating_of(lea.referee, strangers)
    assert agreed(lea.log + signed_by_all(seating, strangers)).reason == "bad-entry"


def test_two_stories_after_a_seating_name_the_same_key_and_step():
    lea, max_, _ = started(nodes(3), HUIT)
    table = reseat(lea, [max_, lea], [1, 0])
    step(table)
    lea.add(max_.forge(bytes(32)))
    verdict = agreed(lea.log)
    assert (verdict.culprit, verdict.culprit_key, verdict.step) == (0, max_.key, 2)


def test_seating_after_the_end_is_damage():
    table = lea, _ = play(started(nodes(2), HUIT, {"target": 1}))
    verdict = agreed(lea.log + signed_by_all(seating_of(lea.referee, table), table))
    assert (verdict.reason, verdict.winners) == ("broken-chain", lea.referee.winners)


def test_seatings_at_a_buyback_and_after_it():
    everyone = lea, max_, zoe, noah = at_the_buybacks()
    referee = lea.referee
    dropping = seating_of(referee, [lea, max_])
    assert agreed(lea.log + signed_by_all(dropping, everyone)).reason == "bad-entry"
    seating = with_player(seating_of(referee, [lea, noah, zoe]), 2, nonce=referee.players[2].nonce)
    settle(seating, [lea, noah], lea.log)
    play([lea, noah], at("commit"), never_lays)
    reseat(lea, [noah, lea, max_], [1, 0, Standing(9)])
    verdict = agreed(lea.log)
    assert (verdict.totals, len(verdict.seatings)) == ((4, 4, 9), 3)


def test_charter_that_follows_a_game_or_carries_its_totals(begun):
    lea, *_ = table = list(begun[:3])
    carrying = wire.carry_on(lea.referee, players_of(table))
    following = charter_of(table, HUIT, follows=carrying.follows)
    header, items = lea.log[:9], to_builtins(carrying, builtin_types=(bytes,))
    for charter, reason in [
        (carrying, None),
        (following, None),
        (replace(following, format=1), "unknown-game"),
        ([*items[:8], None], "bad-charter"),
        ([*items[:8], [bytes(32), bytes(32), None]], "bad-charter"),
        (items[:8], "bad-charter"),
    ]:
        assert agreed(header + wire.record(wire.encode(charter))).reason == reason
