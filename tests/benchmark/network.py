"""Delays between real nodes, each on its own host of a private LAN. All share one clock."""

import json
import subprocess
import sys
from collections import defaultdict, namedtuple
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.private_lan import private_lan

from .measure import show, show_m

SEATS, ROUNDS = 4, 6
WAITS = {
    "move": "a move to all the others",
    "draw": "a draw to its card",
    "reshuffle": "a draw with a reshuffle",
    "next, read": "next round, asked after 3 s",
    "next, at once": "next round, asked at once",
}
Sight = namedtuple("Sight", "step kind cards at")


def play():
    with private_lan(SEATS) as lan, TemporaryDirectory() as folder:
        probe = (sys.executable, "-m", "tests.benchmark.probe")
        nodes = [
            subprocess.Popen(
                lan.on(n + 1, *probe, Path(folder, str(n)), n, SEATS, ROUNDS),
                stdout=subprocess.PIPE,
            )
            for n in range(SEATS)
        ]
        return [json.loads(node.communicate(timeout=900)[0]) for node in nodes]


def delays(records):
    """Seconds, by what was waited for. A step that several seats owe starts with the last one."""
    seen = [[Sight(*sight) for sight in record["sights"]] for record in records]
    acts = sorted(
        (at, step, kind, n) for n, r in enumerate(records) for kind, step, at in r["acts"]
    )
    found = defaultdict(list)
    for step, (at, kind, node) in {step: (at, kind, n) for at, step, kind, n in acts}.items():
        after = [[sight for sight in sights if sight.step > step] for sights in seen]
        if kind.startswith("next"):
            dealt = [next(s.at for s in sights if s.kind == "moving") for sights in after]
            found[kind].append(max(dealt) - at)
            continue
        found["move"].append(max(sights[0].at for n, sights in enumerate(after) if n != node) - at)
        if kind == "draw":
            held = next(sight.cards for sight in seen[node] if sight.step == step)
            got = next((n for n, sight in enumerate(after[node]) if sight.cards > held), 0)
            last = after[node][got].step
            shuffled = any(s.kind == "shuffling" for ss in after for s in ss if s.step < last)
            found["reshuffle" if shuffled else "draw"].append(after[node][got].at - at)
    return found


def spread(values):
    top = sorted(values)[ceil(0.99 * len(values)) - 1]
    return f"median {median(values) * 1000:.0f} ms, 99% {top * 1000:.0f} ms, of {len(values)}"


def run():
    records = play()
    show_m([unit for record in records for unit in record["units"]])
    found = delays(records)
    for kind, what in WAITS.items():
        if found[kind]:
            show(f"{what}, {SEATS} seats", spread(found[kind]))
