"""What a node shows before each game."""

from msgspec import Struct

from tablee_protocol import Game, Rules

from ..intents import Address, Wish
from ._people import Keyboard, Onlooker, Tally


class LobbySeat(Struct, frozen=True):
    """A seat in the lobby. ``character`` is a character's label, and None for a person."""

    name: str
    key: bytes
    ready: bool
    character: str | None


class Lobby(Struct, frozen=True):
    """A table before a game starts. Seats are in the order of play.

    Attributes:
        me: this player's seat, or None if they have none. At a shared ``keyboard`` it is the host's
            if the host is there, and otherwise the first person's.
        host: the seat of whoever sets the game up. After a table's ``is_first`` game, that is the
            first of its people who is still there.
        can_start: the seats suit the game, and everyone but the host is ready.
        addresses: the host's, the likeliest first.
        unlisted: the table is in no menu.
        id: it changes whenever the game, a rule or a seat does.
        wish: what this player has last said that they want.
    """

    table: str
    game: Game
    rules: Rules
    seats: tuple[LobbySeat, ...]
    me: int | None
    locked: bool
    starts_at: int | None
    can_start: bool
    addresses: tuple[Address, ...]
    unlisted: bool = False
    host: int = 0
    is_first: bool = True
    tally: Tally = Tally()
    onlookers: tuple[Onlooker, ...] = ()
    id: bytes = b""
    wish: Wish = "seat"
    keyboard: Keyboard | None = None

    @property
    def hosting(self) -> bool:
        return self.me == self.host
