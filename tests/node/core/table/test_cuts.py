"""The round goes on when someone vanishes."""

import pytest

from tablee_node._core.timings import STALL
from tablee_node.commands import AnswerOffer, OfferSeats, SetWish, StepAway
from tablee_node.intents import Options
from tablee_protocol import verify
from tablee_protocol.huit import HUIT
from tests.node.core.table.test_coming_and_going import latecomer
from tests.node.support import agree, finish, game, go_on, let_play, mover, names, play_until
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


def referee_of(machine):
    return machine.core.stage.place.ledger.referee


def last_seating(machine):
    return referee_of(machine).seatings[-1]


def vanish_at(network, host, guest, kind, holds=lambda state: True):
    """The guest loses power just as the host awaits it for a step of that kind."""
    referee, seat = referee_of(host), guest.table.seat
    network.until(
        lambda: referee.step_kind == kind and seat in referee.awaiting and holds(referee.state), 900
    )
    guest.crash()
    network.until(lambda: host.table.seats.missing)
    assert referee.step_kind == kind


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


@pytest.mark.parametrize("way", ["quits", "keeps the table waiting"])
def test_the_round_goes_on_without_someone_who(knockout, way):
    network, *machines = knockout()
    leaver = mover(*machines)
    others = [machine for machine in machines if machine is not leaver]
    hands = [machine.table.view.hand for machine in others]
    leaver.quit() if way == "quits" else network.wait(STALL)
    go_on(network, *others, stand_in="gaston")
    assert last_seating(others[0]).cut
    assert [machine.table.view.hand for machine in others] == hands


@pytest.mark.parametrize(("kind", "phase"), [("share", "drawn"), ("move", "window")])
def test_the_round_goes_on_from_a_draw_or_a_window_for_calls(kind, phase):
    network, host, guest = game(rules={"target": 1})
    let_play(host, guest)
    vanish_at(network, host, guest, kind, lambda state: state.phase == phase)
    state = host.table.shown.state
    go_on(network, host, stand_in="gaston")
    assert (last_seating(host).cut.hands, host.table.shown.state) == (state.hands, state)
    assert verify(finish(network, host), [HUIT]).kind == "finished"


@pytest.mark.parametrize(("kind", "is_cut"), [("open", True), ("move", False)])
def test_a_round_is_scored_once_if_someone_vanishes_at_its_opening_or_its_buy_back(
    knockout, kind, is_cut
):
    network, host, guest = knockout(1)
    let_play(host, guest)
    vanish_at(network, host, guest, kind, lambda state: is_cut or state.is_buying)
    state = host.table.shown.state
    go_on(network, host, stand_in="gaston")
    change = last_seating(host)
    assert (bool(change.cut), change.afresh, change.totals) == (is_cut, False, state.totals)
    assert verify(finish(network, host), [KNOCKOUT]).seatings == (change,)


@pytest.mark.parametrize("kind", ["commit", "reveal", "shuffle", "blind", "untag", "share"])
def test_the_round_outlives_a_second_leaver_at_each_step_of_a_cut(knockout, kind):
    network, host, max_, zoe = knockout()
    hand = host.table.view.hand
    zoe.crash()
    network.until(lambda: host.table.seats.missing and max_.table.seats.missing)
    host.send_command(OfferSeats((2,), "gaston"))
    agree(network, max_)
    vanish_at(network, host, max_, kind)
    go_on(network, host, stand_in="odile")
    dealt_again(network, host)
    assert (bool(last_seating(host).cut), host.table.view.hand) == (True, hand)
    assert verify(finish(network, host), [KNOCKOUT]).kind == "finished"


def test_someone_who_has_said_goodbye_and_left_a_character_playing_holds_up_no_cut(knockout):
    network, host, max_, zoe = knockout(pace=60)
    max_.send_command(SetWish("go"))
    max_.send_command(StepAway("odile"))
    zoe.crash()
    assert go_on(network, host, stand_in="gaston") == ["Léa", "Max", "Gaston"]
    assert last_seating(host).cut


@pytest.mark.parametrize("then", ["nothing", "he comes back", "she comes back"])
def test_whoever_never_answers_the_offer_keeps_the_table_waiting_too(knockout, then):
    network, host, max_, zoe = knockout()
    zoe.crash()
    network.until(lambda: host.table.seats.missing)
    host.send_command(OfferSeats((2,), "gaston"))
    network.wait(STALL - 5)
    assert host.table.seats.missing == (2,)
    network.wait(10)
    assert (host.table.seats.missing, host.table.seats.offer) == ((1, 2), None)
    if then == "nothing":
        assert "Max" not in go_on(network, host, stand_in="gaston")
        assert last_seating(host).cut
    elif then == "he comes back":
        assert go_on(network, max_, host, stand_in="gaston") == ["Léa", "Max", "Gaston"]
    else:
        zoe.resume()
        network.until(lambda: not host.table.seats.missing, within=10)


def test_an_unattended_node_never_takes_a_lack_of_answer_for_an_absence(knockout):
    network, host, max_, zoe, noe = knockout(3, pace=900)
    max_.send_command(StepAway("odile"))
    noe.crash()
    network.until(lambda: host.table.seats.missing and max_.table.seats.missing)
    host.send_command(OfferSeats((3,), "gaston"))
    network.wait(STALL + 5)
    assert [m.table.seats.missing for m in (host, max_, zoe)] == [(2, 3), (3,), (3,)]


def test_whoever_would_rather_wait_is_not_left_behind_for_it(knockout):
    network, host, max_, zoe = knockout()
    zoe.crash()
    network.until(lambda: host.table.seats.missing)
    host.send_command(OfferSeats((2,), "gaston"))
    network.wait(STALL - 5)
    max_.send_command(AnswerOffer(max_.table.seats.offer.id, False))
    network.wait(20)
    assert (host.table.seats.missing, host.table.seats.offer) == ((2,), None)


@pytest.mark.parametrize("seats", [(2, 9), (2, -1)])
def test_an_offer_for_a_seat_that_does_not_exist_is_dropped(knockout, seats):
    network, host, _, zoe = knockout()
    zoe.crash()
    network.until(lambda: host.table.seats.missing)
    host.send_command(OfferSeats(seats, "gaston"))
    assert host.table.seats.offer is None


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


def test_a_leaver_who_resumes_watches_and_sits_again_at_the_next_deal(knockout):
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


def test_a_laptop_that_wakes_is_told_that_it_was_left_out_and_asks_for_its_seat(knockout):
    network, host, max_, zoe = knockout()
    network.separate([zoe], [host, max_])
    zoe.tell = lambda job: None
    go_on(network, host, max_, stand_in="gaston")
    network.apart, zoe._wake = set(), None
    del zoe.tell
    for link in list(zoe.core.context.links.open):
        zoe.tell(lambda core, link=link: core.closed(link))
    network.until(lambda: any(o.waits for o in host.table.company.onlookers))
    (onlooker,) = host.table.company.onlookers
    assert (zoe.table.left_out, zoe.table.own, onlooker.former_seat) == (True, None, 2)
    assert names(zoe) == ["Léa", "Max", "Gaston"]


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
    network.until(lambda: referee_of(max_).step_kind == "untag")
    max_.crash()
    max_.resume()
    dealt_again(network, host, max_)
    assert max_.table.view.hand == hand
    assert finish(network, host, max_)
