"""The history that stands under a page."""

from collections.abc import Callable

from .page import Text


class Feed:
    """The lines of a history. ``on_line`` hears each, for a front end that prints.

    Lines are only ever added, except at a shared keyboard: whatever is added while one person's
    hand shows is theirs, and goes when it is hidden. Only what is `announce`d stays.
    """

    def __init__(self, on_line: Callable[[Text], None]) -> None:
        self.lines: list[Text] = []
        self._on_line = on_line
        self._private_from: int | None = None
        self._announced: list[Text] = []

    def add(self, line: Text) -> None:
        self.lines.append(line)
        self._on_line(line)

    def echo(self, line: Text) -> None:
        """Tell what a drawn page shows by itself, and so is no part of the history."""
        self._on_line(line)

    def announce(self, line: Text) -> None:
        """Add a line that anyone may read."""
        if self._private_from is not None:
            self._announced.append(line)
        self.add(line)

    def begin_private(self) -> None:
        self._private_from = len(self.lines)

    def end_private(self, *, repeat: bool) -> None:
        """``repeat`` has what was announced meanwhile heard again."""
        if self._private_from is not None:
            self.lines[self._private_from :] = self._announced
        for line in self._announced if repeat else ():
            self._on_line(line)
        self._private_from, self._announced = None, []
