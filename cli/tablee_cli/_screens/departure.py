"""When a node that nobody attends leaves its table."""

import asyncio
from collections.abc import Callable

from tablee_node.snapshots import Stage, Table

from .._ui.shell import Shell

_LINGER = 10.0  # How long it waits for its neighbours to hold the final head, or to come back.


class Departure:
    """The end of an unattended visit. ``last_log`` is that of its last game, once that is won."""

    def __init__(self, shell: Shell, log: Callable[[], bytes]) -> None:
        self._shell, self._log = shell, log
        self._timer: asyncio.TimerHandle | None = None
        self._last_game: bytes | None = None
        self.last_log = b""

    def is_past(self, stage: Stage) -> bool:
        """Whether the table has gone on to a game that this node did not come for."""
        is_last = isinstance(stage, Table) and stage.id == self._last_game
        return self._last_game is not None and not is_last

    def follow(self, stage: Stage, *, left_out: bool) -> None:
        loop, shell = asyncio.get_running_loop(), self._shell
        if not isinstance(stage, Table):
            self.cancel()
            return
        wants_no_more = stage.wish == "go" or shell.session.options.auto is None
        is_done = stage.progress.winners is not None and wants_no_more
        if is_done and self._last_game is None:
            self._last_game, self.last_log = stage.id, self._log()
        people = [seat for seat, player in enumerate(stage.players) if player.runner is None]
        is_alone = left_out and all(seat in stage.company.absent for seat in people)
        if is_done and stage.company.settled:
            loop.call_soon(shell.leave)
        # After a conviction the others may go on without the cheat, which `--auto` agrees to.
        elif is_done or is_alone or stage.progress.conviction:
            self._timer = self._timer or loop.call_later(_LINGER, shell.leave)
        else:
            self.cancel()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
