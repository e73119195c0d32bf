"""The reader's hand, of any size, and hands that lie open on the table."""

from collections.abc import Sequence

from tablee_protocol import Card

from ..._text.typography import width
from ..._ui.page import HandCard, SeatRow
from .canvas import Box
from .cards import (
    LARGE,
    MEDIUM,
    SLIVER,
    SMALL,
    TINY,
    Brush,
    Size,
    draw_card,
    draw_fan,
    draw_slip,
    fan_width,
    widest_pitch,
)
from .faces import FACE_COLUMNS, FACE_ROWS, draw_face, draw_sign
from .seats import draw_name, draw_note
from .theme import CHALK, CREAM, DULL, FELT, LIT, PAPER

_SLIP = 6  # A mark, two brackets and "10♥".
_NAME = 17
_TOTAL = 5


def _paper(held: HandCard) -> str:
    return CREAM if held.pointed else DULL if held.faded else PAPER


def draw_hand(brush: Brush, box: Box, hand: Sequence[HandCard], size: Size, middle: int) -> None:
    """Side by side, then fanned, then in two fans, then as slips; as near to ``middle`` as can be.

    Each fan is one row taller than its cards. A raised card leaves that row free under it, and the
    others above: there go the marks.
    """
    ways = [(size, len(hand)), (SMALL, len(hand))]
    if size > SMALL:
        ways.append((SMALL._replace(rows=box.rows // 2 - 1), -(-len(hand) // 2)))
    fitting = [way for way in ways if widest_pitch(way[1], way[0], box.columns) >= SLIVER]
    if not fitting:
        _draw_slips(brush, box, hand)
        return
    canvas, (size, across) = brush.canvas, fitting[0]
    pitch = widest_pitch(across, size, box.columns)
    span = fan_width(across, size, pitch)
    rows = -(-len(hand) // across) * (size.rows + 1)
    whole = Box(_near(box, middle, span), box.bottom - rows, span, rows)
    canvas.places["hand", 0] = whole
    for place, held in enumerate(hand):
        fan, position = divmod(place, across)
        x, top = whole.x + position * pitch, whole.y + fan * (size.rows + 1)
        is_last = held is hand[-1] or position == across - 1
        showing = size.columns if is_last else min(pitch, size.columns)
        card = Box(x, top + (not held.raised), *size)
        draw_card(brush, card, held.card, _paper(held), showing if pitch <= size.columns else None)
        canvas.answer(card, held.click)
        canvas.places["card", place] = card._replace(columns=showing)
        pointer = ("▲" if held.raised else "▼") if held.pointed else ""
        marks = pointer + ("+" if held.fresh else "")
        y = card.bottom if held.raised else top
        canvas.fill(Box(x, y, showing, 1), FELT)  # The cards before it would show there.
        canvas.put(x + (showing - 1) // 2, y, marks, LIT)


def draw_hidden_hand(brush: Brush, box: Box, count: int, size: Size, middle: int) -> None:
    """The cards of the nearest seat, for a reader who may not see them."""
    pitch = min(size.columns // 2, max(1, widest_pitch(count, size, box.columns)))
    count = min(count, (box.columns - size.columns) // pitch + 1)
    span = fan_width(count, size, pitch)
    place = Box(_near(box, middle, span), box.bottom - size.rows, span, size.rows)
    for x in range(place.x, place.x + count * pitch, pitch):
        draw_card(brush, Box(x, place.y, *size), None)
    brush.canvas.places["hidden hand", 0] = place


def _near(box: Box, middle: int, span: int) -> int:
    return max(box.x, min(middle - span // 2, box.right - span))


def _draw_slips(brush: Brush, box: Box, hand: Sequence[HandCard]) -> None:
    """Brackets stand for a raised card. Rows that do not fit scroll with the pointer."""
    canvas, across = brush.canvas, (box.columns - 1) // _SLIP
    rows = -(-len(hand) // across)
    pointed = next((place for place, held in enumerate(hand) if held.pointed), 0)
    first = max(0, min(pointed // across - box.rows // 2, rows - box.rows))
    top = box.y + max(0, box.rows - rows + 1) // 2
    for place in range(first * across, min(len(hand), (first + box.rows) * across)):
        held, (row, column) = hand[place], divmod(place, across)
        slip = Box(box.x + column * _SLIP + 1, top + row - first, _SLIP - 1, 1)
        name = brush.words.card(held.card).rjust(3)
        text = f"[{name}]" if held.raised else f" {name} "
        canvas.put(slip.x - 1, slip.y, "▸" if held.pointed else "+" if held.fresh else "", LIT)
        draw_slip(brush, slip.x, slip.y, held.card, text, _paper(held))
        canvas.answer(slip, held.click)
        canvas.places["card", place] = slip
    if first:
        canvas.put(box.right - 1, box.y, "▲", LIT, hand[first * across - 1].click)
    if first + box.rows < rows:
        canvas.put(box.right - 1, box.bottom - 1, "▼", LIT, hand[(first + box.rows) * across].click)
    canvas.places["hand", 0] = box


def open_hand_rows(count: int, room: int) -> int:
    """The rows that each of so many open hands can have, the gap under it included."""
    heights = (MEDIUM.rows + 1, SMALL.rows + 1, TINY.rows + 1, 2)
    return next((rows for rows in heights if count * rows <= room), 1)


def draw_open_hands(brush: Brush, box: Box, seats: Sequence[SeatRow]) -> None:
    """Each player on a line of their own, with their total and their cards."""
    canvas, theme, words = brush
    pitch = open_hand_rows(len(seats), box.rows)
    for place, seat in enumerate(seats[: box.rows]):
        line = Box(box.x, box.y + place * pitch, box.columns, max(1, pitch - 1))
        y = line.y + max(0, line.rows - FACE_ROWS) // 2
        if line.rows >= FACE_ROWS:
            draw_face(canvas, theme, line.x, y, seat.face)
            x = line.x + FACE_COLUMNS + 1
            end = x + _NAME
        else:
            x, end = draw_sign(canvas, theme, line.x, y, seat.face), line.x + _NAME + _TOTAL
        if line.rows == 1:
            draw_name(brush, Box(x, y, end - x - _TOTAL, 1), seat)
            canvas.put_right(end - 1, y, str(seat.total), CHALK)
        else:
            draw_name(brush, Box(x, y, end - x - 1, 1), seat)
            canvas.put(x, y + 1, words.t("felt.points", n=seat.total), CHALK)
        if line.rows >= FACE_ROWS:
            draw_note(brush, Box(x, y + 2, end - x - 1, 2), seat)
        canvas.places["seat", seat.number], room = line.cut_left(end - line.x)
        used = draw_cards_in(brush, room, seat.hand or ())
        canvas.places["open hand", seat.number] = room._replace(columns=used)
        if (
            line.rows < FACE_ROWS
            and (spare := room.columns - max(used + 2, room.columns // 2)) > _NAME // 2
        ):
            canvas.places["note", seat.number] = note = Box(room.right - spare, y, spare, 1)
            draw_note(brush, note, seat)


def draw_cards_in(brush: Brush, box: Box, cards: Sequence[Card | None]) -> int:
    """Some cards, as large as the box allows. Returns the columns that they take."""
    for size in (LARGE, MEDIUM, SMALL, TINY):
        pitch = widest_pitch(len(cards), size, box.columns)
        if size.rows <= box.rows and pitch >= SLIVER:
            draw_fan(brush, box.x, box.y, cards, size, pitch)
            return fan_width(len(cards), size, pitch)
    names = [brush.words.card(card) for card in cards]
    gap = int(sum(map(width, names)) + len(names) <= box.columns * box.rows - box.rows * SLIVER)
    x, y = box.x, box.y
    for place, (card, name) in enumerate(zip(cards, names, strict=True)):
        is_last_row = y == box.bottom - 1
        if x + width(name) + SLIVER * (is_last_row and place < len(cards) - 1) > box.right:
            if is_last_row:
                brush.canvas.put(x, y, f"+{len(cards) - place}", CHALK)
                return box.columns
            x, y = box.x, y + 1
        x = draw_slip(brush, x, y, card, name) + gap
    return x - box.x if y == box.y else box.columns
