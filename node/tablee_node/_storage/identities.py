"""The keys and names of a home's people. Each person is known by a number, counted from 1."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count

from tablee_protocol.wire import digest

from ..errors import NodeError
from .checksums import read_checked, read_if_sound, with_checksum
from .disk import Disk

IDENTITY_NAME = "identity"
_NAMES, _PRESENT = f"{IDENTITY_NAME}/names", f"{IDENTITY_NAME}/present"


def _file_of(number: int) -> str:
    return f"{IDENTITY_NAME}/{number}"


def lock_of(number: int) -> str:
    """What a terminal claims while that person sits at a table in it."""
    return f"{_file_of(number)}.lock"


def identity_of(
    disk: Disk, number: int, entropy: Callable[[int], bytes], renew: bool = False
) -> bytes:
    """That person's secret, which is made if they have none. The caller sees to their lock.

    With ``renew`` it is replaced first, and the old one is kept beside it.
    """
    name = _file_of(number)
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


def identity_named(
    disk: Disk, entropy: Callable[[int], bytes], name: str, renew: bool = False
) -> bytes:
    """The secret of the person with that name, who is made if there is none. See `identity_of`."""
    names = stored_names(disk)
    if (number := next((n for n in names if names[n] == name), None)) is None:
        number = next(n for n in count(1) if n not in names and not disk.read(_file_of(n)))
        store_names(disk, names | {number: name})
    return identity_of(disk, number, entropy, renew)


def claim_identity(
    disk: Disk, entropy: Callable[[int], bytes], renew: bool = False, name: str = ""
) -> bytes:
    """The secret of the person with that name, or else of the first whom no terminal has."""
    if name in stored_names(disk).values():
        return identity_named(disk, entropy, name, renew)
    return identity_of(disk, next(n for n in count(1) if disk.claim(lock_of(n))), entropy, renew)


def reserve_identity(disk: Disk, secret: bytes) -> None:
    """Keep other terminals off a resumed seat's identity, if none has it already."""
    for number in count(1):
        data = disk.read(_file_of(number))
        if data is None:
            return
        if data == with_checksum(secret):
            disk.claim(lock_of(number))


def stored_secret(disk: Disk, file: str) -> bytes | None:
    """The secret in that file of the folder, or None if it cannot be read."""
    with suppress(NodeError):
        return read_checked(disk.read(f"{IDENTITY_NAME}/{file}") or b"", bytes, file)
    return None


def stored_names(disk: Disk) -> dict[int, str]:
    """The people's names, by number. There are none if their file is missing or damaged."""
    return dict(read_if_sound(disk, _NAMES, tuple[tuple[int, str], ...]) or ())


def store_names(disk: Disk, names: Mapping[int, str]) -> None:
    disk.replace(_NAMES, with_checksum(sorted(names.items())))


def stored_present(disk: Disk) -> int:
    """The number of whoever was last chosen to play here."""
    with suppress(NodeError):
        return read_checked(disk.read(_PRESENT) or b"", int, _PRESENT)
    return 1


def store_present(disk: Disk, number: int) -> None:
    if number != stored_present(disk):
        disk.replace(_PRESENT, with_checksum(number))
