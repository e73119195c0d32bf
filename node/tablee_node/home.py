"""A player's folders, and the games stored in them."""

import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from msgspec import Struct

from tablee_protocol import Charter, SigningKey

from ._disk import RealDisk, explained
from ._store import LOG_NAME, SeatFolder
from .errors import NodeError
from .names import fold


class StoredGame(Struct, frozen=True):
    """One seat in one game. Times are Unix times; ``sequel`` is the folder that continues it."""

    folder: str
    charter: Charter
    seat: int
    log: Path
    created: float
    updated: float
    rounds: int
    totals: tuple[int, ...]
    finished: bool
    cheated: bool
    forgotten: bool
    left_out: bool
    sequel: str | None
    solo: bool
    owes_end: bool = False  # It is finished here, and another player may lack its last entries.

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
        return sorted(games, key=lambda game: game.created, reverse=True)

    def unreadable(self) -> list[NodeError]:
        """Why each of the other stored games cannot be read."""
        return [found for found in self._scan() if isinstance(found, NodeError)]

    def _scan(self) -> Iterator[StoredGame | NodeError]:
        with explained(self.data):
            for path in (self.data / "games").glob("*/secret"):
                try:
                    yield self._read(path.parent.name)
                except NodeError as error:
                    yield error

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
            for path in (self.data / "games").glob(f"{text[:16]}*/secret"):
                self._read(path.parent.name)  # Raises if that is why the game is not listed.
        if not found:
            raise NodeError("no-such-game", wanted)
        return found

    def to_resume(self, wanted: str | None = None) -> StoredGame:
        """The seat that `resume` takes: by default, the latest that waits. Raises NodeError.

        A game that is named may be finished: its node then serves the log to a player who
        missed the end.
        """
        if wanted is None:
            stored = [game for game in self.games() if not game.forgotten]
            games = [g for g in stored if g.resumable] or [g for g in stored if g.left_out]
        else:
            games = self.find(wanted)
        if not games:
            raise next(iter(self.unreadable()), NodeError("nothing-to-resume"))
        # Two terminals of one account hold two seats of one game: take the one that is free.
        for game in games:
            if not self.is_running(game):
                return game
        raise NodeError("already-running", games[0].charter.table)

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

    def _read(self, name: str) -> StoredGame:
        folder = SeatFolder(RealDisk(self.data), name)
        founding, status = folder.founding(), folder.status()
        if founding is None:
            raise NodeError("no-such-game", name)
        log = self.data / "games" / name / LOG_NAME
        keys = [player.key for player in founding.charter.players]
        return StoredGame(
            folder=name,
            charter=founding.charter,
            seat=keys.index(SigningKey(founding.secrets.identity).public),
            log=log,
            created=founding.created,
            updated=log.stat().st_mtime if log.exists() else founding.created,
            rounds=status.rounds,
            totals=status.totals or (0,) * len(keys),
            finished=status.finished,
            cheated=status.cheated,
            forgotten=status.forgotten,
            left_out=bool(status.left_out),
            sequel=status.sequel if folder.sequel() else None,
            solo=not founding.secrets.room,
            owes_end=status.finished and bool(folder.lacking_end()),
        )
