"""What a player asks of a running node. A command that no longer applies is dropped."""

from typing import TypeAlias

from msgspec import Struct

from tablee_protocol import Move, Rules

from .snapshots import Listing

MAX_CHAT = 200


class Pick(Struct, frozen=True):
    """While searching: go to this table."""

    table: Listing


class SetReady(Struct, frozen=True):
    """A guest says whether it is ready. Guests arrive ready; a change of rules asks them again."""

    ready: bool


class SetRules(Struct, frozen=True):
    """The host sets these options in the lobby, and the others go back to their defaults."""

    rules: Rules


class SetPassword(Struct, frozen=True):
    """The host changes the password in the lobby. Guests who are seated stay."""

    password: str | None


class AddCharacter(Struct, frozen=True):
    """The host seats a character in the lobby."""

    character: str


class Remove(Struct, frozen=True):
    """The host in the lobby: take a character away, or turn a guest away for good."""

    key: bytes


class Start(Struct, frozen=True):
    """The host starts the game, once `Lobby.can_start`."""


class Play(Struct, frozen=True):
    """Make one of ``view.moves``; ``step`` is the snapshot's, so that a late key plays nothing."""

    move: Move
    step: int


class NextRound(Struct, frozen=True):
    """Leave the score sheet, while `Table.asks_next`."""


class ProposeSequel(Struct, frozen=True):
    """Offer to go on without `SequelOptions.leavers` or, once the game is over, a rematch.

    ``stand_in`` is a character to take each leaver's place and total.
    """

    stand_in: str | None = None


class AnswerSequel(Struct, frozen=True):
    """Agree to `SequelOptions.proposal`, or with False refuse it or take back one's agreement."""

    agree: bool


class SetPace(Struct, frozen=True):
    """Change how long this node's characters pause; 0 finishes their game at once."""

    pace: float


class Say(Struct, frozen=True):
    """Chat, cut to `MAX_CHAT` characters. Spectators cannot."""

    text: str


Command: TypeAlias = (
    Pick
    | SetReady
    | SetRules
    | SetPassword
    | AddCharacter
    | Remove
    | Start
    | Play
    | NextRound
    | ProposeSequel
    | AnswerSequel
    | SetPace
    | Say
)
