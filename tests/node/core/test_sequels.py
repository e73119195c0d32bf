"""Going on without someone, and playing again."""

from io import BytesIO

import pytest
from msgspec.structs import replace

from tablee_node._core import drafts
from tablee_node._core.limits import STALL
from tablee_node._core.links.messages import Entries, Founded, Wish
from tablee_node.commands import AnswerSequel, Play, ProposeSequel
from tablee_node.intents import Options, Resume, Solo, Watch
from tablee_protocol import Leaver, verify
from tablee_protocol._log.entry import Body, sign
from tablee_protocol.wire import encode
from tests.node.support import absent, eliminate, finish, game, let_play, mover, stop_playing
from tests.protocol.support import GAMES
from tests.simulation.network import Network
from tests.simulation.people import Cheat


def after_a_round(guests=2, **host):
    network, *machines = game(guests, **host)
    let_play(*machines)
    network.until(
        lambda: (
            machines[0].table.progress.rounds and machines[0].table.progress.activity == "moving"
        ),
        900,
    )
    stop_playing(*machines)
    network.wait(5)
    return network, *machines


def go_on(network, proposer, *others, stand_in=None):
    old = proposer.table.id
    network.until(lambda: proposer.table.sequel.can_propose)
    proposer.send_command(ProposeSequel(stand_in))
    for machine in others:
        network.until(lambda machine=machine: machine.table.sequel.proposal)
        machine.send_command(AnswerSequel(True))
    network.until(lambda: all(m.table.id != old for m in (proposer, *others)))
    return proposer.table.charter


def test_the_others_go_on_without_the_host_and_its_characters_keeping_their_totals():
    network, host, max_, zoe = after_a_round(characters=("random",), rules={"target": 200})
    before, host_key = max_.table, host.key
    assert not before.sequel.can_propose
    host.crash()
    charter = go_on(network, zoe, max_)
    assert [player.name for player in charter.players] == ["Max", "Zoé"]
    assert max_.table.shown.state.totals == before.shown.state.totals[2:]
    assert any(before.shown.state.totals)
    network.until(lambda: max_.table.progress.activity == "moving")
    continues = verify(BytesIO(max_.core.stage.log()), GAMES).charter.continues
    assert (continues.id, continues.head) == (before.id, before.progress.head)
    assert continues.left[0] == Leaver("Léa", host_key)
    assert [leaver.name for leaver in continues.left] == ["Léa", "Random"]

    for _ in range(2):  # The second time, it remembers.
        host.resume()
        network.until(lambda: host.error)
        assert (host.error.reason, host.error.detail in ("Max", "Zoé")) == ("left-out", True)
        network.separate([host], [max_, zoe])


def test_a_character_takes_over_the_leavers_total_and_buy_backs():
    network, host, guest = after_a_round(1, game="rami", rules={"target": 5}, seed=2)
    standings = [host.table.shown.state.standing(seat) for seat in (0, 1)]
    assert {standing.counts for standing in standings} != {(3,)}
    host.quit()
    network.until(lambda: guest.table.sequel.needs_stand_in)
    guest.send_command(ProposeSequel())
    assert guest.table.sequel.proposal is None
    charter = go_on(network, guest, stand_in="gaston")
    assert [(p.name, p.runner) for p in charter.players] == [("Gaston", 1), ("Max", None)]
    guest.crash()
    guest.resume()
    assert [guest.table.shown.state.standing(seat) for seat in (0, 1)] == standings
    assert finish(network, guest)


def test_each_empty_seat_gets_a_character_of_its_own():
    network, host, guest = game(characters=("odile",))
    host.quit()
    network.until(lambda: guest.table.company.absent, within=0.5)
    assert len(absent(guest.table, "quit")) == 2
    assert absent(guest.table, "quit") == tuple(guest.table.company.absent)
    charter = go_on(network, guest, stand_in="gaston")
    assert [(p.name, p.character) for p in charter.players if p.runner is not None] == [
        ("Gaston", "gaston"),
        ("Bérénice", "berenice"),
    ]


def test_a_cheat_is_convicted_everywhere_and_the_others_go_on_without_it():
    network, host, max_, zoe = game(2, rules={"target": 1, "must_play": "off"})
    let_play(host, max_, zoe)
    Cheat(zoe, "two-stories", 0, [max_])
    network.until(lambda: host.table.progress.conviction and max_.table.progress.conviction)
    for machine in (host, max_):
        verdict = verify(BytesIO(machine.core.stage.log()), GAMES)
        assert (verdict.kind, verdict.culprit, verdict.reason) == ("cheated", 2, "two-stories")
    assert not zoe.table.sequel.can_propose or zoe.table.progress.conviction is None
    max_.quit()
    assert max_.resume().table.progress.conviction
    assert not any(".damaged" in name for name in max_.disk.durable)
    network.wait(5)
    go_on(network, max_, host)
    assert finish(network, host, max_)


def test_a_seat_that_is_there_but_never_plays_can_be_left_behind():
    network, *machines = game(2)
    idle = mover(*machines)
    first, second = (machine for machine in machines if machine is not idle)
    network.wait(STALL - 10)
    assert not first.table.sequel.can_propose
    network.wait(15)
    assert (first.table.sequel.leavers, first.table.company.absent) == ((idle.table.seat,), {})
    assert len(go_on(network, first, second).players) == 2


def test_a_proposal_lapses_when_the_leaver_comes_back():
    network, host, max_, zoe = game(2)
    zoe.quit()
    network.wait(1)
    host.send_command(ProposeSequel())
    network.until(lambda: max_.table.sequel.proposal)
    zoe.resume()
    network.until(
        lambda: not max_.table.sequel.proposal and not host.table.sequel.proposal, within=5
    )


def test_a_refusal_is_seen_and_rival_proposals_converge():
    network, host, max_, zoe = game(2)
    zoe.quit()
    network.wait(1)
    host.send_command(ProposeSequel())
    network.until(lambda: max_.table.sequel.proposal)
    max_.send_command(AnswerSequel(False))
    network.until(lambda: host.table.sequel.proposal.refused == (1,))
    max_.send_command(ProposeSequel("random"))
    network.wait(1)
    assert host.table.sequel.proposal == max_.table.sequel.proposal
    for machine in (host, max_):
        machine.send_command(AnswerSequel(True))
    network.until(lambda: host.table.charter.continues and host.table.id == max_.table.id)


def test_a_sequel_is_agreed_through_a_relay_and_a_spectator_follows_it():
    network, host, max_, zoe, noe = game(3)
    network.separate([max_], [zoe])
    eye = network.machine("eye").start(Watch(host.address))
    noe.crash()
    charter = go_on(network, max_, zoe, host)
    network.until(lambda: eye.table.charter == charter and eye.table.progress.activity == "moving")


def test_an_agreement_survives_a_crash_just_after_it():
    network, host, max_, zoe = game(2)
    zoe.quit()
    network.wait(1)
    max_.send_command(ProposeSequel("gaston"))
    network.until(lambda: host.table.sequel.proposal)
    max_.crash()
    host.send_command(AnswerSequel(True))
    max_.resume()
    network.until(
        lambda: max_.table.id == host.table.id and max_.table.progress.activity == "moving"
    )
    assert max_.table.charter.continues


def test_a_withdrawn_agreement_cannot_roll_back_later_play():
    network, host, max_, zoe = game(2)
    zoe.quit()
    network.wait(1)
    max_.send_command(ProposeSequel())
    wish, old = max_.core.stage.status().wish, max_.table.id
    zoe.resume()
    network.wait(15)
    player = mover(host, max_, zoe)
    player.send_command(Play(player.table.view.moves[0], player.table.progress.step))
    network.wait(1)
    stale = drafts.with_nonces(wish.draft, {max_.key: wish.nonce, host.key: bytes(32)})
    for link in host.wires:
        host.send(link, encode(Founded(stale)))
    network.wait(1)
    assert (max_.table.id, zoe.error) == (old, None)


@pytest.mark.parametrize("lie", ["totals", "rules", "unnamed leaver", "leaves an honest seat"])
def test_an_automatic_seat_agrees_only_to_a_fair_sequel(lie):
    network, host, max_, zoe, noe = game(3)
    max_.core.context.auto = "random"
    noe.quit()
    network.wait(1)
    referee = host.core.stage.referee
    fair = drafts.draft(referee, [3], (), None)
    unfair = {
        "totals": replace(fair, continues=replace(fair.continues, totals=(0, 50, 0))),
        "rules": replace(fair, rules=fair.rules | {"target": 7}),
        "unnamed leaver": replace(fair, continues=replace(fair.continues, left=())),
        "leaves an honest seat": drafts.draft(referee, [2, 3], (), None),
    }[lie]
    status = host.core.stage.status
    for draft, agrees in ((unfair, False), (fair, True)):
        host.core.stage.status = lambda d=draft: replace(status(), wish=Wish(d, bytes(32)))
        network.wait(3)
        assert (max_.core.stage.status().wish is not None) == agrees
    assert zoe.table.sequel.proposal.matches


def test_a_rematch_carries_nothing_and_does_without_whoever_declines():
    network, host, max_, zoe = game(2, characters=("random",), rules={"target": 1})
    finish(network, host, max_, zoe)
    stop_playing(host, max_, zoe)
    old = host.table.id
    host.send_command(ProposeSequel())
    network.until(lambda: max_.table.sequel.proposal and zoe.table.sequel.proposal)
    assert zoe.table.sequel.proposal.rematch
    max_.send_command(AnswerSequel(True))
    zoe.send_command(AnswerSequel(False))
    network.until(lambda: max_.table.id != old and max_.table.progress.activity == "moving")
    assert [player.name for player in max_.table.charter.players] == ["Léa", "Random", "Max"]
    assert max_.table.shown.state.totals == (0, 0, 0)
    assert (zoe.error, zoe.table.id) == (None, old)


def test_a_rematch_alone_starts_at_once_with_a_fresh_deal():
    network = Network()
    machine = network.machine("alone").start(
        Solo("Léa", "huit", ("random",), {"target": 1}), Options(pace=0)
    )
    network.until(lambda: machine.table.view.hand)
    first = machine.table.view.hand
    finish(network, machine)
    stop_playing(machine)
    machine.send_command(ProposeSequel())
    network.until(
        lambda: machine.table.progress.winners is None and machine.table.view.hand, within=1
    )
    assert machine.table.view.hand != first


def test_two_who_were_left_out_together_are_told_and_may_go_on_too():
    network, host, max_, zoe, noe = game(3)
    network.separate([host, max_], [zoe, noe])
    network.wait(10)
    assert (set(zoe.table.company.absent), absent(zoe.table, "gone-on")) == ({0, 1}, ())
    go_on(network, host, max_)
    network.apart = set()
    network.until(
        lambda: absent(zoe.table, "gone-on") == absent(noe.table, "gone-on") == (0, 1), within=10
    )
    assert [player.name for player in go_on(network, zoe, noe).players] == ["Zoé", "Noé"]


def test_a_link_that_drops_during_an_agreement_strands_nobody():
    network, *machines = game(2)
    first = mover(*machines)
    second, leaver = (machine for machine in machines if machine is not first)
    leaver.crash()
    network.wait(10)
    first.send_command(ProposeSequel())
    network.until(lambda: second.table.sequel.proposal)
    network.separate([first], [second])
    second.send_command(AnswerSequel(True))
    first.send_command(Play(first.table.view.moves[0], first.table.progress.step))
    network.wait(20)
    assert first.table.id != second.table.id
    network.apart = set()
    network.until(lambda: first.table.id == second.table.id, within=10)


@pytest.mark.parametrize("restart", [False, True])
def test_a_player_who_missed_the_end_gets_it_from_the_rematch(restart):
    network, host, guest = game(characters=("random",), rules={"target": 1})
    copy = dict(guest.disk.durable)
    log = finish(network, host, guest)
    stop_playing(host, guest)
    guest.crash()
    network.wait(10)
    go_on(network, host)
    if restart:
        host.crash()
        host.resume()
    guest.disk.durable = copy
    guest.resume()
    network.wait(10)
    assert (guest.error, guest.core.stage.log()) == (None, log)


def test_a_home_restored_from_before_a_rematch_finds_its_seat_in_it():
    network, host, guest = game(rules={"target": 1})
    copy = dict(guest.disk.durable)
    finish(network, host, guest)
    stop_playing(host, guest)
    go_on(network, host, guest)
    network.wait(2)
    guest.crash()
    guest.disk.durable = copy
    guest.resume()
    network.until(lambda: guest.table.progress.head == host.table.progress.head, within=10)


def test_the_power_may_go_at_any_write_on_the_way_to_a_sequel():
    for writes in range(12):
        network, host, guest = game()
        guest.quit()
        network.wait(1)
        host.disk.writes_left = writes
        host.send_command(ProposeSequel("random"))
        network.until(lambda host=host: host.core is None)
        host.start(Resume(host.disk.folders()[0]))
        assert bool(host.table.charter.continues) == (len(host.disk.folders()) == 2)


def test_an_eliminated_relay_carries_the_sequel_too():
    network, host, max_, zoe, noe = game(3, game="rami", rules={"target": 40}, seed=2)
    network.separate([max_, zoe, noe], [max_, zoe, noe])
    network.wait(10)
    eliminate(network, host, max_, zoe, noe)
    assert all(host.table.shown.state.standing(seat) for seat in (1, 2, 3))
    stop_playing(host, max_, zoe, noe)
    noe.quit()
    charter = go_on(network, max_, zoe)
    network.until(
        lambda: max_.table.progress.activity == zoe.table.progress.activity == "moving", within=10
    )
    network.wait(5)
    assert (host.table.charter, host.table.seat, host.table.company.needed_for) == (
        charter,
        None,
        "relay",
    )
    network.separate([host], [zoe])
    network.until(lambda: max_.table.company.absent, within=15)
    network.apart.remove(frozenset((host, zoe)))
    network.until(lambda: not max_.table.company.absent, within=10)


def test_a_cheat_that_is_out_of_the_game_cannot_prevent_a_sequel():
    network, host, max_, zoe = game(2, game="rami", rules={"target": 40}, seed=1)
    eliminate(network, host, max_, zoe)
    stop_playing(host, max_, zoe)
    network.wait(1)
    table = host.table
    lie = sign(
        host.core.context.identity,
        Body(table.id, table.progress.step, table.progress.head, 0, b"back in"),
    )
    for link in host.wires:
        host.send(link, encode(Entries(table.id, (lie,), False)))
    network.until(lambda: max_.table.progress.conviction and zoe.table.progress.conviction)
    assert len(go_on(network, max_, zoe).players) == 2
    assert [link.role for link in max_.core.context.links.to(host.key)] in (
        ["watch"],
        ["watch"] * 2,
    )


def test_a_seat_that_boasts_of_entries_is_the_one_named_for_the_stall():
    network, *machines = game(2)
    victim = mover(*machines)
    liar, witness = (machine for machine in machines if machine is not victim)
    true = liar.core.stage.status()
    liar.core.stage.status = lambda: replace(true, position=replace(true.position, step=10**6))
    victim.crash()
    victim.resume()
    network.wait(STALL + 20)
    assert victim.table.own.catching_up
    assert victim.table.sequel.leavers == witness.table.sequel.leavers == (liar.table.seat,)


@pytest.mark.parametrize("trick", ["deaf", "ever new"])
def test_lying_about_who_is_heard_frames_nobody(trick):
    network, *machines = game(2)
    awaited = mover(*machines)
    other, witness = (machine for machine in machines if machine is not awaited)
    liar = other if trick == "deaf" else awaited
    gossip = liar.core.context.gossip
    send = gossip._send

    def lie(said):
        change = {"heard": ()} if trick == "deaf" else {"boot": network.rng.randbytes(8)}
        send(replace(said, **change))

    gossip._send, named = lie, set()
    if trick == "deaf":
        awaited.crash()
        awaited.resume()
    witness.on_stage = lambda table: named.update(table.sequel.leavers)
    network.wait(STALL + 20)
    assert named == {liar.table.seat}
