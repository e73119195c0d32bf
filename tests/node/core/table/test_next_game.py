"""From one game to the next, and a game's start surviving any crash."""

from pathlib import Path

import pytest

from tablee_node import commands
from tablee_node._storage.table_file import TABLES_NAME
from tablee_node.intents import Host, Join, Options, Resume, Solo, Watch
from tablee_node.snapshots import Lobby
from tablee_protocol import verify
from tests.node.core.game.test_ending import stored
from tests.node.support import finish, lobby, names, stop_playing
from tests.node.tally import TALLY
from tests.simulation.network import Network

SHORT = {"target": 1}


def won(table, guests=2, **host):
    network, *machines = table(guests, rules=SHORT, **host)
    finish(network, *machines)
    stop_playing(*machines)
    network.wait(1)
    return network, *machines


def play_again(network, *machines):
    old = machines[0].table.id
    for machine in machines:
        machine.send_command(commands.SetReady(True))
    network.until(lambda: all(m.table and m.table.id != old and m.table.own for m in machines))


def test_the_same_again_takes_one_word_from_each_and_carries_nothing(table):
    network, host, max_, zoe = won(table, characters=("random",))
    eye, first = network.machine("eye").start(Watch(zoe.address)), host.table
    for machine in (host, max_):
        machine.send_command(commands.SetReady(True))
    network.wait(10)
    assert [seat.ready for seat in zoe.table.lobby.seats] == [True, True, True, False]
    play_again(network, zoe)
    charter = zoe.table.charter
    assert (charter.continues, charter.follows.id, names(zoe)) == (None, first.id, names(host))
    network.until(lambda: eye.table and eye.table.id == charter.id)


def test_the_table_goes_on_to_another_game_when_its_first_host_has_gone(table):
    network, host, max_, zoe = won(table, characters=("odile",))
    host.quit()
    network.until(lambda: max_.table.lobby.hosting)
    zoe.send_command(commands.SetReady(True))
    late = network.machine("late").start(Join("Noé"))
    network.until(lambda: isinstance(late.stage, Lobby) and late.stage.me is not None)
    max_.send_command(commands.SetGame("huit"))
    max_.send_command(commands.SetReady(True))
    network.wait(5)
    assert (zoe.table.lobby.game.name, zoe.table.lobby.can_start) == ("huit", False)
    late.send_command(commands.SetReady(True))
    play_again(network, zoe)
    assert [(p.name, p.runner) for p in zoe.table.players] == [
        ("Odile", 1),
        ("Max", None),
        ("Zoé", None),
        ("Noé", None),
    ]
    host.start(Join("Léa"))
    network.until(lambda: host.table and host.table.id == zoe.table.id)
    network.until(lambda: [o.waits for o in zoe.table.company.onlookers] == [True])


def test_whoever_only_watches_the_next_game_holds_nobody_up(table):
    network, host, max_, zoe = won(table)
    zoe.send_command(commands.SetWish("watch"))
    network.wait(1)
    play_again(network, host, max_)
    network.until(lambda: zoe.table.id == host.table.id)
    assert (zoe.table.own, names(zoe)) == (None, ["Léa", "Max"])


def test_solo_play_goes_on_at_once_with_a_fresh_deal_and_leaves_no_table_behind():
    network = Network()
    machine = network.machine("alone").start(
        Solo("Léa", "huit", ("random",), SHORT), Options(pace=0)
    )
    network.until(lambda: machine.table.view.hand)
    first = machine.table.view.hand
    finish(network, machine)
    stop_playing(machine)
    machine.send_command(commands.SetReady(True))
    network.until(lambda: machine.table.progress.winners is None and machine.table.view.hand, 1)
    assert machine.table.view.hand != first
    assert not any(name.startswith(TABLES_NAME) for name in machine.disk.durable)


@pytest.mark.parametrize("restart", [False, True])
def test_a_player_who_missed_the_end_gets_it_although_the_table_has_gone_on(table, restart):
    network, host, guest = table(1, characters=("random",), rules=SHORT)
    copy = dict(guest.disk.durable)
    log = finish(network, host, guest)
    stop_playing(host, guest)
    guest.crash()
    network.wait(10)
    play_again(network, host)
    if restart:
        host.crash()
        host.resume()
    guest.disk.durable = copy
    guest.resume()
    network.until(lambda: guest.table.id == host.table.id)
    assert guest.disk.read(f"games/{guest.disk.folders()[0]}/game.tablee") == log


def test_a_home_restored_from_before_a_game_finds_its_seat_in_it(table):
    network, host, guest = table(1, rules=SHORT)
    copy = dict(guest.disk.durable)
    finish(network, host, guest)
    stop_playing(host, guest)
    network.wait(1)
    play_again(network, host, guest)
    network.wait(2)
    guest.crash()
    guest.disk.durable = copy
    guest.resume()
    network.until(lambda: guest.table.id == host.table.id and guest.table.own)
    assert finish(network, host, guest)


@pytest.mark.parametrize(("victim", "way_back"), [(0, "resume"), (1, "resume"), (1, "join")])
def test_the_power_may_go_at_any_write_as_the_first_game_starts(table, tmp_path, victim, way_back):
    for writes in range(12):
        network, *machines = lobby(1, writes, game="tally", rules=SHORT, players=3)
        machines.append(network.machine("Zoé").start(Join("Zoé", machines[0].address)))
        machine = machines[victim]
        network.until(lambda: len(machines[0].stage.seats) == 3)  # noqa: B023
        machine.disk.writes_left = writes
        network.until(lambda: machine.core is None)  # noqa: B023
        network.wait(10)
        home = stored(machine, tmp_path / str(writes))
        if way_back == "join":
            machine.start(Join(machine.name, machines[0].address))
        else:
            machine.start(Resume(home.lobby_to_resume() or home.to_resume().folder))
        assert verify(finish(network, *machines), [TALLY]).kind == "finished"


def test_a_guest_whose_disk_is_full_as_the_game_starts_gets_its_seat_afterwards(table, tmp_path):
    network, host, guest = lobby(game="tally", rules=SHORT, characters=("random",))
    guest.disk.full = True
    host.send_command(commands.Start())
    network.wait(15)
    assert (guest.error.reason, type(host.stage)) == ("disk-full", Lobby)
    guest.disk.full = False
    guest.start(Resume(stored(guest, tmp_path).lobby_to_resume()))
    network.until(lambda: len(host.stage.seats) == 3 and host.stage.can_start)
    host.send_command(commands.Start())
    assert finish(network, host, guest)


def test_leaving_a_lobby_leaves_nothing_to_resume(tmp_path):
    _, _, guest = lobby()
    guest.quit()
    assert [Path(name).parts[0] for name in guest.disk.durable] == ["identity"]


def test_unattended_nodes_stay_for_their_games_and_admit_whoever_asks(install):
    install(tally="tests.node.tally:TALLY")
    network, options = Network(), Options(auto="random", pace=1, games=2, admit=True)
    host = network.machine("Léa").start(Host("Léa", "tally", "T", ("random",), {}, 3), options)
    guest = network.machine("Max").start(Join("Max"), options)
    network.until(lambda: guest.table and guest.table.progress.rounds)
    late = network.machine("Zoé").start(Join("Zoé"), options)
    network.until(lambda: all(m.table and m.table.wish == "go" for m in (host, guest, late)), 600)
    assert names(host) == ["Léa", "Zoé", "Max"]
    assert len({m.core.stage.log() for m in (host, guest, late)}) == 1
    assert [len(m.disk.folders()) for m in (host, guest, late)] == [2, 2, 2]


@pytest.mark.parametrize("patience", [None, 20])
def test_an_unattended_node_replaces_a_silent_seat_only_when_told_to(install, patience):
    install(tally="tests.node.tally:TALLY")
    options = Options(auto="random", pace=1, patience=patience)
    network, host, max_, zoe = lobby(2, options=options, game="tally", players=3)
    network.until(lambda: host.table and host.table.progress.rounds)
    zoe.crash()
    network.until(lambda: host.table.company.absent)
    network.wait(18)
    assert names(host)[2] == "Zoé"
    network.wait(10)
    assert [m.table.players[2].runner is not None for m in (host, max_)] == [bool(patience)] * 2


def test_whoever_was_leaving_as_the_game_ended_can_still_play_again(table):
    network, host, guest = table(1, rules=SHORT)
    for machine in (host, guest):
        machine.send_command(commands.SetWish("go"))
    finish(network, host, guest)
    network.wait(1)
    play_again(network, host, guest)
    assert names(guest) == ["Léa", "Max"]
