"""Passwords, spectators, and who may take which seat."""

import pytest
from msgspec.structs import replace

from tablee_node import commands
from tablee_node._core.limits import MAX_SPECTATORS, SPECTATOR_BYTES
from tablee_node._core.links.messages import (
    Denied,
    Entries,
    Have,
    Knock,
    Welcome,
    read_message,
)
from tablee_node.intents import Join, Watch
from tablee_node.snapshots import Lobby
from tablee_protocol.wire import encode
from tests.node.support import finish, game, let_play, lobby, stop_playing


def refusal(network, machine, intent):
    machine.start(intent)
    network.until(lambda: machine.error, within=10)
    return machine.error.reason


def test_a_password_opens_the_door_and_never_crosses_the_wire():
    network, host = lobby(0, password="crêpe au sucre")
    guest, said = network.machine("guest"), []
    host.on_send = guest.on_send = lambda peer, data: said.append(data) or data
    assert refusal(network, guest, Join("Max", host.address)) == "password-needed"
    assert refusal(network, guest, Watch(host.address, "crêpe")) == "wrong-password"
    assert not any(b"L\xc3\xa9a" in data for data in said)
    guest.start(Join("Max", host.address, "cre\u0302pe au sucre"))
    network.until(lambda: isinstance(guest.stage, Lobby))
    assert not any(b"sucre" in data for data in said)


def test_attempts_are_limited_for_one_host_and_come_back_with_time():
    network, host = lobby(0, password="right")
    guest = network.machine("guest")
    found = [refusal(network, guest, Join("Max", host.address, "wrong")) for _ in range(6)]
    assert found == ["wrong-password"] * 5 + ["too-many-attempts"]
    assert refusal(network, guest, Join("Max", host.address, "right")) == "too-many-attempts"
    other = network.machine("other").start(Join("Zoé", host.address, "right"))
    network.wait(31)
    guest.start(Join("Max", host.address, "right"))
    network.until(lambda: isinstance(guest.stage, Lobby) and isinstance(other.stage, Lobby))


def test_a_table_that_cannot_prove_the_password_is_not_joined():
    network, host = lobby(0)
    guest = network.machine("guest")
    assert refusal(network, guest, Join("Max", host.address, "x")) == "no-password-here"
    host.on_send = lambda peer, data: encode(Welcome(host.core.stage.place.secrets.room, bytes(32)))
    assert refusal(network, guest, Join("Max", host.address, "x")) == "wrong-password"


def test_a_player_comes_back_to_a_table_with_a_password_without_giving_it():
    network, host, guest = game(password="secret", rules={"target": 1})
    host.crash()
    guest.crash()
    host.resume()
    guest.resume()
    stranger = network.machine("stranger")
    assert refusal(network, stranger, Watch(guest.address)) == "password-needed"
    assert finish(network, host, guest)


def test_no_guest_admits_anyone_by_a_password_that_the_host_has_replaced():
    network, host, guest = lobby(password="old")
    host.send_command(commands.SetPassword("new"))
    network.wait(1)
    host.send_command(commands.Start())
    network.until(lambda: guest.table)
    eye = network.machine("eye")
    assert refusal(network, eye, Watch(guest.address, "old")) == "wrong-password"
    eye.start(Watch(host.address, "new"))
    network.until(lambda: eye.table)


def test_an_absent_players_name_does_not_give_its_seat():
    network, host, guest = game()
    guest.crash()
    network.wait(10)
    thief = network.machine("thief").start(Join("Max", host.address))
    network.wait(5)
    assert (thief.table.own, list(host.table.company.absent)) == (None, [1])
    assert [onlooker.name for onlooker in host.table.company.onlookers] == ["Max 2"]


def test_joining_a_game_in_which_one_has_a_seat_resumes_it():
    network, host, guest = game()
    hand = guest.table.view.hand
    guest.crash()
    guest.start(Join("Max", "chez lea"))
    network.until(lambda: guest.table and not guest.table.own.catching_up)
    assert (guest.table.view.hand, guest.table.progress.head) == (hand, host.table.progress.head)


@pytest.mark.parametrize("name", ["huit", "rami"])
def test_a_spectator_who_comes_in_mid_round_sees_all_that_is_public_and_no_hand(name):
    network, host, guest = game(game=name)
    let_play(host, guest)
    network.until(lambda: host.table.progress.step > 25)
    stop_playing(host, guest)
    eye = network.machine("eye").start(Watch("chez lea"))
    network.wait(8)
    assert (eye.table.shown.state, eye.table.shown.history) == (
        host.table.shown.state,
        host.table.shown.history,
    )
    assert eye.table.view is None
    assert eye.table.shown.faces == host.core.stage.game.referee.faces
    assert len(eye.table.shown.faces) < len(host.table.shown.faces)
    assert eye.disk.durable == {}


def test_a_spectator_waits_in_the_lobby_and_outlives_the_node_that_it_watched():
    network, host, guest = lobby(rules={"target": 1})
    eye = network.machine("eye").start(Watch(host.address))
    network.wait(1)
    assert (eye.stage.status, len(host.stage.seats)) == ("waiting", 2)
    host.send_command(commands.Start())
    network.wait(3)
    network.separate([eye], [host])
    log = finish(network, host, guest)
    network.until(lambda: eye.core.stage.log() == log)


def test_a_spectator_is_seen_and_can_chat_but_cannot_hold_the_game_up():
    network, host, guest = game(rules={"target": 1})
    eye = network.machine("eye").start(Watch(host.address, name="Mamie"))
    network.until(lambda: eye.table and guest.table.company.onlookers)
    assert [(o.name, o.waits) for o in guest.table.company.onlookers] == [("Mamie", False)]
    eye.send_command(commands.SetWish("seat"))
    eye.send_command(commands.Say("psst"))
    eye.send(next(iter(eye.wires)), encode(Entries(eye.table.id, (b"junk",), True)))
    network.wait(0.5)
    assert not guest.table.company.onlookers[0].waits
    eye.crash()
    assert finish(network, host, guest)
    assert [(line.name, line.text) for line in guest.chat] == [("Mamie", "psst")]


def test_a_spectator_who_floods_is_dropped():
    network, host, _ = game()
    eye = network.machine("eye").start(Watch(host.address))
    network.until(lambda: eye.table)
    (link,) = eye.wires
    for _ in range(300):
        eye.send(link, encode(Have(eye.core.stage.game.ledger.position())))
    network.wait(0.1)
    assert link not in host.wires


def test_spectators_are_limited():
    network, host = lobby(0)
    for number in range(MAX_SPECTATORS):
        network.machine(f"eye{number}").start(Watch(host.address))
    network.wait(1)
    assert refusal(network, network.machine("more"), Watch(host.address)) == "too-many-spectators"


def test_nothing_but_the_door_is_heard_before_the_door():
    network, host, _ = game()
    eye, answers = network.machine("eye"), []
    host.on_send = lambda peer, data: (peer is eye and answers.append(read_message(data))) or data
    eye.on_send = lambda peer, data: encode(Have(host.core.stage.game.ledger.position()))
    eye.start(Watch(host.address))
    network.wait(3)
    assert (answers, eye.table) == ([], None)


def test_the_password_is_not_stored_as_it_was_typed():
    _, host, guest = game(password="crêpe au sucre")
    for machine in (host, guest):
        assert not any(b"au sucre" in data for data in machine.disk.durable.values())


def test_guesses_from_many_addresses_are_limited_too():
    network, host = lobby(0, password="right")
    guesser, found = network.machine("guesser"), []
    for _ in range(21):
        guesser.host = network.new_host()
        found.append(refusal(network, guesser, Watch(host.address, "wrong")))
    assert found == ["wrong-password"] * 20 + ["too-many-attempts"]


def test_a_new_password_puts_out_whoever_has_no_seat():
    network, host, guest = lobby()
    eye = network.machine("eye").start(Watch(host.address))
    network.wait(1)
    host.send_command(commands.SetPassword("new"))
    network.until(lambda: eye.error)
    assert (eye.error.reason, len(guest.stage.seats)) == ("password-needed", 2)


def test_a_guest_who_never_proved_the_new_password_lets_no_stranger_in():
    network, host, guest = lobby()
    host.send_command(commands.SetPassword("new"))
    network.wait(1)
    host.send_command(commands.Start())
    network.until(lambda: guest.table)
    assert refusal(network, network.machine("eye"), Watch(guest.address)) == "password-needed"


def test_two_tables_with_one_password_store_different_secrets():
    stored = [lobby(0, seed, password="x")[1].core.stage.place.secrets.password for seed in (1, 2)]
    assert stored[0] != stored[1]


@pytest.mark.parametrize("by", ["address", "name"])
def test_a_copied_identity_is_named_as_such(by):
    network, host = lobby(0)
    twin = network.machine("twin")
    twin.disk.durable = dict(host.disk.durable)
    target = host.address if by == "address" else "Chez Léa"
    assert refusal(network, twin, Join("Max", target)) == "same-identity"


@pytest.mark.parametrize("table", [lobby, game])
def test_a_copy_of_a_guests_home_is_told_so_and_evicts_nobody(table):
    network, host, guest = table()
    links = set(guest.wires)
    twin = network.machine("twin")
    twin.disk.durable = {n: data for n, data in guest.disk.durable.items() if "identity" in n}
    assert refusal(network, twin, Join("Zoé", host.address)) == "same-identity"
    assert set(guest.wires) == links


def copy_of(machine):
    twin = machine.network.machine("twin")
    twin.disk.durable = dict(machine.disk.durable)
    return twin


@pytest.mark.parametrize("copied", [0, 1], ids=["host", "guest"])
def test_a_copy_that_resumes_a_seat_in_use_stops_before_it_signs(copied):
    network, *players = game(2)
    network.wait(3)  # The guests dial each other.
    links, twin = set(players[copied].wires), copy_of(players[copied])
    let_play(twin, *players)
    twin.resume()
    network.until(lambda: twin.error, within=15)
    assert twin.error.reason == "seat-in-use"
    assert set(players[copied].wires) == links
    assert not any(player.table.progress.conviction for player in players)


def test_a_copy_that_was_refused_takes_the_seat_once_the_first_computer_has_died():
    network, _, guest = game()
    twin = copy_of(guest).resume()
    network.until(lambda: twin.error, within=15)
    network.wait(5)
    guest.crash()
    twin.resume()
    network.until(lambda: not twin.table.own.catching_up, within=15)


def test_one_players_word_that_a_seat_is_in_use_does_not_stop_a_resumed_node():
    network, _, guest, liar = game(2)
    guest.crash()
    network.wait(10)
    lie = encode(Denied("same-identity"))
    liar.on_send = lambda peer, data: lie if peer is guest else data
    guest.resume()
    network.wait(15)
    assert (guest.error, guest.table.own.catching_up) == (None, False)


def test_a_copy_sits_down_with_a_new_key_and_keeps_the_old_one():
    network, host, guest = lobby()
    twin = network.machine("twin")
    twin.disk.durable = dict(guest.disk.durable)
    twin.start(Join("Zoé", host.address, new_key=True))
    network.until(lambda: [seat.name for seat in host.stage.seats] == ["Léa", "Max", "Zoé"])
    assert guest.disk.durable["identity/1"] in twin.disk.durable.values()


def test_a_guest_who_restarts_before_its_old_link_has_died_is_not_taken_for_a_copy():
    network, host, guest = lobby()
    guest.crash()
    guest.start(Join("Max", host.address))
    network.until(lambda: isinstance(guest.stage, Lobby), within=10)


def test_a_spectator_cannot_make_an_absent_player_seem_present():
    network, host, guest = game()
    said = []
    guest.on_send = lambda peer, data: said.append(data) or data
    guest.send_command(commands.Say("hello"))
    network.wait(5)
    guest.crash()
    host.crash()
    host.resume()
    eye = network.machine("eye").start(Watch(host.address))
    network.wait(10)
    for data in said:
        eye.send(next(iter(eye.wires)), data)
    network.wait(0.5)
    assert (list(host.table.company.absent), host.chat) == ([1], ())


def test_spectators_cannot_draw_more_than_their_share_of_a_nodes_uplink():
    network, host, _ = game()
    eye, sent = network.machine("eye").start(Watch(host.address)), []
    network.wait(3)
    host.on_send = lambda peer, data: sent.append(len(data)) or data
    start = replace(eye.core.stage.game.ledger.position(), step=0, head=eye.table.id)
    for _ in range(450):
        eye.send(next(iter(eye.wires)), encode(Have(start)))
        network.wait(1 / 45)
    assert 10 * SPECTATOR_BYTES < sum(sent) < 14.1 * SPECTATOR_BYTES


def test_a_guest_that_dials_its_own_address_keeps_looking():
    network, _ = lobby(0)
    guest = network.machine("Max")
    context = guest.start(Join("Max", guest.address)).core.context
    guest.tell(lambda core: core.opened(-1, context.key, guest.host, 0, dialled=False))
    answers = []
    guest.send = lambda link, data: answers.append(read_message(data))
    guest.tell(lambda core: core.received(-1, encode(Knock(b"", 0, 1, False))))
    assert answers == [Denied("not-here")]
