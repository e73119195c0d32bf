"""Characters against each other on the open dealer, on every core.

A game depends only on the seed and its own number, so the workers' count and speed change nothing.
"""

import json
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from fractions import Fraction
from itertools import cycle, islice
from math import sqrt
from multiprocessing import get_context, parent_process, resource_tracker
from random import Random
from threading import Thread

from msgspec import Struct

from tablee_protocol import OpenTable, Round, Rules

from . import characters
from .errors import NodeError
from .games import find

_Z = 1.959964  # 95% of a normal distribution lies within so many deviations.
_WORTH_A_WORKER = 4  # Fewer games are over before a process has started.


class Contest(Struct, frozen=True):
    """What an arena plays: a game by its name, its rules, and who plays it.

    ``bots`` are the characters' specs; ``names``, if any, stand for them in the export.
    """

    game: str
    rules: Rules
    bots: tuple[str, ...]
    seed: int
    export: bool = False
    names: tuple[str, ...] = ()


class Outcome(Struct, frozen=True):
    """One game. ``winners`` are places in `Contest.bots`; ``events`` are JSON Lines, if asked."""

    winners: tuple[int, ...]
    events: str


class Score(Struct, frozen=True):
    """One character's results.

    A shared win counts as its fraction. ``interval`` is Wilson's, at 95%.
    """

    wins: float
    win_rate: float
    interval: tuple[float, float]


def play(contest: Contest, number: int) -> Outcome:
    """Play one game. Everyone moves on by one seat from each game to the next."""
    game, seats = find(contest.game).game, len(contest.bots)
    seated = [(seat - number) % seats for seat in range(seats)]
    rounds: list[Round] = []
    dealer = Random(f"{contest.seed} {number} dealer")
    table = OpenTable(
        game, seats, dealer, contest.rules, on_round=rounds.append if contest.export else None
    )
    players = [characters.load(contest.bots[bot], game) for bot in seated]
    with redirect_stdout(sys.stderr):  # What a character prints must not spoil the results.
        winners = table.finish(players, Random(f"{contest.seed} {number} players"))
    events = [event for finished in rounds for event in finished.exported()]
    if contest.export:
        names = [(contest.names or contest.bots)[bot] for bot in seated]
        events.insert(0, game.exported(contest.rules, names, [0] * seats))
    lines = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)
    return Outcome(tuple(seated[seat] for seat in winners), lines)


def outcomes(
    contest: Contest, games: int, workers: int | None = None
) -> Generator[Outcome, None, None]:
    """Every game, in order. Close the generator to stop early. Raises NodeError."""
    count = min(workers or _cores(), games // _WORTH_A_WORKER)
    if count <= 1:
        yield from (play(contest, number) for number in range(games))
        return
    with ExitStack() as stack:
        pipes = [
            stack.enter_context(_worker(contest, range(first, games, count)))
            for first in range(count)
        ]
        for receive in islice(cycle(pipes), games):
            try:
                result = receive()
            except (EOFError, OSError) as error:
                detail = f"{','.join(contest.bots)}: a worker process ended abruptly"
                raise NodeError("character-failed", detail) from error
            if isinstance(result, Exception):
                raise result
            yield result


def scores(bots: int, results: Iterable[Outcome]) -> list[Score]:
    """The score of each place in `Contest.bots`, over one game or more."""
    wins, games = [Fraction()] * bots, 0
    for outcome in results:
        games += 1
        for winner in outcome.winners:
            wins[winner] += Fraction(1, len(outcome.winners))
    return [Score(float(won), float(won / games), _wilson(float(won), games)) for won in wins]


def _wilson(wins: float, games: int) -> tuple[float, float]:
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return (centre - margin if wins else 0.0), (centre + margin if wins < games else 1.0)


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@contextmanager
def _worker(contest: Contest, numbers: range) -> Iterator[Callable[[], Outcome | Exception]]:
    """A process that plays these games, and a function that waits for its next result."""
    context = get_context("spawn")  # The one way to start a process that every platform has.
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(contest, numbers, theirs.send), daemon=True)
    with ours:
        try:
            with theirs, _without_current_folder(), _holding_ctrl_c():
                process.start()
            yield ours.recv
        finally:
            if process.is_alive():
                process.kill()
                process.join()


@contextmanager
def _without_current_folder() -> Iterator[None]:
    """Keep the current folder off a new Python's path, where a ``random.py`` would break it."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Block Ctrl-C. A process started meanwhile inherits that, and prints no traceback for it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(contest: Contest, numbers: range, send: Callable[[Outcome | Exception], None]) -> None:
    """Play these games in a worker, which leaves Ctrl-C to the arena and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        for number in numbers:
            send(play(contest, number))
    except Exception as error:
        with suppress(OSError):  # The arena is gone.
            send(error)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
