"""Laying a page out on the screen. The last rows never move: buttons, status, prompt, keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from ..._text.typography import fit, width, wrap
from ..._ui.focus import Focus
from ..._ui.page import Action, CardRow, Grid, Heading, Item, Page, Text
from ..._ui.screen import Screen
from ..._wording.lists import clock
from .canvas import Canvas
from .table import draw_scene, rule
from .theme import BAR, FOCUS, TONES, URGENT, Theme

_Row: TypeAlias = tuple[Callable[[int], object], Action | None]
_BUTTON_COLUMN = 17
_GAUGE = 10
_LEAST_FEED = 2
_wrap = partial(wrap, cut_words=True)


class Painter:
    """The drawer of all but the prompt and the keys. It keeps how far the page is scrolled."""

    canvas: Canvas
    _theme: Theme
    _screen: Screen
    _focused: Action | None

    def __init__(self) -> None:
        self._name = ""
        self._first = 0  # The body's first row on show.
        self._back = 0  # How far the history is scrolled back.
        self._seen = 0
        self._followed: Focus | None = None
        self._has_feed = False
        self.page_rows = 1

    def scroll(self, rows: int) -> None:
        """Down for a positive number: the history if there is one, or else the body."""
        if self._has_feed:
            self._back = max(0, self._back - rows)
        else:
            self._first = max(0, self._first + rows)

    def paint(self, canvas: Canvas, theme: Theme, screen: Screen, page: Page, status: Text) -> None:
        self.canvas, self._theme, self._screen = canvas, theme, screen
        self._focused, self._has_feed = screen.focused(page), page.feed is not None
        if page.name != self._name:
            self._name, self._first, self._back, self._followed = page.name, 0, 0, None
        self._title(page)
        lines = _wrap(status.text, canvas.columns - 2)
        # A long message borrows rows from the page; at the table, only the row of the buttons.
        lines = lines[: 6 if page.scene is None else 2 if status.tone == "bad" else 1]
        if page.scene and len(lines) == 1:
            lines = [fit(status.text, canvas.columns - 1)]
        buttons = canvas.rows - 2 if page.scene else canvas.rows - 1 - max(2, len(lines))
        if page.scene:
            self._feed(page.feed or (), draw_scene(canvas, theme, page.scene, buttons))
        else:
            self._page(page, buttons + (not page.buttons))
        if page.buttons and (len(lines) == 1 or not page.scene):
            self._buttons(page, buttons)
        first = canvas.rows - len(lines) if page.scene or page.asks else buttons + 1
        for y, line in enumerate(lines, first):
            theme.write(canvas, 1, y, line, TONES[status.tone])

    def _title(self, page: Page) -> None:
        canvas = self.canvas
        canvas.put(0, 0, " " * canvas.columns, BAR)
        note = page.corner if page.since is None else clock(page.since)
        corner = canvas.put_right(canvas.columns - 1, 0, fit(note, canvas.columns // 2), BAR)
        x = canvas.put(1, 0, "Tablée", f"{BAR} bold")
        canvas.put(x, 0, fit(f" · {page.title}", corner - x - 2), BAR)

    # The body

    def _page(self, page: Page, bottom: int) -> None:
        rows, room = self._rows(page.items), bottom - 2
        if len(airy := self._rows(_spaced(page.items))) <= room - 5 * (page.feed is not None):
            rows = airy
        if page.feed is not None:
            room = min(len(rows), room - _LEAST_FEED)
            rule(self.canvas, room + 1)
            self._feed(page.feed, range(room + 2, bottom))
        else:
            rule(self.canvas, bottom - 1)
            self.page_rows = room - 1
        self._follow_focus(rows, room)
        self._first = max(0, min(self._first, len(rows) - room))
        for y, (draw, _) in enumerate(rows[self._first : self._first + room], 1):
            draw(y)
        if len(rows) > room:
            more = ("▲" if self._first else "") + ("▼" if self._first + room < len(rows) else "")
            note = f" {more} {self._screen.t('console.more')} "
            self.canvas.put_right(self.canvas.columns - 2, room + 1, note, TONES["accent"])

    def _follow_focus(self, rows: Sequence[_Row], room: int) -> None:
        if self._focused and self._focused.focus != self._followed:
            self._followed = self._focused.focus
            for index, (_, action) in enumerate(rows):
                if action is self._focused:
                    self._first = min(max(self._first, index - room + 1), max(0, index - 3))

    def _rows(self, body: Sequence[Item]) -> list[_Row]:
        canvas = self.canvas
        labels = [width(a.label) for a in body if isinstance(a, Action) and (a.detail or a.value)]
        column = min(max(labels, default=0), canvas.columns // 3 + 2)
        rows: list[_Row] = []
        for item in body:
            match item:
                case Text(text, tone):
                    write = partial(self._theme.write, canvas, 1, style=TONES[tone])
                    rows += [
                        (partial(write, text=s), None) for s in _wrap(text, canvas.columns - 2)
                    ]
                case Heading(text):
                    rows.append((partial(rule, canvas, title=text), None))
                case CardRow():
                    rows += self._rows([*map(Text, item.lines())])
                case Grid():
                    rows += self._grid(item)
                case Action():
                    rows.append((partial(self._action, item, column), item))
        return rows

    def _action(self, action: Action, column: int, y: int) -> None:
        canvas, focused = self.canvas, action is self._focused
        if action.run:
            canvas.answer(range(canvas.columns), y, partial(self._screen.click, action))
        canvas.put(1, y, "▸" if focused else "", TONES["accent"])
        label = fit(action.label, column) if action.detail or action.value else action.label
        canvas.put(2, y, f" {label} ", FOCUS if focused else "")
        x = column + 5
        if action.step:
            x = canvas.put(x, y, "‹ ", TONES["accent"], partial(action.step, -1))
            x = canvas.put(x, y, action.value, "bold")
            x = canvas.put(x, y, " ›", TONES["accent"], partial(action.step, 1)) + 2
        elif action.value:
            x = canvas.put(x, y, action.value) + 2
        canvas.put(x, y, action.detail, "" if focused else TONES["dim"])

    def _grid(self, grid: Grid) -> list[_Row]:
        table = [grid.header, *grid.rows]
        sizes = [max(map(width, column)) for column in zip(*table, strict=True)]
        room = self.canvas.columns - 2 * len(sizes) - (_GAUGE + 2) * bool(grid.gauges)
        while sum(sizes) > room:
            sizes[sizes.index(max(sizes))] -= 1
        numeric = [
            index > 0 and all(cell[1:].isdigit() or len(cell) < 2 for cell in column)
            for index, column in enumerate(zip(*grid.rows, strict=True))
        ] or [False] * len(sizes)

        def draw(index: int, y: int) -> None:
            x, style = 1, TONES["dim"] if index < 0 else "bold" if index == grid.mine else ""
            for cell, size, right in zip(table[index + 1], sizes, numeric, strict=True):
                # Cards close ranks before any is left out.
                text = fit(cell if width(cell) <= size or x == 1 else cell.replace(" ", ""), size)
                self._theme.write(self.canvas, x + (size - width(text)) * right, y, text, style)
                x += size + 2
            if index < 0:
                self.canvas.put(x, y, grid.gauge_title, style)
            elif index < len(grid.gauges):
                share = min(1, grid.gauges[index])
                full = int(share * _GAUGE)
                x = self.canvas.put(x, y, "■" * full, TONES["bad" if share >= 0.8 else "good"])
                self.canvas.put(x, y, "·" * (_GAUGE - full), TONES["dim"])

        return [(partial(draw, index), None) for index in range(-1, len(grid.rows))]

    # Under the body

    def _feed(self, feed: Sequence[Text], rows: range) -> None:
        """The latest lines. While scrolled back, new ones do not move what is being read."""
        room, self.page_rows = self.canvas.columns - 2, max(1, len(rows) - 1)
        if self._back:
            self._back += sum(len(_wrap(line.text, room)) for line in feed[self._seen :])
        self._seen = len(feed)
        lines: list[Text] = []
        for entry in reversed(feed):
            lines[:0] = [Text(part, entry.tone) for part in _wrap(entry.text, room)]
            if len(lines) >= len(rows) + self._back:
                break
        self._back = max(0, min(self._back, len(lines) - len(rows)))
        for y, line in zip(rows, lines[: len(lines) - self._back][-len(rows) :], strict=False):
            self._theme.write(self.canvas, 1, y, line.text, TONES[line.tone])
        if self._back:
            note = f" ▼ {self._screen.t('console.more')} "
            self.canvas.put_right(self.canvas.columns - 1, rows[-1], note, URGENT)

    def _buttons(self, page: Page, y: int) -> None:
        canvas, buttons = self.canvas, page.buttons
        labels = [_button_label(button) if button else "" for button in buttons]
        sizes = [width(label) + 2 for label in labels]
        if page.columns:
            sizes = [max(size, _BUTTON_COLUMN) for size in sizes]
        # Too many buttons scroll, so that the one with the focus is always whole.
        focus = next((i for i, b in enumerate(buttons) if b and b is self._focused), 0)
        first = 0
        while first < focus and sum(sizes[first : focus + 1]) > canvas.columns - 2:
            first += 1
        if first:
            canvas.put(0, y, "‹", TONES["accent"], partial(self._reveal, buttons[first - 1]))
        x = 1
        for button, label, size in [*zip(buttons, labels, sizes, strict=True)][first:]:
            if x + width(label) + 1 > canvas.columns and x > 1:
                canvas.put(
                    canvas.columns - 1, y, "›", TONES["accent"], partial(self._reveal, button)
                )
                break
            if button:
                focused = button is self._focused
                style = FOCUS if focused else URGENT if button.urgent else ""
                canvas.put(x, y, "▸" if focused else "", TONES["accent"])
                click = partial(self._screen.click, button)
                self._theme.write(
                    canvas, x + 1, y, label, style if button.run else TONES["dim"], click
                )
            x += size

    def _reveal(self, button: Action | None) -> None:
        if button:
            self._screen.cursor.focus = button.focus


def _spaced(body: Sequence[Item]) -> list[Item]:
    """With a blank row at the top and above each heading, for when there is room."""
    items: list[Item] = []
    for item in body:
        if item != Text() and (not items or (isinstance(item, Heading) and items[-1] != Text())):
            items.append(Text())
        items.append(item)
    return items


def _button_label(button: Action) -> str:
    key = f"{button.keys[0]} " if button.keys and len(button.keys[0]) == 1 else ""
    return f"[{key}{button.label}]"
