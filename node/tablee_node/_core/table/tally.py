"""Who has won how many games at one table."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from tablee_protocol import Charter

from ..._storage.results import Result, read_result
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...snapshots import Tally
from ..context import NodeContext
from ..game.ledger import Ledger
from .lineage import starting_point


class TallyKeeper:
    """The results of the games that this node has seen won at its table.

    Each charter names the game before it, so a node that resumes finds them again in its home, as
    far back as it had a seat in every game.
    """

    def __init__(self, context: NodeContext) -> None:
        self._context = context
        self._results: dict[bytes, Result] = {}
        self._met: set[bytes] = set()
        self.tally = Tally()

    def follow(self, ledger: Ledger) -> None:
        """Count this game if it is won, and those before it."""
        known = len(self._results)
        if ledger.id not in self._met:
            self._met.add(ledger.id)
            with suppress(NodeError):  # No game stops for a tally.
                self._results |= reversed([*self._stored_before(ledger.referee.charter)])
        if ledger.id not in self._results and (result := Result.of(ledger.referee)):
            self._results[ledger.id] = result
        if len(self._results) > known:
            self.tally = self._count()

    def _stored_before(self, charter: Charter) -> Iterator[tuple[bytes, Result]]:
        disk = self._context.environment.disk
        while (start := starting_point(charter)) and (before := start.id) not in self._results:
            name = folder_name(before, self._context.key)
            if (seat := SeatFolder(disk, name).record()) is None or seat.charter.id != before:
                return
            if result := read_result(disk, name):
                yield before, result
            charter = seat.charter

    def _count(self) -> Tally:
        """The wins so far. A person is known by their key, and shown under their latest name."""
        results = self._results.values()
        latest = {p.key or p.name: p for result in results for p in result.players}
        winners = (result.players[seat] for result in results for seat in result.winners)
        wins = Counter(latest[winner.key or winner.name] for winner in winners)
        return Tally(len(results), tuple((p.name, p.character, n) for p, n in wins.most_common()))
