"""The round goes on when someone vanishes."""

import pytest

from tablee_node.commands import OfferSeats
from tablee_node.intents import Options
from tablee_protocol import verify
from tablee_protocol.huit import HUIT
from tests.node.core.table.test_coming_and_going import latecomer
from tests.node.support import agree, finish, game, go_on, names, play_until
from tests.simulation.tiny_games import KNOCKOUT


@pytest.fixture
def knockout(install):
    """Makes a game in which a first call has been made."""
    install(knockout="tests.simulation.tiny_games:KNOCKOUT")

    def knockout(guests=2, until=lambda state: True, **host):
        network, *machines = game(guests, game="knockout", rules={"target": 2}, **host)

        def is_time():
            state = machines[0].table.shown.state
            return state.calls_left == 2 and until(state)

        play_until(network, machines, is_time)
        network.wait(3)
        return network, *machines

    return knockout


def last_seating(machine):
    return machine.core.stage.place.ledger.referee.seatings[-1]


def dealt_again(network, *machines):
    network.until(lambda: all(m.table.progress.activity == "moving" for m in machines))


def test_the_others_keep_their_hands_when_the_host_and_its_character_vanish():
    network, host, max_, zoe = game(2, characters=("odile",), rules={"target": 1})
    play_until(network, (host, max_, zoe), lambda: len(host.table.shown.history) > 6)
    host.crash()
    network.until(lambda: max_.table.seats.missing)
    assert max_.table.seats.keeps_round
    before = [(m.table.view.hand, m.table.shown.state) for m in (max_, zoe)]
    assert go_on(network, max_, zoe, stand_in="gaston") == ["Gaston", "Odile", "Max", "Zoé"]
    assert [(m.table.view.hand, m.table.shown.state) for m in (max_, zoe)] == before
    verdict = verify(finish(network, max_, zoe), [HUIT])
    assert (verdict.kind, verdict.rounds, len(verdict.seatings)) == ("finished", 1, 1)
    assert verdict.seatings[0].cut


def test_someone_who_waits_takes_the_seat_with_a_hand_of_the_same_size(knockout):
    network, host, guest = knockout(1)
    late = latecomer(network, host)
    guest.crash()
    network.until(lambda: host.table.seats.missing)
    host.send_command(OfferSeats((1,), newcomers=((late.key, 1),)))
    network.until(lambda: late.table.seats.offer)
    assert late.table.seats.offer.outcome.cut
    agree(network, late)
    network.until(lambda: late.table.own and late.table.view.hand)
    assert (len(late.table.view.hand), late.table.shown.state.calls_left) == (1, 2)
    assert verify(finish(network, host, late), [KNOCKOUT]).kind == "finished"


def test_two_leavers_are_replaced_at_once(knockout):
    network, host, *guests = knockout(3)
    guests[0].crash()
    guests[1].crash()
    go_on(network, host, guests[2], stand_in="gaston")
    assert (len(last_seating(host).newcomers), bool(last_seating(host).cut)) == (2, True)


def test_a_third_leaver_in_one_round_has_it_dealt_again(knockout):
    network, *machines = knockout(3, pace=60)
    kept = []
    for stand_in in ("gaston", "odile", "odile"):
        machines.pop().crash()
        network.until(lambda: machines[0].table.seats.missing)
        kept.append(machines[0].table.seats.keeps_round)
        go_on(network, *machines, stand_in=stand_in)
        assert bool(last_seating(machines[0]).cut) == kept[-1]
        dealt_again(network, *machines)
    assert kept == [True, True, False]


def test_dropping_the_seat_deals_the_round_again(knockout):
    network, host, max_, zoe = knockout()
    zoe.crash()
    assert go_on(network, host, max_) == ["Léa", "Max"]
    assert (last_seating(host).cut, last_seating(host).afresh) == (None, True)


def test_someone_who_is_out_and_has_gone_home_is_not_asked(knockout):
    network, *machines = knockout(3, until=lambda state: len(state.out) == 1)
    (out,) = machines[0].table.shown.state.out
    gone_home = machines.pop(out)
    gone_home.quit()
    machines.pop().crash()
    go_on(network, *machines, stand_in="gaston")
    assert last_seating(machines[0]).cut
    assert names(machines[0])[out] == gone_home.name
    assert finish(network, *machines)


def test_someone_who_is_out_and_still_looks_on_follows_the_cut(knockout):
    network, *machines = knockout(3, until=lambda state: len(state.out) == 1)
    (out,) = machines[0].table.shown.state.out
    onlooker = machines.pop(out)
    machines.pop().crash()
    go_on(network, *machines, stand_in="gaston")
    assert finish(network, onlooker, *machines)


def test_a_character_that_is_out_outlives_its_computer(knockout):
    network, host, *guests = knockout(until=lambda state: state.out, characters=("odile",), seed=2)
    assert host.table.shown.state.out == {1}
    host.crash()
    assert go_on(network, *guests, stand_in="gaston") == ["Gaston", "Odile", "Max", "Zoé"]
    assert last_seating(guests[0]).cut
    assert finish(network, *guests)


def test_a_leaver_who_wakes_up_watches_and_sits_again_at_the_next_deal(knockout):
    network, host, max_, zoe = knockout()
    zoe.crash()
    go_on(network, host, max_, stand_in="gaston")
    zoe.resume()
    network.until(lambda: any(o.waits for o in host.table.company.onlookers))
    (onlooker,) = host.table.company.onlookers
    assert (zoe.table.own, onlooker.former_seat, onlooker.left_this_round) == (None, 2, True)
    host.send_command(OfferSeats(newcomers=((zoe.key, 2),)))
    agree(network, max_, zoe)
    assert not zoe.table.seats.offer.at_once
    verdict = verify(finish(network, host, max_, zoe), [KNOCKOUT])
    assert [(s.round, s.joined[0].name) for s in verdict.seatings] == [(1, "Gaston"), (2, "Zoé")]


def test_a_leaver_is_not_given_another_leavers_seat_in_the_same_round(knockout):
    network, host, max_, zoe = knockout()
    zoe.crash()
    go_on(network, host, max_, stand_in="gaston")
    zoe.resume()
    max_.crash()
    network.until(lambda: host.table.seats.missing and host.table.company.onlookers)
    host.send_command(OfferSeats((1,), newcomers=((zoe.key, 1),)))
    assert host.table.seats.offer is None


def test_the_stand_ins_seat_can_be_dropped_at_the_next_deal(knockout):
    network, host, max_, zoe = knockout()
    zoe.crash()
    go_on(network, host, max_, stand_in="gaston")
    assert host.table.seats.stand_ins == (2,)
    max_.quit()
    max_.options = Options("random", 0.1)
    max_.resume()
    network.wait(3)
    host.send_command(OfferSeats((2,)))
    play_until(network, [host], lambda: host.table.progress.rounds)
    assert names(host) == ["Léa", "Max"]


def test_a_node_that_crashes_during_the_cut_comes_back_with_its_hand(knockout):
    network, host, max_, zoe = knockout()
    hand = max_.table.view.hand
    zoe.crash()
    go_on(network, host, max_, stand_in="gaston")
    network.until(lambda: max_.core.stage.game.referee.step_kind == "untag")
    max_.crash()
    max_.resume()
    dealt_again(network, host, max_)
    assert max_.table.view.hand == hand
    assert finish(network, host, max_)
