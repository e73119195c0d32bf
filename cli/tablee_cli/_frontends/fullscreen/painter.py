"""Laying a page out on the screen. The last rows never move: buttons, status, prompt, keys."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..._text.typography import fit, width, wrap
from ..._ui.focus import Focus
from ..._ui.page import Action, Page, Podium, Showdown, Text
from ..._ui.screen import Screen
from .body import Body, Row
from .canvas import Box, Canvas
from .frame import coach_lines, draw_coach, draw_title, rule
from .history import History
from .theme import BUTTON, FOCUS, TONES, URGENT, Theme, in_ground_colour

if TYPE_CHECKING:
    from .table_page import TablePage

_BUTTON_COLUMN = 17
_WIDEST_TEXT = 110
_AIRY = 24  # Rows from which a page always leaves one free above its status.


class Painter:
    """The drawer of all but the prompt and the keys. It keeps how far the page is scrolled."""

    canvas: Canvas
    _theme: Theme
    _screen: Screen
    _focused: Action | None
    _column: Box

    def __init__(self) -> None:
        self._history = History()
        self._page = Page("", "")
        self._first = 0  # The body's first row on show.
        self._followed: Focus | None = None
        self._scrolls_body = True
        self.page_rows = 1

    @cached_property
    def table(self) -> "TablePage":
        from .table_page import TablePage  # Only now, so that the menu does not wait for it.

        return TablePage(self._history)

    @property
    def is_moving(self) -> bool:
        return self._page.scene is not None and self.table.motion.is_moving

    def close_history(self) -> bool:
        """Uncover the felt. Returns whether the history was open over it."""
        was_open = self._page.scene is not None and self.table.is_open
        if was_open:
            self.table.close_history()
        return was_open

    @staticmethod
    def margin(page: Page, columns: int) -> int:
        """A table takes the whole window. Text keeps to a column in the middle of a wide one."""
        return 0 if page.scene else max(0, columns - _WIDEST_TEXT) // 2

    def scroll(self, rows: int) -> None:
        """Down for a positive number: the body if it is too long, or else the history."""
        if self._page.scene:
            self.table.scroll(rows)
        elif self._scrolls_body:
            self._first = max(0, self._first + rows)
        else:
            self._history.back = max(0, self._history.back - rows)

    def paint(self, canvas: Canvas, theme: Theme, screen: Screen, page: Page, status: Text) -> None:
        self.canvas, self._theme, self._screen = canvas, theme, screen
        self._focused = screen.focused(page)
        if page.name != self._page.name:
            self._first, self._history.back, self._followed = 0, 0, None
        self._page = page
        whole = Box(0, 1, canvas.columns, canvas.rows - 1)
        self._column = column = whole.inset(self.margin(page, canvas.columns))
        draw_title(canvas, theme, page)
        lines = wrap(status.text, column.columns - 2, cut_words=True)
        # A long message borrows rows from the page; at the table, only the row of the buttons.
        lines = lines[: 6 if page.scene is None else 2 if status.tone == "bad" else 1]
        if page.scene and len(lines) == 1:
            lines = [fit(status.text, canvas.columns - 1)]
        kept = 1 if page.scene else max(1 + bool(page.buttons), len(lines))
        buttons = canvas.rows - 1 - kept
        if page.scene:
            self.table.motion.is_wanted = screen.shell.session.settings.motion
            self.table.draw(canvas, theme, whole._replace(rows=buttons - 1), page, page.scene)
            self.page_rows = max(1, self.table.history_rows - 1)
        else:
            self._body(page, buttons + (not page.buttons))
        if page.buttons and (len(lines) == 1 or not page.scene):
            self._buttons(page, buttons)
        first = canvas.rows - len(lines) if page.scene or page.asks else buttons + 1
        for y, line in enumerate(lines, first):
            theme.write(canvas, column.x + 1, y, line, TONES[status.tone])

    def _body(self, page: Page, bottom: int) -> None:
        canvas, column, more = self.canvas, self._column, self._screen.t("console.more")
        coach = coach_lines(page, column.columns)
        bottom -= len(coach)
        draw_coach(canvas, column._replace(y=bottom, rows=len(coach)), page, coach)
        # A rule ends the body, unless nothing follows it and it does not scroll.
        is_last = page.feed is None and not page.buttons
        room = bottom - 2 - (page.feed is not None)
        wanted = room + (is_last and bottom < _AIRY) - _more_history(page, bottom)
        rows = Body(canvas, self._theme, column, self._screen, self._focused).rows(page, wanted)
        room += is_last and len(rows) == room + 1
        self._scrolls_body = page.feed is None or len(rows) > room
        self.page_rows = max(1, room - 1)
        if page.feed is not None:
            room = min(len(rows), room)
            under = column._replace(y=room + 2, rows=bottom - room - 2)
            self._history.draw(canvas, self._theme, under, page.feed, more)
            if not self._scrolls_body:
                self.page_rows = max(1, under.rows - 1)
        if len(rows) > room or not is_last:
            rule(canvas, column._replace(y=room + 1))
        self._follow_focus(rows, room)
        self._first = max(0, min(self._first, len(rows) - room))
        for y, (draw, _) in enumerate(rows[self._first : self._first + room], 1):
            draw(y)
        if len(rows) > room:
            ways = ("▲" if self._first else "") + ("▼" if self._first + room < len(rows) else "")
            canvas.put_right(column.right - 2, room + 1, f" {ways} {more} ", TONES["accent"])

    def _follow_focus(self, rows: Sequence[Row], room: int) -> None:
        if self._focused and self._focused.focus != self._followed:
            self._followed = self._focused.focus
            for index, (_, action) in enumerate(rows):
                if action is self._focused:
                    self._first = min(max(self._first, index - room + 1), max(0, index - 3))

    def _buttons(self, page: Page, y: int) -> None:
        canvas, column, buttons = self.canvas, self._column, page.buttons
        labels = [_button_label(button) if button else "" for button in buttons]
        if sum(width(label) + 2 for label in labels) > column.columns:
            labels = [_button_label(button, short=True) if button else "" for button in buttons]
        sizes = [width(label) + 2 for label in labels]
        if page.columns:
            sizes = [max(size, _BUTTON_COLUMN) for size in sizes]
        # Too many buttons scroll, so that the one with the focus is always whole.
        focus = next((i for i, b in enumerate(buttons) if b and b is self._focused), 0)
        first = 0
        while first < focus and sum(sizes[first : focus + 1]) > column.columns - 2:
            first += 1
        if first:
            canvas.put(column.x, y, "‹", TONES["accent"], partial(self._reveal, buttons[first - 1]))
        x = column.x + 1
        for button, label, size in [*zip(buttons, labels, sizes, strict=True)][first:]:
            if x + width(label) + 1 > column.right and x > column.x + 1:
                canvas.put(column.right - 1, y, "›", TONES["accent"], partial(self._reveal, button))
                break
            if button:
                self._button(button, label, x, y)
            x += size

    def _button(self, button: Action, label: str, x: int, y: int) -> None:
        canvas, focused = self.canvas, button is self._focused
        style = FOCUS if focused else URGENT if button.urgent else BUTTON
        canvas.put(x, y, "▸" if focused else "", TONES["accent"])
        click = partial(self._screen.click, button)
        end = canvas.put(x + 1, y, label, style if button.run else TONES["dim"], click)
        if button.run:  # Its brackets melt into its ground, and show where there are no colours.
            for at, bracket in ((x + 1, "["), (end - 1, "]")):
                canvas.put(at, y, bracket, in_ground_colour(style))

    def _reveal(self, button: Action | None) -> None:
        if button:
            self._screen.cursor.focus = button.focus


def _more_history(page: Page, rows: int) -> int:
    """The rows, beyond its first, that a page's history has before the pictures have any."""
    if page.feed is None:
        return 0
    is_ending = any(isinstance(item, Showdown | Podium) for item in page.body)
    return (not is_ending) + max(0, rows - 22) // 5


def _button_label(button: Action, *, short: bool = False) -> str:
    key = f"{button.keys[0]} " if button.keys and len(button.keys[0]) == 1 else ""
    return f"[{key}{button.short_label if short and button.short_label else button.label}]"
