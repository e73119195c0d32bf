"""The file that holds a node's place at one table, from its lobby through all of its games."""

from tablee_protocol import SigningKey

from .checksums import read_if_sound, with_checksum
from .disk import Disk
from .records import Secrets, TableRecord
from .seat_folder import SeatFolder, folder_name

TABLES_NAME = "tables"


class TableFile:
    """The `TableRecord` of one key at one table."""

    def __init__(self, disk: Disk, name: str) -> None:
        self._disk, self._path = disk, f"{TABLES_NAME}/{name}"

    @classmethod
    def of(cls, disk: Disk, secrets: Secrets) -> "TableFile":
        return cls(disk, folder_name(secrets.room, SigningKey(secrets.identity).public))

    @classmethod
    def to_resume(cls, disk: Disk, name: str) -> "TableFile":
        """The file with that name, or that of the table where the seat in that folder was."""
        seat = SeatFolder(disk, name).record()
        return cls.of(disk, seat.secrets) if seat else cls(disk, name)

    def claim(self) -> bool:
        return self._disk.claim(f"{self._path}.lock")

    def release(self) -> None:
        self._disk.release(f"{self._path}.lock")

    def read(self) -> TableRecord | None:
        """None if it is missing or damaged: a seat's own folder is enough to play its game on."""
        return read_if_sound(self._disk, self._path, TableRecord)

    def write(self, record: TableRecord) -> None:
        self._disk.replace(self._path, with_checksum(record))

    def remove(self) -> None:
        self._disk.remove(self._path)
