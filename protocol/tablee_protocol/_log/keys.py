"""Ed25519 keys. Every signature covers a domain tag, so none is valid for another purpose."""

from typing import Annotated, TypeAlias

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from msgspec import Meta

from .._hashing import framed

Bytes32: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
SIGNATURE_SIZE = 64
_FIELD = 2**255 - 19


class SigningKey:
    """A player's identity, made from 32 secret random bytes. ``public`` is its public key."""

    def __init__(self, secret: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(secret)
        self.public: bytes = self._key.public_key().public_bytes_raw()

    def sign(self, tag: str, *parts: bytes) -> bytes:
        """Sign the parts for the purpose that ``tag`` names; the log's own tag is ``entry``."""
        return self._key.sign(framed(tag, *parts))


def is_signed(key: bytes, signature: bytes, tag: str, *parts: bytes) -> bool:
    """Whether the key, which has passed `is_sound_key`, signed these parts under that tag."""
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, framed(tag, *parts))
    except (InvalidSignature, ValueError):
        return False
    return True


def is_sound_key(key: bytes) -> bool:
    """Refuses keys of small order, under which anyone can sign, and non-canonical ones."""
    y = int.from_bytes(key, "little") % 2**255
    if len(key) != 32 or y == 1 or y >= _FIELD:
        return False
    # X25519 multiplies by the cofactor and refuses a zero result, so an exchange with the same
    # point, in its Montgomery form, fails exactly when that point has a small order.
    u = (1 + y) * pow(1 - y, -1, _FIELD) % _FIELD
    point = X25519PublicKey.from_public_bytes(u.to_bytes(32, "little"))
    try:
        X25519PrivateKey.from_private_bytes(bytes(32)).exchange(point)
    except ValueError:
        return False
    return True
