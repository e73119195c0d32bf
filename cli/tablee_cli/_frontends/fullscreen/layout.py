"""Sharing the felt out between the seats, the middle of the table and the hand."""

from typing import NamedTuple

from .canvas import Box
from .cards import LARGE, MEDIUM, SMALL, Size
from .faces import FACE_COLUMNS, FACE_ROWS
from .seats import TEXT_COLUMNS

AIRY_FROM = 20  # On a felt of so many rows, nothing touches the rails.
_NARROWEST_SEAT = 11
_SIDE_SEAT_ROWS = FACE_ROWS + 3
_ROUND_FROM = Size(104, 33)  # On a smaller felt, all the others sit along the top.


class Layout(NamedTuple):
    """Where things go.

    Attributes:
        size, scale: how large cards and faces are.
        others: a box for each of the other players, clockwise, or for as many as fit.
        middle: between the seats. ``below`` is what lies under the seats at its sides.
    """

    size: Size
    scale: int
    own: Box
    hand: Box
    others: list[Box]
    middle: Box
    below: Box


def card_size(felt: Box, has_spreads: bool) -> Size:
    if felt.rows >= 40 + 4 * has_spreads and felt.columns >= 120:
        return LARGE
    return MEDIUM if felt.rows >= 23 + 5 * has_spreads else SMALL


def lay_out(felt: Box, others: int, *, has_spreads: bool, enlarges: bool) -> Layout:
    size = card_size(felt, has_spreads)
    scale = 2 if enlarges and felt.rows >= 48 and felt.columns >= 140 else 1
    air = int(felt.rows >= AIRY_FROM)
    inner = felt.inset(air + (size == LARGE), air)
    rest, near = inner.cut_top(inner.rows - size.rows - 1)
    side_columns = FACE_COLUMNS * scale + 2
    own, hand = near.cut_left(FACE_COLUMNS + 2)
    if felt.columns < _ROUND_FROM.columns or felt.rows < _ROUND_FROM.rows or others < 3:
        along, middle = _along_the_top(
            rest, others, scale, size.rows + 3 + has_spreads, has_spreads
        )
        return Layout(size, scale, own, hand, along, middle, middle._replace(rows=0))
    top, middle = rest.cut_top(FACE_ROWS * scale + 1)
    middle = middle.inset(0, middle.rows > size.rows + 12)
    per_side = 2 if others >= 6 and middle.rows > 2 * _SIDE_SEAT_ROWS else 1
    across = _across(top, others - 2 * per_side)
    rows = (middle.rows + 1) // per_side - 1
    if has_spreads and per_side == 1:
        rows = min(rows, FACE_ROWS * scale + 5)
    tops = [middle.y + place * (rows + 1) for place in range(per_side)]
    left = [Box(middle.x, y, side_columns, rows) for y in reversed(tops)]
    right = [Box(middle.right - side_columns, y, side_columns, rows) for y in tops]
    below = middle.cut_top(left[0].bottom - middle.y)[1]
    return Layout(
        size, scale, own, hand, left + across + right, middle.inset(side_columns + 1), below
    )


def _along_the_top(
    box: Box, count: int, scale: int, wanted: int, has_spreads: bool
) -> tuple[list[Box], Box]:
    """The seats in one row, and the middle under them, which would like ``wanted`` rows."""
    # The row under the seats is for a long note or a bubble. The smallest felt has none to spare.
    rows = FACE_ROWS * scale + (box.rows > FACE_ROWS + SMALL.rows + 2)
    columns = (box.columns + 1) // max(1, count) - 1
    if (
        FACE_COLUMNS <= columns <= FACE_COLUMNS + TEXT_COLUMNS
        and box.rows >= _SIDE_SEAT_ROWS + 1 + wanted
    ):
        rows = _SIDE_SEAT_ROWS + 1  # Faces that cannot stand beside their names go above them.
    seats = _across(box._replace(rows=rows), count)
    # With rows to spare, those at the ends come round the table.
    drop = 0 if has_spreads or count < 3 else max(0, min(3, box.rows - rows - wanted))
    for end in (0, -1) if drop else ():
        seats[end] = seats[end]._replace(y=box.y + drop)
    return seats, box.cut_top(rows + drop)[1]


def _across(box: Box, count: int) -> list[Box]:
    count = min(count, (box.columns + 1) // _NARROWEST_SEAT)
    pitch = (box.columns + 1) // max(1, count)
    x = box.centred(pitch * count - 1, 0).x
    return [Box(x + place * pitch, box.y, pitch - 1, box.rows) for place in range(count)]
