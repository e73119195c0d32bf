"""A real node whose player notes when it acts and when it sees each step. Prints them as JSON.

python -m tests.benchmark.probe HOME SEAT SEATS ROUNDS
"""

import asyncio
import json
import sys
import time
from pathlib import Path
from random import Random

from tablee_node import characters
from tablee_node.commands import NextRound, Play
from tablee_node.home import Home
from tablee_node.intents import Host, Join, Options
from tablee_node.runner import Node
from tablee_node.snapshots import Table
from tablee_protocol.huit import HUIT, Draw

from .measure import multiplication

THINKING = 0.08  # Far quicker than a person, yet the last move has reached everyone.
READING = 3.0  # Every other score sheet is read for so long; the others are skipped.


async def main(home, number, seats, rounds):
    host = Host("Host", "huit", "Bench", rules={"target": 1000}, players=seats)
    choose, rng = characters.load("odile", HUIT), Random(number)
    acts, sights, units, asked = [], [], [], None

    def act(table):
        move = None if table.asks_next else choose(table.view, rng)
        kind = "draw" if isinstance(move, Draw) else "move"
        if move is None:
            kind = "next, read" if table.progress.rounds % 2 else "next, at once"
        units.append(multiplication(samples=10))
        acts.append((kind, table.progress.step, time.monotonic()))
        node.send(NextRound() if move is None else Play(move, table.progress.step))

    async with Node(Home(home, home), Join("Guest") if number else host, Options()) as node:
        async for snapshot in node:
            if not isinstance(table := snapshot.stage, Table):
                continue
            sights.append(
                (
                    table.progress.step,
                    table.progress.activity,
                    len(table.view.hand),
                    time.monotonic(),
                )
            )
            if table.progress.rounds == rounds:
                break
            question = (
                ("next", table.progress.rounds)
                if table.asks_next
                else ("move", table.progress.step)
            )
            if (table.view.moves or table.asks_next) and asked != question:
                asked, pause = question, THINKING
                if table.asks_next and table.progress.rounds % 2:
                    pause = READING
                asyncio.get_running_loop().call_later(pause, act, table)
        await asyncio.sleep(1)  # The others may still need this node's last entry.
    print(json.dumps({"acts": acts, "sights": sights, "units": units}))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *map(int, sys.argv[2:])))
