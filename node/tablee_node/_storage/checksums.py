"""The form of a file that holds one value: a format number, the value, and a checksum."""

from contextlib import suppress
from typing import TypeVar

from tablee_protocol.wire import DecodeError, decode, digest, encode

from ..errors import NodeError

T = TypeVar("T")

_FORMAT = b"\x01"  # A msgpack integer.


def with_checksum(value: object) -> bytes:
    data = _FORMAT + encode(value)
    return data + digest("stored", data)


def read_checked(data: bytes, kind: type[T], name: str) -> T:
    """Every format ends with this checksum, so that damage is never taken for a newer one."""
    body, checksum = data[:-32], data[-32:]
    if checksum == digest("stored", body):
        if body[:1] != _FORMAT:
            raise NodeError("newer-save", name)
        with suppress(DecodeError):
            return decode(body[1:], kind)
    raise NodeError("damaged-save", name)
