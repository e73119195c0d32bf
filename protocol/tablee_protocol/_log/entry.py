"""Entries: what one seat says at one step, signed over the very bytes that are stored."""

from typing import Annotated

from msgspec import Meta, Struct

from .._hashing import digest
from .codec import DecodeError, decode, encode
from .keys import SIGNATURE_SIZE, Bytes32, SigningKey, is_signed

MAX_ENTRY = 32_768


class Body(Struct, frozen=True, array_like=True):
    """The signed part of an entry: its place in a game, and its payload."""

    game: Bytes32
    step: Annotated[int, Meta(ge=0)]
    parent: Bytes32
    seat: Annotated[int, Meta(ge=0)]
    payload: bytes


class Entry(Struct, frozen=True):
    """An entry as it was read, whose signature has yet to be checked.

    ``data`` is the encoded body, then the signature. ``identity`` is the hash of the body alone.
    """

    data: bytes
    body: Body
    identity: bytes

    @classmethod
    def read(cls, data: bytes) -> "Entry":
        """The entry that these bytes hold. Raises DecodeError."""
        if len(data) > MAX_ENTRY:
            raise DecodeError("entry too large")
        signed = data[:-SIGNATURE_SIZE]
        return cls(data, decode(signed, Body), digest("entry-id", signed))

    def is_signed_by(self, key: bytes) -> bool:
        return is_signed(key, self.data[-SIGNATURE_SIZE:], "entry", self.data[:-SIGNATURE_SIZE])


def sign(key: SigningKey, body: Body) -> bytes:
    signed = encode(body)
    return signed + key.sign("entry", signed)
