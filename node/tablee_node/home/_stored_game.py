"""Reading a seat's folder as a `StoredGame`, and rebuilding what the folder has lost."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Charter, Player

from .._storage.disk import RealDisk, disk_errors
from .._storage.records import SeatStatus
from .._storage.seat_folder import LOG_NAME, SeatFolder, folder_name
from ..errors import NodeError

if TYPE_CHECKING:
    from .._core.game.ledger import Ledger


class StoredGame(Struct, frozen=True):
    """One seat in one game. Times are Unix times; ``carried_to`` is the folder that goes on.

    ``players`` hold the seats now; ``seat`` is this player's, or None if they have left it.
    ``size`` is the log's, in bytes. ``damage`` says why the seat's secrets cannot be read: such a
    seat cannot be taken again, but its log can be checked and its game given up.
    ``keys`` are those of the people at its keyboard, unless its secrets are lost.
    """

    id: str
    folder: str
    charter: Charter
    players: tuple[Player, ...]
    seat: int | None
    log: Path
    created: float
    updated: float
    size: int
    rounds: int
    totals: tuple[int, ...]
    finished: bool
    cheated: bool
    forgotten: bool
    left_out: bool
    carried_to: str | None
    solo: bool
    owes_end: bool = False  # It is finished here, and another player may lack its last entries.
    damage: NodeError | None = None
    keys: tuple[bytes, ...] = ()

    @property
    def resumable(self) -> bool:
        """Whether it is still waiting for this player."""
        done = self.finished and not self.owes_end
        return not (done or self.forgotten or self.left_out or self.carried_to)


class UnreadableGame(Struct, frozen=True):
    """A seat's folder that does not even say which game it holds."""

    folder: str
    error: NodeError

    @property
    def can_be_forgotten(self) -> bool:
        return self.error.reason in ("damaged-save", "missing-save")


def forgotten_mark(name: str) -> str:
    """The empty file that says that a seat was given up, should its status be lost."""
    return f"games/{name}/forgotten"


def is_marked_forgotten(data: Path, name: str) -> bool:
    return _modified(f"{data}/{forgotten_mark(name)}") is not None


def folder_names(data: Path) -> list[str]:
    with disk_errors(data):
        return sorted(path.name for path in (data / "games").glob("*") if path.is_dir())


def read_game(data: Path, name: str) -> StoredGame | None:
    """None for a folder in which no seat was taken. Raises NodeError."""
    folder = SeatFolder(RealDisk(data), name)
    log = data / f"games/{name}/{LOG_NAME}"
    damage: NodeError | None = None
    keys: tuple[bytes, ...] = ()
    try:
        if (record := folder.record()) is None:
            return None
    except NodeError as error:
        if error.reason == "newer-save" or (charter := folder.logged_charter()) is None:
            raise
        damage, created, solo = error, _modified(log) or 0.0, not charter.table
    else:
        charter, created, solo = record.charter, record.created, not record.secrets.room
        keys = record.keys
    status = folder.stored_status()
    if status and not status.forgotten and is_marked_forgotten(data, name):
        with suppress(NodeError):  # It was resumed since. A home that is read-only is still listed.
            RealDisk(data).remove(forgotten_mark(name))
    is_reseated = _size(f"{data}/games/{name}/seats") > 0
    players = folder.players() if is_reseated else charter.players
    if not (status and players and len(status.totals) in (0, len(players)) and _size(log)):
        status = _rebuild(data, folder, charter, status)
        players = folder.players() or charter.players
    game = charter.id
    names = [folder_name(game, player.key) for player in players]
    return StoredGame(
        id=game.hex(),
        folder=name,
        charter=charter,
        players=players,
        seat=names.index(name) if name in names else None,
        log=log,
        created=created,
        updated=_modified(log) or created,
        size=_size(log),
        rounds=status.rounds,
        totals=status.totals if len(status.totals) == len(players) else (0,) * len(players),
        finished=status.finished,
        cheated=status.cheated,
        forgotten=status.forgotten,
        left_out=bool(status.left_out),
        carried_to=status.carried_to if status.carried_to and folder.carried_to() else None,
        owes_end=status.finished and bool(folder.lacking_end()),
        solo=solo,
        damage=damage,
        keys=keys,
    )


def _rebuild(
    data: Path, folder: SeatFolder, charter: Charter, status: SeatStatus | None
) -> SeatStatus:
    """Work out a lost status, or a lost log, from the entries that are stored."""
    blank = SeatStatus(forgotten=is_marked_forgotten(data, folder.name))
    with suppress(NodeError):  # The game may be one that is not installed.
        ledger = stored_ledger(folder, charter)
        entries = ledger.save()
        status = status or replace(
            blank, **ledger.summary(), carried_to=_carried_to(data, folder, charter)
        )
        if entries or status.carried_to:  # Otherwise it is a guess, which a backup may correct.
            folder.restore(status, ledger.log, ledger.referee.players)
    return status or blank


def holds_the_end(data: Path, game: StoredGame) -> bool:
    """Whether the stored entries go as far as the game's end. Raises NodeError."""
    return stored_ledger(SeatFolder(RealDisk(data), game.folder), game.charter).ended


def stored_ledger(folder: SeatFolder, charter: Charter) -> "Ledger":
    """The game as its stored entries give it, all checked again. Raises NodeError."""
    # The ledger is seldom needed, and loading it would slow every start.
    from .._core.game.ledger import Ledger

    ledger = Ledger(charter)
    ledger.read(folder)
    return ledger


def _carried_to(data: Path, folder: SeatFolder, charter: Charter) -> str | None:
    """The folder in which the same key went on with that game."""
    key = folder.name.partition("-")[2]
    for name in folder_names(data):
        if name.endswith(f"-{key}"):
            later = SeatFolder(RealDisk(data), name).logged_charter()
            if later and later.continues and later.continues.id == charter.id:
                return name
    return None


def _size(path: Path | str) -> int:
    with suppress(OSError):
        return os.stat(path).st_size  # noqa: PTH116
    return 0


def _modified(path: Path | str) -> float | None:
    with suppress(OSError):
        return os.stat(path).st_mtime  # noqa: PTH116
    return None
