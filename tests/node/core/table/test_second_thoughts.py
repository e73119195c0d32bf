"""What people agreed to, and where they sat, while others go and come back."""

import pytest

from tablee_node import commands
from tablee_node.commands import OfferSeats, SetReady, SetWish
from tablee_node.intents import Host, Join, Options
from tablee_node.snapshots import Lobby
from tests.node.support import agree, game, go_on, let_play, lobby, names, play_until, tell
from tests.simulation.network import Network

from .cheating import self_conviction
from .test_coming_and_going import latecomer
from .test_next_game import won

ADMITS = Options(auto="random", pace=1, admit=True, patience=0)


def promised(table):
    """Everyone has agreed that Noé takes the character's seat; then Max says that he must go."""
    network, host, guest = table(1, characters=("random",))
    late = latecomer(network, host)
    host.send_command(OfferSeats(newcomers=((late.key, 1),)))
    agree(network, guest, late)
    network.wait(1)
    guest.send_command(SetWish("go"))
    network.wait(1)
    return network, host, guest, late


@pytest.mark.parametrize("stand_in", [None, "gaston"])
def test_a_promised_seat_outlasts_a_leaver_with_no_second_answer(table, stand_in):
    network, host, guest, late = promised(table)
    host.send_command(OfferSeats((2,), stand_in))
    play_until(network, (host, guest, late), lambda: late.table.own)
    assert names(host) == ["Léa", "Noé", "Gaston"][: 3 if stand_in else 2]
    assert host.table.progress.rounds == 1


def test_a_promised_seat_stands_again_when_the_leaver_stays(table):
    network, host, guest, late = promised(table)
    guest.send_command(SetWish("seat"))
    network.until(lambda: host.table.seats.offer and host.table.seats.offer.awaiting == (2,))
    agree(network, guest)
    play_until(network, (host, guest, late), lambda: late.table.own)


def test_a_promised_seat_waits_for_the_next_deal_rather_than_void_a_round(install):
    install(knockout="tests.simulation.tiny_games:KNOCKOUT")
    network, host, max_, zoe = game(2, game="knockout", rules={"target": 2})
    play_until(network, (host, max_, zoe), lambda: host.table.shown.state.calls_left == 2)
    late = latecomer(network, host)
    host.send_command(OfferSeats(newcomers=((late.key, None),)))
    agree(network, max_, zoe, late)
    network.wait(1)
    zoe.crash()
    assert go_on(network, host, max_, stand_in="gaston") == ["Léa", "Max", "Gaston"]
    assert host.core.stage.game.referee.seatings[-1].cut
    network.wait(5)
    play_until(network, (host, max_, late), lambda: late.table.own)
    assert host.table.progress.rounds == 1


def test_a_newcomer_is_asked_again_for_another_seat_than_the_promised_one(table):
    network, host, _, late = promised(table)
    host.send_command(OfferSeats((2,), newcomers=((late.key, 2),)))
    network.wait(5)
    assert late.table.seats.offer.awaiting == (2,)


@pytest.mark.parametrize("answers", [True, False])
def test_admit_gives_a_leavers_seat_to_whoever_waits_unless_they_never_answer(install, answers):
    install(tally="tests.node.tally:TALLY")
    network = Network()
    host = network.machine("Léa").start(Host("Léa", "tally", "T", players=2), ADMITS)
    guest = network.machine("Max").start(Join("Max", host.address))
    network.until(lambda: guest.table and guest.table.view.hand)
    late = latecomer(network, host)
    guest.send_command(SetWish("go"))
    let_play(guest)
    if answers:
        agree(network, late)
    network.until(lambda: names(host)[1] != "Max", within=90)
    assert (host.table.players[1].key == late.key, host.table.progress.rounds) == (answers, 1)


@pytest.mark.parametrize(("way_out", "way_back"), [("go", "join"), ("crash", "resume")])
def test_a_host_who_comes_back_gets_her_own_seat_in_the_same_game(install, way_out, way_back):
    install(tally="tests.node.tally:TALLY")
    network = Network()
    opening = Host("Léa", "tally", "T", ("odile", "random"), {"target": 200}, 4, "x")
    host = network.machine("Léa").start(opening)
    guest = network.machine("Max").start(Join("Max", host.address, "x"), ADMITS)
    play_until(network, [host], lambda: host.table and host.table.progress.rounds)
    key, game_id = host.key, host.table.id
    if way_out == "go":
        host.send_command(SetWish("go"))
        play_until(network, [host], lambda: not host.table.own)
    host.crash() if way_out == "crash" else host.quit()
    network.until(lambda: names(guest)[0] != "Léa")
    host.options = Options(auto="random", pace=1)
    host.resume() if way_back == "resume" else host.start(Join("Léa"))
    network.until(lambda: host.table and names(guest)[0] == "Léa")
    assert (guest.table.id, guest.table.players[0].key) == (game_id, key)


def test_a_returner_is_offered_her_own_seat_after_the_totals_were_carried(table):
    network, lea, max_, zoe = table(characters=("odile",), rounds=1)
    lea_key = lea.key
    tell(zoe, max_, self_conviction(zoe))
    lea.crash()
    network.wait(10)
    go_on(network, max_, stand_in="gaston")
    assert max_.table.charter.continues
    lea.resume()
    network.until(lambda: any(o.key == lea_key for o in max_.table.company.onlookers))
    former = {o.name: o.former_seat for o in max_.table.company.onlookers}
    assert (former["Léa"], names(max_)[:3]) == (0, ["Gaston", "Odile", "Max"])


def test_whoever_was_left_out_is_told_so_no_later_than_any_offer(install):
    install(tally="tests.node.tally:TALLY")
    network = Network()
    host = network.machine("Léa").start(Host("Léa", "tally", "T", (), {"target": 200}, 2), ADMITS)
    guest = network.machine("Max").start(Join("Max", host.address))
    network.until(lambda: guest.table and guest.table.view.moves)
    guest.crash()
    network.until(lambda: names(host)[1] != "Max")
    seen = []
    guest.on_stage = lambda table: seen.append((bool(table.own), table.left_out))
    guest.resume()
    agree(network, guest)
    network.until(lambda: guest.table.own)
    assert set(seen) == {(True, False), (False, True)}


def test_ready_for_a_lobby_that_has_changed_since_it_was_seen_is_not_ready():
    network, host, guest = lobby()
    seen = guest.stage.id
    host.send_command(commands.SetRules({"target": 7}))
    network.wait(1)
    guest.send_command(SetReady(True, seen))
    assert not guest.stage.seats[1].ready
    seen = guest.stage.id
    host.send_command(commands.AddCharacter("random"))
    network.wait(1)
    guest.send_command(SetReady(True, seen))
    assert guest.stage.seats[1].ready


def test_an_offer_made_for_seats_that_have_since_changed_is_dropped(table):
    network, host, max_, zoe, noe = table(3)
    seen = host.table.players
    max_.quit()
    go_on(network, host, zoe, noe)
    zoe.quit()
    network.wait(1)
    host.send_command(OfferSeats((1,), among=seen))
    assert host.table.seats.offer is None
    host.send_command(OfferSeats((1,), among=host.table.players))
    assert host.table.seats.offer


def test_two_groups_that_went_on_apart_find_each_other_and_are_told(table):
    network, host, max_, zoe, noe = table(3)
    network.separate([host, max_], [zoe, noe])
    go_on(network, host, max_)
    go_on(network, zoe, noe)
    network.wait(20)
    network.apart = set()
    network.until(lambda: zoe.table.company.apart == ("Léa", "Max"), within=20)
    network.until(lambda: host.table.company.apart == ("Noé", "Zoé"), within=20)
    zoe.send_command(SetWish("seat"))
    network.until(lambda: names(zoe) == ["Léa", "Max"])


def test_a_lobby_says_what_its_player_wishes_and_its_first_host_always_sits():
    network, host, guest = lobby()
    for machine in (host, guest):
        machine.send_command(SetWish("watch"))
    network.wait(1)
    assert [(m.stage.wish, m.stage.me) for m in (host, guest)] == [("seat", 0), ("watch", None)]


@pytest.mark.parametrize("way_back", ["resume", "join", "wish"])
def test_a_former_host_who_comes_back_leaves_the_lobby_to_its_new_host(table, way_back):
    network, host, max_, zoe = won(table)
    host.send_command(SetWish("watch")) if way_back == "wish" else host.quit()
    network.until(lambda: max_.table.lobby.hosting)
    max_.send_command(commands.SetRules({"target": 7}))
    hosts = set()
    zoe.on_stage = lambda table: hosts.add(table.lobby.seats[table.lobby.host].name)
    network.wait(1)
    hosts.clear()
    {
        "resume": host.resume,
        "join": lambda: host.start(Join("Léa")),
        "wish": lambda: host.send_command(SetWish("seat")),
    }[way_back]()
    network.wait(15)
    shown = host.stage if isinstance(host.stage, Lobby) else host.table.lobby
    assert (hosts, shown.me, shown.hosting, shown.rules) == ({"Max"}, 2, False, {"target": 7})


@pytest.mark.parametrize("change", [commands.SetGame("huit"), commands.SetRules({"target": 2})])
def test_an_unattended_guest_stays_only_for_the_same_game_and_rules(table, change):
    network, host, guest = table(1, rules={"target": 1})
    guest.quit()
    guest.options = Options(auto="random", pace=0.1, games=3)
    guest.resume()
    let_play(host)
    network.until(lambda: host.table.lobby and host.table.lobby.can_start)
    host.send_command(change)
    network.wait(5)
    assert (host.table.lobby.can_start, guest.table.wish) == (False, "seat")
    host.send_command(SetReady(True))
    network.wait(5)
    assert (guest.table.wish, len(guest.disk.folders())) == ("go", 1)


def test_whoever_is_put_out_with_no_event_waits_for_the_next_game(install):
    install(knockout="tests.simulation.tiny_games:KNOCKOUT")
    network, *machines = game(2, game="knockout", rules={"target": 1})
    play_until(network, machines, lambda: machines[0].table.shown.state.out)
    (out,) = (m for m in machines if m.table.seat in m.table.shown.state.out)
    first, second = (machine for machine in machines if machine is not out)
    first.send_command(OfferSeats())
    agree(network, second)
    network.until(lambda: len(names(first)) == 2)
    out.send_command(SetWish("seat"))
    network.wait(5)
    first.send_command(OfferSeats(newcomers=((out.key, None),)))
    network.wait(5)
    assert first.table.seats.offer is None
