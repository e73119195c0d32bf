"""The order in which seats were begun and played. A wrong clock cannot upset it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeAlias

from ..errors import NodeError
from .disk import Disk

ORDER_NAME = "order"
_LATEST = 2**15  # The bytes that hold the last thousand lines or so.

Milestone: TypeAlias = Literal["begun", "played"]


def ranks(disk: Disk, milestone: Milestone) -> dict[str, int]:
    """By folder, a number that is greater for a seat that was begun, or played, later.

    The order of a file's lines holds wherever the clock is set. Losing it loses no game.
    """
    prefix = f"{milestone} "
    return {
        line.removeprefix(prefix): rank
        for rank, line in enumerate(_order(disk), 1)
        if line.startswith(prefix)
    }


def latest_played(disk: Disk) -> list[str]:
    """The folders of the seats that were played lately, the latest first."""
    lines = reversed(_order(disk, _LATEST))
    played = (line.removeprefix("played ") for line in lines if line.startswith("played "))
    return list(dict.fromkeys(played))


def put_last(disk: Disk, folder: str, milestones: Sequence[Milestone]) -> None:
    """Give that seat the greatest of the `ranks`."""
    lines = [f"{milestone} {folder}" for milestone in milestones]
    if _order(disk, _LATEST)[-1:] != lines:
        with suppress(NodeError):  # No game stops for this.
            # Each line starts with its break, so that a torn one does not spoil the next.
            disk.append(ORDER_NAME, "\n".join(["", *lines]).encode(), durable=True)


def _order(disk: Disk, last: int = 0) -> list[str]:
    """The file's lines, or only those of its ``last`` bytes."""
    try:
        return (disk.read(ORDER_NAME) or b"")[-last:].decode(errors="replace").splitlines()
    except NodeError:
        return []
