"""The history that stands under a page."""

from collections.abc import Callable

from .page import Text


class Feed:
    """Lines that are only ever added to. ``on_line`` hears each, for a front end that prints."""

    def __init__(self, on_line: Callable[[Text], None]) -> None:
        self.lines: list[Text] = []
        self._on_line = on_line

    def add(self, line: Text) -> None:
        self.lines.append(line)
        self._on_line(line)
