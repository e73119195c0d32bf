"""A grid of styled cells, some of which answer a click."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeAlias

from ..._text.typography import cells, fit, width

Click: TypeAlias = Callable[[], object]


class Box(NamedTuple):
    """A rectangle of cells. ``right`` and ``bottom`` are just outside it."""

    x: int
    y: int
    columns: int
    rows: int

    @property
    def right(self) -> int:
        return self.x + self.columns

    @property
    def bottom(self) -> int:
        return self.y + self.rows

    def inset(self, columns: int, rows: int = 0) -> "Box":
        return Box(
            self.x + columns, self.y + rows, self.columns - 2 * columns, self.rows - 2 * rows
        )

    def centred(self, columns: int, rows: int) -> "Box":
        """A box of that size in the middle of this one."""
        x, y = self.x + (self.columns - columns) // 2, self.y + (self.rows - rows) // 2
        return Box(x, y, columns, rows)

    def cut_top(self, rows: int) -> tuple["Box", "Box"]:
        """The first rows, and the rest."""
        return self._replace(rows=rows), Box(self.x, self.y + rows, self.columns, self.rows - rows)

    def cut_left(self, columns: int) -> tuple["Box", "Box"]:
        """The first columns, and the rest."""
        rest = Box(self.x + columns, self.y, self.columns - columns, self.rows)
        return self._replace(columns=columns), rest

    def meets(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.x <= other.x and other.right <= self.right
        return across and self.y <= other.y and other.bottom <= self.bottom


class Canvas:
    """One frame of the screen, while it is drawn.

    ``places`` says where each thing on the table lies, by its kind and number. Bubbles keep clear
    of them, and cards travel between them.
    """

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self.places: dict[tuple[str, int], Box] = {}
        self._chars = [[" "] * columns for _ in range(rows)]
        self._styles = [[""] * columns for _ in range(rows)]
        self._grounds = [[""] * columns for _ in range(rows)]
        self._clicks: list[tuple[Box, Click | None]] = []

    def fill(self, box: Box, ground: str) -> None:
        """Blank a box. What is then written there starts from this style."""
        x, end = max(0, box.x), min(self.columns, box.right)
        for y in range(max(0, box.y), min(self.rows, box.bottom)) if x < end else ():
            self._set(x, y, (" ",) * (end - x), ground)
            self._grounds[y][x:end] = [ground] * (end - x)

    def put(self, x: int, y: int, text: str, style: str = "", click: Click | None = None) -> int:
        """Write as much as fits, and return the column that follows."""
        if not (0 <= y < self.rows and 0 <= x < self.columns):
            return x
        new = cells(fit(text, self.columns - x))
        self._set(x, y, new, f"{ground} {style}" if (ground := self._grounds[y][x]) else style)
        if click:
            self.answer(Box(x, y, len(new), 1), click)
        return x + len(new)

    def dot(self, x: int, y: int, char: str, style: str) -> None:
        """Write one cell of a drawing."""
        if 0 <= y < self.rows and 0 <= x < self.columns:
            self._set(x, y, (char,), f"{self._grounds[y][x]} {style}")

    def copy_row(self, other: "Canvas", row: int, y: int) -> None:
        """Take a row from a canvas of the same width."""
        self._chars[y], self._styles[y] = other._chars[row], other._styles[row]

    def _set(self, x: int, y: int, new: tuple[str, ...], style: str) -> None:
        chars, end = self._chars[y], x + len(new)
        # Never leave half of a wide character.
        if new and not chars[x]:
            chars[x - 1] = " "
        if new and end < self.columns and not chars[end]:
            chars[end] = " "
        chars[x:end] = new
        self._styles[y][x:end] = [style] * len(new)

    def answer(self, box: Box, click: Click | None) -> None:
        """A click in the box does that, whatever it did before."""
        self._clicks.append((box, click))

    def put_right(self, end: int, y: int, text: str, style: str = "") -> int:
        """Write up to a column, and return where the text starts."""
        self.put(start := max(0, end - width(text)), y, text, style)
        return start

    def put_centred(self, box: Box, y: int, text: str, style: str = "") -> None:
        """Write as much as fits between the sides of a box."""
        text = fit(text, box.columns)
        self.put(box.x + (box.columns - width(text)) // 2, y, text, style)

    def written_to(self, box: Box) -> int:
        """The column after the last that has been written on in a box."""
        written = (
            x + 1
            for y in range(max(0, box.y), min(self.rows, box.bottom))
            for x in range(box.x, min(self.columns, box.right))
            if self._chars[y][x] != " " or self._styles[y][x] != self._grounds[y][x]
        )
        return max(written, default=box.x)

    def click_at(self, x: int, y: int) -> Click | None:
        spot = Box(x, y, 1, 1)
        return next((click for box, click in reversed(self._clicks) if box.holds(spot)), None)

    def line(self, y: int) -> list[tuple[str, str]]:
        """A row as runs of one style."""
        runs, chars, x = [], self._chars[y], 0
        for style, run in groupby(self._styles[y]):
            end = x + len(list(run))
            runs.append((style, "".join(chars[x:end])))
            x = end
        return runs
