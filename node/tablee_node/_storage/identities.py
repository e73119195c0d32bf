"""The keys by which a player is known. Each terminal that is open at once has its own."""

from collections.abc import Callable
from itertools import count

from tablee_protocol.wire import digest

from ..errors import NodeError
from .checksums import read_checked, with_checksum
from .disk import Disk


def claim_identity(disk: Disk, entropy: Callable[[int], bytes], renew: bool = False) -> bytes:
    """The secret of the first stored identity that no other terminal is using.

    With ``renew`` it is replaced first, and the old one is kept beside it.
    """
    name = next(f"identity/{n}" for n in count(1) if disk.claim(f"identity/{n}.lock"))
    data = disk.read(name)
    if data and renew:
        disk.replace(f"{name}.copied-{digest('stored', data)[:4].hex()}", data)
    if data is None or renew:
        data = with_checksum(entropy(32))
        disk.replace(name, data)
    try:
        return read_checked(data, bytes, name)
    except NodeError as error:
        if error.reason == "damaged-save":
            raise NodeError("damaged-identity", name) from None
        raise


def reserve_identity(disk: Disk, secret: bytes) -> None:
    """Keep other terminals off a resumed seat's identity, if none has it already."""
    for n in count(1):
        data = disk.read(f"identity/{n}")
        if data is None:
            return
        if data == with_checksum(secret):
            disk.claim(f"identity/{n}.lock")
