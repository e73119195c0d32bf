"""The four ways to a table. Each is an async context manager that gives a `LiveTable`."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from tablee_protocol import Rules
from tablee_protocol.wire import MAX_NAME

from .. import games
from .._runtime.cancellation import to_the_end
from ..characters import resolve
from ..errors import NodeError
from ..home import Home, Household, Person, account_name
from ..intents import DEFAULT_PACE, DEFAULT_PORT, Address, Host, Join, Options, Resume, Watch
from ..names import clean, fold
from ..runner import Node
from ..snapshots import Listing
from ..targets import PORTS, host_and_port, is_meant_as_address
from .live_table import LiveTable, at_table

_Folder: TypeAlias = str | PathLike[str]
_Target: TypeAlias = Listing | str | tuple[str, int]

_TIMEOUT = 30.0


@asynccontextmanager
async def host(
    name: str,
    game: str,
    *,
    players: int,
    table: str | None = None,
    rules: Rules | None = None,
    characters: Sequence[str] = (),
    password: str | None = None,
    admit: bool = True,
    pace: float = DEFAULT_PACE,
    timeout: float | None = _TIMEOUT,
    home: _Folder | None = None,
    interface: str | None = None,
    port: int | None = None,
    zeroconf: bool = True,
) -> AsyncIterator[LiveTable]:
    """Open a table for an installed game, and sit at it. By default it bears the player's name.

    The game starts once it has so many ``players``, the host and its ``characters`` included.
    Entering raises ValueError if the game cannot be set so, and otherwise NodeError.
    """
    if isinstance(characters, str):
        raise ValueError(f"characters come in a list, as in {[characters]}")
    _check_password(password)
    found, specs = games.find(game).game, tuple(map(resolve, characters))
    if players not in found.seats:
        raise ValueError(f"{found.name} takes {found.seats[0]} to {found.seats[-1]} players")
    if players <= len(specs):
        raise ValueError(f"the host and its characters need {1 + len(specs)} seats")
    label, settled = _checked(name if table is None else table), found.settle(rules)
    options, folders = _options(interface, zeroconf, port, admit, pace), _home(home)
    async with _person(folders, name) as name:
        intent = Host(name, found.name, label, specs, settled, players, password)
        async with at_table(Node(folders, intent, options), timeout) as live:
            yield live


@asynccontextmanager
async def join(
    name: str,
    table: _Target | None = None,
    *,
    password: str | None = None,
    admit: bool = True,
    pace: float = DEFAULT_PACE,
    timeout: float | None = _TIMEOUT,
    home: _Folder | None = None,
    interface: str | None = None,
    port: int | None = None,
    zeroconf: bool = True,
) -> AsyncIterator[LiveTable]:
    """Sit at a table, given by its listing, its name or its address, or else at the only one.

    During a game, the program watches until the players give it a seat. Entering waits until it is
    let in, and raises NodeError if it is refused or finds no table within ``timeout`` seconds.
    """
    _check_password(password)
    target, listing = _target(table, zeroconf)
    options, folders = _options(interface, zeroconf, port, admit, pace), _home(home)
    async with _person(folders, name) as name:
        node = Node(folders, Join(name, target, password), options, listing)
        async with at_table(node, timeout) as live:
            yield live


@asynccontextmanager
async def watch(
    table: _Target | None = None,
    *,
    name: str = "Spectator",
    password: str | None = None,
    timeout: float | None = _TIMEOUT,
    interface: str | None = None,
    zeroconf: bool = True,
) -> AsyncIterator[LiveTable]:
    """Follow a table's game from its first event, with no seat and nothing stored. See `join`."""
    _check_password(password)
    target, listing = _target(table, zeroconf)
    intent, options = Watch(target, password, _checked(name)), _options(interface, zeroconf)
    async with at_table(Node(Home.default(), intent, options, listing), timeout) as live:
        yield live


@asynccontextmanager
async def resume(
    name: str,
    table: str | None = None,
    *,
    at: str | tuple[str, int] | None = None,
    admit: bool = True,
    pace: float = DEFAULT_PACE,
    timeout: float | None = _TIMEOUT,
    home: _Folder | None = None,
    interface: str | None = None,
    port: int | None = None,
    zeroconf: bool = True,
) -> AsyncIterator[LiveTable]:
    """Take that player's seat again, and read its game from the first event.

    ``table`` is a table's name or the start of a game's id; by default, the game last played.
    ``at`` is any other player's address, should they all have moved. Entering raises NodeError.
    """
    address = None if at is None else _address(at)
    options, folders = _options(interface, zeroconf, port, admit, pace), _home(home)
    folder = await to_the_end(asyncio.to_thread(_seat_to_resume, folders, _checked(name), table))
    async with at_table(Node(folders, Resume(folder, address), options), timeout) as live:
        yield live


def _options(
    interface: str | None,
    zeroconf: bool,
    port: int | None = None,
    admit: bool = False,
    pace: float = DEFAULT_PACE,
) -> Options:
    if port not in (None, 0) and port not in PORTS:
        raise ValueError(f"a port is a whole number below {PORTS.stop}, not {port!r}")
    if not 0 <= pace < math.inf:
        raise ValueError(f"a pace is a number of seconds, not {pace!r}")
    return Options(
        scripted=True, interface=interface, zeroconf=zeroconf, port=port, admit=admit, pace=pace
    )


def _home(folder: _Folder | None) -> Home:
    if folder is None:
        return Home.default()
    root = Path(folder).expanduser().absolute()
    return Home(root, root)


def _checked(name: str) -> str:
    if not name or name != clean(name):
        raise ValueError(f"a name is 1 to {MAX_NAME} printable characters, not {name!r}")
    return name


def _check_password(password: str | None) -> None:
    """An unset variable must not open to everyone a table that was meant to be private."""
    if password is not None and not password.strip():
        raise ValueError("a password cannot be blank: pass None for a table that has none")


def _address(given: str | tuple[str, int]) -> Address:
    if not isinstance(given, str):
        address = Address(*given)
    elif (parts := host_and_port(given)) and (not parts[1] or parts[1].isdecimal()):
        address = Address(parts[0], int(parts[1] or DEFAULT_PORT))
    else:
        raise ValueError(f"an address is written 192.168.1.23:7878, not {given!r}")
    if address.port not in PORTS:
        raise ValueError(f"the port of {given!r} must be a whole number from 1 to {PORTS[-1]}")
    return address


def _target(table: _Target | None, zeroconf: bool) -> tuple[str | Address | None, Listing | None]:
    """What the node is to look for, and the very table if the program has picked one."""
    if isinstance(table, Listing):
        return (table.name, table) if zeroconf else (table.addresses[0], None)
    if table is not None and (not isinstance(table, str) or is_meant_as_address(table)):
        return _address(table), None
    if not zeroconf:
        raise ValueError("without zeroconf, a table is found only by its address")
    return table, None


@asynccontextmanager
async def _person(home: Home, name: str) -> AsyncIterator[str]:
    """The home's person of that name, made if need be. A key can be at one table only."""
    household = Household(home.data)
    person = await to_the_end(asyncio.to_thread(_add, household, _checked(name)))
    if not household.claim(person):
        raise NodeError("name-in-use", person.name)
    try:
        yield person.name
    finally:
        household.release()


def _add(household: Household, name: str) -> Person:
    """The command plays as a home's first person, so that place is kept for the account's owner."""
    with household.alone():
        first = next(iter(household.people()), None) or household.add("")
        if not first.name and fold(name) == fold(account_name()):
            household.rename(first, name)
        return household.add(name)


def _seat_to_resume(home: Home, name: str, wanted: str | None) -> str:
    if (person := Household(home.data).named(name)) is None:
        raise NodeError("nothing-to-resume", name)
    game = home.game_or_lobby_to_resume(wanted, person, only_theirs=True)
    if isinstance(game, str):
        return game
    if len(game.keys) > 1:
        raise NodeError("shared-keyboard", game.charter.table)
    return game.folder
