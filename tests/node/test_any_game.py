"""Games that Tablée does not know: bare ones, missing ones, and several revisions of one."""

from random import Random

import pytest

from tablee_node import arena, characters
from tablee_node.character_policy import Policy
from tablee_node.commands import NextRound, OfferSeats, Start
from tablee_node.errors import NodeError
from tablee_node.games import Installed
from tablee_node.intents import Host, Join, Options, Solo, Watch
from tests.simulation.network import Network

from . import bare_game
from .support import finish, let_play, lobby

FIRST, SECOND, BOTH = (f"{bare_game.__name__}:{name}" for name in ("FIRST", "SECOND", "BOTH"))


@pytest.fixture(autouse=True)
def bare(install):
    install(bare=FIRST)


def sheets_offered(machine):
    """Fills with the totals of each score sheet that the player is asked to leave."""
    offered, look = {}, machine.on_stage

    def note(table):
        if machine.table and table.asks_next:
            assert table.shown.is_over
            assert not table.view.moves
            offered[table.progress.rounds] = table.shown.state.totals[0]
        look(table)

    machine.on_stage = note
    return offered


@pytest.mark.parametrize("script", bare_game.SCRIPTS)
@pytest.mark.parametrize(("guests", "cast"), [(0, ()), (0, ("expert",)), (1, ("odile",))])
def test_a_bare_game_ends_and_each_person_gets_every_score_sheet(script, guests, cast):
    network, *machines = lobby(guests, game="bare", characters=cast, rules={"script": script})
    let_play(*machines)
    offered = [sheets_offered(machine) for machine in machines]
    machines[0].send_command(Start())
    network.until(lambda: all(m.table and m.table.progress.is_over for m in machines))
    rounds = bare_game.SCRIPTS[script].count("open")
    assert offered == [{n: n for n in range(1, rounds)}] * len(machines)
    assert machines[0].table.shown.is_over == bool(rounds)


@pytest.mark.parametrize("script", ["no move", "no deal", "empty"])
def test_the_score_sheet_waits_for_a_person_who_plays_alone(script):
    network = Network()
    machine = network.machine("alone").start(Solo("Léa", "bare", (), {"script": script}))
    let_play(machine)
    network.until(lambda: machine.table.asks_next)
    machine.send_command, send = (lambda command: None), machine.send_command
    network.wait(60)
    table = machine.table
    assert (table.progress.rounds, table.progress.activity) == (1, "reading-scores")
    send(NextRound())
    network.until(lambda: machine.table.view.moves or machine.table.progress.rounds == 2, within=1)


@pytest.mark.parametrize("script", bare_game.SCRIPTS)
def test_a_bare_game_ends_with_nobody_at_the_keyboard(script):
    network, intent = Network(), Solo("Léa", "bare", ("random",), {"script": script})
    machine = network.machine("alone").start(intent, Options(auto="gaston"))
    network.until(lambda: machine.table.progress.winners == (0, 1))


def test_sixteen_can_sit_and_no_more_and_stand_ins_replace_fifteen():
    cast = tuple(characters.pick(14, Random(0)))
    network, host, guest = lobby(game="bare", characters=cast, rules={"script": "no round"})
    late = network.machine("late").start(Join("Zoé", host.address))
    network.until(lambda: late.error)
    assert late.error.reason == "table-full"
    host.send_command(Start())
    network.until(lambda: guest.table and guest.table.view.moves)
    host.quit()
    network.until(lambda: guest.table.seats.missing)
    assert (guest.table.company.holding_up, len(guest.table.company.absent)) == ((0,), 15)
    guest.send_command(OfferSeats((0,), "odile"))
    finish(network, guest)
    assert len({player.name for player in guest.table.players}) == 16


def test_a_new_table_has_the_newest_revision_and_a_resumed_game_keeps_its_own(install):
    network = Network()
    old = network.machine("old").start(Solo("Léa", "bare", ()))
    old.crash()
    install(bare=BOTH)
    new = network.machine("new").start(Solo("Léa", "bare", ()))
    assert (old.resume().table.game.revision, new.table.game.revision) == (1, 2)


LACKS = [
    ({}, "missing-game"),
    ({"bare": SECOND}, "other-revision"),
    ({"bare": "no_such_module:GAME"}, "broken-game"),
]


@pytest.mark.parametrize(("installed", "reason"), LACKS)
@pytest.mark.parametrize("way", ["name", "only table", "address", "watch", "resume"])
def test_whoever_lacks_the_game_is_told_which(install, installed, reason, way):
    network = Network()
    started = way in ("watch", "resume")
    host = network.machine("host").start(Host("Léa", "bare", "T", players=1 if started else 2))
    install(**installed)
    if way == "resume":
        host.crash()
        visitor = host.resume()
    else:
        target = {"name": "T", "only table": None}.get(way, host.address)
        visitor = network.machine("guest").start(Watch(target) if started else Join("Max", target))
    network.until(lambda: visitor.error)
    assert (visitor.error.reason, visitor.error.detail.split()[0]) == (reason, "bare")


class Faulty(Policy):
    def choose(self, traits, view, rng):
        return 1 / 0

    def best(self, view, rng):
        return "no move"


FAULTY = Installed(bare_game.FIRST, Faulty())


@pytest.mark.parametrize(("spec", "cause"), [("odile", "ZeroDivision"), ("expert", "not in view")])
def test_a_policy_that_fails_is_named_in_the_arena(install, spec, cause):
    install(bare=f"{__name__}:FAULTY")
    with pytest.raises(NodeError, match=f"broken-game.*bare .{spec}: .*{cause}"):
        arena.play(arena.Contest("bare", {}, (spec, "random"), seed=1), 0)
