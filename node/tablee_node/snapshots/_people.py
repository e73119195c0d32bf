"""The people at a table, as both a lobby and a game show them."""

from msgspec import Struct

from tablee_protocol import Move

from ..intents import Wish


class Onlooker(Struct, frozen=True):
    """Someone who is at the table with no seat in play. ``waits`` if they ask for one.

    ``former_seat`` is the seat that they left in this game, if a character now holds it. Someone
    who has ``left_this_round`` cannot sit again before the next deal.
    """

    name: str
    key: bytes
    waits: bool
    former_seat: int | None = None
    left_this_round: bool = False


class LocalPerson(Struct, frozen=True):
    """One of the people at a shared keyboard. ``stand_in`` is as in `OwnSeat`."""

    name: str
    key: bytes
    seat: int | None
    wish: Wish = "seat"
    stand_in: str | None = None


class WindowCall(Struct, frozen=True):
    """A move that can be made in a window for calls, and the seat to which it would be credited."""

    seat: int
    move: Move


class Keyboard(Struct, frozen=True):
    """The people who share this computer, and whose turn it is to look at its screen.

    A `Table` holds the hand of whoever has sent `TakeKeyboard`, as its ``own`` seat, and no other.
    The node hides that hand again when a window for calls opens, and when the round ends. It also
    does once its turn is played or another person here is asked for a move, unless its last move
    brought a card, which its owner must see. While at most one of these people is in play, there is
    nobody to hide a hand from, and it always shows.

    Attributes:
        wanted: the person who must take the keyboard, to make a move.
        calls: in a window for calls, each move that someone here may make, silence aside. One that
            several could make is credited to the first of ``people``.
        asks_next: the table waits for one `NextRound` from all of them.
        catching_up: as in `OwnSeat`.
    """

    people: tuple[LocalPerson, ...]
    wanted: LocalPerson | None = None
    calls: tuple[WindowCall, ...] = ()
    asks_next: bool = False
    catching_up: bool = False

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(person.seat for person in self.people if person.seat is not None)


class Tally(Struct, frozen=True):
    """The games that were won at this table, and who won them, most wins first.

    Each of ``wins`` is a name, a character's label or None, and a number of games.
    """

    games: int = 0
    wins: tuple[tuple[str, str | None, int], ...] = ()
