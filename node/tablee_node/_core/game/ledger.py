"""A game's entries: judged by the referee, stored, and looked up for peers that lack them."""

from collections.abc import Callable, Container, Iterable
from typing import Any

from tablee_protocol import Charter, Referee, Ruling, SigningKey
from tablee_protocol.wire import MAX_LOG, read_seating, recall, record

from ... import games
from ..._storage.results import Result
from ..._storage.seat_folder import SeatFolder, StoredFile
from ...errors import NodeError
from ...names import clean
from ..limits import MAX_BATCH, MAX_BATCH_ENTRIES
from ..links.messages import Position
from .rounds import Rounds


def _referee_for(charter: Charter) -> Referee:
    """A new referee, with the charter's revision of its game. Raises NodeError."""
    game = games.find(charter.game, charter.revision).game
    try:
        return Referee(charter, [game])
    except ValueError:
        raise NodeError("incompatible", clean(charter.table)) from None


class Ledger:
    """This node's copy of a game: the referee, the records that it took, and the log.

    It has no ``folder`` until it is stored or resumed, and an onlooker's may never have one.

    Attributes:
        certificates: by id, the consents to the charter and to each seating, oldest first.
        signers: by the same ids, the keys that gave those consents.
        people: by key, the name of each person who has had a seat.
        eliminated: the keys that have been put out of the game.
    """

    def __init__(self, charter: Charter) -> None:
        self.referee = _referee_for(charter)
        self.id = charter.id
        self.rounds = Rounds(self.referee)
        self.folder: SeatFolder | None = None
        self.certificates: dict[bytes, tuple[bytes, ...]] = {}
        self.signers: dict[bytes, set[bytes]] = {}
        self.people = {p.key: p.name for p in charter.players if p.runner is None}
        self.eliminated: set[bytes] = set()
        self.evidence: list[bytes] = []
        self._log = bytearray(self.referee.log_start)
        self._steps: list[dict[int, bytes]] = []
        self._journal: list[bytes] = []  # Every record taken, in the order that it came.
        self._saved, self._saved_size = 0, len(self._log)
        self._summary: object = None
        self._needed: tuple[bytes, frozenset[bytes]] = (b"", frozenset())  # At which head.

    def resume(
        self, folder: SeatFolder, keys: Iterable[SigningKey], note: Callable[[float], None]
    ) -> None:
        """Read back what the folder holds, repair it, and keep the game there."""
        for flawed in self.read(folder, keys, note):
            folder.set_aside(flawed)
        self.store_in(folder)

    def read(
        self,
        folder: SeatFolder,
        keys: Iterable[SigningKey] = (),
        note: Callable[[float], None] = lambda share: None,
    ) -> list[StoredFile]:
        """Take the folder's records. Returns the files that are torn, or hold one that was refused.

        What the last signature by ``keys`` covers is not checked again. ``note`` is
        told what share of the records has been read.
        """
        files = folder.read_files()
        recall(self.referee, [file.records for file in files], keys)
        distinct = {data for file in files for data in file.records}
        taken, flawed = set[bytes](), []
        for file in files:
            is_sound = not file.is_torn
            for data in file.records:
                # One that was refused may fit now, if the journal has filled a gap in the log.
                if data not in taken:
                    if self.takes(data):
                        taken.add(data)
                    else:
                        is_sound = False
                    note(len(taken) / len(distinct))
            if not is_sound:
                flawed.append(file)
        return flawed

    def store_in(self, folder: SeatFolder) -> None:
        """Write this game in the folder, in place of what it holds, and keep it there."""
        folder.rewrite(self.referee.log_start, self._journal, bytes(self._log))
        self.folder, self._summary = folder, None
        self._saved, self._saved_size = len(self._journal), len(self._log)
        self._summarise()

    @property
    def ended(self) -> bool:
        return self.referee.step_kind is None

    @property
    def log(self) -> bytes:
        """The stored part of the log. Were an entry shown, then lost, its seat might sign twice."""
        return bytes(self._log[: self._saved_size])

    @property
    def taken(self) -> int:
        """How many records it holds."""
        return len(self._journal)

    def takes(self, data: bytes) -> bool:
        """Follow a record of a log, and say whether it belongs in the game's files."""
        if seating := read_seating(data):
            if seating[0].id in self.certificates:
                return True
            if is_taken := self.referee.follow(data).status == "accepted":
                self.note_seating(data)
            return is_taken
        ruling = self.add(data)
        if ruling.status == "unplaced":
            return self.referee.conviction is not None
        return ruling.status != "invalid"

    def add(self, entry: bytes) -> Ruling:
        referee = self.referee
        ruling = referee.add(entry)
        if ruling.step is None or ruling.seat is None or ruling.status in ("known", "unplaced"):
            return ruling
        self._append(entry, ruling.log)
        if ruling.status == "evidence":
            first = self.at(ruling.step).get(ruling.seat)
            self.evidence = [first, entry] if first else [entry]
        elif ruling.step == len(self._steps):
            self._steps.append({ruling.seat: entry})
        else:
            self._steps[ruling.step][ruling.seat] = entry
        if referee.step == 1 and not self.certificates:
            self.certificates[referee.id] = tuple(self._steps[0].values())
            self.signers[referee.id] = {player.key for player in referee.players}
        if ruling.log:  # A game may put a seat out with no event.
            seats = zip(referee.players, referee.standings, strict=True)
            self.eliminated.update(player.key for player, standing in seats if standing is None)
        self.rounds.follow(ruling)
        return ruling

    def note_seating(self, data: bytes) -> None:
        """The referee has just been taken into the seating that this record holds."""
        referee, read = self.referee, read_seating(data)
        assert read
        seating, consents = read
        self._append(data, record(data))
        self._steps[referee.step - 1 :] = [{}]  # The open step was dropped.
        self.certificates[seating.id] = tuple(consents.values())
        self.signers[seating.id] = {seating.players[seat].key for seat in consents}
        self.people |= {p.key: p.name for p in seating.players if p.runner is None}
        self.rounds.follow_seating()

    def _append(self, data: bytes, log: bytes) -> None:
        if len(self._log) + len(log) > MAX_LOG:
            raise NodeError("log-too-large", self.referee.charter.table)
        self._journal.append(data)
        self._log += log

    def extends(self, log: bytes) -> bool:
        return self._log.startswith(log)

    def holds(self, head: bytes) -> bool:
        """Whether this ledger has, or once had, that head."""
        return any(self.referee.head_at(step) == head for step in range(self.referee.step + 1))

    def needed(self) -> frozenset[bytes]:
        """The keys of the people without whose nodes the game cannot go on."""
        if self._needed[0] != self.referee.head:
            players, standings = self.referee.players, self.referee.standings
            runners = (
                s if p.runner is None else p.runner for s, p in enumerate(players) if standings[s]
            )
            self._needed = self.referee.head, frozenset(players[seat].key for seat in runners)
        return self._needed[1]

    def sync(self) -> None:
        """Make what was saved durable: only then may it be sent."""
        if self.folder:
            self.folder.sync()

    def save(self, theirs: Container[bytes] = ()) -> list[bytes]:
        """Write the new entries, and return them.

        This node's own are made durable at once. ``theirs`` came from peers; they can await `sync`.
        """
        fresh = self._journal[self._saved :]
        if fresh and self.folder:
            self.folder.append(fresh, bytes(self._log[self._saved_size :]))
            if not all(entry in theirs for entry in fresh):
                self.folder.sync()
            self._summarise()
        self._saved, self._saved_size = len(self._journal), len(self._log)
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
        if self.folder and (summary, self.referee.id) != self._summary:
            self.folder.sync()
            if self.referee.seatings:
                self.folder.set_players(self.referee.players)
            if summary["finished"]:
                self.folder.seal()
                self.folder.set_result(Result.of(self.referee))
            self.folder.update(**summary)
            self.folder.note("played")
        self._summary = (summary, self.referee.id)

    def at(self, step: int) -> dict[int, bytes]:
        return self._steps[step] if step < len(self._steps) else {}

    def position(self) -> Position:
        referee = self.referee
        entered = tuple(sorted(self.at(referee.step)))
        stopped, won = referee.conviction is not None, referee.winners is not None
        return Position(self.id, referee.id, referee.step, referee.head, entered, stopped, won)

    def covers(self, other: Position) -> bool:
        """Whether this ledger holds every entry that a node at that position holds."""
        return self.passed(other) and set(other.entered) <= set(self.at(other.step))

    def passed(self, other: Position) -> bool:
        """Whether this ledger is, or has been, at that position's step and head."""
        return self.referee.head_at(other.step) == other.head

    def lacked_at(self, other: Position) -> tuple[list[bytes], bool]:
        """A batch of what a node at that position lacks, and whether there is more."""
        batch: list[bytes] = []
        size = 0
        for step in range(other.step, len(self._steps)):
            for seat, entry in self._steps[step].items():
                if step > other.step or seat not in other.entered:
                    if size > MAX_BATCH or len(batch) == MAX_BATCH_ENTRIES:
                        return batch, True
                    batch.append(entry)
                    size += len(entry)
        return batch + self.evidence, False
