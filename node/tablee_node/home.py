"""A player's folders, and the games stored in them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs
from msgspec import Struct

from tablee_protocol import Charter, SigningKey

from ._disk import RealDisk, explained, is_in_use
from ._store import LOG_NAME, ORDER_NAME, Activity, SeatFolder, Status, folder_name, ranks
from .errors import NodeError
from .names import fold

__all__ = ["OWN_NAMES", "Home", "StoredGame", "is_in_use"]

OWN_NAMES = ("games", "identity", ORDER_NAME)  # All that a node keeps in `Home.data`.


class StoredGame(Struct, frozen=True):
    """One seat in one game. Times are Unix times; ``sequel`` is the folder that continues it.

    ``size`` is the log's, in bytes. ``damage`` says why the seat's secrets cannot be read: such a
    seat cannot be taken again, but its log can be checked and its game given up.
    """

    folder: str
    charter: Charter
    seat: int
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
    sequel: str | None
    solo: bool
    owes_end: bool = False  # It is finished here, and another player may lack its last entries.
    damage: NodeError | None = None

    @property
    def id(self) -> str:
        return self.charter.id.hex()

    @property
    def resumable(self) -> bool:
        """Whether it is still waiting for this player."""
        done = self.finished and not self.owes_end
        return not (done or self.forgotten or self.left_out or self.sequel)


class Home(Struct, frozen=True):
    """``data`` holds identities and games, and ``config`` the settings."""

    data: Path
    config: Path

    @classmethod
    def default(cls) -> "Home":
        """The folder in TABLEE_HOME, or else the platform's."""
        if chosen := os.environ.get("TABLEE_HOME"):
            root = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 - it never raises
            return cls(root, root)
        folders = platformdirs.PlatformDirs("tablee", appauthor=False)
        return cls(folders.user_data_path, folders.user_config_path)

    def games(self) -> list[StoredGame]:
        """Every stored game that can be read, newest first."""
        games = [found for found in self._scan() if isinstance(found, StoredGame)]
        return self._latest_first(sorted(games, key=lambda g: g.created, reverse=True), "begun")

    def waiting(self) -> list[StoredGame]:
        """The games that wait for this player, the one last played first."""
        return self._latest_first([game for game in self.games() if game.resumable], "played")

    def _latest_first(self, games: list[StoredGame], activity: Activity) -> list[StoredGame]:
        """Games that have no rank come last, in the order given."""
        rank = ranks(RealDisk(self.data), activity)
        return sorted(games, key=lambda game: -rank.get(game.folder, 0))

    def unreadable(self) -> list[NodeError]:
        """Why each of the other stored games cannot be read."""
        return [found for found in self._scan() if isinstance(found, NodeError)]

    def _scan(self) -> Iterator[StoredGame | NodeError]:
        for name in self._folders():
            try:
                if game := self._read(name):
                    yield game
            except NodeError as error:
                yield error

    def _folders(self) -> list[str]:
        with explained(self.data):
            return sorted(path.name for path in (self.data / "games").glob("*") if path.is_dir())

    def find(self, wanted: str) -> list[StoredGame]:
        """This player's seats in the game whose id starts so, or in games at a table so named.

        Newest first, and never empty: raises NodeError.
        """
        text, games = fold(wanted), self.games()
        if named := [game for game in games if text and fold(game.charter.table) == text]:
            return named
        found = [g for g in games if text and (g.id.startswith(text) or g.folder == text)]
        if len({game.id for game in found}) > 1:
            raise NodeError("ambiguous-game", wanted)
        if not found and text.isalnum():
            for name in self._folders():
                if name.startswith(text[:16]):
                    self._read(name)  # Raises if that is why the game is not listed.
        if not found:
            raise NodeError("no-such-game", wanted)
        return found

    def to_resume(self, wanted: str | None = None) -> StoredGame:
        """The seat that `resume` takes: by default, the one last played. Raises NodeError.

        A game that is named may be finished: its node then serves the log to a player who
        missed the end.
        """
        if wanted is None:
            games = self.waiting() or [g for g in self.games() if g.left_out and not g.forgotten]
        else:
            games = self._latest_first(self.find(wanted), "played")
            games.sort(key=lambda game: not game.resumable)  # A table's name may be used again.
        if not games:
            raise next(iter(self.unreadable()), NodeError("nothing-to-resume"))
        # Two terminals of one account hold two seats of one game: take the one that is free.
        free = (game for game in games if not game.damage and not self.is_running(game))
        if (game := next(free, None)) is None:
            damage = (game.damage for game in games if game.damage)
            raise next(damage, NodeError("already-running", games[0].charter.table))
        if game.solo and game.finished and not game.size:
            # No other player has the log, so the game would start again from its first card.
            raise NodeError("missing-save", str(game.log))
        return game

    def is_running(self, game: StoredGame) -> bool:
        """Whether a terminal is in that seat now."""
        folder = SeatFolder(RealDisk(self.data), game.folder)
        free = folder.claim()
        folder.release()
        return not free

    def forget(self, game: StoredGame) -> None:
        """Stop offering to resume a game. Nothing is deleted. Raises NodeError."""
        folder = SeatFolder(RealDisk(self.data), game.folder)
        if not folder.claim():
            raise NodeError("already-running", game.charter.table)
        try:
            folder.update(forgotten=True)
        finally:
            folder.release()

    def _read(self, name: str) -> StoredGame | None:
        """None for a folder in which no seat was taken. Raises NodeError."""
        folder = SeatFolder(RealDisk(self.data), name)
        log = self.data / "games" / name / LOG_NAME
        damage: NodeError | None = None
        try:
            if (founding := folder.founding()) is None:
                return None
        except NodeError as error:
            if error.reason == "newer-save" or (charter := folder.logged_charter()) is None:
                raise
            names = [folder_name(charter.id, player.key) for player in charter.players]
            seat = names.index(name) if name in names else 0
            damage, created, solo = error, _modified(log) or 0.0, not charter.table
        else:
            charter, key = founding.charter, SigningKey(founding.secrets.identity).public
            seat = [player.key for player in charter.players].index(key)
            created, solo = founding.created, not founding.secrets.room
        status = folder.stored_status()
        if status is None or not _size(log):
            status = self._rebuild(folder, charter, status)
        return StoredGame(
            folder=name,
            charter=charter,
            seat=seat,
            log=log,
            created=created,
            updated=_modified(log) or created,
            size=_size(log),
            rounds=status.rounds,
            totals=status.totals or (0,) * len(charter.players),
            finished=status.finished,
            cheated=status.cheated,
            forgotten=status.forgotten,
            left_out=bool(status.left_out),
            sequel=status.sequel if folder.sequel() else None,
            owes_end=status.finished and bool(folder.lacking_end()),
            solo=solo,
            damage=damage,
        )

    def _rebuild(self, folder: SeatFolder, charter: Charter, status: Status | None) -> Status:
        """Work out a lost status, or a lost log, from the entries that are stored."""
        from ._core.ledger import Ledger  # Seldom needed, and it would slow every start.

        with suppress(NodeError):  # The game may be one that this version does not have.
            ledger = Ledger(charter, None)
            folder.read_entries(ledger.takes)
            entries = ledger.save()
            status = status or Status(**ledger.summary(), sequel=self._sequel(folder, charter))
            if entries or status.sequel:  # Otherwise it is a guess, which a backup may correct.
                folder.restore(status, ledger.log)
        return status or Status()

    def _sequel(self, folder: SeatFolder, charter: Charter) -> str | None:
        """The folder in which the same key went on with that game."""
        key = folder.name.partition("-")[2]
        for name in self._folders():
            if name.endswith(f"-{key}"):
                later = SeatFolder(RealDisk(self.data), name).logged_charter()
                if later and later.continues and later.continues.id == charter.id:
                    return name
        return None


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _modified(path: Path) -> float | None:
    with suppress(OSError):
        return path.stat().st_mtime
    return None
