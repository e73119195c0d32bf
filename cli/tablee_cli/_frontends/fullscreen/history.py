"""The history of a sitting, and how far back it is being read."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile

from ..._text.typography import wrap
from ..._ui.page import Text
from .canvas import Box, Canvas
from .theme import TONES, URGENT, Theme

_NEWS = ("accent", "good", "bad")


def rows_of(lines: Sequence[Text], columns: int) -> int:
    return sum(len(wrap(line.text, columns - 2, cut_words=True)) for line in lines)


def headline(unread: Sequence[Text]) -> Text | None:
    """The latest news of the people at the table, which moves must not push out of sight."""
    news = next((line for line in reversed(unread) if line.tone in (*_NEWS, "dim")), None)
    return news if news and news.tone in _NEWS else None  # A dim line says that it is over.


def digest(feed: Sequence[Text], kept: Text | None, box: Box) -> Sequence[Text]:
    """For a few rows: the latest lines, after one that is ``kept`` if there is room for it."""
    latest = [*feed[-box.rows :]]
    while len(latest) > 1 and rows_of(latest, box.columns) > box.rows:
        del latest[0]
    if kept is None or kept in latest or rows_of([kept, *latest[-1:]], box.columns) > box.rows:
        return latest
    while rows_of([kept, *latest], box.columns) > box.rows:
        del latest[0]
    return [kept, *latest]


class History:
    """The latest lines of a feed. While it is scrolled back, new ones do not move what is read."""

    def __init__(self) -> None:
        self.back = 0
        self._seen = 0

    def draw(
        self,
        canvas: Canvas,
        theme: Theme,
        box: Box,
        feed: Sequence[Text],
        more: str,
        colours: Mapping[str, str] = {},
    ) -> None:
        """The first column is for a mark, in the colour of the name that starts a line."""
        room = box.columns - 2
        if self.back:
            self.back += rows_of(feed[self._seen :], box.columns)
        self._seen = len(feed)
        lines: list[tuple[str, Text]] = []
        for entry in reversed(feed):
            lines[:0] = [(part, entry) for part in wrap(entry.text, room, cut_words=True)]
            if len(lines) >= box.rows + self.back:
                break
        self.back = max(0, min(self.back, len(lines) - box.rows))
        names = sorted(colours, key=len, reverse=True)
        shown = lines[: len(lines) - self.back][-box.rows :] if box.rows > 0 else []
        hidden = lines[: len(lines) - self.back - len(shown)]
        if hidden and not self.back:  # The tail of a sentence shows only if it is all there is.
            shown = [*dropwhile(lambda line: line[1] is hidden[-1][1], shown)] or shown
        for y, (line, entry) in enumerate(shown, box.y):
            theme.write(canvas, box.x + 1, y, line, TONES[entry.tone])
            if name := next((name for name in names if entry.text.startswith(name)), None):
                canvas.put(box.x, y, "▌", f"fg:{colours[name]}")
        if self.back:
            canvas.put_right(box.right - 1, box.bottom - 1, f" ▼ {more} ", URGENT)
