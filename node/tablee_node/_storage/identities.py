"""The keys and names of a home's people. Each person is known by a number, counted from 1."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

from tablee_protocol.wire import digest

from ..errors import NodeError
from .checksums import read_checked, with_checksum
from .disk import Disk

IDENTITY_NAME = "identity"
_PRESENT = f"{IDENTITY_NAME}/present"


def lock_of(number: int) -> str:
    """What a terminal claims while that person sits at a table in it."""
    return f"{IDENTITY_NAME}/{number}.lock"


def identity_of(
    disk: Disk, number: int, entropy: Callable[[int], bytes], renew: bool = False
) -> bytes:
    """That person's secret, which is made if they have none. The caller sees to their lock.

    With ``renew`` it is replaced first, and the old one is kept beside it.
    """
    name = f"{IDENTITY_NAME}/{number}"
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


def claim_identity(disk: Disk, entropy: Callable[[int], bytes], renew: bool = False) -> bytes:
    """The secret of the first person whom no other terminal has. See `identity_of`."""
    return identity_of(disk, next(n for n in count(1) if disk.claim(lock_of(n))), entropy, renew)


def reserve_identity(disk: Disk, secret: bytes) -> None:
    """Keep other terminals off a resumed seat's identity, if none has it already."""
    for number in count(1):
        data = disk.read(f"{IDENTITY_NAME}/{number}")
        if data is None:
            return
        if data == with_checksum(secret):
            disk.claim(lock_of(number))


def stored_secret(disk: Disk, file: str) -> bytes | None:
    """The secret in that file of the folder, or None if it cannot be read."""
    with suppress(NodeError):
        return read_checked(disk.read(f"{IDENTITY_NAME}/{file}") or b"", bytes, file)
    return None


def stored_name(disk: Disk, number: int) -> str:
    """Empty if none was stored, or if it is damaged."""
    name = f"{IDENTITY_NAME}/{number}.name"
    with suppress(NodeError):
        return read_checked(disk.read(name) or b"", str, name)
    return ""


def store_name(disk: Disk, number: int, name: str) -> None:
    disk.replace(f"{IDENTITY_NAME}/{number}.name", with_checksum(name))


def stored_present(disk: Disk) -> int:
    """The number of whoever was last chosen to play here."""
    with suppress(NodeError):
        return read_checked(disk.read(_PRESENT) or b"", int, _PRESENT)
    return 1


def store_present(disk: Disk, number: int) -> None:
    if number != stored_present(disk):
        disk.replace(_PRESENT, with_checksum(number))
