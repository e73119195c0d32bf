"""What a node is started for. Characters are named as `characters.load` takes them.

``name`` is the player's. ``companions`` name other people of the home who share the keyboard, each
in a seat of their own and under their own key.
"""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from tablee_protocol import Rules

DEFAULT_PORT = 7878
DEFAULT_PACE = 1.0

Wish: TypeAlias = Literal["seat", "watch", "go"]
"""What someone at a table wants: to hold a seat, only to watch, or to leave after the round."""


class Address(NamedTuple):
    """Where a node listens."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def is_local(self) -> bool:
        """Whether it leads only to the computer that dials it."""
        return self.host == "localhost" or self.host.startswith("127.")


class Solo(Struct, frozen=True):
    """A game on this machine alone, with no socket."""

    name: str
    game: str
    characters: tuple[str, ...]
    rules: Rules = {}
    companions: tuple[str, ...] = ()


class Host(Struct, frozen=True):
    """Open a table. With ``players``, it starts by itself once that many seats are ready."""

    name: str
    game: str
    table: str
    characters: tuple[str, ...] = ()
    rules: Rules = {}
    players: int | None = None
    password: str | None = None
    companions: tuple[str, ...] = ()


class Join(Struct, frozen=True):
    """Sit at the table with that name, at that address, or with None at the only one.

    If it is playing, the node watches and asks for a seat; with ``only_watches``, it asks later or
    never. A full lobby turns the player away, unless they do that or are ready to ``wait``.
    With ``new_key``, the player's key is first replaced: another computer has a copy of it.
    """

    name: str
    target: str | Address | None = None
    password: str | None = None
    new_key: bool = False
    only_watches: bool = False
    wait: bool = False
    companions: tuple[str, ...] = ()


class Watch(Struct, frozen=True):
    """Follow a table as a spectator, who stores nothing and cannot sit. See `Join`."""

    target: str | Address | None = None
    password: str | None = None
    name: str = ""


class Resume(Struct, frozen=True):
    """Take a seat again, with whoever shared its keyboard.

    ``folder`` is from `Home.to_resume`; ``at`` is another player's node.
    """

    folder: str
    at: Address | None = None


Intent: TypeAlias = Solo | Host | Join | Watch | Resume


class Options(Struct, frozen=True):
    """How the node behaves, whatever it was started for.

    ``auto`` is a character that plays for this node's people, and ``pace`` how long characters
    pause, in seconds. ``interface`` is a name or an address. With ``zeroconf`` off, the node
    neither advertises nor looks for tables.

    With ``scripted``, a program reads the node and makes its moves. Such a node is `unattended`,
    like one with ``auto``, and stays for so many ``games``. With ``admit`` it gives a character's
    seat to whoever asks, and after ``patience`` seconds it offers a silent seat to a character.
    """

    auto: str | None = None
    pace: float = DEFAULT_PACE
    interface: str | None = None
    port: int | None = None
    zeroconf: bool = True
    games: int = 1
    admit: bool = False
    patience: float | None = None
    scripted: bool = False

    @property
    def unattended(self) -> bool:
        """Whether nobody is there to ask, so the node answers lobbies and offers by itself."""
        return self.scripted or self.auto is not None
