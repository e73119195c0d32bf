"""What a node keeps on disk: its identities, and a folder for each seat that it has held."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from itertools import count, islice
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Charter
from tablee_protocol.wire import DecodeError, LogError, decode, digest, encode, read_records, record

from ._disk import Disk
from .errors import NodeError

T = TypeVar("T")

_FORMAT = b"\x01"  # A msgpack integer, before the one value that each file holds.
LOG_NAME = "game.tablee"
ORDER_NAME = "order"

Activity: TypeAlias = Literal["begun", "played"]


class Secrets(Struct, frozen=True, array_like=True):
    """What makes this node a member of a table. It outlives a game: sequels keep it.

    ``room`` names the table on the network, and is empty for solo play. ``password`` is stretched.
    ``characters`` says, by seat name, what plays each character that this node runs.
    """

    identity: bytes
    seed: bytes
    room: bytes = b""
    password: bytes | None = None
    characters: dict[str, str] = {}


class Founding(Struct, frozen=True, array_like=True):
    """Written once, before the seat signs the charter.

    ``earlier_keys`` are the people of the games that this one continues. Among them, ``onlookers``
    were eliminated rather than left out, and may still carry entries between the players.
    """

    charter: Charter
    secrets: Secrets
    created: float
    earlier_keys: tuple[bytes, ...] = ()
    onlookers: tuple[bytes, ...] = ()


class Status(Struct, frozen=True, array_like=True):
    """What lists show and what helps to reconnect. Losing it loses nothing of the game."""

    rounds: int = 0
    totals: tuple[int, ...] = ()
    finished: bool = False
    cheated: bool = False
    forgotten: bool = False
    left_out: str = ""  # Who said that the others went on without this seat.
    sequel: str | None = None
    port: int = 0
    peers: tuple[tuple[bytes, tuple[tuple[str, int], ...]], ...] = ()
    failures: tuple[str, ...] = ()  # The seat name of a home-made character, each time it failed.


def _sealed(value: object) -> bytes:
    data = _FORMAT + encode(value)
    return data + digest("stored", data)


def _unsealed(data: bytes, kind: type[T], name: str) -> T:
    """Every format ends with this checksum, so that damage is never taken for a newer one."""
    body, checksum = data[:-32], data[-32:]
    if checksum == digest("stored", body):
        if body[:1] != _FORMAT:
            raise NodeError("newer-save", name)
        with suppress(DecodeError):
            return decode(body[1:], kind)
    raise NodeError("damaged-save", name)


def claim_identity(disk: Disk, entropy: Callable[[int], bytes], renew: bool = False) -> bytes:
    """The secret of the first stored identity that no other terminal is using.

    With ``renew`` it is replaced first, and the old one is kept beside it.
    """
    name = next(f"identity/{n}" for n in count(1) if disk.claim(f"identity/{n}.lock"))
    data = disk.read(name)
    if data and renew:
        disk.replace(f"{name}.copied-{digest('stored', data)[:4].hex()}", data)
    if data is None or renew:
        data = _sealed(entropy(32))
        disk.replace(name, data)
    try:
        return _unsealed(data, bytes, name)
    except NodeError as error:
        if error.reason == "damaged-save":
            raise NodeError("damaged-identity", name) from None
        raise


def reserve_identity(disk: Disk, secret: bytes) -> None:
    """Keep other terminals off a resumed seat's identity, if none has it already."""
    for n in count(1):
        data = disk.read(f"identity/{n}")
        if data is None:
            return
        if data == _sealed(secret):
            disk.claim(f"identity/{n}.lock")


def folder_name(game: bytes, key: bytes) -> str:
    return f"{game[:8].hex()}-{key[:4].hex()}"


def ranks(disk: Disk, activity: Activity) -> dict[str, int]:
    """By folder, a number that is greater for a seat that was begun, or played, later.

    The order of a file's lines holds wherever the clock is set. Losing it loses no game.
    """
    prefix = f"{activity} "
    return {
        line.removeprefix(prefix): rank
        for rank, line in enumerate(_order(disk), 1)
        if line.startswith(prefix)
    }


def _order(disk: Disk) -> list[str]:
    try:
        return (disk.read(ORDER_NAME) or b"").decode(errors="replace").splitlines()
    except NodeError:
        return []


class SeatFolder:
    """The journal holds every entry as it arrived, and is durable before any of them is sent.

    The log is the same game in its canonical order; it is rebuilt from the journal on resuming,
    and alone remains once the game has ended.
    """

    def __init__(self, disk: Disk, name: str) -> None:
        self.name = name
        self._disk = disk
        self._founding, self._status, self._journal, self._log, self._lock = (
            f"games/{name}/{file}" for file in ("secret", "status", "journal", LOG_NAME, "lock")
        )
        self._lacking = f"games/{name}/lacking"
        self._journalling = self._unsynced = False

    def claim(self) -> bool:
        return self._disk.claim(self._lock)

    def release(self) -> None:
        self._disk.release(self._lock)

    def founding(self) -> Founding | None:
        """None for a seat that was never taken. Raises NodeError if its secrets are lost."""
        data = self._disk.read(self._founding)
        if data is None and self._has_entries():
            data = self._disk.read(self._founding)  # Another terminal may just have written both.
            if data is None:
                raise NodeError("missing-save", self._founding)
        return None if data is None else _unsealed(data, Founding, self._founding)

    def _has_entries(self) -> bool:
        return any(self._disk.read(name) for name in (self._log, self._journal))

    def found(self, founding: Founding) -> None:
        self._disk.replace(self._founding, _sealed(founding))
        self.note("begun", "played")

    def note(self, *activities: Activity) -> None:
        """Put this seat last in the order that `ranks` reads."""
        lines = [f"{activity} {self.name}" for activity in activities]
        if _order(self._disk)[-1:] != lines:
            with suppress(NodeError):  # No game stops for this.
                # Each line starts with its break, so that a torn one does not spoil the next.
                self._disk.append(ORDER_NAME, "\n".join(["", *lines]).encode(), durable=True)

    def logged_charter(self) -> Charter | None:
        """The charter as the log or the journal has it, for a seat whose secrets are lost."""
        for name in (self._log, self._journal):
            with suppress(NodeError, LogError, DecodeError, StopIteration):
                charter = decode(next(read_records(BytesIO(self._disk.read(name) or b""))), Charter)
                if self.name.startswith(folder_name(charter.id, b"")):
                    return charter
        return None

    def stored_status(self) -> Status | None:
        """None if it is missing or damaged."""
        try:
            return _unsealed(self._disk.read(self._status) or b"", Status, self._status)
        except NodeError as error:
            if error.reason != "damaged-save":
                raise
        return None

    def status(self) -> Status:
        return self.stored_status() or Status()

    def update(self, **changes: object) -> None:
        old = self.status()
        if (new := replace(old, **changes)) != old:
            self._disk.replace(self._status, _sealed(new))

    def lacking_end(self) -> set[bytes]:
        """The keys of the people who have not been seen to hold the end of this finished game."""
        data = self._disk.read(self._lacking) or b""
        return {data[start : start + 32] for start in range(0, len(data), 32)}

    def set_lacking_end(self, keys: set[bytes]) -> None:
        if keys:
            self._disk.replace(self._lacking, b"".join(sorted(keys)))
        else:
            self._disk.remove(self._lacking)

    def sequel(self) -> "SeatFolder | None":
        """The seat that continues this one. It is named first, so a crash may leave it unmade."""
        name = self.status().sequel
        folder = SeatFolder(self._disk, name or "")
        made = name and (self._disk.read(folder._founding) is not None or folder._has_entries())
        return folder if made else None

    def restore(self, status: Status, log: bytes) -> None:
        """Write the status and the log where they are lost, unless a terminal is in the seat."""
        with suppress(NodeError):  # A home that is read-only is still listed.
            if self.claim():
                try:
                    if self.stored_status() is None:
                        self._disk.replace(self._status, _sealed(status))
                    if not self._disk.read(self._log) and self._disk.read(self._journal):
                        self._disk.replace(self._log, log)
                finally:
                    self.release()

    def read_entries(self, take: Callable[[bytes], bool]) -> dict[str, bytes]:
        """Offer every stored entry, unchecked. The two files overlap.

        Returns the files that are torn, or hold an entry that was not taken.
        """
        flawed = {}
        for name in (self._log, self._journal):
            data = self._disk.read(name) or b""
            try:
                taken = [take(entry) for entry in islice(read_records(BytesIO(data)), 1, None)]
            except LogError:
                taken = [False]
            if data and not all(taken):
                flawed[name] = data
        return flawed

    def set_aside(self, files: dict[str, bytes]) -> None:
        """Copy flawed files before `rewrite` drops what could not be read in them."""
        for name, data in files.items():
            self._disk.replace(f"{name}.damaged-{digest('stored', data)[:4].hex()}", data)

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

    def seal(self) -> None:
        """The game is over: make the log durable, and drop the journal."""
        if self._journalling:
            self._disk.append(self._log, b"", durable=True)
            with suppress(NodeError):  # Another program may have it open, and it does no harm.
                self._disk.remove(self._journal)
            self._journalling = False
