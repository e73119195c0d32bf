"""People sit down and leave while a game goes on, and it stays one log."""

import pytest

from tablee_node._core.links.messages import Fetch, read_message
from tablee_node._core.timings import STALL
from tablee_node.commands import AnswerOffer, NextRound, OfferSeats, Play, SetWish, StepAway
from tablee_node.intents import Join, Options, Watch
from tablee_protocol import verify
from tests.node.core.game.test_ending import stored
from tests.node.support import (
    absent,
    agree,
    eliminate,
    finish,
    game,
    go_on,
    let_play,
    mover,
    names,
    play_until,
    stop_playing,
)
from tests.node.tally import TALLY


def latecomer(network, host, name="Noé", **join):
    late = network.machine(name).start(Join(name, host.address, **join), Options(pace=0.1))
    network.until(lambda: late.table and late.key in {o.key for o in host.table.company.onlookers})
    network.wait(1)
    return late


def test_a_latecomer_takes_a_characters_seat_and_total_at_the_next_deal(table, tmp_path):
    network, host, guest = table(1, rounds=1, characters=("random",))
    late = latecomer(network, host)
    host.send_command(OfferSeats(newcomers=((late.key, 1),)))
    agree(network, guest, late)
    network.wait(10)
    assert (late.table.own, late.table.seats.offer.awaiting) == (None, ())
    play_until(network, (host, guest, late), lambda: late.table.own)
    assert (names(guest), late.table.shown.state.totals) == (["Léa", "Noé", "Max"], (2, 4, 6))
    verdict = verify(finish(network, host, guest, late), [TALLY])
    assert (verdict.kind, verdict.totals) == ("finished", (10, 20, 30))
    assert [(s.round, s.left[0].name, s.joined[0].name) for s in verdict.seatings] == [
        (3, "Random", "Noé")
    ]
    (row,) = stored(late, tmp_path).games()
    assert (row.seat, row.totals, row.finished) == (1, verdict.totals, True)


@pytest.mark.parametrize(("worst", "total"), [("highest", 4), ("lowest", 2)])
def test_a_new_seat_starts_from_the_worst_total_at_the_deal(table, worst, total):
    network, host, guest = table(1, rounds=1)
    late = latecomer(network, guest)
    guest.send_command(OfferSeats(newcomers=((late.key, None),), worst=worst))
    agree(network, host, late)
    play_until(network, (host, guest, late), lambda: late.table.own)
    assert late.table.shown.state.totals == (2, 4, total)


def test_someone_who_only_watches_is_offered_nothing_until_they_ask(table):
    network, host, _ = table(1)
    late = latecomer(network, host, only_watches=True)
    host.send_command(OfferSeats(newcomers=((late.key, None),)))
    assert (host.table.seats.offer, host.table.company.onlookers[0].waits) == (None, False)
    late.send_command(SetWish("seat"))
    network.until(lambda: host.table.company.onlookers[0].waits, within=1)


def test_a_full_game_takes_no_new_seat_and_nobodys_seat_is_given_away(table):
    network, host, *_ = table(3)
    late = latecomer(network, host, "Inès")
    for seat in (None, 1):
        host.send_command(OfferSeats(newcomers=((late.key, seat),)))
        assert host.table.seats.offer is None


def test_a_latecomer_is_shown_as_waiting_until_they_are_seen_to_sit(table):
    network, host, guest = table(1, characters=("random",))
    eye = network.machine("eye").start(Watch(guest.address))
    late = latecomer(network, host)
    network.until(lambda: eye.table and any(o.waits for o in eye.table.company.onlookers))
    seen = set()
    eye.on_stage = lambda table: seen.update((o.name, o.waits) for o in table.company.onlookers)
    host.send_command(OfferSeats(newcomers=((late.key, 1),)))
    agree(network, guest, late)
    eye.on_send = lambda peer, data: None if isinstance(read_message(data), Fetch) else data
    play_until(network, (host, guest, late), lambda: late.table.own)
    eye.on_send = lambda peer, data: data
    network.until(lambda: "Noé" in names(eye))
    assert seen == {("Noé", True)}


def test_one_no_keeps_a_latecomer_out_and_the_game_goes_on(table):
    network, host, guest = table(1, rules={"target": 4})
    late = latecomer(network, host)
    host.send_command(OfferSeats(newcomers=((late.key, None),)))
    agree(network, late)
    network.until(lambda: guest.table.seats.offer)
    guest.send_command(AnswerOffer(guest.table.seats.offer.id, False))
    network.until(lambda: host.table.seats.offer.refused == (1,))
    network.until(lambda: not any(m.table.seats.offer for m in (host, guest, late)), within=10)
    assert verify(finish(network, host, guest), [TALLY]).seatings == ()


def test_someone_leaves_after_the_round_and_later_asks_for_their_seat_again(table, tmp_path):
    network, host, max_, zoe = table(characters=("odile",))
    host.send_command(SetWish("go"))
    network.until(lambda: max_.table.seats.going == (0,), within=1)
    max_.send_command(OfferSeats((0,), "gaston"))
    agree(network, zoe)
    assert not zoe.table.seats.offer.at_once
    play_until(network, (max_, zoe, host), lambda: host.table.own is None)
    assert [(p.name, p.runner) for p in zoe.table.players[:2]] == [("Gaston", 2), ("Odile", 2)]
    assert (host.table.progress.rounds, host.table.wish) == (1, "watch")
    host.quit()
    home = stored(host, tmp_path)
    assert (home.waiting(), home.to_resume().seat) == ([], None)
    host.resume()
    network.until(lambda: any(o.waits for o in zoe.table.company.onlookers))
    zoe.send_command(
        OfferSeats(newcomers=((host.key, zoe.table.company.onlookers[0].former_seat),))
    )
    agree(network, max_, host)
    assert len(verify(finish(network, host, max_, zoe), [TALLY]).seatings) == 2
    assert (names(zoe)[0], len(host.disk.folders())) == ("Léa", 1)


def test_the_next_deal_waits_for_the_table_to_settle_a_leavers_seat(table):
    network, *machines = table()
    machines[2].send_command(SetWish("go"))
    let_play(*machines)
    network.wait(30)
    assert {(m.table.progress.rounds, m.table.shown.is_over) for m in machines} == {(1, True)}
    machines[2].send_command(SetWish("seat"))
    network.until(lambda: machines[0].table.progress.rounds == 2)


def test_a_character_plays_a_hand_until_it_is_taken_back(table):
    network, host, guest = table(1)
    guest.send_command(StepAway("gaston"))
    play_until(network, [host], lambda: host.table.progress.rounds == 2)
    assert (host.table.company.stepped_away, guest.table.own.stand_in) == ((1,), "gaston")
    guest.send_command(StepAway(None))
    let_play(host)
    network.wait(30)
    assert (bool(guest.table.view.moves), host.table.company.stepped_away) == (True, ())


def test_the_others_go_on_without_the_host_who_is_told_so_on_coming_back(table):
    network, host, max_, zoe = table(rounds=1)
    eye = network.machine("eye").start(Watch(max_.address))
    game_id = host.table.id
    host.crash()
    assert go_on(network, zoe, max_) == ["Max", "Zoé"]
    assert (max_.table.id, max_.table.shown.state.totals) == (game_id, (2, 3))
    host.resume()
    network.until(lambda: host.table.own is None and names(eye) == names(host) == ["Max", "Zoé"])
    network.until(lambda: [o.name for o in zoe.table.company.onlookers if o.waits] == ["Léa"])


def test_a_character_takes_over_the_leavers_total_and_buy_backs():
    network, host, guest = game(game="rami", rules={"target": 5}, seed=2)
    play_until(network, (host, guest), lambda: host.table.progress.rounds)
    standings = [host.table.shown.state.standing(seat) for seat in (0, 1)]
    assert {standing.counts for standing in standings} != {(3,)}
    host.quit()
    network.until(lambda: guest.table.seats.missing)
    guest.send_command(OfferSeats((0,)))
    assert guest.table.seats.offer is None
    assert go_on(network, guest, stand_in="gaston") == ["Gaston", "Max"]
    guest.crash()
    guest.resume()
    assert [guest.table.shown.state.standing(seat) for seat in (0, 1)] == standings
    assert finish(network, guest)


def test_a_seat_that_is_there_but_never_plays_can_be_left_behind(table):
    network, *machines = table()
    idle = mover(*machines)
    first, second = (machine for machine in machines if machine is not idle)
    network.wait(STALL - 10)
    assert first.table.seats.missing == ()
    network.wait(15)
    assert (first.table.seats.missing, first.table.company.absent) == ((idle.table.seat,), {})
    assert len(go_on(network, first, second)) == 2
    network.until(lambda: idle.table.own is None)


def test_nobody_holds_up_a_table_that_talks_over_the_scores(table):
    network, host, guest = table(1)
    while not (host.table.asks_next and guest.table.asks_next):
        for machine in (host, guest):
            if moves := machine.table.view.moves:
                machine.send_command(Play(moves[0], machine.table.progress.step))
        network.wait(0.5)
    network.wait(STALL + 5)
    assert host.table.seats.missing == guest.table.seats.missing == ()
    host.send_command(NextRound())
    network.wait(STALL - 10)
    assert host.table.seats.missing == ()
    network.wait(15)
    assert host.table.seats.missing == (1,)


def test_an_offer_lapses_when_the_leaver_comes_back(table):
    network, host, max_, zoe = table()
    zoe.quit()
    network.wait(1)
    host.send_command(OfferSeats((2,)))
    network.until(lambda: max_.table.seats.offer)
    zoe.resume()
    network.until(lambda: not (max_.table.seats.offer or host.table.seats.offer), within=5)


def test_rival_offers_come_down_to_one_even_through_a_relay(table):
    network, host, max_, zoe, noe = table(3)
    network.separate([max_], [zoe])
    noe.quit()
    network.wait(10)
    for machine, stand_in in ((max_, None), (zoe, "gaston"), (host, "odile")):
        machine.send_command(OfferSeats((3,), stand_in))
    network.wait(1)
    assert len({m.table.seats.offer.id for m in (host, max_, zoe)}) == 1
    agree(network, host, max_, zoe)
    assert finish(network, host, max_, zoe)


def test_a_node_held_by_a_seating_that_came_to_nothing_goes_on_with_its_hand(table):
    network, host, max_, zoe = table()
    hand = host.table.view.hand
    zoe.quit()
    network.wait(1)
    host.send_command(OfferSeats((2,)))
    agree(network, max_)
    network.until(lambda: host.core.stage.place.held)
    max_.crash()
    network.wait(10)
    max_.resume()
    zoe.resume()
    network.until(lambda: host.core.stage.place.held is None and host.table.view.moves)
    assert (host.table.view.hand, names(zoe)) == (hand, ["Léa", "Max", "Zoé"])
    assert verify(finish(network, host, max_, zoe), [TALLY]).seatings == ()


def test_two_who_were_left_out_together_may_go_on_alone_or_join_the_others(table):
    network, host, max_, zoe, noe = table(3)
    network.separate([host, max_], [zoe, noe])
    go_on(network, host, max_)
    network.apart = set()
    network.until(lambda: absent(zoe.table, "gone-on") == absent(noe.table, "gone-on") == (0, 1))
    assert go_on(network, zoe, noe) == ["Zoé", "Noé"]
    play_until(network, (zoe, noe), lambda: zoe.table.progress.rounds)
    own_log = zoe.core.stage.log()
    zoe.send_command(SetWish("seat"))
    network.until(lambda: names(zoe) == ["Léa", "Max"] and zoe.table.own is None)
    assert [data for name, data in zoe.disk.durable.items() if ".left-" in name] == [own_log]


def test_a_move_made_as_the_table_signs_strands_nobody(table):
    network, first, second, leaver = table()
    leaver.crash()
    network.wait(10)
    first.send_command(OfferSeats((2,)))
    agree(network, second)
    network.separate([first], [second])
    first.send_command(Play(first.table.view.moves[0], first.table.progress.step))
    network.wait(4)
    network.apart = set()
    network.wait(20)
    if len(first.table.players) == 3:  # The offer lapsed while they could not hear each other.
        go_on(network, first, second)
    assert finish(network, first, second)


def test_an_eliminated_relay_still_carries_the_game_after_a_seating():
    network, host, max_, zoe, noe = game(3, game="rami", rules={"target": 40}, seed=2)
    network.separate([max_, zoe, noe], [max_, zoe, noe])
    network.wait(10)
    eliminate(network, host, max_, zoe, noe)
    stop_playing(host, max_, zoe, noe)
    assert all(host.table.shown.state.standing(seat) for seat in (1, 2, 3))
    noe.quit()
    assert go_on(network, max_, zoe) == ["Max", "Zoé"]
    network.until(
        lambda: max_.table.progress.activity == zoe.table.progress.activity == "moving", 30
    )
    network.wait(5)
    assert (host.table.seat, host.table.company.needed_for) == (None, "relay")
    assert [(o.name, o.waits) for o in zoe.table.company.onlookers] == [("Léa", False)]


def test_a_home_restored_from_before_a_seating_finds_its_seat_again(table):
    network, host, max_, zoe = table()
    copy = dict(max_.disk.durable)
    zoe.quit()
    go_on(network, host, max_, stand_in="gaston")
    network.wait(2)
    max_.crash()
    max_.disk.durable = copy
    max_.resume()
    assert verify(finish(network, host, max_), [TALLY]).kind == "finished"


def test_a_seat_whose_tables_file_is_lost_plays_on_and_can_still_change_seats(table):
    network, host, max_, zoe = table(rounds=1)
    max_.quit()
    max_.disk.durable = {n: d for n, d in max_.disk.durable.items() if "tables/" not in n}
    max_.resume()
    network.until(lambda: not max_.table.own.catching_up)
    zoe.quit()
    network.wait(1)
    host.send_command(OfferSeats((2,)))
    agree(network, max_)
    network.until(lambda: max_.table.seats.offer.awaiting == (1,))
    agree(network, max_)
    network.until(lambda: names(host) == names(max_) == ["Léa", "Max"])
    assert max_.table.charter.continues.totals == (1, 2)


def test_an_offer_for_the_next_deal_lapses_when_one_of_its_players_must_go(table):
    network, host, guest = table(1)
    late = latecomer(network, host)
    host.send_command(OfferSeats(newcomers=((late.key, None),)))
    agree(network, guest, late)
    guest.send_command(SetWish("go"))
    network.wait(1)
    assert not any(machine.table.seats.offer for machine in (host, guest, late))
