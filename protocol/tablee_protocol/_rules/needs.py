"""What a game can ask for next, and the answer that it gets to each."""

from typing import TypeAlias

from msgspec import Struct

from .cards import Card, Faces, Slot


class Move(Struct, frozen=True, array_like=True):
    """Base of a game's moves. Give each a ``tag``: it names the move in the log."""

    def shown(self) -> tuple[Card, ...]:
        """The cards that this move shows from its player's hand."""
        return ()


class Choice(Struct, frozen=True):
    """A move as it was made: ``slots`` hold the cards of ``move.shown()``, in that order."""

    seat: int
    move: Move
    slots: tuple[Slot, ...] = ()


class NewRound(Struct, frozen=True):
    """The need for a round among these seats, which lasts until `Open`. Answered by `Begun`."""

    seats: tuple[int, ...]


class Shuffle(Struct, frozen=True):
    """The need to shuffle these face-up cards into fresh slots. Answered by `Shuffled`."""

    cards: tuple[Card, ...]


class Deal(Struct, frozen=True):
    """The need to give slots to seats, and to show others to all. Answered by `Dealt`.

    Only the seat that is given a slot sees its face. A slot can be dealt only once.
    """

    give: tuple[tuple[int, tuple[Slot, ...]], ...] = ()
    show: tuple[Slot, ...] = ()


class Choose(Struct, frozen=True):
    """The need for a move from each of these seats. Answered by `Chosen` once all have moved.

    Moves are not sealed: a seat can see those that the others have already made in this step.
    With a ``silence``, the step is a short window for calls: a seat makes that move when its
    player lets the window go by, or once it has seen someone else's call.
    """

    seats: tuple[int, ...]
    silence: Move | None = None


class Open(Struct, frozen=True):
    """The need to end the round, turn up its cards and audit its moves. Answered by `Opened`."""


class Over(Struct, frozen=True):
    """The end of the game, which needs nothing more."""

    winners: tuple[int, ...]


Need: TypeAlias = NewRound | Shuffle | Deal | Choose | Open | Over


class Begun(Struct, frozen=True):
    """The start of a round.

    ``lot`` is a large random number that no seat chose, to draw a dealer with.
    """

    lot: int


class Shuffled(Struct, frozen=True):
    """The fresh slots, one for each card shuffled."""

    slots: tuple[Slot, ...]


class Dealt(Struct, frozen=True):
    """The faces of the slots that were to be shown."""

    shown: tuple[Card, ...]


class Chosen(Struct, frozen=True):
    """One legal choice for each seat asked, in seat order."""

    choices: tuple[Choice, ...]


class Opened(Struct, frozen=True):
    """The face of every slot of the round."""

    faces: Faces


Answer: TypeAlias = Begun | Shuffled | Dealt | Chosen | Opened
