"""What a node shows of a game."""

from typing import Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import Charter, Conviction, Event, Faces, Game, Player, State, View

from ..errors import NodeError
from ..intents import Wish
from ._lobby import Lobby
from ._people import Keyboard, Tally
from ._seats import Company, SeatChoices

Activity: TypeAlias = Literal["shuffling", "dealing", "moving", "opening", "reading-scores", "over"]


class Progress(Struct, frozen=True):
    """How far a game's log has come, and what the table is doing about its next step.

    ``awaiting`` are the seats that owe that step. While the ``activity`` is ``reading-scores`` the
    next deck is ready, and they are those who have not left the score sheet.

    A conviction's seat may have changed hands since the lie: ``culprit`` is the key that signed it.
    """

    head: bytes
    step: int
    rounds: int
    activity: Activity
    awaiting: tuple[int, ...]
    winners: tuple[int, ...] | None = None
    conviction: Conviction | None = None
    culprit: bytes | None = None

    @property
    def is_over(self) -> bool:
        """Whether the game is won, or stopped by a cheat."""
        return self.winners is not None or self.conviction is not None


class ShownRound(Struct, frozen=True):
    """The round that players look at. Once over, it stays until the first move of the next.

    Attributes:
        history: every event of the game; this round's begin at ``round_start``.
        faces: the faces of this round that this player knows; at a shared keyboard, public ones.
        is_over: the round has been opened.
    """

    state: State
    history: tuple[Event, ...]
    faces: Faces
    round_start: int = 0
    is_over: bool = False


class OwnSeat(Struct, frozen=True):
    """This player's seat. They must move if ``view.moves`` is not empty.

    Attributes:
        asks_next: the table waits for this player's `NextRound`.
        window_ends: when the node will let a window for calls go by for this player.
        catching_up: the node signs nothing until it has heard where the other seats are.
        stand_in: the character that plays this hand until the player takes it back.
    """

    view: View[State]
    asks_next: bool = False
    window_ends: float | None = None
    catching_up: bool = False
    stand_in: str | None = None


class Table(Struct, frozen=True):
    """A game. Its ``id`` lasts, whoever comes and goes. An onlooker has no ``own`` seat.

    Nor has a shared ``keyboard`` that nobody holds: ``local_seats`` says who sits at this computer.

    Attributes:
        charter: how the game began.
        players: who holds each seat now.
        wish: what this player has last said that they want. At a shared keyboard, it is a seat if
            any of its people wants one.
        lobby: once the game is won, the table's next one.
        left_out: the others went on without this player, who has had no seat since.
        unplayable: why there is no lobby, if its host has chosen what this program lacks.
    """

    charter: Charter
    game: Game
    id: bytes
    players: tuple[Player, ...]
    progress: Progress
    shown: ShownRound
    own: OwnSeat | None = None
    company: Company = Company()
    seats: SeatChoices = SeatChoices()
    wish: Wish = "seat"
    lobby: Lobby | None = None
    unplayable: NodeError | None = None
    tally: Tally = Tally()
    keyboard: Keyboard | None = None
    left_out: bool = False

    @property
    def view(self) -> View[State] | None:
        return self.own.view if self.own else None

    @property
    def seat(self) -> int | None:
        return self.own.view.seat if self.own else None

    @property
    def local_seats(self) -> tuple[int, ...]:
        """The seats of the people at this computer."""
        if self.keyboard:
            return self.keyboard.seats
        return (self.own.view.seat,) if self.own else ()

    @property
    def asks_next(self) -> bool:
        if self.keyboard:
            return self.keyboard.asks_next
        return self.own is not None and self.own.asks_next
