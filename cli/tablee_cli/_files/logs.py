"""Finding a log and putting it before the referee."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.home import Home, StoredGame
from tablee_protocol import Event, Frame, Game, Reseated, Round, Verdict, verify

from .._errors import InputError, cannot_read, explain, printable
from .._terminal.progress import ProgressBar
from .._text.translator import Translator
from .outputs import typed_path

_STANDARD_INPUT = Path("-")
_LONGEST_START = 2**16  # Room for the largest charter.


class NoLogError(InputError):
    """There is no file to judge. ``reason`` is what a verdict calls that."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Checked(Struct, frozen=True):
    """A verdict, and the rounds that are sound. A log holds no time: ``saved`` is its file's."""

    verdict: Verdict
    rounds: tuple[Round, ...]
    saved: float | None = None

    @property
    def last_seatings(self) -> tuple[Reseated, ...]:
        """The seatings that came after the last of the rounds, and so are in none of them."""
        return self.verdict.seatings[sum(len(seatings_in(each)) for each in self.rounds) :]


def events_in(frames: Iterable[Frame]) -> tuple[Event, ...]:
    return tuple(event for frame in frames for event in frame.events)


def seatings_in(opened: Round) -> list[Reseated]:
    """Those since the round before it, and any among the choices that followed its score."""
    return [event for event in events_in(opened.frames) if isinstance(event, Reseated)]


def one_seat_each(stored: list[StoredGame]) -> list[StoredGame]:
    """Each game once: two terminals of one account store it twice. The seat that saw more wins."""
    best: dict[str, StoredGame] = {}
    for game in stored:
        other = best.setdefault(game.id, game)
        best[game.id] = max(other, game, key=attrgetter("finished", "rounds", "size"))
    return list(best.values())


def find_log(t: Translator, home: Home, typed: str | None) -> Path:
    """A file, a stored game by its id or its table, or the latest game. Raises NoLogError."""
    path = typed_path(typed or "")
    if typed and (path == _STANDARD_INPUT or os.path.lexists(path)):
        return path
    try:
        stored = home.games() if typed is None else home.find(typed)
    except NodeError as error:
        if error.reason == "no-such-game":
            raise NoLogError("no-such-file", t("verdict.no-file", path=printable(typed))) from error
        raise NoLogError(error.reason, explain(t, error)) from error
    if not stored:
        raise NoLogError("no-such-file", t("verdict.no-game"))
    return one_seat_each(stored)[0].log


class _Reader:
    """A log that tells a progress bar how much of it has been read, and keeps its ``start``."""

    def __init__(self, t: Translator, path: Path, file: BinaryIO, bar: ProgressBar) -> None:
        self._t, self._path, self._file, self._bar, self._done = t, path, file, bar, 0
        self.start = b""

    def read(self, size: int, /) -> bytes:
        try:
            data = self._file.read(size)
        except OSError as error:
            raise _unreadable(self._t, self._path, error) from error
        if self._done < _LONGEST_START:
            self.start += data
        self._done += len(data)
        self._bar.update(self._done)
        return data


def _unreadable(t: Translator, path: Path, error: OSError) -> NoLogError:
    reason = "no-such-file" if isinstance(error, FileNotFoundError) else "cannot-read"
    return NoLogError(reason, cannot_read(t, path, error))


def judge_log(
    t: Translator,
    path: Path,
    *,
    expect: bytes | None = None,
    on_round: Callable[[Round], None] | None = None,
    progress: bool = True,
) -> Verdict:
    """``expect`` is how the head begins. Raises NoLogError."""
    try:
        piped = path == _STANDARD_INPUT and sys.stdin is not None
        source = nullcontext(sys.stdin.buffer) if piped else path.open("rb")
        size = path.stat().st_size if progress and not piped else 0
    except OSError as error:
        raise _unreadable(t, path, error) from error
    with source as file, ProgressBar(t("verdict.checking"), size) as bar:
        log = _Reader(t, path, file, bar)
        return verify(log, _game_of(log), expect=expect, on_round=on_round)


def _game_of(log: _Reader) -> Iterator[Game]:
    """The one game to offer `verify`, which asks for it once it has read the charter."""
    if charter := verify(log.start, []).charter:
        with suppress(NodeError):
            yield games.find(charter.game, charter.revision).game


def check_log(t: Translator, path: Path, progress: bool = False) -> Checked:
    """Raises NoLogError."""
    rounds: list[Round] = []
    verdict = judge_log(t, path, on_round=rounds.append, progress=progress)
    return Checked(verdict, tuple(rounds), path.stat().st_mtime if path.is_file() else None)
