"""A player at the table: their face, name, cards, total and last turn, as far as there is room."""

from ..._text.typography import fit, width, wrap
from ..._ui.page import SeatRow
from .canvas import Box
from .cards import Brush
from .faces import FACE_COLUMNS, FACE_ROWS, SIGN_COLUMNS, draw_face, draw_sign
from .theme import CHALK, FAN, FOCUS, LIT, URGENT

TEXT_COLUMNS = 12  # The least for the lines beside a face.
_WIDEST_TEXT = 22
_LINES_UNDER_FACE = 3
_MOST_BACKS = 14


def draw_seat(brush: Brush, box: Box, seat: SeatRow, scale: int, alarming: int | None) -> None:
    """The face goes beside the lines or above them, or shrinks to a sign.

    At the ``alarming`` number of cards, their count stands out.
    """
    canvas, theme, _ = brush
    for times in range(scale, 0, -1):
        columns, rows = FACE_COLUMNS * times, FACE_ROWS * times
        if box.columns > columns + TEXT_COLUMNS and box.rows >= rows:
            whole = box.centred(min(box.columns, columns + 1 + _WIDEST_TEXT), box.rows)
            draw_face(canvas, theme, whole.x, box.y, seat.face, times)
            text = whole.cut_left(columns + 1)[1].cut_top((rows - FACE_ROWS) // 2)[1]
            break
        if box.columns >= columns and box.rows >= rows + _LINES_UNDER_FACE:
            whole = box.centred(box.columns, min(box.rows, rows + _LINES_UNDER_FACE + 2))
            draw_face(canvas, theme, whole.centred(columns, 0).x, whole.y, seat.face, times)
            text = whole.cut_top(rows)[1].cut_left((box.columns - columns) // 2)[1]
            break
    else:
        whole = text = box.centred(min(box.columns, _WIDEST_TEXT), box.rows)
        rows = 0
    name = text
    if (
        not rows
        and text.columns >= TEXT_COLUMNS + (width(seat.name) > SIGN_COLUMNS + 2) * SIGN_COLUMNS
    ):
        name = text.cut_left(draw_sign(canvas, text.x, text.y, seat.face) - text.x)[1]
    draw_name(brush, name, seat)
    y = _draw_counts(brush, text.cut_top(1)[1], seat, alarming)
    y += draw_note(brush, Box(text.x, y, text.columns, min(2, text.bottom - y)), seat)
    canvas.places["seat", seat.number] = whole._replace(rows=max(rows, y - whole.y))


def draw_name(brush: Brush, box: Box, seat: SeatRow) -> None:
    canvas, theme, words = brush
    styles = {"turn": FOCUS, "silent": URGENT, "out": CHALK}
    mark = {"turn": "▸", "silent": "?"}.get(seat.status, "")
    name = mark + seat.name
    style = styles.get(seat.status) or theme.seat(seat.number)
    x = canvas.put(box.x, box.y, fit(name, box.columns), style)
    tag = words.t("table.character")
    if mark and x < box.right:
        canvas.put(x, box.y, " ", style)
    if seat.face.character is not None and x + 1 + width(tag) <= box.right:
        canvas.put(x + 1, box.y, tag, CHALK)


def _draw_counts(brush: Brush, box: Box, seat: SeatRow, alarming: int | None) -> int:
    """The fan of card backs and the total, on one row if two would leave none for the note."""
    canvas, _, words = brush
    x, y = box.x, box.y
    shares_row = box.rows < _LINES_UNDER_FACE
    total = words.t("felt.pts" if shares_row else "felt.points", n=seat.total)
    if width(total) > box.columns:
        total = words.t("felt.pts", n=seat.total)
    if seat.status != "out":
        count = str(seat.cards)
        room = box.columns - len(count) - 2 - shares_row * (width(total) + 1)
        x = canvas.put(x, y, "▌" * min(seat.cards, room, _MOST_BACKS), FAN)
        is_alarming = seat.cards == alarming
        x = canvas.put(
            x, y, f" {count} " if is_alarming else count, URGENT if is_alarming else "bold"
        )
        x, y = (x + 1, y) if shares_row else (box.x, y + 1)
    canvas.put(x, y, fit(total, box.right - x), CHALK)
    return y + 1


def draw_note(brush: Brush, box: Box, seat: SeatRow) -> int:
    """The last turn, less its first moves if it is too long. Returns the rows that it takes."""
    note = seat.note
    if not note or box.rows < 1:
        return 0
    while len(lines := wrap(note, box.columns, cut_words=True)) > box.rows and ", " in note:
        note = note.partition(", ")[2]
    if len(lines) > box.rows:
        lines[box.rows - 1 :] = [fit(" ".join(lines[box.rows - 1 :]), box.columns)]
    style = URGENT if seat.status == "silent" else LIT if seat.has_suffered else ""
    for y, line in enumerate(lines, box.y):
        brush.canvas.put(box.x, y, line, style)
    return len(lines)
