"""Two checks are spared, and no other. `verify` folds shuffles, and gives the same verdicts."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest

from tablee_protocol import PACK, Conviction, Referee, wire
from tablee_protocol._dealing import elgamal, group, shuffle
from tablee_protocol._dealing.proofs import CHECKED, VOUCHED, FoldedProofs
from tablee_protocol._dealing.transcript import Context
from tablee_protocol._log.entry import Entry
from tablee_protocol._referee.referee import progress_of
from tablee_protocol._referee.seating import is_seating

from .cut.support import go_on_without, moved, shorten_the_pack
from .seating.support import GAMES, TRICKS, at, nodes, play, reseat, started, step
from .support import Table, body_of, log_of, records_of, verify

pytestmark = pytest.mark.usefixtures("own_proofs_spared")


@pytest.fixture(autouse=True)
def short_pack(monkeypatch):
    shorten_the_pack(monkeypatch, 18)


@contextmanager
def checks():
    """Gives the step and the seat of each proof that is checked meanwhile."""
    seen = set()

    def noting(module, name, contexts):
        real = getattr(module, name)

        def check(*arguments):
            seen.update((context.step, context.seat) for context in contexts(*arguments))
            return real(*arguments)

        return patch.object(module, name, check)

    with (
        noting(elgamal, "verify_key", lambda context, *_: [context]),
        noting(elgamal, "verify_shares", lambda context, *_: [context]),
        noting(shuffle, "verify_together", lambda key, deck, shuffles: dict(shuffles)),
    ):
        yield seen


def falsified(payload, by=1):
    """The same statement, with the last response of its proof changed."""
    return payload[:-32] + group.encode_scalars([int.from_bytes(payload[-32:]) + by])


def resumed(charter, records, keys):
    """A referee that has read the records back, and the proofs that it checked."""
    referee = Referee(charter, GAMES)
    with checks() as seen:
        wire.recall(referee, [records], keys)
        for record in records:
            referee.follow(record)
    return referee, seen


def after_a_cut(until):
    """Léa runs a character in Zoé's seat."""
    table = play(started(nodes(3)), moved(2))
    return play(go_on_without(table, table[2]), until)


def test_seats_spare_their_own_referee_which_ends_where_any_other_does():
    with checks() as seen:
        table = Table(TRICKS, 3).run(lambda table: table.referee.rounds)
    assert seen == set()
    other, seen = resumed(table.charter, table.entries, [])
    assert {seat for _, seat in seen} == {0, 1, 2}
    assert (other.head, other.history) == (table.referee.head, table.referee.history)


@pytest.mark.parametrize("kind", ["reveal", "shuffle", "share"])
def test_only_the_very_bytes_that_a_seat_made_are_spared(kind):
    table = Table(TRICKS, 2).run_to(kind)
    made = body_of(table.seats[0].owed())
    table.send(table.forge(0, falsified(made.payload)))
    assert table.referee.conviction == Conviction(0, made.step, f"false-{kind}")


@pytest.mark.parametrize("kind", ["reveal", "shuffle", "blind", "untag", "share"])
def test_a_node_with_several_seats_convicts_another_in_a_cut_and_so_does_verify(kind):
    lea, max_ = after_a_cut(lambda referee: referee.step_kind == kind and 1 in referee.awaiting)
    while entry := lea.speak():
        lea.add(entry)
    made = body_of(max_.speak())
    lea.add(max_.forge(falsified(made.payload)))
    reason = {"blind": "false-blinding", "untag": "false-share"}.get(kind, f"false-{kind}")
    assert len(lea.seats) == 2
    assert lea.referee.conviction == Conviction(1, made.step, reason)
    verdict = lea.verdict()
    assert (verdict.culprit, verdict.step, verdict.reason) == (1, made.step, reason)


def test_resuming_spares_all_before_the_last_signature_and_nothing_else():
    lea, max_ = table = after_a_cut(at("shuffle"))
    play(reseat(lea, [lea, max_, lea.character("Robot 1")]), at("shuffle", rounds=1))
    play(table, at("share"))
    charter, records = lea.referee.charter, records_of(lea.log)[1:]
    entries = [body_of(record) for record in records if not is_seating(record)]
    last = max(body.step for body in entries if body.seat == 0)
    _, everything = resumed(charter, records, [])
    referee, seen = resumed(charter, records, [lea.keys[lea.name]])
    assert seen == {(last + seat, seat) for seat in range(3)} < everything
    assert (referee.head, referee.history) == (lea.referee.head, lea.referee.history)
    assert progress_of(referee).vouched == set()
    assert resumed(charter, records, nodes(1, "a stranger")[0].keys.values())[1] == everything


def test_records_that_do_not_match_the_signature_are_checked_in_full():
    table = Table(TRICKS, 2).run_to("move")
    entries, everything = table.entries, resumed(table.charter, table.entries, [])[1]
    shares, mixed = entries[-2], body_of(entries[-3])
    assert resumed(table.charter, entries, table.keys[:1])[1] < everything
    forged = table.forge(1, falsified(mixed.payload), mixed.step)
    tampered = {
        "a bad signature": [*entries[:-2], shares[:-1] + bytes([shares[-1] ^ 1]), entries[-1]],
        "a gap": [*entries[:-3], *entries[-2:]],
        "another entry": [*entries[:-3], forged, *entries[-2:]],
        "a second story": [*entries, forged],
        "junk": [*entries, b"junk"],
        "a junk seating": [*entries, b"\x92junk"],
    }
    for flaw, records in tampered.items():
        seen = resumed(table.charter, records, table.keys[:1])[1]
        assert seen == resumed(table.charter, records, [])[1], flaw
    referee, _ = resumed(table.charter, tampered["another entry"], table.keys[:1])
    assert referee.conviction == Conviction(1, mixed.step, "false-shuffle")


def test_a_signature_is_spared_only_if_it_is_covered_and_two_copies_agree():
    table = Table(TRICKS, 2).run_to("move")
    entries, covered = table.entries, table.entries[:-2]

    def checked(*copies, keys=table.keys[:1]):
        referee = Referee(table.charter, GAMES)
        wire.recall(referee, copies, keys)
        with patch.object(Entry, "is_signed_by", autospec=True, return_value=True) as check:
            assert {referee.add(entry).status for entry in entries} == {"accepted"}
        return [call.args[0].data for call in check.call_args_list]

    damaged = [entries[0][:-1] + bytes([entries[0][-1] ^ 1]), *entries[1:]]
    assert checked(entries, entries) == entries[len(covered) :]
    assert checked(entries, covered[:3]) == entries[3:]
    assert checked(entries) == checked(entries * 2) == checked(entries, damaged) == entries
    assert checked(entries, entries, keys=[]) == entries


def with_false_shuffles(errors):
    """Three seats that check nothing have shuffled. ``errors`` falsify their proofs, by seat."""
    table = Table(TRICKS, 3).run_to("shuffle")
    table.progress.proofs = VOUCHED
    for seat in range(3):
        table.send(table.forge(seat, falsified(table.payload(seat), errors.get(seat, 0))))
    return table


def test_a_false_proof_after_the_last_signature_is_caught_whoever_else_signed_over_it():
    table = with_false_shuffles({1: 1})
    referee, _ = resumed(table.charter, table.entries, table.keys[:1])
    assert referee.conviction == Conviction(1, 4, "false-shuffle")


@pytest.mark.parametrize("errors", [{0: 1}, {1: 1}, {2: 1}, {1: 1, 2: -1}])
def test_verify_names_the_first_false_shuffle_of_a_fold_whatever_follows(errors):
    table, culprit, rounds = with_false_shuffles(errors), min(errors), []
    shuffled = table.log
    table.run(lambda table: table.referee.rounds)
    for log in (table.log, shuffled, *([shuffled[:-9]] if culprit < 2 else [])):
        verdict = verify(log, GAMES, on_round=rounds.append)
        assert (verdict.kind, verdict.culprit, verdict.reason) == (
            "cheated",
            culprit,
            "false-shuffle",
        )
        assert (verdict.step, verdict.head) == (3 + culprit, table.referee.head_at(3 + culprit))
    assert rounds == []


def test_errors_that_cancel_in_a_plain_sum_do_not_pass_a_fold(monkeypatch):
    deck, key, shuffles = [*map(elgamal.face_up, PACK[:3])], group.times_g(7), []
    first = deck
    for seat in range(2):
        context = Context(bytes(32), seat, bytes(32), seat)
        shuffles.append((context, shuffle.shuffle(context, bytes(32), key, deck)))
        deck = shuffle.read(3, shuffles[-1][1]).out
    assert shuffle.verify_together(key, first, shuffles)[-1] == deck
    terms = shuffle._terms
    monkeypatch.setattr(shuffle, "_terms", lambda c, *a: [*terms(c, *a), (1 - 2 * c.seat, key)])
    with pytest.raises(ValueError, match="false shuffle"):
        shuffle.verify_together(key, first, shuffles)


def test_a_fold_proves_a_shuffle_only_in_its_own_place_under_its_key_and_of_its_deck():
    table = Table(TRICKS, 2).run_to("shuffle")
    key, deck = table.progress.step.key, table.progress.step.deck
    context, data, proofs = table.context(0), table.payload(0), FoldedProofs()
    proofs.fold(key, deck, {context: data})
    assert proofs.deck(context, key, deck, data) == CHECKED.deck(context, key, deck, data)
    for other in [
        (table.context(1), key, deck, data),
        (context, group.G, deck, data),
        (context, key, deck[::-1], data),
        (context, key, deck, falsified(data)),
    ]:
        with pytest.raises(ValueError, match="false shuffle"):
            proofs.deck(*other)


def test_verify_checks_every_proof_and_folds_each_deck_where_live_play_never_does():
    with patch.object(shuffle, "verify_together", wraps=shuffle.verify_together) as sums:
        lea, _ = table = after_a_cut(at("move"))
        step(table)
        assert {len(call.args[2]) for call in sums.call_args_list} == {1}
        sums.reset_mock()
        with checks() as seen:
            assert lea.verdict().kind == "unfinished"
        assert [len(call.args[2]) for call in sums.call_args_list] == [3, 3]
    assert seen == resumed(lea.referee.charter, records_of(lea.log)[1:], [])[1]


def test_damage_inside_a_fold_blames_nobody():
    records = records_of(Table(TRICKS, 3).run_to("share").log)
    records[-2] = records[-2][:-70] + bytes(1) + records[-2][-69:-1] + bytes(1)
    verdict = verify(log_of(records), GAMES)
    assert (verdict.kind, verdict.reason, verdict.step) == ("damaged", "bad-entry", 4)
