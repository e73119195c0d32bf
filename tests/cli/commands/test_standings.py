"""Standings and past games, over homes that hold release 1's games and this one's."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from tablee_cli._commands.menu import menu
from tablee_node._storage.disk import RealDisk
from tablee_node._storage.records import SeatRecord, SeatRecord2, Secrets
from tablee_node._storage.seat_folder import SeatFolder, folder_name
from tablee_node.home import Home
from tablee_protocol import Charter, Leaver, Player, Sequel, SigningKey, verify
from tests.plugins import install_examples

from ..driver.terminal import RIGHT, console, in_a_loop
from ..support import GAMES, LOGS, SAMPLES, spawn

CHRISTMAS = time.mktime((2025, 12, 25, 15, 0, 0, 0, 0, -1))


def person(name, called=None):
    return Player(called or name, SigningKey(name.encode().ljust(32)).public, bytes(32))


def character(name, label):
    return Player(name, SigningKey(os.urandom(32)).public, bytes(32), 0, label)


LEA, MAX, ZOE = map(person, ("Léa", "Max", "Zoé"))


@pytest.fixture
def data():
    return Path(os.environ["TABLEE_HOME"])


def seat_in(data, charter, key, created=CHRISTMAS, **status):
    folder = SeatFolder(RealDisk(data), folder_name(charter.id, key))
    record = SeatRecord2 if charter.format == 2 else SeatRecord
    folder.create(record(charter, Secrets(bytes(32), bytes(32), b"room"), created))
    folder.update(**status)
    return folder


def summary(data, players, totals, game="huit", *, seats=(0,), continues=None, **status):
    """A game as release 1 summed it up. Its log holds nothing that could be checked."""
    players = tuple(replace(player, nonce=os.urandom(32)) for player in players)
    rules = GAMES[game].settle({"target": 100})
    charter = Charter(
        game=game, revision=1, rules=rules, players=players, table="Salon", continues=continues
    )
    status = {"finished": True, "rounds": 2, "totals": totals} | status
    for seat in seats:
        folder = seat_in(data, charter, players[seat].key, **status)
        (data / "games" / folder.name / "game.tablee").write_bytes(b"unread")
    return charter


def sequel_of(charter, totals, *left):
    leavers = tuple(Leaver(player.name, player.key) for player in left)
    return Sequel(charter.id, bytes(32), totals, ((),) * len(totals), leavers)


def logged(data, name):
    """Store a sample log, with nothing but its secret beside it."""
    log = (LOGS / f"{name}.tablee").read_bytes()
    verdict = verify(log, GAMES.values())
    folder = data / "games" / seat_in(data, verdict.charter, verdict.players[0].key).name
    (folder / "game.tablee").write_bytes(log)
    return verdict, folder


def counted(result):
    return [(row["name"], row["wins"], row["games"]) for row in result.json]


def test_an_empty_home_has_no_standings_and_a_wrong_game_is_named(tablee):
    assert tablee("standings", "--json") == (0, "[]\n", "")
    assert "Aucune partie" in tablee("--lang", "fr", "classement").out
    wrong = tablee("standings", "ramy")
    assert (wrong.code, "rami" in wrong.err) == (2, True)


def test_the_sample_home_counts_its_one_finished_game_as_its_log_proves(tablee, data):
    shutil.copytree(SAMPLES / "home", data)
    verdict = tablee("verify", "bffe", "--json").json
    rows = tablee("standings", "--json").json
    assert [row["games"] for row in rows] == [1] * len(verdict["seats"])
    winners = [verdict["seats"][seat]["name"] for seat in verdict["winners"]]
    assert [row["name"] for row in rows if row["wins"]] == winners
    assert [row["key"] for row in rows if not row["character"]] == [verdict["seats"][0]["key"]]
    assert f"won by {winners[0]}" in tablee("games").said


@pytest.mark.parametrize("name", ["huit", "rami", "sequel", "seatings", "cheated", "unfinished"])
def test_a_stored_log_counts_for_those_who_its_verdict_names(tablee, data, name):
    verdict, _ = logged(data, name)
    seats = enumerate(verdict.players if verdict.kind == "finished" else ())
    wanted = [(p.name, int(seat in verdict.winners), 1) for seat, p in seats]
    assert sorted(counted(tablee("standings", "--json"))) == sorted(wanted)


def test_people_go_by_key_and_characters_by_label_and_each_game_counts_once(tablee, data):
    gaston, twin = character("Gaston", "gaston"), character("Gaston 2", "gaston")
    summary(data, [LEA, MAX], (20, 120), seats=(0, 1))
    summary(data, [LEA, MAX, gaston], (30, 30, 101))
    summary(data, [LEA, character("Gaston", "gaston"), twin], (140, 110, 60), "rami")
    summary(data, [person("Max", "Maxime"), person("Other", "Léa")], (5, 9), finished=False)
    summary(data, [ZOE, person("Other", "Léa")], (5, 100), cheated=True)
    assert tablee("standings", "--json").json == [
        {"name": "Léa", "key": LEA.key.hex(), "character": None, "games": 3, "wins": 2},
        {"name": "Gaston", "key": None, "character": "gaston", "games": 2, "wins": 1},
        {"name": "Maxime", "key": MAX.key.hex(), "character": None, "games": 2, "wins": 1},
    ]
    assert counted(tablee("standings", "RAMI", "--json")) == [("Gaston", 1, 1), ("Léa", 0, 1)]
    said = tablee("standings").said
    assert "Le Huit Rami Léa 2 3 2 of 2 0 of 1" in said
    assert "Opponent's wins Maxime 2 2 1 Gaston (bot) 2 1 1 Maxime against" in said


def test_a_game_carried_through_sequels_counts_once_and_says_who_was_replaced(tablee, data):
    odile = character("Odile", "odile")
    first = summary(data, [LEA, MAX, ZOE], (10, 20, 30), finished=False)
    carried = sequel_of(first, (10, 20, 30), MAX)
    second = summary(data, [LEA, odile, ZOE], (15, 40, 60), continues=carried, finished=False)
    last = summary(data, [LEA, odile], (50, 100), continues=sequel_of(second, (15, 40), ZOE))
    summary(data, [LEA, MAX], (100, 0), continues=sequel_of(last, (0, 0), odile))  # A rematch.
    result = tablee("standings", "--json")
    assert counted(result) == [("Max", 1, 1), ("Léa", 1, 2), ("Odile", 0, 1)]
    told = "Max was replaced by Odile from round 3. The game went on without Zoé from round 5."
    assert result.said.endswith(f"25 Dec 2025 · Le Huit · Salon · {last.id[:4].hex()}: {told}")
    assert result.said.count("Salon") == 1
    assert told in tablee("standings").said


def test_seatings_are_told_whether_the_stored_result_is_sound_lost_or_damaged(tablee, data):
    verdict, folder = logged(data, "seatings")
    first, stored = tablee("standings"), (folder / "result").read_bytes()
    for seating in verdict.seatings:
        assert f"from round {seating.round}" in first.said
        assert all(player.name in first.said for player in seating.left)
    (folder / "result").write_bytes(stored[:-1])
    assert (tablee("standings"), (folder / "result").read_bytes()) == (first, stored)
    (folder / "result").unlink()
    (folder / "result").mkdir()  # It can be neither read nor written.
    assert tablee("standings") == first
    (folder / "result").rmdir()
    (folder / "result").write_bytes(stored)
    (folder / "game.tablee").write_bytes(b"unread")
    assert tablee("standings") == first


def test_totals_that_do_not_tell_the_winner_are_not_guessed_from(tablee, data):
    charter = summary(data, [LEA, MAX, ZOE], (101, 130, 120), "rami")
    result = tablee("standings", "--json")
    assert result.json == []
    assert "Not counted" in result.said
    assert charter.id[:4].hex() in result.said


@in_a_loop
async def test_the_menu_shows_standings_by_game_and_past_games_with_their_results(session):
    data = session.home.data
    summary(data, [LEA, MAX], (20, 120))
    summary(data, [LEA, person("Zoé", "<b>{x}\u202e")], (140, 60), "rami")
    async with console(session, menu) as term:
        await term.type("standings")
        await term.until("All games: 2 finished games")
        assert "Léa 1 2 0 of 1 1 of 1" in term.prose
        await term.press(RIGHT)
        assert "Rami: 1 finished game" in term.text
        await term.type("back")
        await term.type("games")
        await term.until("25 Dec 2025 · Le Huit · won by Léa Léa 20, Max 120")
        assert "won by <b>{x} Léa 140, <b>{x} 60" in term.prose


@pytest.mark.parametrize("has_order", [True, False])
def test_old_games_that_wait_are_found_without_opening_the_finished(data, monkeypatch, has_order):
    shutil.copytree(SAMPLES / "home", data)
    home, opened, read = Home(data, data), set(), RealDisk.read
    for _ in range(60):
        summary(data, [LEA, MAX], (20, 120))
    if not has_order:
        (data / "order").unlink()
    waiting = home.waiting()
    monkeypatch.setattr(
        RealDisk, "read", lambda disk, name: opened.add(Path(name).parent) or read(disk, name)
    )
    assert home.recently_waiting() == waiting
    assert (len(waiting), len(opened) < 30) == (3, True)


def test_an_installed_game_counts_by_its_own_winners_and_after_it_is_removed(tablee, tmp_path):
    installed = {"PYTHONPATH": install_examples(tmp_path / "site")}
    short = ("--auto", "random", "--bots", 2, "--pace", 0, "--rule", "target=1", "--name", "Léa")
    assert spawn("play", "tricks", *short, env=installed).returncode == 0
    verdict = json.loads(spawn("verify", "--json", env=installed).stdout)
    highest = max(verdict["totals"])
    seats = zip(verdict["seats"], verdict["totals"], strict=True)
    wanted = [(seat["name"], int(total == highest), 1) for seat, total in seats]
    assert sorted(counted(tablee("standings", "tricks", "--json"))) == sorted(wanted)
