"""Fiat-Shamir challenges, and the secret randomness that a prover derives from its seed."""

from msgspec import Struct

from .._hashing import expand
from .group import ORDER

_BYTES_PER_SCALAR = 48  # 128 bits more than the order, so that reducing leaves no usable bias.
_BYTES_PER_WEIGHT = 16


class Context(Struct, frozen=True):
    """The place of an entry: its game, step, parent and seat. A proof holds in no other place."""

    game: bytes
    step: int
    parent: bytes
    seat: int

    def parts(self) -> tuple[bytes, ...]:
        return self.game, self.parent, self.seat.to_bytes(1)


def _numbers(data: bytes, size: int) -> list[int]:
    return [int.from_bytes(data[i : i + size]) for i in range(0, len(data), size)]


def _scalars(count: int, tag: str, *parts: bytes) -> list[int]:
    """Scalars that are never zero."""
    return [
        1 + n % (ORDER - 1)
        for n in _numbers(expand(count * _BYTES_PER_SCALAR, tag, *parts), _BYTES_PER_SCALAR)
    ]


class Transcript:
    """A proof's kind, context, statement and messages so far; every challenge hashes them all."""

    def __init__(self, kind: str, context: Context, *statement: bytes) -> None:
        self._kind = kind
        self._parts = [*context.parts(), *statement]

    def add(self, message: bytes) -> None:
        self._parts.append(message)

    def challenge(self, name: str) -> int:
        return _scalars(1, f"{self._kind}/{name}", *self._parts)[0]

    def weights(self, count: int) -> list[int]:
        """Weights that fold ``count`` equations into one: 1, then 128-bit numbers."""
        stream = expand((count - 1) * _BYTES_PER_WEIGHT, f"{self._kind}/weights", *self._parts)
        return [1, *_numbers(stream, _BYTES_PER_WEIGHT)]

    def secrets(self, seed: bytes, name: str, count: int) -> list[int]:
        """The prover's own random scalars.

        They depend on the whole transcript, so a seat that proves again after a crash sends the
        same bytes, and no nonce ever meets two challenges.
        """
        return _scalars(count, f"secret/{self._kind}/{name}", seed, *self._parts)
