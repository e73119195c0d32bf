"""The history of a sitting, and how far back it is being read."""

from collections.abc import Mapping, Sequence

from ..._text.typography import wrap
from ..._ui.page import Text
from .canvas import Box, Canvas
from .theme import TONES, URGENT, Theme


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
            self.back += sum(
                len(wrap(new.text, room, cut_words=True)) for new in feed[self._seen :]
            )
        self._seen = len(feed)
        lines: list[tuple[str, Text]] = []
        for entry in reversed(feed):
            lines[:0] = [(part, entry) for part in wrap(entry.text, room, cut_words=True)]
            if len(lines) >= box.rows + self.back:
                break
        self.back = max(0, min(self.back, len(lines) - box.rows))
        names = sorted(colours, key=len, reverse=True)
        shown = lines[: len(lines) - self.back][-box.rows :] if box.rows > 0 else []
        for y, (line, entry) in enumerate(shown, box.y):
            theme.write(canvas, box.x + 1, y, line, TONES[entry.tone])
            if name := next((name for name in names if entry.text.startswith(name)), None):
                canvas.put(box.x, y, "▌", f"fg:{colours[name]}")
        if self.back:
            canvas.put_right(box.right - 1, box.bottom - 1, f" ▼ {more} ", URGENT)
