"""Scripted tables on the simulated network."""

from tablee_node.commands import NextRound, Play
from tablee_node.intents import Host, Join, Options
from tablee_protocol import rami
from tests.simulation.network import Network
from tests.simulation.people import Person

NAMES = ("Léa", "Max", "Zoé", "Noé")


def lobby(guests=1, seed=0, options=None, game="huit", **host):
    """A host and its guests, all in the lobby and ready."""
    network = Network(seed)
    machines = [network.machine(name) for name in NAMES[: guests + 1]]
    machines[0].start(Host("Léa", game, "Chez Léa", **host), options)
    for guest in machines[1:]:
        guest.start(Join(guest.name, machines[0].address, host.get("password")), options)
        network.wait(0.2)
    return network, *machines


def game(guests=1, seed=0, characters=(), pace=0.1, **host):
    """A game that has been dealt, in which no person has moved."""
    seats = guests + 1 + len(characters)
    options = Options(pace=pace)
    network, *machines = lobby(guests, seed, options, characters=characters, players=seats, **host)
    network.until(lambda: all(m.table and m.table.progress.activity == "moving" for m in machines))
    network.wait(0.05)
    return network, *machines


def let_play(*machines):
    people = [Person(machine, think=(0.1, 0.2)) for machine in machines]
    for person in people:
        person.look()
    return people


def stop_playing(*machines):
    for machine in machines:
        machine.on_stage = lambda stage: None


def finish(network, *machines):
    """Play to the end, and return the one log that all these machines must then hold."""
    let_play(*machines)
    network.until(
        lambda: all(m.table and m.table.progress.winners is not None for m in machines), 5000
    )
    (log,) = {machine.core.stage.log() for machine in machines}
    return log


def absent(table, cause):
    return tuple(seat for seat, absence in table.company.absent.items() if absence.cause == cause)


def mover(*machines):
    return next(machine for machine in machines if machine.table.view.moves)


def eliminate(network, loser, *others):
    """The loser never lays a card; whoever else busts buys back."""
    let_play(*others)

    def lose(stage):
        moves = [
            m for m in stage.view.moves if isinstance(m, rami.Draw | rami.Discard | rami.Decline)
        ]
        command = Play(moves[0], stage.progress.step) if moves else NextRound()
        if moves or stage.asks_next:
            network.after(0.01, lambda: loser.send_command(command))

    loser.on_stage = lose
    lose(loser.stage)
    network.until(
        lambda: loser.error or not loser.table.shown.state.standing(loser.table.seat), within=3000
    )
    assert loser.error is None
    network.wait(0.1)
