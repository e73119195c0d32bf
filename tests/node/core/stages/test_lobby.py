"""Finding a table, waiting in its lobby, and starting the game."""

import pytest
from msgspec.structs import replace

from tablee_node import commands
from tablee_node._core.links.messages import Signature
from tablee_node.intents import Host, Join, Options, Solo, Watch
from tablee_node.snapshots import Lobby
from tablee_protocol import SigningKey
from tablee_protocol.wire import encode, read_proposal
from tests.node.support import finish, game, lobby, rewrite_status
from tests.simulation.network import Network


def names(machine):
    return [seat.name for seat in machine.stage.seats]


def test_guests_see_the_hosts_lobby_and_the_host_starts_it():
    network, host, guest = lobby(characters=("random",))
    assert names(guest) == names(host) == ["Léa", "Random", "Max"]
    guest.send_command(commands.Start())
    network.wait(1)
    assert isinstance(guest.stage, Lobby)
    host.send_command(commands.Start())
    network.until(lambda: guest.table and guest.table.progress.activity == "moving")
    assert [player.runner for player in guest.table.charter.players] == [None, 0, None]


def test_a_table_for_one_cannot_start():
    _, host = lobby(0)
    host.send_command(commands.Start())
    assert not host.stage.can_start


def test_a_change_of_rules_asks_each_guest_again():
    network, host, guest = lobby()
    host.send_command(commands.SetRules({"stack": "on"}))
    host.send_command(commands.Start())
    network.wait(1)
    assert (guest.stage.rules["stack"], host.stage.can_start) == ("on", False)
    guest.send_command(commands.SetReady(True))
    network.until(lambda: host.stage.can_start)


def test_an_automatic_guest_is_always_ready():
    network, host, _ = lobby(options=Options(auto="random"))
    host.send_command(commands.SetRules({"stack": "on"}))
    assert not host.stage.can_start
    network.until(lambda: host.stage.can_start)


@pytest.mark.parametrize("change", ["rules", "nonce", "runner", "name", "key"])
def test_a_guest_signs_no_charter_but_the_one_it_agreed_to(change):
    network, host, guest, _ = lobby(2, characters=("random",))

    def alter(peer, status):
        if not status.signed:
            return status
        charter = read_proposal(status.signed.proposal)
        players = list(charter.players)
        seat, fields = {
            "rules": (0, {}),
            "nonce": (2, {"nonce": bytes(32)}),
            "runner": (1, {"runner": 2}),
            "name": (2, {"name": "Other"}),
            "key": (3, {"key": SigningKey(bytes(32)).public}),
        }[change]
        players[seat] = replace(players[seat], **fields)
        rules = charter.rules | ({} if fields else {"target": 1})
        other = replace(charter, players=tuple(players), rules=rules)
        return replace(status, signed=Signature(other.id, encode(other), ()))

    rewrite_status(host, alter)
    host.send_command(commands.Start())
    network.wait(1)
    assert host.core.stage.place.held
    assert (guest.core.stage.place.record.pledge.signed, guest.disk.folders()) == (0, [])


def test_people_with_one_name_are_told_apart_and_names_are_cleaned():
    network, host = lobby(0, characters=("random", "random"))
    network.machine("twin").start(Join("lea", host.address))
    network.wait(1)
    network.machine("odd").start(Join("\x1b[2J\u202eZoé\n", host.address))
    network.wait(1)
    assert names(host) == ["Léa", "Random", "Random 2", "lea 2", "[2JZoé"]


def test_a_full_lobby_says_so_and_keeps_whoever_will_wait():
    network, host, guest = lobby(characters=("random",) * 6)
    late = network.machine("late").start(Join("Late", "chez lea"))
    network.until(lambda: late.error)
    assert late.error.reason == "table-full"
    late.start(Join("Late", host.address, wait=True))
    network.until(lambda: isinstance(late.stage, Lobby) and guest.stage.onlookers)
    assert (late.stage.me, [(o.name, o.waits) for o in guest.stage.onlookers]) == (
        None,
        [("Late", True)],
    )
    guest.quit()
    network.until(lambda: late.stage.me == 7)


def test_the_host_chooses_the_game_and_the_order_of_seats():
    network, host, guest = lobby(characters=("random",))
    host.send_command(commands.SetGame("rami"))
    host.send_command(commands.SetRules({"stack": "on"}))  # Too late: it was for Le Huit.
    host.send_command(commands.MoveSeat(guest.key, 0))
    network.wait(1)
    assert (guest.stage.game.name, names(guest)) == ("rami", ["Max", "Léa", "Random"])
    assert (guest.stage.hosting, host.stage.hosting, host.stage.can_start) == (False, True, False)
    guest.send_command(commands.SetReady(True))
    network.until(lambda: host.stage.can_start)
    host.send_command(commands.Start())
    network.until(lambda: guest.table)
    assert [player.runner for player in guest.table.players] == [None, None, 1]


def test_a_guest_who_is_turned_away_cannot_come_back():
    network, host, guest = lobby()
    host.send_command(commands.Remove(guest.key))
    network.until(lambda: guest.error)
    assert (guest.error.reason, names(host)) == ("turned-away", ["Léa"])
    guest.start(Join("Other name", host.address))
    network.until(lambda: guest.error)
    assert guest.error.reason == "turned-away"


@pytest.mark.parametrize("how", ["crash", "out of range"])
def test_guests_are_told_when_the_host_goes(how):
    network, host, guest = lobby()
    network.separate([host], [guest]) if how == "out of range" else getattr(host, how)()
    network.until(lambda: getattr(guest.stage, "status", None) == "host-lost", within=10)


def test_a_host_who_quits_on_purpose_closes_the_table_for_guests_and_spectators():
    network, host, guest = lobby()
    eye = network.machine("eye").start(Watch(host.address))
    network.wait(1)
    host.quit()
    network.wait(0.1)
    assert guest.error.reason == eye.error.reason == "table-closed"


def test_a_guest_who_vanishes_frees_the_chair():
    network, host, guest = lobby()
    guest.crash()
    network.until(lambda: names(host) == ["Léa"], within=10)


def test_a_game_does_not_start_without_a_guest_who_was_cut_off_just_then():
    network, host, guest = lobby(characters=("random",), rules={"target": 1})
    network.separate([host], [guest])
    host.send_command(commands.Start())
    network.wait(15)
    assert isinstance(host.stage, Lobby)
    network.apart = set()
    network.until(lambda: len(host.stage.seats) == 3 and host.stage.can_start)
    host.send_command(commands.Start())
    assert finish(network, host, guest)


def test_join_with_no_name_takes_the_only_table_even_if_it_is_playing():
    network, host, _ = game()
    late = network.machine("late").start(Join("Zoé"))
    network.until(lambda: late.table and host.table.company.onlookers)
    assert [(o.name, o.waits) for o in host.table.company.onlookers] == [("Zoé", True)]


def test_join_with_no_name_takes_the_only_open_table_or_asks():
    network, first, _ = game()
    second = network.machine("second").start(Host("Noé", "rami", "Salon"))
    guest = network.machine("guest").start(Join("Zoé"))
    network.until(lambda: isinstance(guest.stage, Lobby))
    assert guest.stage.table == "Salon"
    network.machine("third").start(Host("Inès", "huit", "SALON"))
    other = network.machine("other").start(Join("Théo", "salon"))
    network.wait(5)
    assert {table.host for table in other.stage.choices} == {"Noé", "Inès"}
    other.send_command(commands.Pick(next(t for t in other.stage.choices if t.host == "Noé")))
    network.until(lambda: names(second) == ["Noé", "Zoé", "Théo"])
    assert first.table


def test_a_picked_table_is_awaited_and_a_namesake_is_not_taken_for_it():
    network = Network()
    wanted = network.machine("wanted").start(Host("Noé", "huit", "Salon"))
    namesake = network.machine("namesake").start(Host("Inès", "huit", "Salon"))
    guest = network.machine("guest").start(Join("Théo", "Salon"))
    network.wait(5)
    picked = next(table for table in guest.stage.choices if table.host == "Noé")
    wanted.quit()
    guest.send_command(commands.Pick(picked))
    network.wait(15)
    assert (guest.stage.status, names(namesake)) == ("looking", ["Inès"])
    wanted.start(Host("Noé", "huit", "Salon"))
    network.until(lambda: names(wanted) == ["Noé", "Théo"], within=5)


def test_join_keeps_looking_until_the_table_opens():
    network = Network()
    guest = network.machine("guest").start(Join("Max", "Chez Léa"))
    network.wait(30)
    assert guest.stage.status == "looking"
    network.machine("host").start(Host("Léa", "huit", "chez lea"))
    network.until(lambda: isinstance(guest.stage, Lobby), within=3)


def test_a_table_of_another_version_is_listed_as_such_and_not_joined():
    network, host = lobby(0)
    network.multicast = False
    advert = replace(host.core.stage.advert(), version=1, addresses=(host.address,))
    guest = network.machine("guest").start(Join("Max", "Chez Léa"))
    guest.tell(lambda core: core.set_adverts([advert]))
    assert [(table.compatible, table.open) for table in guest.stage.tables] == [(False, False)]
    network.wait(2)
    assert guest.error.reason == "incompatible"


def test_solo_play_deals_at_once_and_never_dials():
    machine = Network().machine("alone")
    machine.dial = None
    machine.start(Solo("Léa", "rami", ("random", "random")))
    machine.network.until(lambda: machine.table.progress.activity == "moving", within=0)
    assert len(machine.table.view.hand) == 7


def test_chat_reaches_everyone_once_through_any_link_and_a_flood_is_slowed():
    network, host, left, right = game(2)
    network.separate([left], [right])
    spectator = network.machine("eye").start(Watch(host.address))
    network.wait(8)
    left.send_command(commands.Say("Bonjour\x1b]0;x\x07 !" + "!" * 500))
    network.wait(1)
    for machine in (host, left, right, spectator):
        assert [(line.name, line.text[:13]) for line in machine.chat] == [("Max", "Bonjour]0;x !")]
        assert len(machine.chat[0].text) == commands.MAX_CHAT
    for number in range(15):
        right.send_command(commands.Say(str(number)))
    network.wait(0.5)
    assert len(left.chat) == 1 + 5
    network.wait(15)
    assert [line.text for line in left.chat[1:]] == [str(number) for number in range(15)]
