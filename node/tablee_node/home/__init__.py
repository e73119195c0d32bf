"""A player's folders, and finding the games that are stored in them."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs
from msgspec import Struct

from .._storage.disk import RealDisk, disk_errors, is_in_use
from .._storage.identities import IDENTITY_NAME
from .._storage.order import ORDER_NAME, Milestone, ranks
from .._storage.seat_folder import SeatFolder
from .._storage.table_file import TABLES_NAME, TableFile
from ..errors import NodeError
from ..names import fold
from ._household import Household, Person, account_name
from ._recent import recently_waiting
from ._stored_game import (
    StoredGame,
    UnreadableGame,
    folder_names,
    forgotten_mark,
    holds_the_end,
    is_marked_forgotten,
    read_game,
)

__all__ = [
    "OWN_NAMES",
    "Home",
    "Household",
    "Person",
    "StoredGame",
    "UnreadableGame",
    "account_name",
    "is_in_use",
]

_WELCOMED = "welcomed"
# All that is kept in `Home.data`.
OWN_NAMES = ("games", IDENTITY_NAME, TABLES_NAME, ORDER_NAME, _WELCOMED)


_LOBBY_LIFE = 6 * 3600  # After so many seconds, nobody is still waiting in a lobby.


def _may_come_back(game: StoredGame) -> bool:
    """Whether the player was left out of a game that may still be going on."""
    return game.left_out and not (game.forgotten or game.finished or game.carried_to)


class Home(Struct, frozen=True):
    """A player's folders: ``data`` holds identities and games, and ``config`` the settings."""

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

    def recently_waiting(self, person: Person | None = None) -> list[StoredGame]:
        """The first few of those, or of that person's. It is quick however many are stored."""
        return recently_waiting(self.data, person)

    def _latest_first(self, games: list[StoredGame], milestone: Milestone) -> list[StoredGame]:
        """Games that have no rank come last, in the order given."""
        rank = ranks(RealDisk(self.data), milestone)
        return sorted(games, key=lambda game: -rank.get(game.folder, 0))

    def unreadable(self) -> list[UnreadableGame]:
        """The other stored games, less those that were given up."""
        games = [found for found in self._scan() if isinstance(found, UnreadableGame)]
        return [game for game in games if not is_marked_forgotten(self.data, game.folder)]

    def _scan(self) -> Iterator[StoredGame | UnreadableGame]:
        for name in folder_names(self.data):
            try:
                if game := read_game(self.data, name):
                    yield game
            except NodeError as error:
                yield UnreadableGame(name, error)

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
            for name in folder_names(self.data):
                if name.startswith(text[:16]):
                    read_game(self.data, name)  # Raises if that is why the game is not listed.
        if not found:
            raise NodeError("no-such-game", wanted)
        return found

    def lobby_to_resume(self, person: Person | None = None) -> str | None:
        """The name to `Resume` a table whose game was starting, if nothing was played since.

        With a ``person``, only their own tables and games count.
        """
        since = time.time() - _LOBBY_LIFE
        with disk_errors(self.data):
            paths = (self.data / TABLES_NAME).glob("*")
            files = {path.name: path.stat().st_mtime for path in paths if "." not in path.name}
        recent = (name for name, written in files.items() if written >= since)
        for name in sorted(recent, key=files.__getitem__, reverse=True):
            file = TableFile(RealDisk(self.data), name)
            record = file.read()
            is_theirs = record and (not person or {*person.keys} & {*record.keys})
            if record and is_theirs and record.in_lobby and file.claim():
                file.release()
                latest = self.recently_waiting(person)[:1]
                return None if latest and latest[0].updated > files[name] else name
        return None

    def game_or_lobby_to_resume(
        self, wanted: str | None, person: Person, *, only_theirs: bool
    ) -> StoredGame | str:
        """What `resume` goes back to: as `lobby_to_resume` if no game is named, or `to_resume`.

        Someone else's lobby is taken only if nothing awaits that person.
        """
        if wanted is None:
            if own := self.lobby_to_resume(person):
                return own
            is_free = not (only_theirs or self.recently_waiting(person))
            if is_free and (anyones := self.lobby_to_resume()):
                return anyones
        return self.to_resume(wanted, person, only_theirs=only_theirs)

    def to_resume(
        self, wanted: str | None = None, person: Person | None = None, *, only_theirs: bool = False
    ) -> StoredGame:
        """The seat that `resume` takes: by default, the one last played. Raises NodeError.

        That ``person``'s seats come before those of the home's other people. A game that is named
        may be finished: its node then serves the log to a player who missed the end.
        """

        def in_order(games: Iterable[StoredGame]) -> list[StoredGame]:
            kept = (g for g in games if not (person and only_theirs) or person.owns(g))
            return sorted(kept, key=lambda game: not (person and person.owns(game)))

        if wanted is None:
            games = in_order(self.waiting()) or in_order(filter(_may_come_back, self.games()))
        else:
            games = in_order(self._latest_first(self.find(wanted), "played"))
            games.sort(key=lambda game: not game.resumable)  # A table's name may be used again.
        if not games:
            raise next((game.error for game in self.unreadable()), NodeError("nothing-to-resume"))
        # Two terminals of one account hold two seats of one game: take the one that is free.
        free = (game for game in games if not game.damage and not self.is_running(game))
        if (game := next(free, None)) is None:
            damage = (game.damage for game in games if game.damage)
            raise next(damage, NodeError("already-running", games[0].charter.table))
        if (
            game.solo
            and game.finished
            and not game.carried_to
            and not holds_the_end(self.data, game)
        ):
            # No other player has the log, so the game would be played again and its result lost.
            raise NodeError("damaged-save" if game.size else "missing-save", str(game.log))
        return game

    def first_welcome(self) -> bool:
        """True the first time that it is asked, and each time in a home that cannot be written."""
        if is_first := not os.path.exists(self.data / _WELCOMED):  # noqa: PTH110 - it never raises
            with suppress(NodeError):
                RealDisk(self.data).replace(_WELCOMED, b"")
        return is_first

    def is_solo(self, folder: str) -> bool:
        """Whether the seat in that folder is in a game with no other computer."""
        with suppress(NodeError):  # Resuming it will say what is wrong.
            game = read_game(self.data, folder)
            return game is not None and game.solo
        return False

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
            self.forget_folder(game.folder)
        finally:
            folder.release()

    def forget_folder(self, name: str) -> None:
        """Mark a seat as given up, whatever state its files are in. Raises NodeError."""
        RealDisk(self.data).replace(forgotten_mark(name), b"")
