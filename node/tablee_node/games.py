"""The installed games, which come from the entry-point group ``tablee.games``.

An entry point bears its game's name, so a name from a log or from a peer only ever selects among
them. Each is imported when its game is first needed, and one that fails costs nothing but itself.
"""

import re
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib.metadata import Distribution, EntryPoint, distributions
from traceback import walk_tb
from typing import Any

from msgspec import Struct

from tablee_protocol import Charter, Game, Move, Option, Player, SigningKey, wire

from .character_policy import Policy
from .errors import NodeError
from .names import fold

GROUP = "tablee.games"
DEFAULT = "huit"


class Installed(Struct, frozen=True):
    """One revision of a game, with the way that characters play it."""

    game: Game
    policy: Policy[Any] | None = None

    def check(self) -> None:
        """Raise an error, which the author reads, for a slip that would stop a command later."""
        game = self.game
        require("game", game, Game)
        require("policy", self.policy or Policy(), Policy)
        require("name", game.name, str)
        require("seats", game.seats, range)
        if not game.seats or not 1 <= game.seats[0] <= game.seats[-1]:
            raise ValueError(f"seats must rise from 1 or more, not be {game.seats}")
        if not all(isinstance(kind, type) and issubclass(kind, Move) for kind in game.moves):
            raise TypeError("moves must be subclasses of Move")
        for option in game.options:
            require("an option", option, Option)
        game.settle()
        _check_charter("name or revision", game, {})
        for option in game.options:
            values = option.values
            for value in (values[0], values[-1]) if isinstance(values, range) else values:
                _check_charter(f"option {option.key}", game, {option.key: value})


def require(what: str, value: object, kind: type) -> None:
    """Raises TypeError unless the value is of that kind."""
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be an instance of {kind.__name__}, not {value!r}")


def _check_charter(what: str, game: Game, rules: dict[str, int | str]) -> None:
    """What a charter cannot carry would be stored, and then never be read back."""
    anyone = Player("", SigningKey(bytes(32)).public, bytes(32))
    try:
        charter = Charter(game=game.name, revision=game.revision, rules=rules, players=(anyone,))
        game.settle(wire.decode(wire.encode(charter), Charter).rules)
    except (ValueError, OverflowError, wire.DecodeError) as error:
        raise ValueError(f"{what}: {error}") from error


def names() -> list[str]:
    """The name of each entry point, Tablée's own first. Nothing is imported."""
    return list(dict.fromkeys(entry.name for entry in _entries()))


def is_own(name: str) -> bool:
    """Whether it is one of the games that come with Tablée. Nothing is imported."""
    return any(entry.name == name and _is_ours(entry) for entry in _entries())


def find(name: str, revision: int | None = None) -> Installed:
    """That revision of the game that logs call so, or else its newest. Raises NodeError."""
    same = revisions(name)
    if revision is None:
        return same[max(same)]
    if revision not in same:
        raise NodeError("other-revision", name)
    return same[revision]


def revisions(name: str) -> dict[int, Installed]:
    """Each installed revision of the game that logs call so. Raises NodeError if there is none."""
    own = is_own(name)
    entries = [e for e in _entries() if _bears(e.name, name) and (_is_ours(e) or not own)]
    same: dict[int, Installed] = {}
    for entry in entries:
        with suppress(NodeError):
            same = {i.game.revision: i for i in _offered(entry) if i.game.name == name} | same
    if same:
        return same
    for entry in entries:
        _offered(entry)  # One that is broken may well have been this game.
    raise NodeError("missing-game", name)


def choose(entry_name: str) -> Installed:
    """The newest revision of the game that an entry point gives. Raises NodeError."""
    named = [entry for entry in _entries() if entry.name == entry_name]
    if not named:
        raise NodeError("missing-game", entry_name)
    working = (entry for entry in named if not isinstance(_load(entry), NodeError))
    return find(_offered(next(working, named[0]))[0].game.name)


def failures() -> list[NodeError]:
    """Why each broken entry point gives no game. All are imported."""
    return [failure for entry in _entries() if isinstance(failure := _load(entry), NodeError)]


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
    return next((e.name for e in foreign if re.split("[.:]", e.value)[0] in packages), None)


def _is_ours(entry: EntryPoint) -> bool:
    return entry.value.startswith("tablee_cli.")


def _bears(entry_name: str, game_name: str) -> bool:
    """Whether one name is the other's first words: ``tricks2`` and ``Tricks`` go together."""
    first, second = (re.findall(r"\d+|[^\W\d_]+", fold(name)) for name in (entry_name, game_name))
    shared = min(len(first), len(second))
    return first[:shared] == second[:shared] if shared else entry_name == game_name


@cache
def _entries() -> list[EntryPoint]:
    found: dict[tuple[str, str], EntryPoint] = {}
    for package in distributions():
        try:
            entries = [*package.entry_points.select(group=GROUP)]
        except (TypeError, ValueError, OSError):
            entries = _in_place_of_malformed(package)
        found |= {(entry.name, entry.value): entry for entry in entries}
    return sorted(found.values(), key=lambda entry: (not _is_ours(entry), entry.name))


def _in_place_of_malformed(package: Distribution) -> list[EntryPoint]:
    """An entry point with no object, so that the package is named if it meant to bring a game."""
    with suppress(ValueError, OSError):
        if GROUP in (package.read_text("entry_points.txt") or ""):
            return [EntryPoint(str(package.name), "malformed", GROUP)]
    return []


def _offered(entry: EntryPoint) -> list[Installed]:
    if isinstance(loaded := _load(entry), NodeError):
        raise NodeError(loaded.reason, loaded.detail)
    return loaded


@cache
def _load(entry: EntryPoint) -> list[Installed] | NodeError:
    """What an entry point offers, or why it offers nothing."""
    try:
        if not re.fullmatch(r"[\w.]+ *: *[\w.]+( *\[.*)?", entry.value):
            raise ValueError("an entry point is written NAME = MODULE:OBJECT")
        with redirect_stdout(sys.stderr):  # What it prints must not spoil a command's JSON.
            loaded = entry.load()
        items = loaded if isinstance(loaded, list | tuple) and loaded else [loaded]
        offered = [item if isinstance(item, Installed) else Installed(item) for item in items]
        for item in () if _is_ours(entry) else offered:
            item.check()
            if is_own(item.game.name):
                raise ValueError(f"{item.game.name!r} is the name of one of Tablée's own games")
            if not _bears(entry.name, item.game.name):
                raise ValueError(f"the entry point must bear its game's name, {item.game.name!r}")
    except (Exception, SystemExit) as error:
        return NodeError("broken-game", f"{entry.name} ({type(error).__name__}: {error!s:.200})")
    return offered
