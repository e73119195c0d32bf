"""From the command to the first card, and to the menu, against release 1."""

from functools import partial
from statistics import median

from tests.private_lan import private_lan

from .command import A_CARD, OURS, tablee
from .measure import show, show_ratio

RUNS = 21
FIVE_OTHERS = ",".join(["odile"] * 5)


def first_card(program):
    with tablee("play", "--bots", FIVE_OTHERS, program=program) as running:
        return running.shows(A_CARD)


def menu(lan, program):
    with tablee(program=program, on=(lan, 1)) as running:
        return running.shows("Play now")


def compare(what, cost, released, target):
    """The two releases take turns. The first run of each, which compiles it, does not count."""
    programs = [OURS, released] if released else [OURS]
    runs = [[cost(program) for program in programs] for _ in range(1 + RUNS)][1:]
    if released:
        show_ratio(what, runs, "release 1", target)
    else:
        show(what, f"{median(ours for (ours,) in runs) * 1000:.0f} ms")


def run(released):
    compare("`play` to the first card, 6 seats", first_card, released, 0.85)
    with private_lan(1) as lan:
        compare("start to menu", partial(menu, lan), released, 1.10)
