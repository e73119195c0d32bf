"""People who share a keyboard at a table: each sits, leaves and comes back under their own key."""

import pytest
from msgspec.structs import replace

from tablee_node import commands
from tablee_node._core.links.messages import CompanionStatus
from tablee_node._core.timings import STALL
from tablee_node.commands import OfferSeats, SetWish
from tablee_node.intents import Host, Join, Options, Solo
from tablee_node.snapshots import Lobby
from tablee_protocol import verify
from tests.node.support import (
    agree,
    finish,
    go_on,
    let_play,
    names,
    play_until,
    rewrite_status,
    stop_playing,
)
from tests.node.tally import TALLY
from tests.simulation.network import Network

QUICK = Options(pace=0.1)


@pytest.fixture
def homes(install):
    """Makes a dealt game of Tally, with these people at each computer."""
    install(tally="tests.node.tally:TALLY")

    def homes(*keyboards, characters=(), target=8, password=None, multicast=True):
        network = Network(multicast=multicast)
        (host, *with_host), *guests = keyboards
        seats = sum(map(len, keyboards)) + len(characters)
        opening = Host(host, "tally", "T", characters, {"target": target}, seats, password)
        machines = [network.machine(host).start(replace(opening, companions=(*with_host,)), QUICK)]
        for name, *others in guests:
            join = Join(name, machines[0].address, password, companions=(*others,))
            machines.append(network.machine(name).start(join, QUICK))
            network.wait(0.2)
        network.until(
            lambda: all(m.table and m.table.progress.activity == "moving" for m in machines)
        )
        network.wait(3)
        return network, *machines

    return homes


def key_of(machine, name):
    return next(person.key for person in machine.table.keyboard.people if person.name == name)


def test_two_keyboards_play_one_game_through_a_crash_of_both_and_play_again(homes):
    network, host, guest = homes(["Léa", "Max"], ["Zoé", "Noé"], password="x", multicast=False)
    assert (host.table.local_seats, guest.table.local_seats) == ((0, 1), (2, 3))
    assert (guest.table.company.absent, guest.table.company.onlookers) == ({}, ())
    play_until(network, (host, guest), lambda: host.table.progress.rounds)
    for machine in (host, guest):
        machine.crash()
    host.resume()
    network.until(lambda: set(host.table.company.absent) == {2, 3})
    guest.resume()
    verdict = verify(finish(network, host, guest), [TALLY])
    assert {player.key for player in verdict.charter.players} == host.keys | guest.keys
    stop_playing(host, guest)
    network.wait(1)
    assert host.table.company.settled
    for machine in (host, guest):
        machine.send_command(commands.SetReady(True))
    network.until(lambda: guest.table.id != verdict.charter.id and guest.table.local_seats)
    assert (names(guest), len(guest.disk.folders())) == (["Léa", "Max", "Zoé", "Noé"], 2)


def test_the_first_person_leaves_and_the_other_plays_on_with_her_character(homes):
    network, host, guest = homes(["Léa", "Max"], ["Zoé"], characters=("odile",), target=20)
    host.send_command(SetWish("go", host.key))
    network.until(lambda: host.table.seats.going == guest.table.seats.going == (0,), within=1)
    host.send_command(OfferSeats((0,)))
    agree(network, guest)
    play_until(network, (host, guest), lambda: len(guest.table.players) == 3)
    assert [(p.name, p.runner) for p in guest.table.players[:2]] == [("Max", None), ("Odile", 0)]
    assert (host.table.seat, host.table.wish, host.table.left_out) == (0, "seat", False)
    assert [(o.name, o.waits) for o in guest.table.company.onlookers] == [("Léa", False)]
    for machine in (host, guest):
        machine.crash()
        machine.resume()
    network.until(lambda: [o.waits for o in guest.table.company.onlookers] == [True])
    guest.send_command(OfferSeats(newcomers=((host.key, None),)))
    agree(network, host)
    verdict = verify(finish(network, host, guest), [TALLY])
    assert [player.name for player in verdict.seatings[-1].joined] == ["Léa"]


def test_alone_at_one_keyboard_someone_can_leave_after_a_resume(install):
    install(tally="tests.node.tally:TALLY")
    network = Network()
    machine = network.machine("home").start(Solo("Léa", "tally", (), {}, ("Max",)), QUICK)
    network.until(lambda: machine.table and machine.table.keyboard.wanted)
    machine.crash()
    machine.resume()
    machine.send_command(SetWish("go", key_of(machine, "Max")))
    machine.send_command(OfferSeats((1,), "gaston"))
    verdict = verify(finish(network, machine), [TALLY])
    assert ([s.round for s in verdict.seatings], names(machine)) == ([2], ["Léa", "Gaston"])


@pytest.mark.parametrize("sitting", [["Zoé", "Noé"], ["Noé"]])
def test_latecomers_at_one_keyboard_are_seated_together_or_one_alone(homes, sitting):
    network, host, guest = homes(["Léa"], ["Max"], password="x", multicast=False)
    late = network.machine("late").start(Join("Zoé", host.address, "x", companions=("Noé",)), QUICK)
    network.until(lambda: [o.name for o in guest.table.company.onlookers] == ["Zoé", "Noé"])
    network.wait(1)
    guest.send_command(OfferSeats(newcomers=tuple((key_of(late, name), None) for name in sitting)))
    agree(network, host, late)
    play_until(network, (host, guest, late), lambda: late.table.local_seats)
    for machine in (host, guest, late):
        machine.crash()
    for machine in (host, guest, late):
        machine.resume()
    assert verify(finish(network, host, guest, late), [TALLY]).kind == "finished"
    assert names(host) == ["Léa", "Max", *sitting]


def test_a_keyboard_that_was_left_out_is_told_and_both_its_people_ask_again(homes):
    network, host, guest = homes(["Léa"], ["Zoé", "Noé"])
    guest.crash()
    assert go_on(network, host, stand_in="gaston")[0] == "Léa"
    guest.start(Join("Zoé", host.address))
    network.until(lambda: guest.table and guest.table.left_out)
    network.until(lambda: [o.former_seat for o in host.table.company.onlookers] == [1, 2])


def test_of_two_at_a_keyboard_only_the_one_who_is_awaited_stalls(homes):
    network, _, guest = homes(["Léa", "Max"], ["Zoé"])
    network.wait(STALL + 5)
    assert guest.table.seats.missing == (0,)


def test_a_lobby_with_one_seat_left_turns_two_away_and_names_can_change():
    network = Network()
    host = network.machine("Léa").start(Host("Léa", "huit", "T", players=4, companions=("Max",)))
    three = network.machine("three").start(Join("A", host.address, companions=("B", "C")))
    network.until(lambda: three.error)
    assert three.error.reason == "table-full"
    guest = network.machine("Zoé").start(Join("Zoé", host.address))
    network.until(lambda: isinstance(guest.stage, Lobby) and guest.stage.me)
    guest.send_command(commands.SetName("Léa"))
    host.send_command(commands.SetName("Maxime", host.stage.seats[1].key))
    network.wait(1)
    seats = [(seat.name, seat.ready) for seat in guest.stage.seats]
    assert seats == [("Léa", True), ("Maxime", True), ("Léa 2", True)]
    host.send_command(commands.Say("salut"))
    host.send_command(commands.Remove(host.stage.seats[1].key))
    network.wait(1)
    assert [(line.name, line.text) for line in guest.chat] == [("Léa & Maxime", "salut")]
    assert [(o.name, o.waits) for o in guest.stage.onlookers] == [("Maxime", False)]


def test_a_host_cannot_seat_a_companion_who_only_watches():
    network = Network()
    host = network.machine("Léa").start(Host("Léa", "huit", "T"))
    guest = network.machine("Zoé").start(Join("Zoé", host.address, companions=("Noé",)))
    network.until(lambda: isinstance(guest.stage, Lobby) and len(guest.stage.seats) == 3)
    host.core.stage.lobby.editor.seat_people = lambda names: None
    host.core.stage.lobby._is_ready = lambda key, setup: True
    guest.send_command(SetWish("watch", guest.stage.seats[2].key))
    host.send_command(commands.Start())
    network.wait(10)
    assert guest.core.stage.place.record.pledge.signed == 0


def test_a_node_cannot_speak_for_someone_without_their_signature(homes):
    network, lea, max_, zoe = homes(["Léa"], ["Max"], ["Zoé"])
    signature = zoe.core.context.identity.sign("companion", zoe.core.stage.room, zoe.key)
    false = CompanionStatus(max_.key, signature, "Max", "go", True, False)
    rewrite_status(zoe, lambda _, status: replace(status, companions=(false,)))
    seen = set()
    lea.on_stage = lambda table: seen.update(table.seats.going)
    network.wait(5)
    assert (seen, lea.core.context.links.nodes) == (set(), {})


def test_eight_seats_with_the_longest_names_are_dealt_and_a_watcher_catches_up():
    network, long = Network(), [letter * 40 for letter in "🂡🂢🂣🂤🂥🂦🂧🂨"]
    opening = Host(long[0], "rami", long[0], players=8, companions=(*long[1:3],))
    host = network.machine("host").start(opening)
    guest = network.machine("guest").start(Join(long[3], host.address, companions=(*long[4:],)))
    let_play(host, guest)
    network.until(lambda: guest.table and guest.table.progress.activity == "moving")
    stop_playing(host, guest)
    late = network.machine("late").start(Join("Noé"))
    network.until(lambda: late.table and late.table.progress == host.table.progress)
    assert (names(late), late.table.shown.state.packs) == (long, 2)
