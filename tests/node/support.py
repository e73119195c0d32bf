"""Scripted tables on the simulated network."""

from msgspec.structs import replace

from tablee_node._core.links.messages import Note, Presence, read_message, read_note
from tablee_node.commands import AnswerOffer, NextRound, OfferSeats, Play
from tablee_node.intents import Host, Join, Options
from tablee_protocol import rami
from tablee_protocol.wire import encode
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
        lambda: all(m.table and m.table.progress.winners is not None for m in machines), 2000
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


def names(machine):
    return [player.name for player in machine.table.players]


def agree(network, *machines):
    for machine in machines:
        network.until(lambda machine=machine: machine.table and machine.table.seats.offer)
        machine.send_command(AnswerOffer(machine.table.seats.offer.id, True))


def go_on(network, proposer, *others, stand_in=None):
    """They go on without whoever is missing. Returns the names of those who then sit."""
    everyone, before = (proposer, *others), names(proposer)
    network.until(lambda: all(m.table.seats.missing for m in everyone), within=200)
    network.wait(3)
    proposer.send_command(OfferSeats(proposer.table.seats.missing, stand_in))
    agree(network, *others)
    network.until(lambda: all(names(m) != before for m in everyone))
    return names(proposer)


def tell(sender, peer, message):
    """Send a message that the sender's own node did not make."""
    wire = next(wire for wire in sender.wires.values() if wire.other(sender) is peer)
    wire.carry(sender, encode(message))


def rewrite_status(machine, change):
    """From now on each peer hears ``change(peer, status)`` from that machine, well signed."""

    def on_send(peer, data):
        note = read_message(data)
        if not (isinstance(note, Note) and machine.core and note.key == machine.key):
            return data
        if not isinstance(said := read_note(note.body), Presence):
            return data
        body = encode(replace(said, status=change(peer, said.status)))
        signature = machine.core.context.identity.sign("note", machine.core.stage.room, body)
        return encode(Note(note.key, body, signature))

    machine.on_send = on_send


def play_until(network, machines, condition):
    """They play on until the condition holds and a move is asked for, then stop."""
    people = let_play(*machines)
    network.until(lambda: condition() and machines[0].table.progress.activity == "moving", 900)
    stop_playing(*machines)
    for person in people:
        person._decide = lambda: None
    network.wait(0.1)
