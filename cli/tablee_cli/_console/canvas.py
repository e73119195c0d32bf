"""A grid of styled cells, some of which answer a click."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import TypeAlias

from wcwidth import wcwidth

Click: TypeAlias = Callable[[], object]


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """One string a column: a wide character is followed by an empty one.

    Whatever could move the cursor or reorder the line is dropped here, whoever wrote it.
    """
    found: list[str] = []
    for char in text:
        if (
            unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
            or "\ufe00" <= char <= "\ufe0f"
            or "\U0001f3fb" <= char <= "\U0001f3ff"  # Skin tones: two columns, or none.
        ):
            continue
        if (size := wcwidth(char)) > 0:
            found += [char, ""][:size]
        elif found:
            base = -1 if found[-1] else -2
            found[base] = (found[base] + char)[:4]
    return tuple(found)


def width(text: str) -> int:
    return len(cells(text))


@lru_cache(maxsize=4096)
def has_doubtful_width(text: str) -> bool:
    """Whether terminals may disagree on it: Indic vowel signs, and what Unicode changed lately."""
    return any(
        unicodedata.category(char) in ("Mc", "Cn")
        or (wcwidth(char) == 2) != (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )


def fit(text: str, room: int) -> str:
    """The text, cut with an ellipsis if it is wider than the room."""
    columns = cells(text)
    if len(columns) <= room:
        return text
    if room < 1:
        return ""
    end = room - 1 if columns[room - 1] else room - 2
    return "".join(columns[:end]) + "…"


def wrap(text: str, room: int) -> list[str]:
    """Lines no wider than the room, keeping the indent. French punctuation stays with its word."""
    lines = []
    for paragraph in text.split("\n"):
        for mark in ("!", "?", ":", ";", "»"):
            paragraph = paragraph.replace(f" {mark}", f"\xa0{mark}")
        columns = cells(paragraph.replace("« ", "«\xa0"))
        indent = min(len(paragraph) - len(paragraph.lstrip(" ")), room // 2)
        indent += 2 * paragraph.lstrip(" ").startswith(("- ", "▸ ", "• "))
        while len(columns) > room:
            spaces = [i for i in range(indent + 1, room + 1) if columns[i] == " "]
            cut = spaces[-1] if spaces else room if columns[room] else room - 1
            lines.append("".join(columns[:cut]))
            columns = (" ",) * indent + columns[cut + bool(spaces) :]
        lines.append("".join(columns))
    return [line.replace("\xa0", " ") for line in lines]


class Canvas:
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
