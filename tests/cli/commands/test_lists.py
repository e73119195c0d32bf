"""Stored games and live tables."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from tablee_cli._commands.tables import show
from tablee_cli._session import Session
from tablee_node._storage.disk import RealDisk
from tablee_node._storage.records import SeatRecord, Secrets
from tablee_node._storage.seat_folder import LOG_NAME, SeatFolder, folder_name
from tablee_node.home import Home
from tablee_node.intents import Address, Resume
from tablee_node.snapshots import Listing
from tablee_protocol import Charter, Player, SigningKey

from ..support import COMMAND, LOGS

SECRETS = (b"a" * 32, b"b" * 32)
KITCHEN = Listing(
    room=b"1",
    name="La cuisine",
    game="huit",
    host="Papa",
    players=2,
    capacity=6,
    open=True,
    started=False,
    locked=False,
    compatible=True,
    key=b"",
    addresses=(Address("192.0.2.1", 7878),),
)


def store(table, created, seat=0, **status):
    """A seat in a game at that table, as a node would leave it."""
    keys = [SigningKey(secret).public for secret in SECRETS]
    players = (Player("Léa", keys[0], bytes(32)), Player("Max", keys[1], bytes(32)))
    charter = Charter(game="huit", revision=1, rules={}, players=players, table=table)
    folder = SeatFolder(RealDisk(Home.default().data), folder_name(charter.id, keys[seat]))
    folder.create(SeatRecord(charter, Secrets(SECRETS[seat], bytes(32), b"room"), float(created)))
    folder.update(**status)
    return folder


def test_a_solo_game_is_listed_and_verified_by_default(tablee, tmp_path):
    line = "play --auto expert --bots 1 --pace 0 --rule target=1 --log"
    assert tablee(*line.split(), tmp_path / "log").code == 0
    [game], verdict = tablee("games", "--json").json, tablee("verify", "--json").json
    assert game == {"id": verdict["id"], "game": "huit", "finished": True, "log": game["log"]}
    assert Path(game["log"]).read_bytes() == (tmp_path / "log").read_bytes()
    assert tablee("verify", game["id"][:6].upper(), "--json").json == verdict
    assert f"{game['id'][:8]} Le Huit · solo · finished" in tablee("games").said
    assert tablee("forget", game["id"], "--yes").code == 1


def test_games_are_listed_once_each_and_newest_first(tablee):
    store("Old", 1, finished=True)
    store("New", 2, seat=0)
    store("New", 3, seat=1, rounds=2)
    assert [game["finished"] for game in tablee("games", "--json").json] == [False, True]
    assert "New · stopped in round 3" in tablee("games").out


def test_a_game_is_found_by_its_tables_name(tablee, started):
    folder = store("Chez Léa", 1)
    store("Other", 2)
    shutil.copy(LOGS / "sequel.tablee", Home.default().data / "games" / folder.name / LOG_NAME)
    assert tablee("verify", "chez lea").code == 0
    tablee("resume", "chez", "lea", "--at", "192.0.2.7")
    assert started[0][0] == Resume(folder.name, Address("192.0.2.7", 7878))


def test_a_running_game_is_listed_and_cannot_be_forgotten(tablee):
    folder, other_seat = store("Kitchen", 1), store("Kitchen", 2, seat=1)
    assert folder.claim()
    assert "being played now" in tablee("games").out
    assert "another terminal" in tablee("forget", "kitchen", "-y").err
    assert not other_seat.status().forgotten
    folder.release()


def test_games_are_listed_where_no_lock_can_be_taken(tablee):
    folder = store("Kitchen", 1)
    (Home.default().data / "games" / folder.name / "lock").mkdir()
    result = tablee("games")
    assert (result.code, result.err) == (0, "")
    assert "Kitchen · stopped in round 1" in result.out


@pytest.mark.parametrize(
    ("answer", "code", "forgotten"),
    [("y\n", 0, True), ("Oui\n", 0, True), ("\n", 0, False), ("no\n", 0, False), ("", 1, False)],
)
def test_forget_asks_first(tablee, monkeypatch, answer, code, forgotten):
    seats = [store("Kitchen", 1, seat) for seat in (0, 1)]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(answer.encode())))
    assert tablee("forget", "kitchen").code == code
    assert [seat.status().forgotten for seat in seats] == [forgotten] * 2
    assert len(tablee("games", "--json").json) == 1


def test_tables_with_one_name_or_another_version_are_told_apart(capsys):
    other = replace(KITCHEN, room=b"2", host="Luc", addresses=(Address("192.0.2.2", 4000),))
    tables = [KITCHEN, replace(other, compatible=False, game="{x}\x1b")]
    show(Session.open("en"), tables, as_json=False)
    _, first, second, _, advice = capsys.readouterr().out.splitlines()
    assert " ".join(first.split()) == "La cuisine Le Huit Papa 2/6 open 192.0.2.1:7878"
    assert " ".join(second.split()) == "La cuisine {x} Luc 2/6 incompatible version 192.0.2.2:4000"
    assert "share a name" in advice


@pytest.mark.lan
def test_tables_lists_a_live_table_or_says_what_to_check(lan, english):
    def tables(*options):
        command = lan.on(2, *COMMAND, "tables", *options)
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout

    assert "firewall" in tables("--wait", "0")
    line = "host rami --table Été --players 3 --bots 1 --auto random"
    with subprocess.Popen(lan.on(1, *COMMAND, *line.split()), stdout=subprocess.DEVNULL) as host:
        try:
            [found] = next(filter(None, (json.loads(tables("--json")) for _ in range(20))))
        finally:
            host.kill()
    wanted = {
        "name": "Été",
        "game": "rami",
        "players": 2,
        "open": True,
        "address": "192.0.2.1:7878",
    }
    assert wanted.items() <= found.items()


def test_a_damaged_save_is_named_rather_than_passed_over(tablee):
    folder = store("Salon", 1)
    (Home.default().data / "games" / folder.name / "secret").write_bytes(b"oops")
    listing, resumed = tablee("games", "--json"), tablee("resume")
    assert (listing.code, listing.json, resumed.code) == (0, [], 1)
    assert folder.name in listing.err
    assert folder.name in resumed.err
