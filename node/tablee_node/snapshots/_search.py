"""What a node shows while it looks for a table."""

from typing import Literal, TypeAlias

from msgspec import Struct

from ..intents import Address


class Listing(Struct, frozen=True, kw_only=True):
    """A live table on the network. ``room`` tells apart tables that have one name.

    ``open`` means that a guest can sit down; ``compatible``, that this program can talk to it
    and has its game; ``lacks_game``, that only the game is missing.
    The first of its ``addresses``, of which it has at least one, is the likeliest to answer.
    """

    room: bytes
    name: str
    game: str
    host: str
    players: int
    capacity: int
    open: bool
    started: bool
    locked: bool
    compatible: bool
    key: bytes
    addresses: tuple[Address, ...]
    lacks_game: bool = False


SearchStatus: TypeAlias = Literal[
    "looking", "choose", "dialling", "waiting", "host-lost", "offline"
]


class Searching(Struct, frozen=True):
    """On the way to a table. ``tables`` are those in sight; ``choices``, those to `Pick` from.

    - ``looking``: no table fits yet.
    - ``choose``: several do.
    - ``dialling``: one was found, or its address given, and has not answered yet.
    - ``waiting``: a spectator is in, and the game has not started.
    - ``host-lost``: the lobby's host has gone; the node looks for it again.
    - ``offline``: the same, because this computer has lost its network.
    """

    status: SearchStatus
    target: str | Address | None
    since: float
    tables: tuple[Listing, ...] = ()
    choices: tuple[Listing, ...] = ()
