"""A page's items as rows, each of which can be drawn at any height on the screen."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import dropwhile, takewhile
from typing import TypeAlias

from ..._text.typography import fit, width, wrap
from ..._ui.page import Action, Banner, Grid, Heading, Item, Page, Picture, Text
from ..._ui.screen import Screen
from .canvas import Box, Canvas
from .faces import SIGN_COLUMNS, draw_sign
from .felt import between_rails, draw_felt
from .frame import rule
from .pictures import Shape, shapes
from .theme import FOCUS, TONES, Theme

Row: TypeAlias = tuple[Callable[[int], object], Action | None]
_Part: TypeAlias = tuple[Item, list[Row]]
_GAUGE = 10
_RAIL = 1
_LEAST_FELT = 7
_CRAMPED = 20  # In so few rows, a picture comes before the blank rows and the rail.
_SIGN = SIGN_COLUMNS + 1


class Body:
    """The drawer of a page's items. Text keeps to a ``column``, and pictures span the screen."""

    def __init__(
        self, canvas: Canvas, theme: Theme, column: Box, screen: Screen, focused: Action | None
    ) -> None:
        self._canvas, self._theme, self._column = canvas, theme, column
        self._screen, self._focused = screen, focused

    def rows(self, page: Page, room: int) -> list[Row]:
        """What is spare of ``room`` goes to the pictures, to blank rows, and then to bare felt.

        The felt is at the top, so a page's words stand by its buttons and its prompt.
        """
        parts = self._parts(page, room)
        items, spare = [item for item, _ in parts], room - _height(parts)
        if spare < 0 and self._screen.aside:
            spare = room * 2 // 3  # It is for reading, and scrolls whatever its pictures take.
        leading = len([*takewhile(lambda item: isinstance(item, Picture), items)])
        air = sum(_gaps(items[leading:])) + _RAIL
        chosen = self._shapes(items, spare - air * (spare - air >= _LEAST_FELT and room > _CRAMPED))
        top = [chosen[place] for place in range(leading) if chosen[place].rows]
        words = [
            (item, self._on_felt([chosen[place]], 0) if place in chosen else rows)
            for place, (item, rows) in [*enumerate(parts)][leading:]
        ]
        room -= sum(shape.rows for shape in top)
        rows = _with_gaps([part for part in words if part[1]], room - _RAIL * bool(top))
        return self._on_felt(top, max(0, room - len(rows))) + rows

    def _parts(self, page: Page, room: int) -> list[_Part]:
        """A short page with no picture is given the program's name, over its own title."""
        items = page.items
        actions = [item for item in items if isinstance(item, Action)]
        labels = [width(a.label) + _SIGN * bool(a.face) for a in actions if a.detail or a.value]
        values = min(max(labels, default=0), self._column.columns // 3 + 2)
        parts = [(item, self._rows_of(item, values)) for item in items]
        for spare in page.spare:
            if _height(parts) > room:
                parts = [part for part in parts if part[0] is not spare]
        if room - _height(parts) <= _LEAST_FELT or any(isinstance(i, Picture) for i in items):
            return parts
        title = Heading(page.title)
        rest = dropwhile(lambda part: part[0] == Text(), parts)
        return [(Banner(), []), (title, self._rows_of(title, values)), *rest]

    def _shapes(self, items: Sequence[Item], room: int) -> dict[int, Shape]:
        """Each picture in turn is as tall as it can be, by its place among the items."""
        columns = between_rails(Box(0, 0, self._canvas.columns, 0)).columns
        choices = {
            place: shapes(item, self._theme, self._screen.t, columns)
            for place, item in enumerate(items)
            if isinstance(item, Picture)
        }
        least = {place: min(shape.rows for shape in found) for place, found in choices.items()}
        spare, chosen = max(0, room - sum(least.values())), {}
        for place, found in choices.items():
            chosen[place] = next(shape for shape in found if shape.rows - least[place] <= spare)
            spare -= chosen[place].rows - least[place]
        return chosen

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

    def _on_felt(self, pictures: Sequence[Shape], spare: int) -> list[Row]:
        """They are drawn apart, so that they can be scrolled row by row."""
        if not (rows := sum(shape.rows for shape in pictures)):
            return []
        apart = Canvas(self._canvas.columns, rows + spare)
        whole = Box(0, 0, apart.columns, apart.rows)
        felt = draw_felt(apart, self._theme, whole, has_rail=spare > 0)
        gap = (felt.rows - rows) // (len(pictures) + 2)
        rest = felt.centred(felt.columns, rows + gap * (len(pictures) - 1))
        for shape in pictures:
            shape.draw(apart, rest._replace(rows=shape.rows))
            rest = rest.cut_top(shape.rows + gap)[1]
        return [(partial(self._canvas.copy_row, apart, row), None) for row in range(apart.rows)]

    def _action(self, action: Action, values: int, y: int) -> None:
        canvas, left, focused = self._canvas, self._column.x, action is self._focused
        if action.run:
            canvas.answer(self._column._replace(y=y, rows=1), partial(self._screen.click, action))
        canvas.put(left + 1, y, "▸" if focused else "", TONES["accent"])
        x = (
            draw_sign(canvas, self._theme, left + 3, y, action.face) - 1
            if action.face
            else left + 2
        )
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
                draw_sign(canvas, self._theme, left - _SIGN, y, grid.faces[index])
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


def _height(parts: Sequence[_Part]) -> int:
    return sum(len(rows) for _, rows in parts)


def _with_gaps(parts: Sequence[_Part], room: int) -> list[Row]:
    """With blank rows between the parts that want one, if there is room for all of them."""
    gaps = _gaps([item for item, _ in parts])
    blank: list[Row] = [(lambda y: None, None)] if _height(parts) + sum(gaps) <= room else []
    return [row for gap, (_, rows) in zip(gaps, parts, strict=True) for row in blank * gap + rows]


def _gaps(items: Sequence[Item]) -> list[bool]:
    return [*map(_wants_gap, (None, *items), items)]


def _wants_gap(before: Item | None, item: Item) -> bool:
    if Text() in (before, item):
        return False
    if before is None or isinstance(before, Picture):
        return not isinstance(item, Picture)
    return isinstance(item, Heading | Grid | Picture) or isinstance(before, Grid)
