"""`tablee export`, and what it and `tablee replay` do with logs that are not whole."""

import json

import pytest

from ..support import LOGS, altered, flipped


def events(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("name", "code"), [("huit", 0), ("rami", 0), ("sequel", 0), ("unfinished", 0), ("cheated", 1)]
)
def test_export_gives_the_events_on_record(tablee, name, code):
    result = tablee("export", LOGS / f"{name}.tablee", "--lang", "fr")
    assert result.code == code
    assert events(result.out) == events((LOGS / f"{name}.export.jsonl").read_text(encoding="utf-8"))
    assert bool(result.err) == (name in ("unfinished", "cheated"))


@pytest.mark.parametrize("command", ["export", "replay"])
@pytest.mark.parametrize(("change", "code"), [(flipped, 1), (lambda log: b"hello", 2)])
def test_nothing_is_shown_of_a_damaged_log(tablee, tmp_path, command, change, code):
    result = tablee(command, altered("sequel", tmp_path, change))
    assert (result.code, result.out) == (code, "")
    assert result.err.startswith("Damaged" if code == 1 else "Unreadable")


def test_replay_says_when_no_round_was_played(tablee, tmp_path):
    result = tablee("replay", altered("sequel", tmp_path, lambda log: log[:2000]))
    assert result.code == 1
    assert "No round" in result.err
