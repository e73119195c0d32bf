"""What a node keeps on disk: its identities, and a folder for each seat that it has held."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from itertools import count, islice
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Charter
from tablee_protocol.wire import DecodeError, LogError, decode, digest, encode, read_records, record

from ._disk import Disk
from .errors import NodeError

T = TypeVar("T")

_FORMAT = b"\x01"  # A msgpack integer, before the one value that each file holds.
LOG_NAME = "game.tablee"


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
        data = self._disk.read(self._founding)
        return None if data is None else _unsealed(data, Founding, self._founding)

    def found(self, founding: Founding) -> None:
        self._disk.replace(self._founding, _sealed(founding))

    def status(self) -> Status:
        try:
            return _unsealed(self._disk.read(self._status) or b"", Status, self._status)
        except NodeError as error:
            if error.reason != "damaged-save":
                raise
        return Status()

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
        return folder if name and self._disk.read(folder._founding) is not None else None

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
            self._disk.remove(self._journal)
            self._journalling = False
