"""Cards as pictures: the piles, and a hand of any size."""

from collections.abc import Sequence
from typing import NamedTuple

from tablee_protocol import JOKER, Card

from ..._ui.page import HandCard
from ...games._wording import Wording, in_order
from .canvas import Canvas, Click
from .theme import BACK, FOCUS, TONES, Theme


class Size(NamedTuple):
    """The size of a drawn card."""

    columns: int
    rows: int


SMALL, LARGE = Size(5, 4), Size(9, 6)
_SLIVER = 3  # What shows of a card in a fan.
_ROW_PITCH = 6
_THIN, _DOUBLE = "╭╮╰╯─│", "╔╗╚╝═║"


def _box(
    canvas: Canvas,
    x: int,
    y: int,
    inside: Sequence[str],
    style: str,
    edge: str,
    strokes: str = _THIN,
    click: Click | None = None,
) -> None:
    top_left, top_right, bottom_left, bottom_right, across, down = list(strokes)
    span = len(inside[0])
    canvas.put(x, y, top_left + across * span + top_right, edge, click)
    for row, text in enumerate(inside, y + 1):
        canvas.put(x, row, down + " " * span + down, edge, click)
        canvas.put(x + 1, row, text, style)
    canvas.put(x, y + len(inside) + 1, bottom_left + across * span + bottom_right, edge, click)


def draw_face(
    canvas: Canvas,
    theme: Theme,
    words: Wording,
    at: tuple[int, int],
    size: Size,
    card: Card,
    held: HandCard | None = None,
) -> None:
    rank, pip = words.rank(card), "★" if card == JOKER else words.pip(card.suit)
    span = size.columns - 2
    inside = [rank.ljust(span), pip.ljust(span)]
    if size == LARGE:
        inside += [pip.rjust(span), rank.rjust(span)]
    faded, pointed = bool(held and held.faded), held and held.pointed
    paper = theme.face(card.suit, faded)
    edge = f"{paper} fg:{'#d75f00 bold' if pointed else '#a8a8a8' if faded else '#585858'}"
    strokes = _DOUBLE if pointed else _THIN
    _box(canvas, *at, inside, f"{paper} bold", edge, strokes, held.click if held else None)


def draw_pile(canvas: Canvas, at: tuple[int, int], size: Size, empty: bool) -> None:
    """The back of the stock, or the place where a pile would be."""
    style = TONES["dim"] if empty else BACK
    inside = [(" " if empty else "░") * (size.columns - 2)] * (size.rows - 2)
    _box(canvas, *at, inside, style, style)


def draw_hand(
    canvas: Canvas, theme: Theme, words: Wording, hand: Sequence[HandCard], top: int, size: Size
) -> None:
    """Side by side, then fanned, then one row a suit. It takes ``size.rows + 2`` rows."""
    gaps, room = max(1, len(hand) - 1), canvas.columns
    if size == LARGE and (room - size.columns) // gaps < _SLIVER:
        size = SMALL
    pitch = min(size.columns + 1, (room - size.columns) // gaps)
    if pitch < _SLIVER:
        _draw_rows(canvas, theme, words, hand, top)
        return
    x = (room - pitch * (len(hand) - 1) - size.columns) // 2
    for held in hand:
        draw_face(canvas, theme, words, (x, top + (not held.raised)), size, held.card, held)
        shown = min(pitch, size.columns)
        marks = ("▲" if held.pointed else "") + ("+" if held.fresh else "")
        canvas.put(x + (shown - 1) // 2, top + size.rows + 1, marks, TONES["accent"])
        x += pitch


def _draw_rows(
    canvas: Canvas, theme: Theme, words: Wording, hand: Sequence[HandCard], top: int
) -> None:
    """Brackets stand for a raised card."""
    suits = dict.fromkeys(card.suit for card in in_order(held.card for held in hand))
    for y, suit in enumerate(suits, top + 1):
        x = 1
        for held in hand:
            if held.card.suit == suit:
                name = words.rank(held.card) + (words.pip(suit) if suit else "")
                text = f"[{name}]" if held.raised else f" {name} "
                mark = "▸" if held.pointed else "+" if held.fresh else " "
                canvas.put(x, y, mark, TONES["accent"])
                style = FOCUS if held.pointed else theme.face(suit, held.faded)
                x = max(x + _ROW_PITCH, canvas.put(x + 1, y, text, style, held.click))
