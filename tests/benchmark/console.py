"""The cost of a frame in a large window, against release 1, and that of a console at rest."""

from contextlib import ExitStack, contextmanager

from tests.private_lan import private_lan

from .command import A_CARD, let_draw, tablee
from .measure import show, show_ratio
from .releases import OURS, both_releases

REST = 10
FRAMES = 60
RIGHT, LEFT = b"\x1b[C", b"\x1b[D"


@contextmanager
def large_table(source, game):
    arguments = ("play", game, "--bots", "odile,gaston,mirabelle", "--pace", "0")
    with tablee(*arguments, source=source, size=(60, 200)) as running:
        running.shows("YOUR TURN")
        running.settle(1)
        yield running


def frame(running, key):
    """The CPU time of an arrow key and of the frame that answers it."""
    before = running.cpu()
    running.type(key)
    running.shows(".")
    running.settle(0.1)
    return running.cpu() - before


def frames(game):
    with both_releases() as sources, ExitStack() as stack:
        tables = [stack.enter_context(large_table(source, game)) for source in sources]
        runs = [[frame(table, key) for table in tables] for key in [RIGHT, LEFT] * (FRAMES // 2)]
    show_ratio(f"a frame of {game} at 200×60", runs, "release 1", 2)


def at_rest(what, running, beside=()):
    let_draw(5, running, *beside)
    before = running.cpu()
    let_draw(REST, running, *beside)
    share = (running.cpu() - before) / REST
    figure = f"{share:.2%} of a core, {running.memory() / 1e6:.0f} MB"
    show(what, figure, "under 1%", share < 0.01)


def run():
    for game in ("huit", "rami"):
        frames(game)
    with large_table(OURS, "huit") as solo:
        at_rest("a solo table at 200×60, at rest", solo)
    with private_lan(7) as lan, tablee("host", "--players", 6, on=(lan, 1)) as host:
        with tablee(on=(lan, 7)) as menu:
            at_rest("the menu, with one table in sight", menu, [host])
        with ExitStack() as stack:
            guests = [stack.enter_context(tablee("join", on=(lan, n))) for n in range(2, 7)]
            host.shows(A_CARD, guests)
            at_rest("a table of six, waiting for a move", host, guests)
