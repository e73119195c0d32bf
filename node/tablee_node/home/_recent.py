"""Finding the games that wait without opening the others, of which there may be thousands."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from .._storage.disk import RealDisk
from .._storage.order import latest_played
from .._storage.seat_folder import SeatFolder
from ..errors import NodeError
from ._folders import folder_endings, latest_first, seat_names
from ._household import Household, Person
from ._stored_game import StoredGame, read_game

_ALWAYS_OPENED = 20  # So many of the latest seats are opened, whatever their name or files.
_MOST_OPENED = 100
_MOST_FOUND = 6


def recently_waiting(data: Path, person: Person | None) -> list[StoredGame]:
    """A few of the latest games that wait, the one last played first. Raises NodeError.

    With a ``person``, they are theirs, or under a key that nobody has any more.
    """
    others = [p for p in Household(data).people() if p.number != person.number] if person else []

    def is_theirs(game: StoredGame) -> bool:
        return bool(person and person.owns(game)) or not any(p.owns(game) for p in others)

    names = seat_names(data)
    played = [name for name in latest_played(RealDisk(data)) if name in names]
    likely = islice(_likeliest_first(data, names, played, others), _MOST_OPENED)
    waiting = filter(None, (_waiting_in(data, name) for name in likely))
    found = islice(filter(is_theirs, waiting), _MOST_FOUND)
    rank = {name: -place for place, name in enumerate(played)}
    return sorted(found, key=lambda g: (rank.get(g.folder, -len(rank)), g.created), reverse=True)


def _likeliest_first(
    data: Path, names: set[str], played: list[str], others: list[Person]
) -> Iterator[str]:
    """The latest seats, then the unfinished ones, less the old ones under those people's keys.

    A shared keyboard's folder is named after its first person, so a recent one may be anybody's.
    A game that is won has no journal, which one question to the system tells.
    """
    yield from played[:_ALWAYS_OPENED]
    rest = names.difference(played[:_ALWAYS_OPENED])
    if len(rest) > _ALWAYS_OPENED:
        endings = folder_endings(key for person in others for key in person.keys)
        recent = set(played)
        own = (name for name in rest if name in recent or not name.endswith(endings))
        games = f"{data}/games"
        rest = {name for name in own if os.access(f"{games}/{name}/journal", os.F_OK)}
    yield from latest_first(data, rest, played)


def _waiting_in(data: Path, name: str) -> StoredGame | None:
    folder = SeatFolder(RealDisk(data), name)
    with suppress(NodeError):
        status = folder.stored_status()
        is_done = status and status.finished and not folder.lacking_end()
        if not (is_done or (status and (status.forgotten or status.left_out))):
            game = read_game(data, name)
            return game if game and game.resumable else None
    return None
