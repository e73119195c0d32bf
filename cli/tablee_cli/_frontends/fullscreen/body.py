"""A page's items as rows, each of which can be drawn at any height on the screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from ..._text.typography import fit, width, wrap
from ..._ui.page import Action, Grid, Heading, Item, Picture, Text
from ..._ui.screen import Screen
from .canvas import Box, Canvas
from .faces import SIGN_COLUMNS, draw_sign
from .frame import rule
from .pictures import Shape, shapes
from .theme import FOCUS, TONES, Theme

Row: TypeAlias = tuple[Callable[[int], object], Action | None]
_GAUGE = 10
_SIGN = SIGN_COLUMNS + 1


class Body:
    """The drawer of a page's items. Text keeps to a ``column``, and pictures span the screen."""

    def __init__(
        self, canvas: Canvas, theme: Theme, column: Box, screen: Screen, focused: Action | None
    ) -> None:
        self._canvas, self._theme, self._column = canvas, theme, column
        self._screen, self._focused = screen, focused

    def rows(self, items: Sequence[Item], room: int) -> list[Row]:
        """What is spare of ``room`` goes to the pictures, and then to blank rows."""
        actions = [item for item in items if isinstance(item, Action)]
        labels = [width(a.label) + _SIGN * bool(a.face) for a in actions if a.detail or a.value]
        values = min(max(labels, default=0), self._column.columns // 3 + 2)
        parts = [self._rows_of(item, values) for item in items]
        choices = {
            place: shapes(item, self._theme, self._screen.t, self._canvas.columns)
            for place, item in enumerate(items)
            if isinstance(item, Picture)
        }
        least = {place: min(shape.rows for shape in found) for place, found in choices.items()}
        spare = max(0, room - sum(map(len, parts)) - sum(least.values()))
        for place, found in choices.items():
            shape = next(shape for shape in found if shape.rows - least[place] <= spare)
            spare -= shape.rows - least[place]
            parts[place] = self._picture(shape)
        shown = [(item, part) for item, part in zip(items, parts, strict=True) if part]
        gaps = [
            _wants_gap(shown[place - 1][0] if place else None, item)
            for place, (item, _) in enumerate(shown)
        ]
        blank: list[Row] = [(lambda y: None, None)] if sum(gaps) <= spare else []
        return [
            row for gap, (_, part) in zip(gaps, shown, strict=True) for row in blank * gap + part
        ]

    def _rows_of(self, item: Item, values: int) -> list[Row]:
        canvas, column = self._canvas, self._column
        match item:
            case Text(text, tone):
                write = partial(self._theme.write, canvas, column.x + 1, style=TONES[tone])
                lines = wrap(text, column.columns - 2, cut_words=True)
                return [(partial(write, text=line), None) for line in lines]
            case Heading(text):
                return [(lambda y: rule(canvas, column._replace(y=y), text), None)]
            case Grid():
                return self._grid(item)
            case Action():
                return [(partial(self._action, item, values), item)]
        return []

    def _picture(self, shape: Shape) -> list[Row]:
        """It is drawn apart, so that it can be scrolled row by row."""
        apart = Canvas(self._canvas.columns, shape.rows)
        shape.draw(apart, Box(0, 0, apart.columns, apart.rows))
        return [(partial(self._canvas.copy_row, apart, row), None) for row in range(shape.rows)]

    def _action(self, action: Action, values: int, y: int) -> None:
        canvas, left, focused = self._canvas, self._column.x, action is self._focused
        if action.run:
            canvas.answer(self._column._replace(y=y, rows=1), partial(self._screen.click, action))
        canvas.put(left + 1, y, "▸" if focused else "", TONES["accent"])
        x = draw_sign(canvas, left + 3, y, action.face) - 1 if action.face else left + 2
        room = values - _SIGN * bool(action.face)
        label = fit(action.label, room) if action.detail or action.value else action.label
        canvas.put(x, y, f" {label} ", FOCUS if focused else "")
        x = left + values + 5
        if action.step:
            x = canvas.put(x, y, "‹ ", TONES["accent"], partial(action.step, -1))
            x = canvas.put(x, y, action.value, "bold")
            x = canvas.put(x, y, " ›", TONES["accent"], partial(action.step, 1)) + 2
        elif action.value:
            x = canvas.put(x, y, action.value) + 2
        canvas.put(x, y, action.detail, "" if focused else TONES["dim"])

    def _grid(self, grid: Grid) -> list[Row]:
        canvas, table = self._canvas, [grid.header, *grid.rows]
        left = self._column.x + 1 + _SIGN * bool(grid.faces)
        sizes = [max(map(width, column)) for column in zip(*table, strict=True)]
        room = self._column.right + 1 - left - 2 * len(sizes) - (_GAUGE + 2) * bool(grid.gauges)
        while sum(sizes) > room:
            sizes[sizes.index(max(sizes))] -= 1
        numeric = [
            index > 0 and all(cell[1:].isdigit() or len(cell) < 2 for cell in column)
            for index, column in enumerate(zip(*grid.rows, strict=True))
        ] or [False] * len(sizes)

        def draw(index: int, y: int) -> None:
            x, style = left, TONES["dim"] if index < 0 else "bold" if index == grid.mine else ""
            if 0 <= index < len(grid.faces):
                draw_sign(canvas, left - _SIGN, y, grid.faces[index])
            for cell, size, right in zip(table[index + 1], sizes, numeric, strict=True):
                # Cards close ranks before any is left out.
                text = fit(
                    cell if width(cell) <= size or x == left else cell.replace(" ", ""), size
                )
                self._theme.write(canvas, x + (size - width(text)) * right, y, text, style)
                x += size + 2
            if index < 0:
                canvas.put(x, y, grid.gauge_title, style)
            elif index < len(grid.gauges):
                share = min(1, grid.gauges[index])
                full = int(share * _GAUGE)
                x = canvas.put(x, y, "■" * full, TONES["bad" if share >= 0.8 else "good"])
                canvas.put(x, y, "·" * (_GAUGE - full), TONES["dim"])

        return [(partial(draw, index), None) for index in range(-1, len(grid.rows))]


def _wants_gap(before: Item | None, item: Item) -> bool:
    """Whether a blank row should part them. A picture at the top lies against the title bar."""
    if Text() in (before, item):
        return False
    if before is None:
        return not isinstance(item, Picture)
    if isinstance(before, Picture):
        return not isinstance(item, Picture)
    return isinstance(item, Heading | Grid | Picture) or isinstance(before, Grid)
