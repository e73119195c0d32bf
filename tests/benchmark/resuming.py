"""`tablee resume` of a long game against `tablee verify` of it, each as a whole command."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tablee_node.intents import Options, Solo
from tests.simulation.network import Network

from .command import A_CARD, tablee
from .measure import show, show_ratio

RUNS = 3
ROUNDS = 40


def store_game(home):
    """A real node plays Le Huit for four, on a simulated clock, and is stopped in mid-round."""
    network = Network(0)
    machine = network.machine("Léa")
    solo = Solo("Léa", "huit", ("odile", "gaston", "mirabelle"), {"target": 1000})
    machine.redraws_after = 3600  # A snapshot at each step would take longer than the game.
    machine.start(solo, Options(auto="odile", pace=0.01))

    def is_far_enough():
        game = machine.core.stage.game
        return game and (game.referee.rounds, game.referee.step_kind) == (ROUNDS, "move")

    network.until(is_far_enough, within=3600)
    machine.quit()
    for name in {*machine.disk.durable, *machine.disk.volatile}:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(machine.disk.read(name))


def resume(home):
    """The CPU time until the cards show. Nobody moves, so each run finds the same game."""
    with tablee("resume", "--pace", 5, home=home) as running:
        return running.shows(A_CARD)


def verify(home):
    with tablee("verify", "--json", home=home) as running:
        return running.shows(f'"rounds": {ROUNDS}')


def interrupted(home, before):
    """The CPU time that `resume` still takes after a Ctrl-C, once it has used that much."""
    with tablee("resume", "--pace", 5, home=home) as running:
        while running.cpu() < before:
            running.settle(0.005)
        running.type(b"\x03")
        while Path(f"/proc/{running.process.pid}/stat").read_text().split()[2] != "Z":
            time.sleep(0.01)
        return running.cpu() - before


def run():
    with TemporaryDirectory() as scratch:
        store_game(home := Path(scratch))
        resume(home)  # It compiles the program.
        runs = [(resume(home), verify(home)) for _ in range(RUNS)]
        show_ratio(f"`resume` of {ROUNDS} rounds, 4 seats", runs, "`verify`", 0.30)
        left = interrupted(home, before=runs[0][0] / 2)
        show("from a Ctrl-C half way to the exit", f"{left * 1000:.0f} ms")
