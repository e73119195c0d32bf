"""Which round the players look at. It follows the referee's steps: a game may emit no event."""

from tablee_protocol import Referee, Ruling

from ...snapshots import ShownRound

AFTER_SHEET = ("share", "open")
"""The steps that wait for the score sheet to be read: they deal the next round, or end it."""


class Rounds:
    """The boundaries of a game's rounds, and the score sheet that shows between two of them.

    The nodes shuffle while their people read the scores. So ``sheet`` keeps the table as a round
    left it, until the next round asks for a move or is opened in its turn.
    """

    def __init__(self, referee: Referee) -> None:
        self.sheet: ShownRound | None = None
        self._referee = referee
        self._kind = referee.step_kind
        self._start = 0
        self._opened = 0
        self._is_over = False
        self._changes = 0

    def follow(self, ruling: Ruling) -> None:
        """Call it after each entry that the referee has taken."""
        referee = self._referee
        before, self._kind = self._kind, referee.step_kind
        if referee.rounds > self._opened:
            self._opened, self._is_over, self.sheet = referee.rounds, True, None
        elif self._is_over and before == "reveal" and self._kind not in ("reveal", None):
            # The next round has its key, and has begun with the events of this very step.
            self._start, self._is_over = len(referee.history) - len(ruling.events), False
        if self._kind in ("move", None):
            self.sheet = None
        elif self._kind == "commit" and self._is_over and not self.sheet:
            self.sheet = self.shown()

    def follow_seating(self) -> None:
        """Call it after each seating. A round that starts afresh leaves no score sheet behind."""
        referee = self._referee
        self._kind, changes = referee.step_kind, referee.seatings[self._changes :]
        self._changes = len(referee.seatings)
        if any(change.afresh for change in changes):
            self.sheet, self._start, self._is_over = None, len(referee.history), False

    def shown(self) -> ShownRound:
        referee = self._referee
        return self.sheet or ShownRound(
            referee.state, referee.history, referee.faces, self._start, self._is_over
        )
