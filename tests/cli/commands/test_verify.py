"""`tablee verify`: exit codes, JSON, and a verdict in words."""

import io

import pytest
from msgspec.structs import replace

from tablee_cli._files.logs import check_log
from tablee_cli._terminal import progress as _progress
from tablee_cli._text.translator import Translator
from tablee_cli._wording.verdict import summary
from tablee_node.names import fingerprint
from tablee_protocol import Verdict

from ..support import LOGS, altered, flipped, recorded

KEYS = [
    *("verdict", "id", "head", "game", "seats", "rounds", "totals", "winners", "continues"),
    *("awaiting", "culprit", "step", "reason", "seatings", "culprit_key"),
]
SEQUEL = LOGS / "sequel.tablee"


@pytest.mark.parametrize(
    ("name", "code"), [("huit", 0), ("rami", 0), ("sequel", 0), ("cheated", 1), ("unfinished", 3)]
)
def test_json_gives_the_verdict_on_record(tablee, name, code):
    result, record = (
        tablee("verify", LOGS / f"{name}.tablee", "--json", "--lang=fr"),
        recorded(name),
    )
    assert (result.code, result.err, list(result.json)) == (code, "", KEYS)
    _, _, game, _, _, players, _, _ = record.pop("charter")
    seats = [{"name": player[0], "key": player[1]} for player in players]
    record |= {"verdict": record.pop("kind"), "game": game, "seats": seats}
    assert {key: result.json[key] for key in record} == record
    assert (result.json["continues"] is None) == (name != "sequel")
    culprit = None if record["culprit"] is None else seats[record["culprit"]]["key"]
    assert (result.json["seatings"], result.json["culprit_key"]) == ([], culprit)


def test_a_sequel_says_what_it_continues_and_who_left(tablee):
    earlier = recorded("unfinished")
    name, key, *_ = earlier["charter"][5][2]
    assert tablee("verify", SEQUEL, "--json").json["continues"] == {
        "id": earlier["id"],
        "head": earlier["head"],
        "totals": earlier["totals"][:2],
        "left": [{"name": name, "key": key}],
    }
    assert (
        f"went on without {name} ({fingerprint(bytes.fromhex(key))})"
        in tablee("verify", SEQUEL).said
    )


@pytest.mark.parametrize(
    ("change", "verdict", "code", "words"),
    [
        (flipped, "damaged", 1, "accuses no player"),
        (lambda log: log + b"\0", "damaged", 1, "changed or added"),
        (lambda log: log[:2000], "unfinished", 3, "in the middle of an entry"),
        (lambda log: log[:20], "unreadable", 2, "cut short"),
        (lambda log: b"", "unreadable", 2, "not a Tablée log"),
        (lambda log: log[:8] + b"\3" + log[9:], "unreadable", 2, "newer Tablée"),
    ],
)
def test_an_altered_log_blames_nobody(tablee, tmp_path, change, verdict, code, words):
    path = altered("sequel", tmp_path, change)
    data, told = tablee("verify", path, "--json"), tablee("verify", path)
    assert (data.code, told.code, list(data.json)) == (code, code, KEYS)
    assert (data.json["verdict"], data.json["culprit"]) == (verdict, None)
    assert words in told.said
    assert "wins" not in told.said


@pytest.mark.parametrize("log", [["missing.tablee"], [LOGS], ["x" * 5000], []])
def test_no_file_is_a_verdict_too(tablee, log):
    result = tablee("verify", *log, "--json")
    assert (result.code, list(result.json)) == (2, KEYS)
    assert [key for key in KEYS if result.json[key]] == ["verdict", "reason"]
    assert result.json["verdict"] == "unreadable"
    assert result.err


def test_words_give_the_result_the_keys_and_the_head(tablee):
    record, said = recorded("sequel"), tablee("verify", SEQUEL).said
    assert said.startswith("✓ Finished")
    assert record["head"] in said
    for seat, (name, key, *_) in enumerate(record["charter"][5]):
        row = f"{name} {record['totals'][seat]} {fingerprint(bytes.fromhex(key))}"
        assert row in said
        assert (f"{row} wins" in said) == (seat in record["winners"])


def test_a_cheat_is_named_with_the_rule(tablee):
    said = tablee("verify", LOGS / "cheated.tablee", "--lang", "fr").said
    assert "Max a triché" in said
    assert "carte jouable" in said
    assert f"étape {recorded('cheated')['step']}" in said


def test_expect_takes_the_head_or_its_beginning(tablee):
    head = recorded("sequel")["head"]
    spaced = fingerprint(bytes.fromhex(head))
    for typed in ([head], [head[:18].upper()], [spaced], spaced.split()):
        assert tablee("verify", "--expect", *typed, SEQUEL).code == 0
    wrong = head[:-1] + ("0" if head[-1] != "0" else "1")
    result = tablee("verify", SEQUEL, "--expect", wrong, "--json")
    assert (result.code, result.json["verdict"]) == (1, "damaged")
    for length in (0, 14, 63):
        assert tablee("verify", SEQUEL, "--expect", head[:length]).code == 2


def test_a_log_cut_short_is_damaged_for_those_who_saw_its_end(tablee, tmp_path):
    path = altered("sequel", tmp_path, lambda log: log[:2000])
    result = tablee("verify", path, "--json", "--expect", recorded("sequel")["head"])
    assert (result.code, result.json["reason"], result.json["awaiting"]) == (
        1,
        "unexpected-head",
        [],
    )


def test_a_log_may_be_piped_in(tablee, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SEQUEL.read_bytes())))
    assert tablee("verify", "-", "--json").json["verdict"] == "finished"


def test_a_terminal_sees_progress_that_is_then_wiped(tablee, monkeypatch):
    monkeypatch.setattr(_progress, "_PATIENCE", 0)
    monkeypatch.setattr(_progress, "_REFRESH", 0)
    assert tablee("verify", SEQUEL).err == ""
    monkeypatch.setattr(_progress, "is_terminal", lambda stream: True)
    result = tablee("verify", SEQUEL, "--json")
    _, first, *_, last, wiped, _ = result.err.split("\r")
    assert (first[-4:], last[-4:], wiped) == ("  0%", "100%", " " * len(last))
    assert result.json["verdict"] == "finished"


def test_a_rematch_that_has_just_begun_is_not_told_as_a_game_that_went_on():
    t = Translator("en")
    charter = check_log(t, SEQUEL).verdict.charter
    rematch = replace(charter, continues=replace(charter.continues, totals=(0, 0)))
    title, *_, origin, without = summary(t, Verdict(kind="unfinished", charter=rematch, rounds=0))
    assert title.endswith("no round finished")
    assert "with everyone at zero" in origin
    assert without.startswith("Played without")
