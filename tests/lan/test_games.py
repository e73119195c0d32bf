"""Whole games between real processes, through what real networks and real days do to them."""

import json
import subprocess

import pytest

from .conftest import Computer, end_alike, wait_for

pytestmark = pytest.mark.lan
SHORT = ("--rule", "target=1")


def sit_down(computers, *host_options, target="chez lea", pace=0.15):
    """Three players in a game of one round, slow enough to be interrupted."""
    host, *guests = players = computers[:3]
    table = ("--table", "Chez Léa", "--players", 3, "--name", "Léa")
    host.start("host", *table, *(host_options or SHORT), pace=pace)
    for guest, name in zip(guests, ("Max", "Zoé"), strict=True):
        guest.start("join", target, "--name", name, pace=pace)
    return players


def in_mid_round(players):
    for player in players:
        player.is_playing()
    assert not any(player.process.poll() is not None for player in players)
    return players


def test_three_hosts_find_the_table_by_zeroconf_and_play_le_huit(computers):
    eye = computers[3]
    players = sit_down(computers, "huit", "--rule", "target=30", pace=0)
    eye.start("watch", "CHEZ LÉA", auto=None)
    verdict = end_alike(*players)
    assert max(verdict["totals"]) >= 30
    assert {seat["name"] for seat in verdict["seats"]} == {"Léa", "Max", "Zoé"}
    for player in players:
        (stored,) = player.json("games")
        assert (stored["id"], stored["finished"]) == (verdict["id"], True)
        assert player.json("verify") == verdict
    eye.says(verdict["head"])


def test_three_hosts_play_rami_through_buy_backs_and_an_elimination(computers):
    players = sit_down(computers, "rami", "--rule", "target=15", "--rule", "buybacks=1", pace=0)
    end_alike(*players)
    events = [json.loads(line)["event"] for line in players[1].run("export").stdout.splitlines()]
    assert "buyback" in events
    assert events.count("out") >= 2


def test_two_terminals_of_one_account_on_a_machine_with_no_network(computers, tmp_path):
    first = computers[0]
    subprocess.run(first.lan.on(1, "ip", "link", "delete", "eth0"), check=True)
    second = computers[1] = Computer(first.lan, 1, tmp_path / "second", first.home)
    first.start("host", "--players", 2, *SHORT)
    second.start("join")
    assert len({seat["key"] for seat in end_alike(first, second)["seats"]}) == 2


@pytest.mark.parametrize("victims", [[1], [0], [0, 1, 2]], ids=["a guest", "the host", "everyone"])
def test_the_game_goes_on_after_kill_9(computers, victims):
    players = in_mid_round(sit_down(computers))
    for victim in victims:
        players[victim].kill()
    assert players[victims[0]].json("verify")["verdict"] == "unfinished"
    for victim in victims:
        players[victim].start("resume")
    end_alike(*players)


@pytest.mark.parametrize("who", [0, 2], ids=["the host", "a guest"])
def test_a_node_is_unplugged_and_comes_back_with_a_new_address(computers, lan, who):
    players = in_mid_round(sit_down(computers))
    lan.do("unplug", who + 1)
    players[1].says("stopped answering")
    lan.do("readdress", who + 1, 101)
    lan.do("plug", who + 1)
    end_alike(*players)


def test_guests_who_cannot_reach_each_other_play_through_the_host(computers, lan):
    lan.do("isolate", 2, 3)
    end_alike(*sit_down(computers, pace=0))


def test_with_no_multicast_a_table_with_a_password_is_joined_and_resumed_by_address(computers, lan):
    lan.do("no-multicast", 1, 2, 3, 4)
    host, guest, other = computers[:3]
    for computer in (host, guest, other):
        computer.env["TABLEE_PASSWORD"] = "crêpe" if computer is not other else "gaufre"
    host.start("host", "--players", 3, "--bots", 1, "--password", *SHORT, pace=0.15)
    listing = other.run("tables", "--wait", 2)
    assert listing.returncode == 0
    assert "tablee join" in listing.stdout + listing.stderr
    assert other.start("join", "192.0.2.1:7878", "--password").exit_code() == 1
    guest.start("join", "192.0.2.1:7878", "--password", pace=0.15)
    for player in in_mid_round([host, guest]):
        player.kill()
        del player.env["TABLEE_PASSWORD"]
    end_alike(host.start("resume"), guest.start("resume"))


def test_the_others_go_on_without_a_host_who_never_comes_back(computers):
    host, person, other, eye = computers
    host.start("host", "--players", 3, "--name", "Léa", *SHORT, pace=0.15)
    person.start("join", "--name", "Max", auto=None)
    other.start("join", "--name", "Zoé")
    person.is_playing(beyond=30_000)
    host.kill()
    person.says("stopped answering")
    person.type("without")
    other.says("Léa leaves the table")
    wait_for(lambda: person.json("verify")["seatings"])
    host.start("resume").says("without you")
    person.kill()
    verdict = end_alike(person.start("resume"), other)
    assert host.exit_code() == 1
    assert [leaver["name"] for leaver in verdict["seatings"][0]["left"]] == ["Léa"]
    assert [game["id"] for game in other.json("games")] == [verdict["id"]]
    assert eye.json("tables") == []


@pytest.mark.parametrize(
    ("mount", "words"),
    [("size=64k", "disk is full"), ("ro", "not allowed to write")],
    ids=["full", "read-only"],
)
def test_a_bad_disk_gives_a_clear_message(computers, mount, words):
    computer = computers[0]
    computer.home.mkdir()
    play = computer.command("play", "--auto", "random", "--pace", 0)
    script = f'mount -t tmpfs -o {mount} tmpfs "$TABLEE_HOME" && exec "$@"'
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script, "sh", *play],
        env=computer.env,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_a_guest_who_types_the_address_first_leaves_the_port_to_the_host(computers, tmp_path):
    guest = computers[0]
    host = computers[1] = Computer(guest.lan, 1, tmp_path / "second", guest.home)
    guest.start("join", "localhost").says("7878")
    end_alike(guest, host.start("host", "--players", 2, *SHORT))
