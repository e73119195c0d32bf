"""Sharing the felt out between the seats, the middle of the table and the hand."""

from typing import NamedTuple

from .canvas import Box
from .cards import LARGE, MEDIUM, SMALL, Size
from .faces import FACE_COLUMNS, FACE_ROWS

_NARROWEST_SEAT = 11
_SIDE_SEAT_ROWS = FACE_ROWS + 3
_ROUND_FROM = Size(86, 24)  # On a smaller felt, all the others sit along the top.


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
    return MEDIUM if felt.rows >= 24 + 4 * has_spreads else SMALL


def lay_out(felt: Box, others: int, *, has_hand: bool, has_spreads: bool, enlarges: bool) -> Layout:
    size = card_size(felt, has_spreads)
    scale = 2 if enlarges and felt.rows >= 48 and felt.columns >= 140 else 1
    air = int(felt.rows >= 20)
    inner = felt.inset(air + (size == LARGE), air)
    rest, near = inner.cut_top(inner.rows - (size.rows + 1 if has_hand else FACE_ROWS * scale))
    side_columns = FACE_COLUMNS * scale + 2
    own, hand = near.cut_left(FACE_COLUMNS + 2) if has_hand else (near, near._replace(columns=0))
    # The row under the seats is for a long note or a bubble. The smallest felt has none to spare.
    top, middle = rest.cut_top(FACE_ROWS * scale + (rest.rows > FACE_ROWS + SMALL.rows + 2))
    if middle.rows > size.rows + 12:
        middle = middle.inset(0, 1)
    is_round = felt.columns >= _ROUND_FROM.columns and felt.rows >= _ROUND_FROM.rows
    per_side = 0 if others < 3 or not is_round else 1 if others < 6 else 2
    per_side = min(per_side, (middle.rows + 1) // (_SIDE_SEAT_ROWS + 1))
    across = _across(top, others - 2 * per_side)
    if not per_side:
        return Layout(size, scale, own, hand, across, middle, middle._replace(rows=0))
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


def _across(box: Box, count: int) -> list[Box]:
    count = min(count, (box.columns + 1) // _NARROWEST_SEAT)
    pitch = (box.columns + 1) // max(1, count)
    x = box.centred(pitch * count - 1, 0).x
    return [Box(x + place * pitch, box.y, pitch - 1, box.rows) for place in range(count)]
