"""The page of a round: the table, with the history under it or in a panel at its side."""

from ..._text.typography import fit
from ..._ui.page import Page, Scene
from .canvas import Box, Canvas
from .faces import FACE_COLUMNS, draw_sign
from .frame import coach_lines, draw_coach, rule
from .history import History, digest, headline, rows_of
from .motion import Motion
from .table import LEAST_ROWS, draw_table
from .theme import TONES, Theme

_PANEL_FROM = 112
_LEAST_PANEL = 24
_RAILS = 5
_HISTORY_ROWS = 2
_LONG_ANSWER = 4  # So many lines at once, with no move, are an answer to a command.
_MOST_LISTED = 8
_HEADLINE_LASTS = 20  # In lines of the history, for a reader who makes no move meanwhile.


class TablePage:
    """The drawer of a scene. Where the history has only a few rows, it can open over the felt."""

    def __init__(self, history: History) -> None:
        self.motion = Motion()
        self.is_open = False
        self.history_rows = 1
        self._history = history
        self._has_panel = False
        self._opened_itself = False
        self._last = ("", 0, 0, False)
        self._unread = 0  # The history's first line since the reader last moved.

    def scroll(self, rows: int) -> None:
        if self._has_panel or (self.is_open and (rows < 0 or self._history.back)):
            self._history.back = max(0, self._history.back - rows)
        else:
            self.is_open = rows < 0

    def close_history(self) -> None:
        if self.is_open:
            self.is_open, self._opened_itself, self._history.back = False, False, 0

    def draw(self, canvas: Canvas, theme: Theme, box: Box, page: Page, scene: Scene) -> None:
        feed, t = page.feed or (), scene.words.t
        self._has_panel = box.columns >= _PANEL_FROM
        self._follow(page, scene)
        if self._has_panel:
            box, panel = box.cut_left(box.columns - _panel_width(box.columns, scene))
        coach = coach_lines(page, box.columns)
        under = len(coach)
        kept = headline(feed[max(self._unread, len(feed) - _HEADLINE_LASTS) :])
        if not self._has_panel:
            latest = rows_of([*dict.fromkeys(filter(None, (kept, *feed[-1:])))], box.columns)
            usual = _HISTORY_ROWS + max(0, box.rows - 19) // 5 + scene.onlooker
            under = max(under, min(max(usual, under + latest), box.rows - LEAST_ROWS))
        table, rest = box.cut_top(box.rows - under)
        draw_table(canvas, theme, table, scene, feed)
        self.motion.draw(canvas, theme, table, page.name, scene)
        advice, lines = rest.cut_top(len(coach))
        draw_coach(canvas, advice, page, coach)
        if self._has_panel:
            lines = _draw_panel(canvas, theme, panel.cut_left(1)[1], scene)
        elif self.is_open:
            hand = canvas.places.get(("hand", 0))
            cover = table._replace(rows=(hand.y if hand else table.bottom - 1) - table.y)
            canvas.fill(cover, "")
            canvas.answer(cover, self.close_history)
            heading, lines = cover.cut_top(1)
            rule(canvas, heading, f"{t('felt.history')} · {t('console.more')}")
        else:
            feed = digest(feed, kept, lines)
        colours = {seat.name: theme.seat_colour(seat.number) for seat in scene.seats}
        self.history_rows = lines.rows
        self._history.draw(
            canvas, theme, lines, feed, t("console.more"), colours if self._has_panel else {}
        )

    def _follow(self, page: Page, scene: Scene) -> None:
        """The history opens for a long answer, until the next move. The reader's turn closes it."""
        feed = page.feed or ()
        name, lines, gestures, my_turn = self._last
        self._last = (page.name, len(feed), len(scene.gestures), scene.my_turn)
        has_moved = len(scene.gestures) != gestures or bool(scene.open_hands)
        self._unread = min(len(feed), lines if my_turn and has_moved else self._unread)
        is_stale = page.name != name or (has_moved and self._opened_itself)
        if self._has_panel or is_stale or scene.my_turn > my_turn:
            self.close_history()
        elif not has_moved and sum(not line.tone for line in feed[lines:]) >= _LONG_ANSWER:
            self.is_open = self._opened_itself = True


def _panel_width(columns: int, scene: Scene) -> int:
    """It gives up a few columns, if a crowd can then keep its faces."""
    usual = min(44, max(30, columns * 2 // 9))
    beside_faces = columns - (len(scene.seats) - 1) * (FACE_COLUMNS + 1) - _RAILS
    return min(usual, beside_faces) if beside_faces >= _LEAST_PANEL else usual


def _draw_panel(canvas: Canvas, theme: Theme, box: Box, scene: Scene) -> Box:
    """The evening's wins and who is watching. Returns what is left for the history."""
    t = scene.words.t
    for title, guests in (("felt.tonight", scene.tally), ("felt.watching", scene.watchers)):
        if guests := guests[: min(_MOST_LISTED, box.rows // 4)]:
            section, box = box.cut_top(len(guests) + 2)
            rule(canvas, section, t(title))
            for y, guest in enumerate(guests, section.y + 1):
                note = fit(guest.note, box.columns // 2)
                end = canvas.put_right(
                    box.right - 1, y, note, TONES["accent" if guest.lit else "dim"]
                )
                x = draw_sign(canvas, theme, box.x + 1, y, guest.face)
                canvas.put(x, y, fit(guest.name, end - x - 1))
    heading, box = box.cut_top(1)
    rule(canvas, heading, t("felt.history"))
    return box
