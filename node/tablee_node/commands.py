"""What a player asks of a running node. A command that no longer applies is dropped.

At a shared keyboard, a command speaks for all of its people unless it names one.
"""

from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import Move, Player, Rules

from .intents import Wish

if TYPE_CHECKING:
    from .snapshots import Listing

MAX_CHAT = 200


class Pick(Struct, frozen=True):
    """While searching: go to this table."""

    table: "Listing"


class SetReady(Struct, frozen=True):
    """Say whether one is ready for the lobby's game, which starts once everyone is.

    Guests arrive ready. They are asked again after a game, and if its rules or its people change.
    ``lobby`` is the `Lobby.id` that the player saw; None is for a program that looks at none.
    """

    ready: bool
    lobby: bytes | None = None


class SetName(Struct, frozen=True):
    """Go by another name from the lobby's game on. ``person`` is the key of a companion."""

    name: str
    person: bytes | None = None


class SetGame(Struct, frozen=True):
    """The host chooses another installed game in the lobby, with its default rules."""

    game: str


class SetRules(Struct, frozen=True):
    """The host sets these options in the lobby, and the others go back to their defaults."""

    rules: Rules


class SetPassword(Struct, frozen=True):
    """The host changes the password in a table's first lobby. Guests who are seated stay."""

    password: str | None


class AddCharacter(Struct, frozen=True):
    """The host seats a character in the lobby."""

    character: str


class Remove(Struct, frozen=True):
    """The host takes a seat out of the lobby. In a table's first, a guest is turned away."""

    key: bytes


class MoveSeat(Struct, frozen=True):
    """The host moves a seat to that ``place`` in the order of play."""

    key: bytes
    place: int


class Start(Struct, frozen=True):
    """The host starts the game, once `Lobby.can_start`. ``lobby`` is as in `SetReady`."""

    lobby: bytes | None = None


class Play(Struct, frozen=True):
    """Make one of ``view.moves``; ``step`` is the snapshot's, so that a late key plays nothing.

    At a shared keyboard it may also be one of `Keyboard.calls`, or the window's silence.
    """

    move: Move
    step: int


class TakeKeyboard(Struct, frozen=True):
    """Show the hand of the person with that key, or with None hide every hand. See `Keyboard`."""

    person: bytes | None


class NextRound(Struct, frozen=True):
    """Leave the score sheet, while `Table.asks_next`."""


class SetWish(Struct, frozen=True):
    """Ask for a seat, only watch, or leave one's seat at the end of the round.

    Asking for a seat while the others have gone on without this node joins their game.
    ``person`` is the key of one of a keyboard's people.
    """

    wish: Wish
    person: bytes | None = None


class StepAway(Struct, frozen=True):
    """Have this character play one's hand on this node, or with None take the hand back.

    ``person`` is the key of one of a keyboard's people.
    """

    stand_in: str | None
    person: bytes | None = None


class OfferSeats(Struct, frozen=True):
    """Offer a change of seats, and agree to it. Nothing happens if the game cannot be seated so.

    Attributes:
        without: the seats that are given up. A person's characters stay, and this node runs them.
        stand_in: a character for each of those seats that no newcomer takes; None drops them.
        newcomers: the key of each onlooker who sits down, and the seat that they take: a
            character's, one of ``without``, or None for a new one.
        worst: which total of those in play a new seat starts with.
        among: the `Table.players` that the player saw, since seat numbers change with a seating.
            None is for a program that looks at none.
    """

    without: tuple[int, ...] = ()
    stand_in: str | None = None
    newcomers: tuple[tuple[bytes, int | None], ...] = ()
    worst: Literal["highest", "lowest"] = "highest"
    among: tuple[Player, ...] | None = None


class AnswerOffer(Struct, frozen=True):
    """Agree to the `SeatOffer` with that id, or with False refuse it or take one's word back."""

    offer: bytes
    agree: bool


class SetPace(Struct, frozen=True):
    """Change how long this node's characters pause; 0 finishes their game at once."""

    pace: float


class Say(Struct, frozen=True):
    """Chat, cut to `MAX_CHAT` characters."""

    text: str


Command: TypeAlias = (
    Pick
    | SetReady
    | SetName
    | SetGame
    | SetRules
    | SetPassword
    | AddCharacter
    | Remove
    | MoveSeat
    | Start
    | Play
    | TakeKeyboard
    | NextRound
    | SetWish
    | StepAway
    | OfferSeats
    | AnswerOffer
    | SetPace
    | Say
)
