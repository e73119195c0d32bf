"""What a node stores of the last proposal that it signed, and the nonces that follow from it."""

from typing import Annotated

from msgspec import Meta, Struct

from .._hashing import digest
from .keys import Bytes32


class Pledge(Struct, frozen=True, array_like=True):
    """All that an `Agreement` must find again after a crash, beside its game's log.

    A node's first pledge at a table is ``Pledge(seed)``, with 32 fresh and secret random bytes from
    which its nonces come. Later ones count the proposals ``signed``. They have the last
    ``proposal``, encoded; its ``consents``, the entries that sign it; and the ``head`` at which
    the node's own log stood then.
    """

    seed: Bytes32
    signed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    proposal: bytes = b""
    consents: tuple[bytes, ...] = ()
    head: bytes = b""

    @property
    def nonce(self) -> bytes:
        """What the next proposal must hold, for each of the node's seats."""
        return nonce_of(self.seed, self.signed)


def nonce_of(seed: bytes, signed: int) -> bytes:
    # Nobody may foresee a nonce. Two seats could otherwise be made to sign two proposals in
    # opposite orders, and each would enter its own last one.
    return digest("secret/nonce", seed, signed.to_bytes(4))
