"""From the command to the first card, and to the menu, against release 1."""

from functools import partial

from tests.private_lan import private_lan

from .command import A_CARD, tablee
from .measure import show_ratio
from .releases import both_releases

RUNS = 21
FIVE_OTHERS = ",".join(["odile"] * 5)


def first_card(source):
    with tablee("play", "--bots", FIVE_OTHERS, source=source) as running:
        return running.shows(A_CARD)


def menu(lan, source):
    with tablee(source=source, on=(lan, 1)) as running:
        return running.shows("Play now")


def compare(what, cost, target):
    """The two releases take turns. The first run of each, which compiles it, does not count."""
    with both_releases() as sources:
        runs = [[cost(source) for source in sources] for _ in range(1 + RUNS)]
    show_ratio(what, runs[1:], "release 1", target)


def run():
    compare("`play` to the first card, 6 seats", first_card, 0.85)
    with private_lan(1) as lan:
        compare("start to menu", partial(menu, lan), 1.10)
