"""The group secp256k1, and the only module that knows which binding computes in it.

A point is kept as its 65 uncompressed bytes, which the binding reads without a square root. The
binding has no identity, so None stands for it here; it is refused on the wire.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import TypeAlias

from btclib_secp256k1 import ecdh, keys

from .._hashing import digest

Point: TypeAlias = bytes | None
ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32
G: Point = keys.pubkey_from_prvkey(1, compressed=False)


def add(*points: Point) -> Point:
    terms = [point for point in points if point]
    if len(terms) < 2:
        return terms[0] if terms else None
    return keys.pubkey_sum(terms, compressed=False)


def negate(point: Point) -> Point:
    return keys.pubkey_negate(point, compressed=False) if point else None


def times_g(secret: int) -> Point:
    """secret·G, in constant time."""
    secret %= ORDER
    return keys.pubkey_from_prvkey(secret, compressed=False) if secret else None


def times(secret: int, point: Point) -> Point:
    """secret·point, in constant time."""
    secret %= ORDER
    return ecdh.shared_point(point, secret, compressed=False) if point and secret else None


def secret_sum(secrets: Iterable[int], points: Iterable[Point]) -> Point:
    """Σ secret·point, each product in constant time."""
    return add(*[times(k, point) for k, point in zip(secrets, points, strict=True)])


def public_sum(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    """Σ scalar·point in variable time: for public scalars only."""
    terms = [(p, r) for k, p in zip(scalars, points, strict=True) if p and (r := k % ORDER)]
    if not terms:
        return None
    if len(terms) == 1:
        return keys.pubkey_tweak_mul(*terms[0], compressed=False)
    return keys.pubkey_tweak_mul_sum([p for p, _ in terms], [k for _, k in terms], compressed=False)


@lru_cache(maxsize=1024)
def hash_to_point(tag: str, label: bytes) -> Point:
    """A point whose logarithm nobody knows. Labels are public, so trying in turn leaks nothing."""
    candidates = (b"\x02" + digest(tag, label, attempt.to_bytes(4)) for attempt in count())
    return decode_point(next(filter(keys.pubkey_verify, candidates)))


def encode_points(points: Iterable[Point]) -> bytes:
    """Compressed points, end to end. The identity, which is only ever hashed, is all zeros."""
    return b"".join(
        [(b"\x03" if p[64] & 1 else b"\x02") + p[1:33] if p else bytes(POINT_SIZE) for p in points]
    )


def encode_scalars(scalars: Iterable[int]) -> bytes:
    return b"".join([(scalar % ORDER).to_bytes(SCALAR_SIZE) for scalar in scalars])


def decode_point(data: bytes) -> Point:
    """Raises ValueError unless the 33 bytes are a compressed point."""
    return keys.reserialize(data, compressed=False)


def decode(data: bytes, points: int, scalars: int) -> tuple[list[Point], list[int]]:
    """Read so many points, then so many scalars. Raises ValueError for anything else."""
    cut = points * POINT_SIZE
    if len(data) != cut + scalars * SCALAR_SIZE:
        raise ValueError("wrong length")
    numbers = [
        int.from_bytes(data[i : i + SCALAR_SIZE]) for i in range(cut, len(data), SCALAR_SIZE)
    ]
    if numbers and max(numbers) >= ORDER:
        raise ValueError("scalar out of range")
    return [decode_point(data[i : i + POINT_SIZE]) for i in range(0, cut, POINT_SIZE)], numbers
