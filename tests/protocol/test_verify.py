"""No change, cut or addition to a finished log gives `finished`, an exception, or blame."""

import io
import tracemalloc
from functools import cache
from itertools import accumulate, pairwise
from random import Random

import pytest
from msgspec.structs import replace

from tablee_protocol import Verdict, verify, wire
from tablee_protocol._dealing import shuffle
from tablee_protocol._log import file
from tablee_protocol._log.file import HEADER
from tests.fuzz import log_reader

from .support import HUIT, RAMI, Table, body_of, judged, log_of, records_of


@pytest.fixture(scope="module")
def table():
    return Table(HUIT, 2, {"target": 1}).run()


@pytest.fixture
def shuffles_checked_once(monkeypatch):
    """The same two proofs come back in hundreds of logs: remember that they held."""
    remembered = cache(shuffle.verify_together)
    monkeypatch.setattr(shuffle, "verify_together", lambda k, d, s: remembered(k, (*d,), (*s,)))


def ends_of(log):
    """Where the header and each record end."""
    return list(
        accumulate((len(wire.record(data)) for data in records_of(log)), initial=len(HEADER))
    )


def assert_damaged(log, *kinds):
    verdict = judged(log)
    assert verdict.kind in ("damaged", *kinds)
    assert verdict.culprit is None


@pytest.mark.parametrize("holder", [bytes, bytearray, memoryview, io.BytesIO])
def test_a_log_is_read_from_memory_or_from_a_file(table, holder):
    assert verify(holder(table.log), [HUIT]).kind == "finished"


def test_finished_log_gives_the_result_and_each_round(table):
    rounds, referee = [], table.referee
    assert judged(table.log, on_round=rounds.append) == Verdict(
        kind="finished",
        charter=table.charter,
        head=referee.head,
        rounds=1,
        totals=referee.state.totals,
        winners=referee.winners,
    )
    assert rounds == table.rounds


@pytest.mark.usefixtures("shuffles_checked_once")
def test_changed_byte_is_damage(table):
    """Each byte of the charter and of the first entries, then one of each record."""
    ends, rng = ends_of(table.log), Random(0)
    places = [*range(ends[3]), *map(rng.randrange, ends[3:-1], ends[4:]), len(table.log) - 1]
    for place in places:
        changed = bytearray(table.log)
        changed[place] ^= 1 << rng.randrange(8)
        assert_damaged(bytes(changed), *["unreadable"] * (place < len(HEADER)))


@pytest.mark.usefixtures("shuffles_checked_once")
def test_changed_length_is_damage_and_not_a_cut(table):
    for end in ends_of(table.log)[-4:-1]:
        for length in (0, table.log[end + 1] - 1, table.log[end + 1] + 1, 255):
            assert_damaged(table.log[: end + 1] + bytes([length]) + table.log[end + 2 :])


@pytest.mark.usefixtures("shuffles_checked_once")
def test_log_cut_short_is_unfinished_and_says_who_is_awaited(table):
    ends, records = ends_of(table.log), records_of(table.log)
    for cut in range(ends[1]):
        assert judged(table.log[:cut]).kind == "unreadable"
    for number, (end, following) in enumerate(pairwise(ends[1:]), 1):
        edge = number in (1, 7, len(records) - 1)
        for cut in (
            (end, end + 1, end + 2, end + 9, following - 64, following - 1) if edge else [end]
        ):
            verdict = judged(table.log[:cut])
            assert (verdict.kind, verdict.winners, verdict.rounds) == ("unfinished", None, 0)
            assert verdict.awaiting[0] == body_of(records[number]).seat


@pytest.mark.usefixtures("shuffles_checked_once")
def test_record_removed_repeated_or_moved_is_damage(table):
    records = records_of(table.log)
    for i in [*range(14), len(records) // 2, len(records) - 2]:
        before, (one, other), after = records[:i], records[i : i + 2], records[i + 2 :]
        for middle in ([one, one, other], [other, one]):
            assert_damaged(log_of(before + middle + after))
        assert_damaged(log_of([*before, other, *after]), *["unfinished"] * (not after))
        assert_damaged(log_of([*records, one]))


@pytest.mark.usefixtures("shuffles_checked_once")
def test_anything_added_is_damage(table):
    same_players = Table(HUIT, 2, {"target": 2}).run_to("reveal")
    foreign = map(wire.record, same_players.entries)
    for extra in (
        b"\0",
        b"\n",
        bytes(4096),
        b"\xc4",
        b"\xc4\x00",
        b"\xc5\x01",
        table.log,
        *foreign,
    ):
        assert_damaged(table.log + extra)


def test_damage_is_placed_in_the_step_whose_entries_changed_places(table):
    charter, first, second, *rest = records_of(table.log)
    verdict = judged(log_of([charter, second, first, *rest]))
    assert (verdict.kind, verdict.reason, verdict.step) == ("damaged", "broken-chain", 0)


@pytest.mark.parametrize("text", [b"huit", b"draw", b"none", b"bg12"])
def test_verdict_holds_no_control_character_from_a_charter(table, text):
    log = table.referee.log_start.replace(text, b"\x1b[2J").replace(b"huit", b"neuf")
    assert judged(log) == Verdict(kind="damaged", reason="bad-charter")


def test_log_sent_as_text_is_damaged(table):
    assert_damaged(table.log.replace(b"\n", b"\r\n"))


def test_record_has_one_framing(table):
    end = ends_of(table.log)[1]
    assert_damaged(table.log[:end] + b"\xc5\x00" + table.log[end + 1 :])


def test_damage_keeps_the_rounds_before_it():
    table = Table().run(lambda table: table.referee.rounds == 1).run_to("shuffle")
    verdict = judged(table.log[:-1] + bytes([table.log[-1] ^ 1]))
    assert (verdict.kind, verdict.rounds, verdict.step) == ("damaged", 1, table.referee.step - 1)


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        (b"", "not-a-log"),
        (b"PK\x03\x04 some archive", "not-a-log"),
        (HEADER[:-1] + b"\x03 anything", "newer-format"),
        (HEADER, "torn"),
    ],
)
def test_other_files_are_unreadable(log, reason):
    assert judged(log) == Verdict(kind="unreadable", reason=reason)


def test_game_that_the_caller_lacks_is_unreadable_but_an_altered_name_is_damage(table):
    verdict = verify(io.BytesIO(table.log), [RAMI])
    assert (verdict.kind, verdict.reason) == ("unreadable", "unknown-game")
    assert_damaged(log_of([wire.encode(replace(table.charter, revision=2)), *table.entries]))


def test_any_other_head_than_the_one_expected_is_damage(table):
    head = table.referee.head
    assert judged(table.log, expect=head).kind == judged(table.log, expect=head[:8]).kind
    assert judged(table.log, expect=head).kind == "finished"
    for log, expect in ((table.log, bytes(32)), (table.log[:-1], head)):
        verdict = judged(log, expect=expect)
        assert (verdict.kind, verdict.reason, verdict.awaiting) == (
            "damaged",
            "unexpected-head",
            (),
        )


def test_log_past_the_limit_is_unreadable(table, monkeypatch):
    monkeypatch.setattr(file, "MAX_LOG", len(table.log))
    assert judged(table.log).kind == "finished"
    monkeypatch.setattr(file, "MAX_LOG", len(table.log) - 1)
    assert (judged(table.log).kind, judged(table.log).reason) == ("unreadable", "too-large")


def test_record_past_the_limit_is_refused_unread(table):
    log = io.BytesIO(table.referee.log_start + wire.record(bytes(32_769)))
    assert verify(log, [HUIT]).reason == "bad-record"
    assert log.tell() == len(table.referee.log_start) + 3


def test_long_log_takes_little_more_memory_than_a_short_one():
    def peak(log):
        source = io.BytesIO(log)
        tracemalloc.start()
        assert verify(source, [HUIT]).kind == "unfinished"
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    table = Table(rules={"target": 1000}).run(lambda table: table.referee.rounds == 1)
    short = peak(table.log)
    assert peak(table.run(lambda table: table.referee.rounds == 5).log) < 2 * short


def test_fuzzers_moments_still_accept_their_honest_entry():
    for moment in log_reader.moments():
        assert log_reader._send(moment, moment.body) == "accepted"


def test_fuzzers_targets_hold_on_honest_data_and_its_near_misses():
    rng = Random(0)
    inputs = list(log_reader.first_inputs())
    for data in inputs[:5] + inputs[5::4]:
        log_reader.try_input(data)
        place = rng.randrange(1, len(data))
        log_reader.try_input(data[:place] + rng.randbytes(1) + data[place + 1 :])


def test_fuzzers_targets_of_format_2_hold_on_honest_data_and_its_near_misses():
    rng = Random(0)
    for data in log_reader.first_inputs_of_format_2():
        log_reader.try_input(data)
        for place in rng.sample(range(1, len(data)), 10):
            log_reader.try_input(data[:place] + rng.randbytes(1) + data[place + 1 :])
