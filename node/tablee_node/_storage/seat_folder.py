"""The folder of one seat in one game: its secrets, its status, its journal and its log."""

from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import NamedTuple, Self

from msgspec.structs import replace

from tablee_protocol import Charter, Charter2, Player
from tablee_protocol.wire import DecodeError, LogError, decode, digest, read_records, record

from ..errors import NodeError
from .checksums import read_checked, read_if_sound, with_checksum
from .disk import Disk
from .order import Milestone, put_last
from .records import SeatRecord, SeatRecord2, SeatStatus
from .results import Result, write_result

LOG_NAME = "game.tablee"


def folder_name(game: bytes, key: bytes) -> str:
    return f"{game[:8].hex()}-{key[:4].hex()}"


def read_charter(data: bytes) -> Charter:
    """A log's first record, in either format. Raises DecodeError."""
    with suppress(DecodeError):
        return decode(data, Charter)
    return decode(data, Charter2)


class StoredFile(NamedTuple):
    """A log or a journal, with its unchecked records, as far as they can be told apart."""

    name: str
    data: bytes
    records: list[bytes]
    is_torn: bool

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        records = []
        try:
            for each in islice(read_records(BytesIO(data)), 1, None):
                records.append(each)
        except LogError:
            return cls(name, data, records, is_torn=True)
        return cls(name, data, records, is_torn=False)


class SeatFolder:
    """The files of one seat in one game.

    The journal holds every entry as it arrived, and is durable before any of them is sent. The log
    is the same game in its canonical order; it is rebuilt from the journal on resuming, and alone
    remains once the game has ended.
    """

    def __init__(self, disk: Disk, name: str) -> None:
        self.name = name
        self._disk = disk
        self._record, self._status, self._journal, self._log, self._lock = (
            f"games/{name}/{file}" for file in ("secret", "status", "journal", LOG_NAME, "lock")
        )
        self._lacking, self._seats = f"games/{name}/lacking", f"games/{name}/seats"
        self._journalling = self._unsynced = False

    def claim(self) -> bool:
        return self._disk.claim(self._lock)

    def release(self) -> None:
        self._disk.release(self._lock)

    def record(self) -> SeatRecord | None:
        """None for a seat that was never taken. Raises NodeError if its secrets are lost."""
        data = self._disk.read(self._record)
        if data is None and self._has_entries():
            data = self._disk.read(self._record)  # Another terminal may just have written both.
            if data is None:
                raise NodeError("missing-save", self._record)
        return None if data is None else read_checked(data, SeatRecord, self._record, SeatRecord2)

    def _has_entries(self) -> bool:
        return any(self._disk.read(name) for name in (self._log, self._journal))

    def create(self, seat: SeatRecord) -> None:
        self._disk.replace(self._record, with_checksum(seat, seat.charter.format))
        self.note("begun", "played")

    def note(self, *milestones: Milestone) -> None:
        """Make this the latest seat to have been begun, or played."""
        put_last(self._disk, self.name, milestones)

    def logged_charter(self) -> Charter | None:
        """The charter as the log or the journal has it, for a seat whose secrets are lost."""
        for name in (self._log, self._journal):
            with suppress(NodeError, LogError, DecodeError, StopIteration):
                charter = read_charter(next(read_records(BytesIO(self._disk.read(name) or b""))))
                if self.name.startswith(folder_name(charter.id, b"")):
                    return charter
        return None

    def stored_status(self) -> SeatStatus | None:
        """None if it is missing or damaged."""
        return read_if_sound(self._disk, self._status, SeatStatus)

    def status(self) -> SeatStatus:
        return self.stored_status() or SeatStatus()

    def update(self, **changes: object) -> None:
        old = self.status()
        if (new := replace(old, **changes)) != old:
            self._disk.replace(self._status, with_checksum(new))

    def players(self) -> tuple[Player, ...] | None:
        """Who holds each seat, once the seats have changed. None before, or if that is lost."""
        with suppress(NodeError):
            data = self._disk.read(self._seats) or b""
            return read_checked(data, tuple[Player, ...], self._seats)
        return None

    def set_players(self, players: tuple[Player, ...]) -> None:
        if players != self.players():
            self._disk.replace(self._seats, with_checksum(players))

    def set_result(self, result: Result | None) -> None:
        write_result(self._disk, self.name, result)

    def log(self) -> bytes:
        return self._disk.read(self._log) or b""

    def log_at(self, room: bytes) -> bytes:
        """The log, if the game was played at the table with that room. Otherwise nothing."""
        with suppress(NodeError):
            if (seat := self.record()) and seat.secrets.room == room:
                return self.log()
        return b""

    def keep_apart(self, log: bytes) -> None:
        """Keep a log whose scores are not in the one that replaces it."""
        self._disk.replace(f"{self._log}.left-{digest('stored', log)[:4].hex()}", log)

    def lacking_end(self) -> set[bytes]:
        """The keys of the people who have not been seen to hold the end of this finished game."""
        data = self._disk.read(self._lacking) or b""
        return {data[start : start + 32] for start in range(0, len(data), 32)}

    def set_lacking_end(self, keys: set[bytes]) -> None:
        if keys:
            self._disk.replace(self._lacking, b"".join(sorted(keys)))
        else:
            self._disk.remove(self._lacking)

    def carried_to(self) -> "SeatFolder | None":
        """The seat that has its totals. It is named first, so a crash may leave it unmade."""
        name = self.status().carried_to
        folder = SeatFolder(self._disk, name or "")
        made = name and (self._disk.read(folder._record) is not None or folder._has_entries())
        return folder if made else None

    def restore(self, status: SeatStatus, log: bytes, players: tuple[Player, ...]) -> None:
        """Write these where they are lost, unless a terminal is in the seat."""
        with suppress(NodeError):  # A home that is read-only is still listed.
            if self.claim():
                try:
                    if self.stored_status() is None:
                        self._disk.replace(self._status, with_checksum(status))
                    self.set_players(players)
                    if not self._disk.read(self._log) and self._disk.read(self._journal):
                        self._disk.replace(self._log, log)
                finally:
                    self.release()

    def read_files(self) -> list[StoredFile]:
        """The log and the journal, where they hold anything. The two overlap."""
        files = ((name, self._disk.read(name)) for name in (self._log, self._journal))
        return [StoredFile.of(name, data) for name, data in files if data]

    def set_aside(self, file: StoredFile) -> None:
        """Copy a flawed file before `rewrite` drops what could not be read in it."""
        copy = f"{file.name}.damaged-{digest('stored', file.data)[:4].hex()}"
        self._disk.replace(copy, file.data)

    def rewrite(self, start: bytes, entries: list[bytes], log: bytes) -> None:
        """Write both files afresh from what the referee has verified."""
        self._disk.replace(self._journal, start + b"".join(map(record, entries)))
        self._disk.replace(self._log, log)
        self._journalling = True

    def append(self, entries: list[bytes], log: bytes) -> None:
        if self._journalling:
            self._disk.append(self._journal, b"".join(map(record, entries)), durable=False)
            self._unsynced = True
        if log:
            self._disk.append(self._log, log, durable=not self._journalling)

    def sync(self) -> None:
        """Make durable all that was appended."""
        if self._journalling and self._unsynced:
            self._disk.append(self._journal, b"", durable=True)
        self._unsynced = False

    def sync_log(self) -> None:
        """Make the log durable too: once its game is left, nothing rebuilds it from the journal."""
        self._disk.append(self._log, b"", durable=True)

    def seal(self) -> None:
        """The game is over: make the log durable, and drop the journal."""
        if self._journalling:
            self.sync_log()
            with suppress(NodeError):  # Another program may have it open, and it does no harm.
                self._disk.remove(self._journal)
            self._journalling = False
