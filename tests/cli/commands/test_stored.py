"""Stored games when a file is damaged or in use, a folder cannot be made, or the clock is wrong."""

import errno
import os
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tablee_node._core.game.ledger import Ledger
from tablee_node._storage.disk import RealDisk
from tablee_node._storage.seat_folder import SeatFolder
from tablee_node.home import Home
from tablee_node.names import fingerprint

from ..support import SAMPLES, flipped
from .test_lists import store

FINISHED, UNFINISHED = "bffe", "b40b"
QUICK_GAME = ("play", "--auto=random", "--bots=1", "--pace=0", "--rule=target=1")
HARMS = pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: path.write_bytes(b""),
        Path.unlink,
    ],
    ids=["damaged", "emptied", "missing"],
)


@pytest.fixture
def stored():
    """Copies the sample home, and gives the path of one of a game's files."""
    home = shutil.copytree(SAMPLES / "home", Home.default().data)
    return lambda game, name: next(home.glob(f"games/{game}*")) / name


def test_an_id_after_the_expected_head_is_not_more_of_the_head(tablee, stored):
    head = tablee("verify", FINISHED, "--json").json["head"]
    short = fingerprint(bytes.fromhex(head))
    for typed in ([head[:16]], [head[:20]], [short], short.split(), f"{short}…".split()):
        assert tablee("verify", "--expect", *typed, FINISHED).code == 0
    groups = bytes.fromhex(head[:20]).hex(" ", 2).split()
    assert tablee("verify", FINISHED, "--expect", *groups).code == 0
    assert tablee("verify", "--expect", *groups[:3], FINISHED).code == 2
    assert tablee("verify", "--expect", "0" * 16, FINISHED).code == 1


@pytest.mark.parametrize("count", [5, 9, 13])
def test_a_last_group_that_is_no_stored_id_is_more_of_the_head(tablee, stored, count):
    latest = tablee("verify", "--json")
    groups = bytes.fromhex(latest.json["head"]).hex(" ", 2).split()[:count]
    checked = tablee("verify", "--json", "--expect", *groups)
    assert (checked.code, checked.json) == (latest.code, latest.json)
    wrong = tablee("verify", "--json", "--expect", *groups[:-1], "0000")
    assert (wrong.code, wrong.json["reason"]) == (1, "unexpected-head")


@HARMS
def test_a_game_whose_secret_is_lost_is_checked_and_given_up(tablee, started, stored, harm):
    before = tablee("games", "--json").json
    harm(stored(FINISHED, "secret"))
    harm(stored(UNFINISHED, "secret"))
    listing = tablee("games", "--json")
    assert sorted(map(str, listing.json)) == sorted(map(str, before))
    assert f"tablee forget {UNFINISHED}" in listing.err
    assert tablee("verify", FINISHED).code == 0
    assert tablee("verify", UNFINISHED).code == 3
    refused = tablee("resume", UNFINISHED)
    assert (refused.code, started) == (1, [])
    assert "secret" in refused.err
    assert UNFINISHED in tablee("resume").err
    assert started[0][0].folder.startswith("33f5")
    assert tablee("forget", UNFINISHED, "--yes").code == 0
    assert tablee("games").err == ""


@HARMS
@pytest.mark.parametrize("game", [FINISHED, UNFINISHED])
def test_a_lost_status_is_rebuilt_from_the_log(tablee, stored, game, harm):
    before, status = tablee("games"), stored(game, "status").read_bytes()
    harm(stored(game, "status"))
    assert tablee("games") == before
    assert stored(game, "status").read_bytes() == status


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b""), Path.unlink])
def test_a_lost_log_is_rebuilt_from_the_journal(tablee, stored, harm):
    before = tablee("verify", UNFINISHED, "--json")
    harm(stored(UNFINISHED, "game.tablee"))
    assert tablee("verify", UNFINISHED, "--json") == before


def test_a_damaged_log_that_resuming_would_mend_says_so(tablee, stored):
    log = stored(UNFINISHED, "game.tablee")
    log.write_bytes(damaged := flipped(log.read_bytes()))
    result = tablee("verify", UNFINISHED)
    assert (result.code, log.read_bytes()) == (1, damaged)
    assert f"tablee resume {UNFINISHED}" in result.err


@HARMS
def test_a_finished_solo_game_whose_log_is_lost_does_not_start_again(tablee, started, stored, harm):
    assert tablee("resume", FINISHED).code == 0
    harm(stored(FINISHED, "game.tablee"))
    result = tablee("resume", FINISHED)
    assert (result.code, len(started)) == (1, 1)
    assert "game.tablee" in result.err
    assert "the others" not in result.err


def test_a_game_of_which_nothing_can_be_read_is_given_up(tablee, stored):
    files = list(stored(UNFINISHED, "secret").parent.iterdir())
    for file in files:
        file.write_bytes(b"oops")
    assert f"tablee forget {UNFINISHED}" in tablee("games").err
    assert tablee("forget", UNFINISHED, "--yes").code == 0
    assert tablee("games").err == ""
    assert {file.read_bytes() for file in files} == {b"oops"}


@pytest.mark.parametrize("resumed", [False, True])
def test_a_lost_status_does_not_change_whether_a_game_was_given_up(tablee, stored, resumed):
    tablee("forget", UNFINISHED, "--yes")
    if resumed:
        folder = stored(UNFINISHED, "status").parent.name
        SeatFolder(RealDisk(Home.default().data), folder).update(forgotten=False)
    before = tablee("games", "--json"), Home.default().waiting()
    stored(UNFINISHED, "status").write_bytes(b"")
    assert (tablee("games", "--json"), Home.default().waiting()) == before
    assert ("given up" in tablee("games").out) != resumed


def test_a_damaged_key_is_named_by_its_whole_path(tablee, stored):
    (key := Home.default().data / "identity" / "1").write_bytes(b"oops")
    assert str(key) in tablee(*QUICK_GAME).err


@pytest.mark.parametrize("shift", [-7200, 7200])
def test_games_keep_their_order_when_the_clock_is_set(tablee, started, shift):
    now = time.time()
    folders = [store("A", now), store("B", now + shift), store("C", now + 1)]
    assert [game.folder for game in Home.default().games()] == [f.name for f in folders[::-1]]
    last = store("D", now - 7200)
    tablee("resume")
    assert started[0][0].folder == last.name


def test_resume_takes_the_game_last_played_and_not_the_one_last_begun(tablee, started, stored):
    home = Home.default()
    listed = [game.folder for game in home.games()]
    older = home.games()[2]
    Ledger(older.charter).resume(SeatFolder(RealDisk(home.data), older.folder), [], lambda _: None)
    os.utime(older.log, (0, 0))
    tablee("resume")
    assert started[0][0].folder == older.folder
    assert [game.folder for game in home.games()] == listed


def test_a_log_that_is_open_elsewhere_on_windows_is_named_so(tablee, stored, monkeypatch):
    def replace(draft, path, real=Path.replace):
        if path.name == "game.tablee":
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr("tablee_node._storage.disk.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("tablee_node._storage.disk.time", SimpleNamespace(sleep=lambda _: None))
    for line in (
        ("resume", UNFINISHED, "--auto=random"),
        ("report", FINISHED, "-o", copy := Home.default().data / "game.tablee"),
    ):
        copy.touch()
        result = tablee(*line)
        assert result.code == 1
        assert "another program may have" in result.err.lower()


if os.name == "nt":  # Only Windows refuses a file that is open.

    def test_a_log_that_is_really_open_elsewhere_is_named_so(tablee, stored):
        with stored(UNFINISHED, "game.tablee").open("rb"):
            result = tablee("resume", UNFINISHED, "--auto=random")
        assert result.code == 1
        assert "Another program may have" in result.err


def test_a_home_on_a_drive_that_is_not_there_cannot_be_made(tablee, monkeypatch):
    def mkdir(path, *_, **__):
        raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified")

    monkeypatch.setattr(Path, "is_dir", lambda _: False)
    monkeypatch.setattr(Path, "mkdir", mkdir)
    result = tablee(*QUICK_GAME)
    assert result.code == 1
    assert "cannot be made" in result.err


def test_a_home_where_a_file_stands_cannot_be_made(tablee):
    Home.default().data.touch()
    assert "cannot be made" in tablee(*QUICK_GAME).err
