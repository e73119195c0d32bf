"""Following, from the loop, a stored game that another thread reads back."""

import asyncio
import time
from collections.abc import Callable

PATIENCE = 0.4  # Seconds between two reports, and before the first.


class GivenUpError(Exception):
    """Ends a reading that nobody waits for any more. Nothing has been written yet."""


class Reading:
    """Passes on to ``tell`` what share of the game has been read, until it is given up."""

    def __init__(self, tell: Callable[[float], None]) -> None:
        self._tell, self._loop = tell, asyncio.get_running_loop()
        self._due: float | None = None
        self._is_given_up = False

    def note(self, share: float) -> None:
        """For the thread that reads. Raises GivenUpError."""
        if self._is_given_up:
            raise GivenUpError
        now = time.monotonic()
        self._due = self._due or now + PATIENCE
        if now >= self._due:
            self._due = now + PATIENCE
            self._loop.call_soon_threadsafe(self._tell, share)

    def give_up(self) -> None:
        self._is_given_up = True
