"""The form of a file that holds one value: a format number, the value, and a checksum."""

from contextlib import suppress
from typing import TypeVar

from tablee_protocol.wire import DecodeError, decode, digest, encode

from ..errors import NodeError
from .disk import Disk

T = TypeVar("T")


def with_checksum(value: object, format_number: int = 1) -> bytes:
    data = encode(format_number) + encode(value)
    return data + digest("stored", data)


def read_checked(data: bytes, kind: type[T], name: str, *later: type[T]) -> T:
    """The value, of that ``kind`` in format 1 and of the ``later`` ones in the formats after it.

    Every format ends with this checksum, so that damage is never taken for a newer one.
    """
    kinds = {encode(number): each for number, each in enumerate((kind, *later), 1)}
    body, checksum = data[:-32], data[-32:]
    if checksum == digest("stored", body):
        if body[:1] not in kinds:
            raise NodeError("newer-save", name)
        with suppress(DecodeError):
            return decode(body[1:], kinds[body[:1]])
    raise NodeError("damaged-save", name)


def read_if_sound(disk: Disk, name: str, kind: type[T]) -> T | None:
    """The value in that file; None if it is missing or damaged. Raises any other NodeError."""
    try:
        return read_checked(disk.read(name) or b"", kind, name)
    except NodeError as error:
        if error.reason != "damaged-save":
            raise
    return None
