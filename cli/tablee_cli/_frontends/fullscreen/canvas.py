"""A grid of styled cells, some of which answer a click."""

from collections.abc import Callable
from itertools import groupby
from typing import TypeAlias

from ..._text.typography import cells, fit, width

Click: TypeAlias = Callable[[], object]


class Canvas:
    """One frame of the screen, while it is drawn."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self._chars = [[" "] * columns for _ in range(rows)]
        self._styles = [[""] * columns for _ in range(rows)]
        self._clicks: list[tuple[int, range, Click]] = []

    def put(self, x: int, y: int, text: str, style: str = "", click: Click | None = None) -> int:
        """Write as much as fits, and return the column that follows."""
        if not (0 <= y < self.rows and 0 <= x < self.columns):
            return x
        new = cells(fit(text, self.columns - x))
        chars, end = self._chars[y], x + len(new)
        # Never leave half of a wide character.
        if new and not chars[x]:
            chars[x - 1] = " "
        if new and end < self.columns and not chars[end]:
            chars[end] = " "
        chars[x:end] = new
        self._styles[y][x:end] = [style] * len(new)
        if click:
            self.answer(range(x, end), y, click)
        return end

    def answer(self, columns: range, y: int, click: Click) -> None:
        self._clicks.append((y, columns, click))

    def put_right(self, end: int, y: int, text: str, style: str = "") -> int:
        """Write up to a column, and return where the text starts."""
        self.put(start := max(0, end - width(text)), y, text, style)
        return start

    def click_at(self, x: int, y: int) -> Click | None:
        return next((c for row, span, c in reversed(self._clicks) if row == y and x in span), None)

    def line(self, y: int) -> list[tuple[str, str]]:
        """A row as runs of one style."""
        runs = groupby(zip(self._styles[y], self._chars[y], strict=True), key=lambda cell: cell[0])
        return [(style, "".join(char for _, char in run)) for style, run in runs]
