"""The end of a game: the first three on their steps, and beside them what there is to tell."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random

from msgspec.structs import replace

from ..._text.typography import fit, width, wrap
from ..._ui.page import Guest, Podium
from . import art
from .canvas import Box, Canvas
from .faces import FACE_COLUMNS, FACE_ROWS, SIGN_COLUMNS, draw_face, draw_sign
from .theme import BLACK, FOCUS, GOLD, LIT, PAINTS, Theme

_STEP_PAINTS = "ygT"  # Gold, silver and bronze.
_GAP = 3
_LEAST_TEXT, _MOST_TEXT = 26, 60
_CROWN_ROWS = 2
_LEAST_TOLD = 2
_CONFETTI, _CONFETTI_PAINTS = "♠♥♦♣•", "ywpUo"
_CELLS_PER_CONFETTO = 16


def podiums(
    theme: Theme, podium: Podium, columns: int, scales: Sequence[int]
) -> Iterator[tuple[int, Callable[[Canvas, Box], object]]]:
    """Each height, with how to draw it. At scale 0 faces are signs, and the last is words alone."""
    for scale in (*scales, 0):
        room = columns - _GAP - _step_width(scale) * len(podium.places)
        if room < _LEAST_TEXT * scale:
            continue
        figure = (FACE_ROWS + len(_STEP_PAINTS)) * scale or len(_STEP_PAINTS) + 1
        crowns = {0: (0,), 1: (_CROWN_ROWS, 0)}.get(scale, (_CROWN_ROWS * scale,))
        for told, crown in product(dict.fromkeys((len(podium.highlights), _LEAST_TOLD)), crowns):
            lines = [*_lines(podium, told, min(room, _MOST_TEXT))]
            draw = partial(_draw, theme, podium, lines, scale, bool(crown))
            yield max(figure + crown, len(lines)), draw
    for told in (_LEAST_TOLD, 0):
        lines = [*_lines(podium, told, columns - _GAP)]
        yield len(lines), partial(_draw, theme, replace(podium, places=()), lines, 0, False)


def _step_width(scale: int) -> int:
    return FACE_COLUMNS * scale + 1 if scale else FACE_COLUMNS - 1


def _lines(podium: Podium, told: int, room: int) -> Iterator[tuple[str, str]]:
    yield from ((f" {line} ", FOCUS) for line in wrap(podium.headline, room - 2, cut_words=True))
    for text, style in (
        (podium.tally, LIT),
        *((f"• {each}", "") for each in podium.highlights[:told]),
    ):
        yield from ((line, style) for line in wrap(text, room, cut_words=True) if line)


def _draw(
    theme: Theme,
    podium: Podium,
    lines: Sequence[tuple[str, str]],
    scale: int,
    crowns: bool,
    canvas: Canvas,
    box: Box,
) -> None:
    step = _step_width(scale)
    span = step * len(podium.places)
    whole = box.centred(span + _GAP + max(width(line) for line, _ in lines), box.rows)
    steps, told = whole.cut_left(span + _GAP)
    told = told.centred(told.columns, len(lines))
    if theme.has_pixels and scale:
        _scatter_confetti(canvas, box, (steps.inset(-1), told.inset(-2, -1)))
    # The winner stands in the middle, with the second on the left.
    order = [*podium.places[1:2], *podium.places[:1], *podium.places[2:]]
    for place, (rank, guest) in enumerate(order):
        rows = (len(_STEP_PAINTS) + 1 - rank) * max(1, scale)
        block = Box(whole.x + place * step, box.bottom - rows, step, rows)
        _draw_step(canvas, block, rank, guest)
        if not scale:
            draw_sign(canvas, theme, block.centred(SIGN_COLUMNS, 0).x, block.y - 1, guest.face)
            continue
        top = block.y - FACE_ROWS * scale
        draw_face(canvas, theme, block.centred(FACE_COLUMNS * scale, 0).x, top, guest.face, scale)
        if crowns and rank == 1:
            crown = art.drawing("signs", "crown", scale)
            art.draw(
                canvas, theme, block.centred(crown.columns, 0).x, top - crown.rows, crown, GOLD
            )
    for y, (line, style) in enumerate(lines, told.y):
        theme.write_on_paper(canvas, told.x, y, line, style)


def _scatter_confetti(canvas: Canvas, box: Box, clear: Sequence[Box]) -> None:
    dice = Random(0)  # They lie still from one frame to the next.
    for _ in range(box.columns * box.rows // _CELLS_PER_CONFETTO):
        x, y = dice.randrange(box.x + 3, box.right - 3, 2), dice.randrange(box.y, box.bottom)
        sign, paint = dice.choice(_CONFETTI), PAINTS[dice.choice(_CONFETTI_PAINTS)]
        if not any(kept.holds(Box(x, y, 1, 1)) for kept in clear):
            canvas.dot(x, y, sign, f"fg:{paint}")


def _draw_step(canvas: Canvas, block: Box, rank: int, guest: Guest) -> None:
    canvas.fill(block, f"bg:{PAINTS[_STEP_PAINTS[rank - 1]]} fg:{BLACK}")
    canvas.put_centred(block, block.y, fit(f"{rank} {guest.name}", block.columns - 1), "bold")
    if block.rows > 1:
        canvas.put_centred(block, block.y + 1, guest.note)
