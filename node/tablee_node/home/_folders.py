"""Listing and ordering seats' folders, with none opened.

There may be thousands, and the menu waits. A `Path` for each would cost more than listing them.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .._storage.disk import RealDisk, disk_errors
from .._storage.order import latest_played
from .._storage.seat_folder import folder_name


def folder_endings(keys: Iterable[bytes]) -> tuple[str, ...]:
    """How the names of these keys' folders end."""
    return tuple(folder_name(b"", key) for key in keys)


def seat_names(data: Path) -> set[str]:
    """All the names among the seats' folders, a stray file's too. Raises NodeError."""
    with disk_errors(data), suppress(FileNotFoundError, NotADirectoryError):
        return set(os.listdir(data / "games"))  # noqa: PTH208
    return set()


def latest_first(data: Path, names: set[str], played: Sequence[str]) -> Iterator[str]:
    """Those that were ``played`` lately in that order, then the others by their files' dates."""
    games = f"{data}/games"

    def begun(name: str) -> float:
        try:
            return os.stat(f"{games}/{name}/secret").st_mtime  # noqa: PTH116
        except OSError:
            return 0

    yield from (name for name in played if name in names)
    yield from sorted(names.difference(played), key=begun, reverse=True)


def latest_under(data: Path, keys: Sequence[bytes]) -> Iterator[str]:
    """The folders that are named after any of these keys, the latest first. Raises NodeError."""
    endings = folder_endings(keys)
    theirs = {name for name in seat_names(data) if name.endswith(endings)}
    return latest_first(data, theirs, latest_played(RealDisk(data)))
