"""The installed games, which come from the entry-point group ``tablee.games``.

A name from a log or from a peer only ever selects among those entry points. Each is imported when
its game is first needed, and one that fails costs nothing but its own game.
"""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from traceback import walk_tb
from typing import Any

from msgspec import Struct

from tablee_protocol import Game

from .errors import NodeError
from .policy import Policy

GROUP = "tablee.games"
DEFAULT = "huit"


class Installed(Struct, frozen=True):
    """One revision of a game, with the way that characters play it."""

    game: Game
    policy: Policy[Any] | None = None


def names() -> list[str]:
    """The name of each entry point, Tablée's own first. Nothing is imported."""
    return list(dict.fromkeys(entry.name for entry in _entries()))


def find(name: str, revision: int | None = None) -> Installed:
    """That revision of the game that logs call so, or else its newest. Raises NodeError."""
    named = [entry for entry in _entries() if entry.name == name]
    # An entry point need not bear its game's name, so the others are tried, but only afterwards.
    for entries in (named, _entries()):
        same = [found for found in _offered(entries) if found.game.name == name]
        if fitting := [found for found in same if revision in (None, found.game.revision)]:
            return _newest(fitting)
    raise NodeError("other-revision", name) if same else _missing(name, named)


def choose(name: str) -> Installed:
    """The newest revision that the entry points of this name offer. Raises NodeError."""
    named = [entry for entry in _entries() if entry.name == name]
    if offered := list(_offered(named)):
        return _newest(offered)
    raise _missing(name, named)


def is_installed(name: str) -> bool:
    try:
        find(name)
    except NodeError:
        return False
    return True


def culprit(error: BaseException) -> str | None:
    """The name of another package's game, if the error arose in that package's code."""
    frames = walk_tb(error.__traceback__)
    packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames}
    foreign = (entry for entry in _entries() if not _is_ours(entry))
    return next((e.name for e in foreign if e.module.partition(".")[0] in packages), None)


def _is_ours(entry: EntryPoint) -> bool:
    return entry.value.startswith("tablee_cli.")


@cache
def _entries() -> list[EntryPoint]:
    return sorted(entry_points(group=GROUP), key=lambda entry: (not _is_ours(entry), entry.name))


def _newest(offered: list[Installed]) -> Installed:
    """Of equal revisions the first stands, so that no package replaces one of Tablée's own."""
    return max(offered, key=lambda found: found.game.revision)


def _missing(name: str, entries: list[EntryPoint]) -> NodeError:
    failures = (failure for entry in entries if isinstance(failure := _load(entry.value), str))
    if cause := next(failures, None):
        return NodeError("broken-game", f"{name} ({cause})")
    return NodeError("missing-game", name)


def _offered(entries: list[EntryPoint]) -> Iterator[Installed]:
    for entry in entries:
        if not isinstance(loaded := _load(entry.value), str):
            yield from loaded


@cache
def _load(reference: str) -> list[Installed] | str:
    """What an entry point offers, or why it offers nothing."""
    try:
        with redirect_stdout(sys.stderr):  # What it prints must not spoil a command's JSON.
            loaded = EntryPoint("", reference, GROUP).load()
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error!s:.200}"
    items = loaded if isinstance(loaded, list | tuple) else [loaded]
    offered = [Installed(item) if isinstance(item, Game) else item for item in items]
    if offered and all(isinstance(getattr(item, "game", None), Game) for item in offered):
        return offered
    return f"{reference}: {type(loaded).__name__} ≠ Game"
