"""The specification's finer points: the library and a verifier that follows the page agree."""

import json
import re
from pathlib import Path
from typing import get_args

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins
from msgspec.structs import replace

from tablee_protocol import Drew, Reshuffled, Sequel, huit, rami
from tablee_protocol._dealing import elgamal, group
from tablee_protocol._referee.rulings import Cheat
from tablee_protocol._rules.match import CommonRule
from tablee_protocol._verify import Flaw
from tablee_protocol.huit._moves import HuitRule
from tablee_protocol.rami._moves import RamiRule
from tests.protocol.support import HUIT, RAMI, Table, judged, log_of, records_of

from . import stranger_files

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "specification.md").read_text(encoding="utf-8")


def agreed(log):
    """The library's verdict, once the stranger has given the same in every field."""
    verdict = judged(log)
    fields = to_builtins(verdict, builtin_types=(bytes,))
    fields["id"] = verdict.charter and verdict.charter.id
    assert stranger_files.verdict(log) == json.loads(json.dumps(fields, default=bytes.hex))
    return verdict


# The lists


def table_under(heading):
    """The words in backquotes of each cell, for the table with that first line."""
    rows = PAGE.split(f"\n{heading}\n")[1].split("\n\n")[0].splitlines()[1:]
    return [[re.findall(r"`(.+?)`", cell) for cell in row.split("|")[1:-1]] for row in rows]


@pytest.mark.parametrize(
    ("game", "rules"), [([], CommonRule), (["huit"], HuitRule), (["rami"], RamiRule)]
)
def test_page_lists_every_refusal_and_no_other(game, rules):
    rows = table_under("| Game | Rule | The move that it refuses |")
    assert sorted(rule for games, (rule,), _ in rows if games == game) == sorted(get_args(rules))


def test_page_lists_every_reason_of_a_verdict_and_no_other():
    rows = table_under("| Verdict | Reason | When |")
    listed = {(kind == "cheated", reason) for (kind,), reasons, _ in rows for reason in reasons}
    assert listed == {(True, c) for c in get_args(Cheat)} | {(False, f) for f in get_args(Flaw)}


def test_samples_verdicts_have_the_fields_that_the_page_gives():
    fields = {field for names, _ in table_under("| Field | Value |") for field in names}
    added = {name for names, _ in table_under("| Field of format 2 | Value |") for name in names}
    for path in (ROOT / "tests" / "samples" / "logs").glob("*.verdict.json"):
        verdict = json.loads(path.read_bytes())
        assert verdict.keys() == (fields | added if verdict["charter"][0] == 2 else fields)


# Records


@pytest.fixture(scope="module")
def signed():
    """A game whose charter is signed, and nothing more."""
    return Table(seats=3).run_to("commit")


@pytest.fixture(scope="module")
def finished():
    return Table(HUIT, 2, {"target": 1}).run()


def cut_short(content):
    """A record that stops early, with 64 bytes after that content."""
    return b"\xc5\x7f\xff" + content + bytes(64)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "torn"),
        (b"\x95\xc4\x20", "torn"),
        (b"\x92\xcc\x01", "torn"),
        (b"\x92\xca\0\0\0\0", "torn"),
        (b"\x92\xd4\x01\x01", "torn"),
        (b"\x92\xa1\xff", "torn"),
        (b"\x82\x90\x01", "torn"),
        (b"\xdd\xff\xff\xff\xff", "torn"),
        (b"\x01", "bad-record"),
        (b"\xcc\x01", "bad-record"),
        (b"\x91\xca\0\0\0\0 and more", "bad-record"),
        (b"\x92\xc1", "bad-record"),
    ],
)
def test_record_is_cut_short_if_its_content_starts_any_msgpack_value(signed, content, reason):
    assert agreed(signed.log + cut_short(content)).reason == reason
    assert agreed(log_of([]) + cut_short(content)).reason == reason


@pytest.mark.parametrize(("depth", "reason"), [(1024, "torn"), (1025, "bad-record")])
def test_record_that_is_cut_short_nests_as_deep_as_the_page_says(signed, depth, reason):
    assert judged(signed.log + cut_short(b"\x91" * depth)).reason == reason


@given(st.binary(max_size=12), st.booleans())
def test_any_last_bytes_get_the_same_verdict(signed, content, as_content):
    assert agreed(signed.log + (cut_short(content) if as_content else content)).kind != "cheated"


def test_every_cut_of_the_first_records_gets_the_same_verdict(signed):
    kinds = {agreed(signed.log[:cut]).kind for cut in range(0, len(signed.log), 3)}
    assert kinds == {"unreadable", "unfinished"}


def test_record_cut_short_after_the_end_is_damage(finished):
    verdict = agreed(finished.log + b"\xc4")
    assert (verdict.reason, verdict.winners) == ("bad-record", finished.referee.winners)


# The charter


def charter_with(table, changes):
    """The encoded charter, with the items at those places replaced."""
    items = msgpack.unpackb(records_of(table.log)[0])
    return msgpack.packb([changes.get(place, item) for place, item in enumerate(items)])


@pytest.mark.parametrize("unknown", [{0: 2}, {1: "other"}, {2: "belote"}, {3: 2}, {3: -1}])
def test_unknown_charter_has_an_id_only_if_it_passes_the_checks_of_format_1(signed, unknown):
    charter = charter_with(signed, unknown)
    for rest in ([], [b"no entry"]):
        verdict = agreed(log_of([charter, *rest]))
        assert (verdict.reason, verdict.head) == ("unknown-game", None)
        assert verdict.charter is not None
    assert agreed(log_of([charter_with(signed, unknown | {4: {}})])).reason == "unknown-game"
    assert agreed(log_of([charter, signed.entries[0][:-64] + bytes(64)])).reason == "bad-charter"
    for fault in ({6: "x" * 41}, {6: "\n"}, {5: []}, {4: {"draw": True}}):
        verdict = agreed(log_of([charter_with(signed, unknown | fault)]))
        assert (verdict.reason, verdict.charter) == ("bad-charter", None)


@pytest.mark.parametrize(
    ("totals", "counts", "reason"),
    [
        ([0, 99], [[], [0]], None),
        ([0, 0], [[3], []], None),
        ([0, 0], [[4], []], "bad-charter"),
        ([0, 0], [[1, 1], []], "bad-charter"),
        ([0, 0], [], "bad-charter"),
        ([0, 100], [[], []], "bad-charter"),
        ([-1, 0], [[], []], "bad-charter"),
    ],
)
def test_sequel_must_suit_its_game(totals, counts, reason):
    charter = charter_with(Table(RAMI), {7: [bytes(32), bytes(32), totals, counts, []]})
    assert agreed(log_of([charter])).reason == reason


# Order and evidence


def last_two_swapped(log):
    *before, one, other = records_of(log)
    return log_of([*before, other, one])


def test_open_step_may_lack_any_of_its_entries(signed):
    charter, _, second, _ = records_of(signed.log)
    assert agreed(log_of([charter, second])).awaiting == (0, 2)


def test_entry_out_of_order_closes_its_step_only_if_it_completes_it(signed):
    charter, first, second, third = records_of(signed.log)
    for entries, head in [
        ([first, third, second], signed.referee.head),
        ([second, first, third], signed.referee.id),
    ]:
        verdict = agreed(log_of([charter, *entries]))
        assert (verdict.reason, verdict.step, verdict.head) == ("broken-chain", 0, head)


def test_opening_out_of_order_still_scores_its_round(finished):
    assert agreed(last_two_swapped(finished.log)) == replace(
        judged(finished.log), kind="damaged", reason="broken-chain", step=finished.referee.step - 1
    )


def test_repeated_entry_is_known_before_its_signature_is_checked(signed):
    *records, last = records_of(signed.log)
    unsigned = last[:-64] + bytes(64)
    assert agreed(log_of([*records, last, unsigned])).reason == "broken-chain"
    assert agreed(log_of([*records, unsigned])).reason == "bad-entry"


def test_opening_that_convicts_is_the_head_and_its_round_does_not_count():
    table = Table().run(lambda t: t.view().moves and huit.Draw() not in t.view().moves)
    seat, step = table.turn, table.referee.step
    table.send(table.forge_move(seat, huit.Draw()))
    opening = table.run_to("open").referee.step
    for _ in table.seats:
        table.send(table.seats[table.turn].owed())
    for log in (table.log, last_two_swapped(table.log)):
        verdict = agreed(log)
        assert (verdict.culprit, verdict.step, verdict.rounds) == (seat, step, 0)
        assert verdict.head == table.referee.head_at(opening + 1)


def test_reveal_that_convicts_as_it_closes_is_the_head():
    table = Table().run_to("commit")
    keys, secrets = table.progress.step.round, {0: 5, 1: -5}
    for seat, secret in secrets.items():
        commitment = keys.commitment(table.context(seat), group.times_g(secret), 1)
        table.send(table.forge(seat, commitment))
    for seat, secret in secrets.items():
        table.send(table.forge(seat, elgamal.prove_key(table.context(seat), b"", secret, 1)))
    for log in (table.log, last_two_swapped(table.log)):
        verdict = agreed(log)
        assert (verdict.culprit, verdict.step, verdict.head) == (1, 2, table.referee.head_at(3))


@pytest.mark.parametrize(("step", "reason"), [(1, "two-stories"), (None, "out-of-turn")])
def test_convicting_entry_closes_nothing_and_the_winners_stand(finished, step, reason):
    verdict = agreed(log_of([*records_of(finished.log), finished.forge(0, b"late", step)]))
    assert (verdict.reason, verdict.head) == (reason, finished.referee.head)
    assert (verdict.rounds, verdict.winners) == (1, finished.referee.winners)


# Le Huit


def assert_followed(table):
    """The stranger has asked for the very steps that the table played, and awaits the same."""
    verdict = agreed(table.log)
    assert (verdict.reason, verdict.awaiting) == (None, table.referee.awaiting)


def plays(view, *, twos):
    found = [move for move in view.moves if isinstance(move, huit.Play)]
    return [move for move in found if (move.card.rank == 2) == twos]


def idle(view):
    """The move that plays no card, which is listed last."""
    return view.moves[-1]


def test_lone_discard_is_shuffled_with_no_step():
    def lone_discard(table):
        return any(isinstance(e, Reshuffled) and len(e.stock) == 1 for e in table.referee.history)

    table = Table(HUIT, 6, {"draw": "until"}, seed=1).run(lone_discard).run_to("shuffle")
    assert_followed(table.run_to("move"))


def test_direction_is_reset_for_each_round():
    table = Table(HUIT, 3, {"reverse": "ace", "target": 1000}, seed=2).run_to("open")
    assert table.referee.state.direction == -1
    table.run(lambda t: t.referee.rounds and t.referee.state.turns == 3)
    assert_followed(table)


def test_last_two_adds_to_the_pending_penalty():
    def keeps_twos(view, rng):
        """Seat 0 sheds all but a 2. Seat 1 then plays a 2, for seat 0 to counter."""
        if view.seat == 1:
            wanted = plays(view, twos=len(view.state.hands[0]) == 1) if len(view.hand) > 4 else []
        elif len(view.hand) > 1:
            wanted = plays(view, twos=False)
        else:
            wanted = plays(view, twos=True) if view.state.phase == "counter" else []
        return (wanted or [idle(view)])[0]

    rules = {"stack": "on", "carte": "off", "must_play": "off"}
    table = Table(HUIT, 2, rules, seed=2, character=keeps_twos).run_to("open")
    history = table.referee.history
    *_, before, last = (event for event in history if isinstance(event, huit.Played))
    assert before.seat != last.seat
    owed = huit.penalty(before.card) + huit.penalty(last.card)
    assert owed > huit.penalty(last.card) > 0
    assert [type(event) for event in history[-owed - 2 :]] == [huit.Played] * 2 + [Drew] * owed
    assert_followed(table)


def test_penalty_with_nothing_to_draw_is_still_a_draw_and_no_turn():
    def empties_the_table(view, rng):
        """Seat 0 sheds cards until it can be caught on a 2, while the others hoard the rest."""
        state = view.state
        if state.phase == "window":
            return huit.Silence() if view.seat == state.turn else huit.Catch()
        if view.seat:
            return ((rng.random() < 0.3 and plays(view, twos=False)) or [idle(view)])[0]
        return (plays(view, twos=len(view.hand) == 2) or [idle(view)])[0]

    def penalty_with_no_card(table):
        state = table.referee.state
        return state.phase == "counter" and not state.stock and len(state.pile) == 1

    rules = {"stack": "on", "must_play": "off"}
    table = Table(HUIT, 6, rules, seed=6, character=empties_the_table)
    table.run(penalty_with_no_card)
    before = table.referee.state
    assert table.view().moves[-1] == huit.Draw()
    table.send(table.seats[table.turn].play(huit.Draw()))
    after = table.referee.state
    assert (after.turns, after.hands, after.turn) == (
        before.turns,
        before.hands,
        before.next_seat(),
    )
    assert_followed(table)


def test_500th_card_drops_the_pending_penalty_and_draws_are_not_turns():
    def waits_to_counter(view, rng):
        return ((view.state.turns >= 498 and plays(view, twos=True)) or [idle(view)])[0]

    rules = {"stack": "on", "must_play": "off"}
    table = Table(HUIT, 2, rules, seed=0, character=waits_to_counter).run_to("open")
    assert [type(event) for event in table.referee.history[-2:]] == [huit.Played] * 2
    assert_followed(table)


# Rami


def never_lays(view, rng):
    """Draws and discards until the stock runs out, so that everybody busts; then buys back."""
    return view.moves[-1] if view.state.phase == "meld" else view.moves[0]


@pytest.mark.parametrize("last_move", [rami.BuyBack(), rami.Decline()])
def test_who_is_offered_a_buyback_and_at_what_total_when_everybody_busts(last_move):
    def offer(table):
        return table.referee.state.phase == "buyback" and table.referee.step_kind == "move"

    start = Sequel(bytes(32), bytes(32), (9, 5, 0), ((0,), (), (1,)))
    table = Table(RAMI, 3, {"target": 10}, character=never_lays, continues=start).run(offer)
    verdict = agreed(table.log)
    assert (verdict.rounds, verdict.awaiting) == (1, (1, 2))
    assert min(verdict.totals) >= 10

    # Seat 0 has just gone out, and its 9 counts. In the next round its total no longer does.
    assert table.run_to("commit").referee.state.totals[1:] == (9, 9)
    assert table.run(offer).referee.awaiting == (1,)
    bust = table.referee.state.totals
    table.send(table.seats[1].play(last_move))
    verdict = agreed(table.log)
    assert (verdict.kind, verdict.rounds) == ("finished", 2)
    if last_move == rami.BuyBack():
        assert (verdict.winners, verdict.totals) == ((1,), (bust[0], 9, bust[2]))
    else:
        assert verdict.winners == tuple(seat for seat in (1, 2) if bust[seat] == min(bust[1:]))
