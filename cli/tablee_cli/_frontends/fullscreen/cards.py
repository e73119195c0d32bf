"""Cards as pictures, from a corner that shows a rank to a whole card with its pips or figure."""

from collections.abc import Sequence
from typing import NamedTuple

from tablee_protocol import JOKER, Card

from ...games._wording import Wording
from . import art
from .canvas import Box, Canvas
from .theme import BACK, OUTLINE, PAINTS, PAPER, Theme


class Size(NamedTuple):
    """The size of a drawn card."""

    columns: int
    rows: int


TINY, SMALL, MEDIUM, LARGE = Size(4, 2), Size(6, 4), Size(9, 7), Size(13, 9)
SLIVER = 3  # The least that shows of a card in a fan: its edge, and "10".


class Brush(NamedTuple):
    """What it takes to draw cards for one reader."""

    canvas: Canvas
    theme: Theme
    words: Wording


def draw_card(
    brush: Brush,
    box: Box,
    card: Card | None,
    paper: str = PAPER,
    showing: int | None = None,
) -> None:
    """None lies face down. In a fan, only the first columns of a card are ``showing``."""
    canvas, theme, words = brush
    if card is None:
        _draw_back(canvas, box)
    else:
        canvas.fill(box, f"bg:{paper} fg:{theme.ink(card.suit)}")
        rank, pip = words.rank(card), "☺" if card == JOKER else words.pip(card.suit)
        is_whole = (showing or box.columns) >= box.columns - 1
        is_pictured = box.rows >= MEDIUM.rows and (showing or box.columns) >= box.columns - 2
        if is_pictured:
            _draw_middle(brush, box, card, pip)
            canvas.put(box.x + 1, box.y, rank + pip, "bold")
            if is_whole:
                canvas.put_right(box.right - 1, box.bottom - 1, rank + pip, "bold")
        else:
            canvas.put(box.x + 1, box.y, rank, "bold")
            canvas.put(box.x + 1, box.y + 1, pip)
            if box.rows >= SMALL.rows and is_whole:
                canvas.put(box.right - 2, box.bottom - 2, pip)
                canvas.put_right(box.right - 1, box.bottom - 1, rank, "bold")
    if showing is not None:
        for y in range(box.y, box.bottom):
            canvas.dot(box.x, y, "▏", f"fg:{PAINTS['G' if card else 'w']}")


def _draw_middle(brush: Brush, box: Box, card: Card, pip: str) -> None:
    canvas, theme, _ = brush
    rows = box.rows - 2
    if pips := art.sheet("cards")["pips"][str(rows)].get(str(card.rank)):
        apart = box.columns // 4
        left = box.x + box.columns // 2 - apart
        for y, row in enumerate(pips.split("|"), box.y + 1):
            for place, mark in enumerate(row):
                if mark == "x":
                    canvas.dot(left + place * apart, y, pip, "")
        return
    is_ace = card.rank == 1
    picture = art.drawing(*(("signs", card.suit) if is_ace else ("cards", f"{card.rank}-{rows}")))
    x, y, *_ = box.centred(picture.columns, picture.rows)
    art.draw(canvas, theme, x, y, picture, theme.ink(card.suit))


def _draw_back(canvas: Canvas, box: Box) -> None:
    canvas.fill(box, BACK)
    if box.rows < SMALL.rows:
        for y in range(box.y, box.bottom):
            canvas.put(box.x, y, "░" * box.columns)
    else:
        _draw_frame(canvas, box, "░", "")


def draw_place(canvas: Canvas, box: Box) -> None:
    """Where a card would lie."""
    _draw_frame(canvas, box, " ", OUTLINE)


def _draw_frame(canvas: Canvas, box: Box, inside: str, style: str) -> None:
    span = box.columns - 2
    canvas.put(box.x, box.y, f"╭{'─' * span}╮", style)
    for y in range(box.y + 1, box.bottom - 1):
        canvas.put(box.x, y, f"│{inside * span}│", style)
    canvas.put(box.x, box.bottom - 1, f"╰{'─' * span}╯", style)


def fan_width(count: int, size: Size, pitch: int) -> int:
    return pitch * (count - 1) + size.columns if count else 0


def widest_pitch(count: int, size: Size, room: int) -> int:
    """How far apart so many cards can lie. Under `SLIVER`, they cannot be read."""
    return min(size.columns + 1, (room - size.columns) // max(1, count - 1))


def draw_fan(
    brush: Brush,
    x: int,
    y: int,
    cards: Sequence[Card | None],
    size: Size,
    pitch: int,
    papers: Sequence[str] = (),
) -> None:
    for place, card in enumerate(cards):
        showing = size.columns if place == len(cards) - 1 else pitch
        box, paper = Box(x + place * pitch, y, *size), papers[place] if papers else PAPER
        draw_card(brush, box, card, paper, showing if pitch <= size.columns else None)


def draw_slip(
    brush: Brush, x: int, y: int, card: Card | None, text: str, paper: str = PAPER
) -> int:
    """A card in one row, for where there is no room for more."""
    style = BACK if card is None else f"bg:{paper} fg:{brush.theme.ink(card.suit)}"
    return brush.canvas.put(x, y, text, style)
