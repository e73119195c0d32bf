"""The table itself: green felt, between wooden rails."""

from .canvas import Box, Canvas
from .theme import BAIZE, FELT, WOOD, Theme

_ROOMY = 90  # Columns from which the table has rails at its sides.
_CORNER = 2


def between_rails(box: Box) -> Box:
    """Where things can lie on a table of that size."""
    return box.inset(2 if box.columns >= _ROOMY else 1)


def draw_felt(
    canvas: Canvas, theme: Theme, box: Box, *, has_rail: bool, is_round: bool = True
) -> Box:
    """The title bar is the rail at the top, and the last row may be one. Returns the felt."""
    above = box._replace(rows=box.rows - has_rail)
    felt = between_rails(above)
    canvas.fill(box, WOOD)
    canvas.fill(felt if box.columns >= _ROOMY else above, FELT)
    if has_rail and not theme.has_colours:
        for y in range(felt.y, felt.bottom):
            canvas.put(box.x, y, "│")
            canvas.put(box.right - 1, y, "│")
        canvas.put(box.x, felt.bottom, f"╰{'─' * (box.columns - 2)}╯")
    elif has_rail and is_round and theme.has_pixels and box.columns >= _ROOMY:
        _round_corners(canvas, felt)
    return felt


def _round_corners(canvas: Canvas, felt: Box) -> None:
    for y, half in ((felt.y, "▄"), (felt.bottom - 1, "▀")):
        for x, text in ((felt.x, f" {half * _CORNER}"), (felt.right - _CORNER - 1, half * _CORNER)):
            canvas.fill(Box(x, y, _CORNER + 1, 1), WOOD)
            canvas.put(x, y, text, f"fg:{BAIZE}")
