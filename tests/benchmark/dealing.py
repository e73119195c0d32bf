"""Keys, shuffles and the deal, with every seat checking the others on a referee of its own."""

import time
from contextlib import ExitStack
from functools import partial
from statistics import median
from unittest.mock import patch

from tablee_protocol import Referee, Seat
from tablee_protocol._dealing import group
from tablee_protocol._log import keys
from tests.protocol.support import HUIT, Table

from .measure import Meter, multiplication, show, show_m

RUNS = 9
SEATS = (2, 4, 6, 8)
TARGET = 8000


class Deal:
    """From an unsigned charter to every hand in view."""

    def __init__(self, seats, seed):
        self.table, self.size = Table(HUIT, seats, seed=seed), 0

    def __call__(self, meter=lambda _, work, *arguments: work(*arguments)):
        table, do = self.table, partial(meter, "all")
        referees = [do(Referee, table.charter, [HUIT]) for _ in table.keys]
        seats = list(map(partial(do, Seat), referees, table.keys, table.seeds))
        while referees[0].step_kind != "move":
            for entry in filter(None, [do(seat.owed) for seat in seats]):
                rulings = [do(referee.add, entry) for referee in referees]
                self.size += len(rulings[0].log)
        for seat in seats:
            do(seat.view)

    def cost(self):
        """In seconds, and in M."""
        self(meter := Meter())
        return meter.seconds.total(), meter.units.total()


class Stopwatch:
    """Stands for a library's module or object, and adds up the time spent in its calls."""

    def __init__(self, real, spent):
        self._real, self._spent = real, spent

    def __getattr__(self, name):
        function, spent, clock = getattr(self._real, name), self._spent, time.perf_counter

        def timed(*arguments, **options):
            start = clock()
            result = function(*arguments, **options)
            spent.append(clock() - start)
            return Stopwatch(result, spent) if name.startswith("from_") else result

        setattr(self, name, timed)
        return timed


def share_outside(seats, seed):
    """Hashing and the stopwatches themselves count as outside."""
    spent = []
    libraries = [(group, "keys"), (group, "ecdh")]
    libraries += [(keys, "Ed25519PrivateKey"), (keys, "Ed25519PublicKey")]
    with ExitStack() as stack:
        for module, name in libraries:
            stack.enter_context(patch.object(module, name, Stopwatch(getattr(module, name), spent)))
        deal = Deal(seats, seed)
        spent.clear()
        start = time.perf_counter()
        deal()
        return 1 - sum(spent) / (time.perf_counter() - start)


def run():
    Deal(2, 0)()  # Generators are hashed to the curve once in a process.
    show_m([multiplication() for _ in range(9)])
    for seats in SEATS:
        deals = [Deal(seats, seed) for seed in range(RUNS)]
        seconds, units = map(median, zip(*map(Deal.cost, deals), strict=True))
        figure = f"{units:,.0f} M, {seconds * 1000:.0f} ms, {deals[0].size / 1000:.0f} kB"
        holds = units <= TARGET if seats == 4 else None
        show(f"keys, shuffles and deal, {seats} seats", figure, f"at most {TARGET:,} M", holds)
    share = median(share_outside(4, seed) for seed in range(RUNS))
    show("outside the libraries, 4 seats", f"{share:.0%}")
