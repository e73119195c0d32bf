"""`verify` on games between ordinary characters: time and bytes a round, and a long log."""

import tracemalloc
from io import BytesIO
from random import Random

from tablee_node import characters
from tablee_protocol import verify
from tests.protocol.support import GAMES, HUIT, RAMI, Table

from .measure import in_m, show

TARGET = 2800
USUAL = 4  # The rounds of a game of Le Huit for four.


def played(game, seats, rounds, seed):
    """The log of the first rounds of a game that goes on for long."""
    cast = [characters.load(name, game) for name in characters.pick(seats, Random(seed))]
    table = Table(
        game,
        seats,
        {"target": 1000},
        seed=seed,
        character=lambda view, rng: cast[view.seat](view, rng),
    )
    return table.run(lambda table: table.referee.rounds == rounds).log


def check(log):
    return lambda: verify(BytesIO(log), GAMES)


def per_round(game, seats, games):
    logs = [played(game, seats, USUAL, seed) for seed in range(games)]
    costs = [(*in_m(check(log)), len(log)) for log in logs]
    seconds, units, size = (sum(column) / (games * USUAL) for column in zip(*costs, strict=True))
    figure = f"{units:,.0f} M, {seconds * 1000:.0f} ms, {size / 1000:.0f} kB"
    holds = units <= TARGET if (game, seats) == (HUIT, 4) else None
    show(f"a round of {game.name}, {seats} seats", figure, f"at most {TARGET:,} M", holds)


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def whole_log(rounds):
    """Its size, the time to verify it in M, and the memory that this allocates at its peak."""
    log = played(HUIT, 4, rounds, seed=0)
    (seconds, units), peak = in_m(check(log)), peak_memory(check(log))
    figure = f"{len(log) / 1e6:.2f} MB, {seconds:.2f} s, {peak / 1e6:.2f} MB of memory"
    show(f"a log of {rounds} rounds, 4 seats", figure)
    return len(log), units, peak


def run():
    for seats in (2, 4, 6, 8):
        per_round(HUIT, seats, games=12 if seats == 4 else 2)
    per_round(RAMI, 4, games=4)
    usual, long = (whole_log(rounds) for rounds in (USUAL, 10 * USUAL))
    size, time, memory = (more / less for more, less in zip(long, usual, strict=True))
    show(
        "the second against the first", f"{size:.1f}× bytes, {time:.1f}× time, {memory:.1f}× memory"
    )
