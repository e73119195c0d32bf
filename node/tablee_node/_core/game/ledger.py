"""A game's entries: judged by the referee, stored, and looked up for peers that lack them."""

from collections.abc import Container
from typing import Any

from tablee_protocol import Charter, Referee, Ruling
from tablee_protocol.wire import MAX_LOG

from ... import games
from ..._storage.seat_folder import SeatFolder
from ...errors import NodeError
from ...names import clean
from ..limits import MAX_BATCH
from ..links.messages import Position
from .rounds import Rounds

_BATCH_ENTRIES = 250


def referee_for(charter: Charter) -> Referee:
    """A new referee, with the charter's revision of its game. Raises NodeError."""
    game = games.find(charter.game, charter.revision).game
    try:
        return Referee(charter, [game])
    except ValueError:
        raise NodeError("incompatible", clean(charter.table)) from None


def is_playable(charter: Charter) -> bool:
    try:
        referee_for(charter)
    except NodeError:
        return False
    return True


class Ledger:
    """This node's copy of a game: the referee, the entries that it took, and the log.

    Opening one reads back, and repairs, what ``folder`` holds. A spectator's has no folder.
    """

    def __init__(self, charter: Charter, folder: SeatFolder | None) -> None:
        self.referee = referee_for(charter)
        self._log = bytearray(self.referee.log_start)
        self.rounds = Rounds(self.referee)
        self._folder = folder
        self._steps: list[dict[int, bytes]] = []
        self._evidence: list[bytes] = []
        self._unsaved: list[bytes] = []
        if folder:
            folder.set_aside(folder.read_entries(self.takes))
            folder.rewrite(self.referee.log_start, self._unsaved, bytes(self._log))
        self._unsaved, self._saved_size = [], len(self._log)
        self._summary: object = None
        self._summarise()

    @property
    def ended(self) -> bool:
        return self.referee.step_kind is None

    @property
    def log(self) -> bytes:
        """The stored part of the log. Were an entry shown, then lost, its seat might sign twice."""
        return bytes(self._log[: self._saved_size])

    def takes(self, entry: bytes) -> bool:
        """Add a stored entry, and say whether it belongs in the game's files."""
        status = self.add(entry).status
        return self.referee.conviction is not None if status == "unplaced" else status != "invalid"

    def add(self, entry: bytes) -> Ruling:
        ruling = self.referee.add(entry)
        if ruling.step is None or ruling.seat is None or ruling.status in ("known", "unplaced"):
            return ruling
        if len(self._log) + len(ruling.log) > MAX_LOG:
            raise NodeError("log-too-large", self.referee.charter.table)
        if ruling.status == "evidence":
            first = self.at(ruling.step).get(ruling.seat)
            self._evidence = [first, entry] if first else [entry]
        elif ruling.step == len(self._steps):
            self._steps.append({ruling.seat: entry})
        else:
            self._steps[ruling.step][ruling.seat] = entry
        self._unsaved.append(entry)
        self._log += ruling.log
        self.rounds.follow(ruling)
        return ruling

    def sync(self) -> None:
        """Make what was saved durable: only then may it be sent."""
        if self._folder:
            self._folder.sync()

    def save(self, theirs: Container[bytes] = ()) -> list[bytes]:
        """Write the new entries, and return them.

        This node's own are made durable at once. ``theirs`` came from peers; they can await `sync`.
        """
        fresh = self._unsaved
        if fresh and self._folder:
            self._folder.append(fresh, bytes(self._log[self._saved_size :]))
            if not all(entry in theirs for entry in fresh):
                self._folder.sync()
            self._summarise()
        self._unsaved, self._saved_size = [], len(self._log)
        return fresh

    def summary(self) -> dict[str, Any]:
        """The fields of a seat's `SeatStatus` that follow from its entries."""
        referee = self.referee
        return {
            "rounds": referee.rounds,
            "totals": referee.state.totals,
            "finished": referee.winners is not None,
            "cheated": referee.conviction is not None,
        }

    def _summarise(self) -> None:
        summary = self.summary()
        if self._folder and summary != self._summary:
            self._folder.sync()
            if summary["finished"]:
                self._folder.seal()
            self._folder.update(**summary)
            self._folder.note("played")
        self._summary = summary

    def at(self, step: int) -> dict[int, bytes]:
        return self._steps[step] if step < len(self._steps) else {}

    def position(self) -> Position:
        referee = self.referee
        held = tuple(sorted(self.at(referee.step)))
        return Position(referee.id, referee.step, referee.head, held, bool(referee.conviction))

    def covers(self, other: Position) -> bool:
        """Whether this ledger holds every entry that a node at that position holds."""
        return self.passed(other) and set(other.held) <= set(self.at(other.step))

    def passed(self, other: Position) -> bool:
        """Whether this ledger is, or has been, at that position's step and head."""
        return self.referee.head_at(other.step) == other.head

    def lacked_at(self, other: Position) -> tuple[list[bytes], bool]:
        """A batch of what a node at that position lacks, and whether there is more."""
        batch: list[bytes] = []
        size = 0
        for step in range(other.step, len(self._steps)):
            for seat, entry in self._steps[step].items():
                if step > other.step or seat not in other.held:
                    if size > MAX_BATCH or len(batch) == _BATCH_ENTRIES:
                        return batch, True
                    batch.append(entry)
                    size += len(entry)
        return batch + self._evidence, False
