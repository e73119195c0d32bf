"""A player at the table: their face, name, cards, total and last turn, as far as there is room."""

from ..._text.typography import fit, width, wrap
from ..._ui.page import SeatRow
from .canvas import Box
from .cards import TINY, Brush, draw_fan, fan_width
from .faces import FACE_COLUMNS, FACE_ROWS, SIGN_COLUMNS, draw_face, draw_sign
from .theme import CHALK, FAN, FOCUS, LIT, URGENT

TEXT_COLUMNS = 12  # The least for the lines beside a face.
_WIDEST_TEXT = 22
_LINES_UNDER_FACE = 3
_MOST_BACKS = 14
_BACK_PITCH = 2


def draw_seat(brush: Brush, box: Box, seat: SeatRow, scale: int, alarming: int | None) -> None:
    """The face goes beside the lines or above them, or shrinks to a sign.

    At the ``alarming`` number of cards, their count stands out.
    """
    canvas, theme, _ = brush
    for times in range(scale, 0, -1):
        columns, rows = FACE_COLUMNS * times, FACE_ROWS * times
        if box.columns > columns + TEXT_COLUMNS and box.rows >= rows:
            whole = box.centred(min(box.columns, columns + 1 + _WIDEST_TEXT), box.rows)
            face = Box(whole.x, box.y, columns, rows)
            text = whole.cut_left(columns + 1)[1].cut_top(times - 1)[1]
            break
        if box.columns >= columns and box.rows >= rows + _LINES_UNDER_FACE:
            whole = box.centred(box.columns, min(box.rows, rows + _LINES_UNDER_FACE + 1 + times))
            face = whole.centred(columns, 0)._replace(y=whole.y, rows=rows)
            text = whole.cut_top(rows)[1].cut_left(face.x - whole.x)[1]
            break
    else:
        text = box.centred(min(box.columns, _WIDEST_TEXT), box.rows)
        face, times = text._replace(columns=0, rows=0), 0
    name = text
    if times:
        draw_face(canvas, theme, face.x, face.y, seat.face, times)
    elif text.columns >= TEXT_COLUMNS + (width(seat.name) > SIGN_COLUMNS + 2) * SIGN_COLUMNS:
        name = text.cut_left(draw_sign(canvas, theme, text.x, text.y, seat.face) - text.x)[1]
    draw_name(brush, name, seat)
    has_backs = times > 1 and text.rows > _LINES_UNDER_FACE + TINY.rows
    y = _draw_counts(brush, text.cut_top(1)[1], seat, alarming, has_backs=has_backs)
    y += draw_note(brush, Box(text.x, y, text.columns, min(2, text.bottom - y)), seat)
    right = max(face.right, canvas.written_to(text._replace(rows=y - text.y)))
    place = Box(face.x, face.y, right - face.x, max(face.bottom, y) - face.y)
    canvas.places["seat", seat.number] = place


def draw_name(brush: Brush, box: Box, seat: SeatRow) -> None:
    canvas, theme, words = brush
    styles = {"turn": FOCUS, "silent": URGENT, "out": CHALK}
    mark = {"turn": "▸", "silent": "?"}.get(seat.status, "")
    name = mark + seat.name
    style = styles.get(seat.status) or theme.seat(seat.number)
    x = canvas.put(box.x, box.y, fit(name, box.columns), style)
    tag = words.t("table.character")
    if mark and x < box.right:
        x = canvas.put(x, box.y, " ", style)
    if seat.face.character is not None and x + 1 + width(tag) <= box.right:
        canvas.put(x + 1, box.y, tag, CHALK)


def _draw_counts(
    brush: Brush, box: Box, seat: SeatRow, alarming: int | None, *, has_backs: bool
) -> int:
    """The fan of card backs and the total, on one row if two would leave none for the note.

    The fan is a row of strokes, unless it ``has_backs`` that are small cards.
    """
    canvas, _, words = brush
    x, y = box.x, box.y
    shares_row = box.rows < _LINES_UNDER_FACE
    total = words.t("felt.pts" if shares_row else "felt.points", n=seat.total)
    if width(total) > box.columns:
        total = words.t("felt.pts", n=seat.total)
    if seat.status != "out":
        count = str(seat.cards)
        room = box.columns - len(count) - 2 - shares_row * (width(total) + 1)
        if has_backs:
            backs = min(seat.cards, (room - TINY.columns) // _BACK_PITCH + 1)
            draw_fan(brush, x, y, [None] * backs, TINY, _BACK_PITCH)
            x, y = x + fan_width(backs, TINY, _BACK_PITCH) + 1, y + TINY.rows - 1
        else:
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
