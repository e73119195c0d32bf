"""What the referee answers: a ruling on each entry, and the conviction that stops a game."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .._dealing.names import PayloadFault
from .._rules.events import Event

Cheat: TypeAlias = Literal[PayloadFault, "two-stories", "out-of-turn"]
"""Every reason for a conviction, apart from the name of a rule that a move broke."""


class Conviction(Struct, frozen=True):
    """A finding that a seat cheated: at which step, and the name of what it broke."""

    seat: int
    step: int
    reason: str


class Ruling(Struct, frozen=True):
    """What the referee made of an entry. Append ``log`` to the game's log.

    ``step`` and ``seat`` are the entry's, and ``events`` are those of the step that it closed.

    - ``accepted``: it is part of the game now. If it opens a round, the audit may still convict.
    - ``evidence``: it convicts its seat, and the game stops.
    - ``known``: the referee has it already.
    - ``unplaced``: it comes too early, follows another branch, comes after a conviction, or comes
      while an agreement holds the referee. In format 2, it may be under an id that is not known.
    - ``ignored``: it belongs before the last seating, or its seat is out and did not sign that.
    - ``invalid``: it is not an entry signed by a seat of this game; nobody is to blame.
    """

    status: Literal["accepted", "evidence", "known", "unplaced", "ignored", "invalid"]
    step: int | None = None
    seat: int | None = None
    events: tuple[Event, ...] = ()
    log: bytes = b""
