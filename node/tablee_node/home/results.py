"""The results of a home's finished games: one for each game, whatever its logs and seats."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Charter2

from .. import games
from .._storage.disk import RealDisk
from .._storage.results import Contender, Replacement, Result, read_result, write_result
from .._storage.seat_folder import SeatFolder
from ..errors import NodeError
from ._stored_game import StoredGame, stored_ledger

__all__ = ["Contender", "FinishedGame", "Replacement", "Result", "finished_games"]


class FinishedGame(Struct, frozen=True):
    """A game that was won. ``stored`` is a seat in the log that holds its end.

    ``result`` is None if it cannot be told: the log is damaged, or its game is not installed.
    """

    stored: StoredGame
    result: Result | None


def finished_games(data: Path, seats: Sequence[StoredGame]) -> dict[str, FinishedGame]:
    """By id, the games that these seats of one home saw won, in the order given."""
    furthest = {game.id: game for game in sorted(seats, key=lambda g: (g.finished, g.rounds))}
    finished: dict[str, FinishedGame] = {}
    for game in seats:
        known = finished.get(game.id)
        if game.finished and not game.cheated and not (known and known.result):
            result = _result(data, game)
            finished[game.id] = FinishedGame(game, result and _whole(result, game, furthest))
    return finished


def _result(data: Path, game: StoredGame) -> Result | None:
    disk = RealDisk(data)
    known = _told_by_totals(game) or read_result(disk, game.folder)
    if known and known.totals == game.totals:
        return known
    result = None
    with suppress(NodeError):
        result = Result.of(stored_ledger(SeatFolder(disk, game.folder), game.charter).referee)
        write_result(disk, game.folder, result)
    return result


def _told_by_totals(game: StoredGame) -> Result | None:
    """The result of one of release 1's games, where its totals are enough to tell it.

    That release stored no winners, and checking a log for them takes about a second. It alone began
    games in format 1, and it had two. In both, the lowest total wins provided that it is under the
    target. Otherwise it may be that of a player who was out.
    """
    charter, lowest = game.charter, min(game.totals)
    if isinstance(charter, Charter2) or charter.revision != 1 or not games.is_own(charter.game):
        return None
    target = charter.rules.get("target")
    if not (isinstance(target, int) and lowest < target <= max(game.totals)):
        return None
    winners = tuple(seat for seat, total in enumerate(game.totals) if total == lowest)
    return Result(tuple(map(Contender.of, game.players)), game.totals, winners)


def _whole(result: Result, last: StoredGame, stored: Mapping[str, StoredGame]) -> Result:
    """The result with the replacements between the game's logs, and its rounds counted through."""
    logs = [last, *_earlier_logs(last, stored)]
    replacements: list[Replacement] = []
    rounds, before = 0, None
    is_numbered = not _carries_on(logs[-1], None)  # Otherwise this home lacks the first rounds.
    for log in reversed(logs):
        if (carried := log.charter.continues) and _carries_on(log, before):
            stayed = {p.key for p in (before.players if before else log.charter.players)}
            joined = [p.name for p in log.charter.players if p.key not in stayed]
            pairs = zip_longest([leaver.name for leaver in carried.left], joined)
            replacements += [Replacement(rounds + 1, old, new) for old, new in pairs if old != new]
        if log is not last:
            rounds, before = rounds + log.rounds, log
    replacements += [replace(r, round=rounds + (r.round or 0)) for r in result.replacements]
    numbered = (each if is_numbered else replace(each, round=None) for each in replacements)
    return replace(result, replacements=tuple(numbered))


def _earlier_logs(game: StoredGame, stored: Mapping[str, StoredGame]) -> Iterator[StoredGame]:
    """The logs that this one carries on, the latest first."""
    while (carried := game.charter.continues) and (before := stored.get(carried.id.hex())):
        if not _carries_on(game, before):
            return
        yield (game := before)


def _carries_on(game: StoredGame, before: StoredGame | None) -> bool:
    """Whether the log goes on with the game of an earlier one.

    In format 1 a rematch is a sequel too, but carries no points, from a game that is over.
    """
    if (carried := game.charter.continues) is None:
        return False
    is_cut_short = before is not None and not before.finished
    return isinstance(game.charter, Charter2) or any(carried.totals) or is_cut_short
