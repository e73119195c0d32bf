"""Silence, crashes, bad disks and old backups."""

import pytest

from tablee_node._core.links.messages import Entries, Note, read_message
from tablee_node._core.timings import BEAT
from tablee_node.characters.huit import grudge
from tablee_node.commands import Play
from tablee_node.intents import Options, Solo, Watch
from tablee_protocol.wire import encode
from tests.node.support import absent, finish, game, let_play, mover, stop_playing
from tests.simulation.network import Network

SHORT = {"target": 1}


def move_once(machine, index=0):
    machine.send_command(Play(machine.table.view.moves[index], machine.table.progress.step))


def test_everyone_sees_within_ten_seconds_who_is_silent_even_through_a_relay():
    network, host, left, right = game(2, characters=("random",))
    network.separate([left], [right])
    network.wait(20)
    assert left.table.company.absent == {}
    right.crash()
    network.until(lambda: all(set(m.table.company.absent) == {3} for m in (host, left)), within=10)
    right.resume()
    network.until(lambda: not any(m.table.company.absent for m in (host, left, right)), within=5)
    host.crash()
    network.until(lambda: set(left.table.company.absent) == {0, 1, 3}, within=10)


def test_an_entry_is_passed_on_only_to_whoever_cannot_have_it_from_its_author():
    network, *machines = game(3)
    author = mover(*machines)
    far, *near = (machine for machine in machines if machine is not author)
    network.separate([author], [far])
    network.wait(15)
    step, sent = author.table.progress.step, []

    def note(peer, data):
        if isinstance(message := read_message(data), Entries):
            sent.extend((peer, entry) for entry in message.entries)
        return data

    for machine in near:
        machine.on_send = note
    move_once(author)
    network.wait(0.03)
    entry = far.core.stage.game.ledger.at(step)[author.table.seat]
    assert {peer for peer, data in sent if data == entry} == {far}


@pytest.mark.parametrize("seed", range(4))
def test_an_entry_withheld_from_one_neighbour_reaches_it_within_a_beat(seed):
    network, *machines = game(2, seed=seed)
    network.wait(3 * BEAT)
    author, step = mover(*machines), machines[0].table.progress.step
    victim = next(machine for machine in machines if machine is not author)
    nothing = encode(Entries(author.table.id, (), False))

    def hide(peer, data):
        return nothing if peer is victim and isinstance(read_message(data), Entries) else data

    author.on_send = hide
    move_once(author)
    network.until(lambda: victim.table.progress.step > step, within=BEAT + 0.1)


def test_where_all_hear_each_other_no_presence_is_passed_on():
    network, host, *_ = game(3)
    network.wait(2 * BEAT)
    authors = []

    def note(peer, data):
        if isinstance(message := read_message(data), Note):
            authors.append(message.key)
        return data

    host.on_send = note
    network.wait(10 * BEAT)
    assert authors == [host.key] * 30


def test_presences_withheld_from_one_neighbour_reach_it_through_another():
    network, liar, victim, _ = game(2)
    nothing = encode(Entries(liar.table.id, (), False))

    def hide(peer, data):
        return nothing if peer is victim and isinstance(read_message(data), Note) else data

    liar.on_send, silences = hide, []
    victim.on_stage = lambda table: silences.extend(table.company.absent)
    network.wait(60)
    assert victim.core.context.links.to(liar.key)
    assert silences == []


def test_a_player_who_quits_is_seen_to_at_once():
    network, host, guest = game()
    guest.quit()
    network.until(lambda: host.table.company.absent, within=0.5)
    assert absent(host.table, "quit") == (1,)


def test_a_node_that_wakes_up_blames_nobody_who_is_there():
    network, sleeper, there, gone = game(2)
    sleeper.tell = lambda job: None
    gone.crash()
    network.wait(20)
    del sleeper.tell
    for wire in list(sleeper.wires.values()):
        wire.cut()
    silences = set()
    sleeper.on_stage = lambda table: silences.update(table.company.absent)
    sleeper._wake = None
    sleeper.tell(lambda core: None)
    assert there.table.company.absent.keys() == {0, 2}
    network.wait(1)
    assert silences == set()
    network.wait(30)
    assert sleeper.table.company.absent.keys() == there.table.company.absent.keys() == {2}


def test_a_move_made_while_disconnected_is_delivered_once():
    network, host, guest = game(rules=SHORT, seed=1)
    network.separate([host], [guest])
    network.wait(30)
    player, step = mover(host, guest), host.table.progress.step
    move_once(player)
    network.wait(30)
    assert sorted(m.table.progress.step for m in (host, guest)) == [step, step + 1]
    entry = player.core.stage.game.ledger.at(step)[player.table.seat]
    network.apart = set()
    assert finish(network, host, guest).count(entry) == 1


@pytest.mark.parametrize("name", ["huit", "rami"])
def test_every_node_restarts_with_its_hand_its_characters_and_the_whole_round(name):
    network, host, guest = game(game=name, characters=("random",), pace=1000)
    let_play(host, guest)
    for machine in (host, guest):
        machine.core.context.pace = 0.1
    network.until(lambda: host.table.progress.step > 20 and host.table.view.moves)
    stop_playing(host, guest)
    network.wait(0.05)
    before = [machine.table.view for machine in (host, guest)]
    host.crash()
    guest.crash()
    network.multicast = False
    network.wait(600)
    guest.resume()
    host.resume()
    network.until(lambda: [machine.table.view for machine in (host, guest)] == before, within=3)


def test_the_power_may_go_during_any_write():
    for writes in range(40):
        network = Network(writes)
        machine = network.machine("alone")
        machine.disk.writes_left = writes
        machine.start(Solo("Léa", "huit", ("random",)), Options(pace=0, auto="random"))
        network.until(lambda machine=machine: machine.core is None)
        if machine.disk.folders():
            machine.resume()
            network.until(lambda machine=machine: machine.table.progress.step > 16)
            assert machine.table.progress.conviction is None


@pytest.mark.parametrize("file", ["journal", "game.tablee", "status"])
@pytest.mark.parametrize("harm", [lambda d: d[:-7], lambda d: d + bytes(99), lambda d: b""])
def test_one_torn_file_loses_nothing(file, harm):
    network, _, guest = game()
    network.wait(BEAT)
    view, log = guest.table.view, guest.core.stage.log()
    guest.disk.append(f"games/{guest.disk.folders()[0]}/game.tablee", b"", durable=True)
    guest.crash()
    folder = f"games/{guest.disk.folders()[0]}/"
    guest.disk.durable[folder + file] = harm(guest.disk.durable[folder + file])
    network.separate([guest], network.machines)
    guest.resume()
    assert guest.table.view.hand == view.hand
    assert guest.disk.read(folder + "game.tablee") == log


def test_a_full_disk_stops_the_node_and_nothing_unstored_is_sent():
    network, host, guest = game(rules=SHORT)
    player, sent = mover(host, guest), []
    player.on_send = lambda peer, data: sent.append(read_message(data)) or data
    stage = player.core.stage
    log, player.disk.full = stage.log(), True
    move_once(player)
    assert (player.error.reason, stage.log()) == ("disk-full", log)
    assert not any(isinstance(message, Entries) for message in sent)
    player.disk.full = False
    player.resume()
    assert finish(network, host, guest)


def test_a_home_restored_from_an_old_copy_adopts_its_entries_and_signs_nothing_twice():
    network, host, guest = game(rules=SHORT | {"must_play": "off"}, seed=1)
    network.wait(BEAT)
    player = mover(host, guest)
    other = host if player is guest else guest
    moves, step, copy = (
        player.table.view.moves,
        player.table.progress.step,
        dict(player.disk.durable),
    )
    assert len(moves) > 1
    move_once(player, 0)
    network.wait(1)
    player.crash()
    player.disk.durable = copy
    network.separate([host], [guest])
    player.resume()
    network.wait(30)
    player.send_command(Play(moves[1], step))
    assert (player.table.own.catching_up, player.table.progress.step, player.table.view.moves) == (
        True,
        step,
        (),
    )
    network.apart = set()
    network.until(lambda: player.table.progress.head == other.table.progress.head)
    assert finish(network, host, guest)


def test_with_no_multicast_and_new_addresses_all_round_one_address_is_enough():
    network, *machines = game(2, rules=SHORT)
    network.multicast = False
    for machine in machines:
        machine.crash()
        machine.host = network.new_host()
    machines[1].resume()
    network.wait(20)
    for machine in machines[::2]:
        machine.resume(at=machines[1].address)
    assert finish(network, *machines)


def test_a_player_who_missed_the_end_gets_it_from_a_finished_game():
    network, host, guest = game(rules=SHORT)
    copy = dict(guest.disk.durable)
    log = finish(network, host, guest)
    assert not any(name.endswith("journal") for name in host.disk.durable)
    host.crash()
    guest.crash()
    guest.disk.durable = copy
    host.resume()
    guest.resume()
    network.until(lambda: guest.core.stage.log() == log and host.table.company.settled)


def test_a_grudge_survives_a_resume():
    network = Network(2)
    machine = network.machine("alone").start(Solo("Léa", "huit", ("odile", "random")))
    let_play(machine)
    network.until(lambda: grudge(machine.table.shown.history, 1) is not None, within=2000)
    foe = grudge(machine.table.shown.history, 1)
    machine.crash()
    machine.resume()
    seat = machine.core.stage.game.seats._seats[1]
    assert grudge(seat.view().history, 1) == foe
    assert machine.core.stage.place.secrets.characters["Odile"] == "odile"


def test_a_changed_bit_in_a_seats_secret_is_named_and_nothing_is_overwritten():
    _, _, guest = game()
    guest.crash()
    name, whole = f"games/{guest.disk.folders()[0]}/secret", dict(guest.disk.durable)
    for place in range(len(whole[name])):
        changed = bytearray(whole[name])
        changed[place] ^= 1 << place % 8
        guest.disk.durable = whole | {name: bytes(changed)}
        assert guest.resume().error.reason == "damaged-save"
        assert guest.disk.durable == whole | {name: changed}


def test_a_log_damaged_in_the_middle_is_kept_aside_and_mended_from_a_peer():
    network, host, guest = game(rules=SHORT)
    log = finish(network, host, guest)
    guest.crash()
    name, damaged = f"games/{guest.disk.folders()[0]}/game.tablee", log[:2000] + b"?" + log[2001:]
    guest.disk.durable[name] = damaged
    guest.resume()
    network.until(lambda: guest.disk.read(name) == log)
    assert [data for n, data in guest.disk.durable.items() if ".damaged-" in n] == [damaged]


def test_a_home_made_character_that_fails_twice_gives_its_seat_to_the_expert(tmp_path, monkeypatch):
    (tmp_path / "clumsy.py").write_text("def bot(view, rng): return 1 / 0")
    monkeypatch.syspath_prepend(tmp_path)
    network = Network()
    machine = network.machine("alone")
    machine.start(Solo("Léa", "huit", ("clumsy:bot",), SHORT), Options(pace=0, auto="random"))
    for _ in range(2):
        network.until(lambda: machine.error)
        assert machine.error.reason == "home-made-failed"
        assert "ZeroDivisionError" in machine.error.detail
        machine.resume()
    network.until(lambda: machine.table.progress.winners is not None)


def test_a_log_at_its_limit_stops_the_node_and_stays_as_it_is(monkeypatch):
    network, host, guest = game()
    player = mover(host, guest)
    log = player.core.stage.log()
    monkeypatch.setattr("tablee_node._core.game.ledger.MAX_LOG", len(log) + 10)
    move_once(player)
    network.wait(1)
    assert player.error.reason == "log-too-large"
    assert player.disk.read(f"games/{player.disk.folders()[0]}/game.tablee") == log


def test_a_move_that_the_disk_took_but_failed_to_flush_is_not_in_the_public_log():
    _, host, guest = game()
    player = mover(host, guest)
    stage, append = player.core.stage, player.disk.append
    log = stage.log()

    def fail_to_flush(name, data, *, durable):
        player.disk.full = durable
        append(name, data, durable=durable)

    player.disk.append = fail_to_flush
    move_once(player)
    assert (player.error.reason, stage.log()) == ("disk-full", log)


def test_only_the_node_that_has_lost_its_network_takes_the_blame():
    network, host, guest = game()
    guest.offline = True
    network.separate([host], [guest])
    network.wait(10)
    assert (absent(guest.table, "offline"), absent(host.table, "silent")) == ((0,), (1,))


def test_a_node_knows_whether_it_still_hears_an_onlooker_at_another_computer():
    network, host, guest = game()
    eye = network.machine("eye").start(Watch(host.address))
    network.until(lambda: host.table.company.onlookers)
    guest.crash()
    network.until(lambda: host.table.company.absent)
    assert host.table.company.hears_elsewhere
    guest.resume()
    network.until(lambda: not host.table.company.absent)
    network.separate([host], [guest, eye])
    network.until(lambda: host.table.company.absent)
    assert not host.table.company.hears_elsewhere
