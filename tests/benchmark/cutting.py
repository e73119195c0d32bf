"""A cut beside a deal at the same table, with every node checking the others for itself."""

from statistics import median

from tests.protocol.cut.support import moved
from tests.protocol.seating.support import charter_of, nodes, seating_of
from tests.protocol.support import HUIT, RAMI

from .measure import Meter, show

RUNS = 3
TABLES = [(HUIT, 2), (HUIT, 3), (HUIT, 4), (HUIT, 6), (HUIT, 8), (RAMI, 5), (RAMI, 8)]
TARGET = 2.3


class MeteredPlay(Meter):
    """Takes a table through a deal or a cut, and charges each node for its own work."""

    def enter(self, proposal, table, leads):
        """From an unsigned proposal to every hand in view. A lead is read beforehand."""
        consents = []
        for node in table:
            keys = node.keys.values()
            consents += self(node, node.agreement.agree, proposal, keys, leads[node]).consents
        for node in table:
            self(node, node.agreement.enter, consents, leads[node])
            node.sit()
        self.play(table, lambda referee: referee.step_kind == "move")
        for node in table:
            self(node, node.seats[0].view)

    def play(self, table, until):
        while not until(referee := table[0].referee):
            speaker = table[referee.awaiting[0]]
            entry = self(speaker, speaker.speak)
            for node in table:
                self(node, node.referee.add, entry)


def deal_and_cut(game, seats, seed):
    """The mean cost of a deal to a node, and each node's cost for a cut after the first move.

    That is the dearest cut, since the most cards are hidden. The successor has watched the game.
    """
    everyone = nodes(seats, seed)
    (successor,) = nodes(1, f"successor {seed}")
    deal, cut = MeteredPlay(), MeteredPlay()
    deal.enter(charter_of(everyone, game), everyone, dict.fromkeys(everyone, ()))
    MeteredPlay().play(everyone, moved(1))
    *staying, leaver = everyone
    table, watched = [*staying, successor], leaver.referee
    leads = dict.fromkeys(staying, ()) | {successor: [watched]}
    cut.enter(seating_of(watched, table), table, leads)
    assert watched.seatings[-1].cut
    return deal.units.total() / seats, [cut.units[node] for node in table]


def run():
    deal_and_cut(HUIT, 2, 0)  # Generators are hashed to the curve once in a process.
    for game, seats in TABLES:
        deals, cuts = zip(*(deal_and_cut(game, seats, seed) for seed in range(RUNS)), strict=True)
        by_node = list(zip(*cuts, strict=True))
        ratio = max(median(c / d for c, d in zip(node, deals, strict=True)) for node in by_node)
        figure = f"{ratio:.2f} deals, {max(map(median, by_node)):,.0f} M"
        what = f"a cut, busiest node, {game.name}, {seats} seats"
        show(what, figure, f"at most {TARGET} deals", ratio <= TARGET)
