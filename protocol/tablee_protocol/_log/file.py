"""The log as a file: a header, then the charter and the other records, each one msgpack ``bin``."""

from collections.abc import Iterator
from typing import Literal, Protocol, TypeAlias

from .charter import CHARTERS, FORMAT
from .codec import encode, starts_with_whole_value
from .entry import MAX_ENTRY
from .keys import SIGNATURE_SIZE

MAX_LOG = 256 * 2**20
HEADERS = {number: encode(("tablee", number)) for number in CHARTERS}
HEADER = HEADERS[FORMAT]
_LENGTH_SIZES = {b"\xc4": 1, b"\xc5": 2}  # msgpack's bin 8 and bin 16.

FileFlaw: TypeAlias = Literal["not-a-log", "newer-format", "too-large", "bad-record", "torn"]
"""Every way in which a file can fail to be a header and whole records."""


class Readable(Protocol):
    """A buffered binary file, or anything that reads like one."""

    def read(self, size: int, /) -> bytes: ...


class LogError(ValueError):
    """A fault in a log's header or framing. ``torn`` is a last record that was only cut short."""

    def __init__(self, reason: FileFlaw) -> None:
        super().__init__(reason)
        self.reason: FileFlaw = reason


def record(data: bytes) -> bytes:
    """The bytes that hold a charter, an entry or a seating in the file."""
    return encode(data)


def read_records(file: Readable) -> Iterator[bytes]:
    """The encoded charter, then each record, unchecked. Raises LogError where the framing fails."""
    read_header(file)
    yield from records_after_header(file)


def read_header(file: Readable) -> int:
    """The log's format. Raises LogError."""
    header = file.read(len(HEADER))
    if header not in HEADERS.values():
        newer = header[:-1] == HEADER[:-1] and header[-1] > max(HEADERS)
        raise LogError("newer-format" if newer else "not-a-log")
    return header[-1]


def records_after_header(file: Readable) -> Iterator[bytes]:
    offset = len(HEADER)
    while marker := file.read(1):
        if marker not in _LENGTH_SIZES:
            raise LogError("bad-record")
        length = file.read(_LENGTH_SIZES[marker])
        if len(length) < _LENGTH_SIZES[marker]:
            raise LogError("torn")
        size = int.from_bytes(length)
        if size > MAX_ENTRY or (len(length) == 2 and size < 256):
            raise LogError("bad-record")
        offset += 1 + len(length) + size
        if offset > MAX_LOG:
            raise LogError("too-large")
        data = file.read(size)
        if len(data) < size:
            # If a whole body and signature are there, nothing was cut: the length was changed.
            whole = starts_with_whole_value(data[:-SIGNATURE_SIZE])
            raise LogError("bad-record" if whole else "torn")
        yield data
