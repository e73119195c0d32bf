"""When a node that nobody attends leaves its table."""

import asyncio
from collections.abc import Callable

from ..intents import Intent, Options, Resume
from ..snapshots import Stage, Table

_LINGER = 10.0  # How long it waits for its neighbours to hold the final head, or to come back.


class Departure:
    """The end of an unattended node's stay, at which ``leave`` is called, once.

    ``left_out`` says that the others went on without the node, which has had no seat since.
    """

    def __init__(self, intent: Intent, options: Options, leave: Callable[[], None]) -> None:
        self._options, self._on_leaving = options, leave
        self._awaits_its_seat = isinstance(intent, Resume)
        self._timer: asyncio.TimerHandle | None = None
        self._last_game: bytes | None = None
        self._has_left = self.left_out = False

    def is_last(self, stage: Stage) -> bool:
        """Whether this is the end of the last game that the node came for."""
        if not (self._options.unattended and isinstance(stage, Table)):
            return False
        wants_no_more = stage.wish == "go" or self._options.auto is None
        return stage.progress.winners is not None and wants_no_more

    def follow(self, stage: Stage) -> bool:
        """Take each stage, and say whether it is still part of the stay."""
        if self._last_game and not (isinstance(stage, Table) and stage.id == self._last_game):
            self._leave()  # The table has gone on to a game that this node did not come for.
        if self._has_left:
            return False
        if self._options.unattended and isinstance(stage, Table):
            self._follow_game(stage)
        else:
            self.cancel()
        return True

    def _follow_game(self, table: Table) -> None:
        loop = asyncio.get_running_loop()
        self._awaits_its_seat &= not table.local_seats
        self.left_out = table.left_out or self._awaits_its_seat
        if is_done := self.is_last(table):
            self._last_game = table.id
        people = [seat for seat, player in enumerate(table.players) if player.runner is None]
        is_alone = self.left_out and all(seat in table.company.absent for seat in people)
        if is_done and table.company.settled:
            loop.call_soon(self._leave)
        # After a conviction the others may go on without the cheat, which the node agrees to.
        elif is_done or is_alone or table.progress.conviction:
            self._timer = self._timer or loop.call_later(_LINGER, self._leave)
        else:
            self.cancel()

    def _leave(self) -> None:
        if not self._has_left:
            self._has_left = True
            self._on_leaving()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
