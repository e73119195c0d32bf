"""What a player asks of a running node. A command that no longer applies is dropped."""

from typing import Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import Move, Rules

from .intents import Wish
from .snapshots import Listing

MAX_CHAT = 200


class Pick(Struct, frozen=True):
    """While searching: go to this table."""

    table: Listing


class SetReady(Struct, frozen=True):
    """Say whether one is ready for the lobby's game, which starts once everyone is.

    Guests arrive ready. They are asked again after a game, and if its rules or its people change.
    """

    ready: bool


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
    """The host starts the game, once `Lobby.can_start`."""


class Play(Struct, frozen=True):
    """Make one of ``view.moves``; ``step`` is the snapshot's, so that a late key plays nothing."""

    move: Move
    step: int


class NextRound(Struct, frozen=True):
    """Leave the score sheet, while `Table.asks_next`."""


class SetWish(Struct, frozen=True):
    """Ask for a seat, only watch, or leave one's seat at the end of the round.

    Asking for a seat while the others have gone on without this node joins their game.
    """

    wish: Wish


class StepAway(Struct, frozen=True):
    """Have this character play one's hand on this node, or with None take the hand back."""

    stand_in: str | None


class OfferSeats(Struct, frozen=True):
    """Offer a change of seats, and agree to it. Nothing happens if the game cannot be seated so.

    Attributes:
        without: the people who lose their seats. Their characters stay, and this node runs them.
        stand_in: a character for each of those seats that no newcomer takes; None drops them.
        newcomers: the key of each onlooker who sits down, and the seat that they take: a
            character's, one of ``without``, or None for a new one.
        worst: which total of those in play a new seat starts with.
    """

    without: tuple[int, ...] = ()
    stand_in: str | None = None
    newcomers: tuple[tuple[bytes, int | None], ...] = ()
    worst: Literal["highest", "lowest"] = "highest"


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
    | SetGame
    | SetRules
    | SetPassword
    | AddCharacter
    | Remove
    | MoveSeat
    | Start
    | Play
    | NextRound
    | SetWish
    | StepAway
    | OfferSeats
    | AnswerOffer
    | SetPace
    | Say
)
