"""A table's password, checked by SPAKE2: a wrong guess learns nothing, and costs an attempt."""

import hmac
import unicodedata
from collections.abc import Callable
from typing import Literal

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from tablee_protocol.wire import digest

Side = Literal["dialler", "listener"]


def stretch_password(password: str | None) -> bytes | None:
    """The same bytes for every keyboard that types the same letters, and None for no password.

    Seats of format 1 store this. It is never used before `salt_password`.
    """
    typed = unicodedata.normalize("NFKC", password or "").encode(errors="replace")
    return _scrypt(b"tablee/password", typed) if typed else None


def salt_password(stretched: bytes | None, room: bytes) -> bytes | None:
    """What one table stores and proves in place of a password, which may be used elsewhere."""
    return stretched and _scrypt(b"tablee/password/" + room, stretched)


def _scrypt(salt: bytes, secret: bytes) -> bytes:
    return Scrypt(salt, 32, n=2**14, r=8, p=1).derive(secret)


class PasswordExchange:
    """One side of one attempt to prove a password.

    Both nodes' keys are bound into it, so that it cannot be relayed to another link.
    """

    def __init__(
        self,
        side: Side,
        password: bytes,
        dialler: bytes,
        listener: bytes,
        entropy: Callable[[int], bytes],
    ) -> None:
        import spake2  # It is slow to load, and most tables have no password.

        party = spake2.SPAKE2_A if side == "dialler" else spake2.SPAKE2_B
        self._party = party(password, idA=dialler, idB=listener, entropy_f=entropy)
        self.message: bytes = self._party.start()
        self._secret: bytes | None = None

    def finish(self, message: bytes) -> bool:
        """Take the other side's message. False if it is not one, or is not the first."""
        try:
            self._secret = self._party.finish(message)
        except Exception:  # The library raises plain exceptions and assertions on bad points.
            return False
        return True

    def confirmation(self, side: Side) -> bytes:
        assert self._secret is not None
        return digest(f"password/{side}", self._secret)

    def confirms(self, side: Side, confirmation: bytes) -> bool:
        return bool(self._secret) and hmac.compare_digest(self.confirmation(side), confirmation)
