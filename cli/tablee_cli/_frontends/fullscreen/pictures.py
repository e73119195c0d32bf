"""The pictures of a page. Each is a band of felt, which comes in several heights."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from tablee_protocol import Card

from ..._text.translator import Translator
from ..._text.typography import fit, width, wrap
from ..._ui.page import Banner, CardRow, Gathering, Guest, Picture, Podium, Showdown
from ...games._wording import SYMBOLS, Wording
from . import art
from .canvas import Box, Canvas
from .cards import LARGE, MEDIUM, SLIVER, SMALL, TINY, Brush, Size, draw_fan, draw_place, fan_width
from .faces import FACE_COLUMNS, FACE_ROWS, draw_face
from .podium import podiums
from .theme import CHALK, FOCUS, GOLD, PAPER, Theme

_GAP = 3
_TALL = 7
_NAME = "TABLÉE"
_BANNER_CARDS = ([Card("8S"), Card("8H"), Card("JC")], [Card("JOKER"), Card("QH"), Card("KS")])


class Shape(NamedTuple):
    """One height of a picture, and how to draw it on the felt in a box of that height."""

    rows: int
    draw: Callable[[Canvas, Box], object]


NOTHING = Shape(0, lambda canvas, box: None)


def shapes(picture: Picture, theme: Theme, t: Translator, columns: int) -> list[Shape]:
    """From the tallest down. Only what says nothing alone can come down to `NOTHING`."""
    scales = (2, 1) if theme.has_pixels else (1,)
    match picture:
        case Banner():
            found = [*_banners(theme, t, picture, columns), NOTHING]
        case Gathering():
            found = [*_gatherings(theme, t, picture, columns, scales), NOTHING]
        case Podium():
            found = [Shape(*shape) for shape in podiums(theme, picture, columns, scales)]
        case Showdown(cards):
            found = [*_card_rows(theme, cards, columns, (LARGE, MEDIUM, SMALL, TINY)), NOTHING]
        case CardRow():
            drawn = next(_card_rows(theme, picture, columns, (SMALL, TINY)), None)
            return [_with_margin(drawn or _in_words(picture.lines(), columns), 1)]
    # A tall picture that touches its edges looks worse than a smaller one that does not.
    tall = _TALL + 2 * isinstance(picture, Podium)
    framed = [
        _with_margin(shape, margin)
        for shape in found
        for margin in ((1, 0) if shape.rows <= tall or shape is found[-1] else (1,))
        if shape.rows
    ]
    return framed + [NOTHING] * (found[-1] is NOTHING)


def _with_margin(shape: Shape, margin: int) -> Shape:
    def draw(canvas: Canvas, box: Box) -> None:
        shape.draw(canvas, box.inset(0, margin))

    return Shape(shape.rows + 2 * margin, draw)


def _in_words(texts: Sequence[str], columns: int) -> Shape:
    lines = [line for text in texts for line in wrap(text, columns - 2, cut_words=True)]

    def draw(canvas: Canvas, box: Box) -> None:
        for y, line in enumerate(lines, box.y):
            canvas.put(box.x, y, line)

    return Shape(len(lines), draw)


def _banners(theme: Theme, t: Translator, banner: Banner, columns: int) -> Iterator[Shape]:
    def draw(scale: int, motto: str, canvas: Canvas, box: Box) -> None:
        name, size = art.drawing("signs", "name", scale), (SMALL, MEDIUM, LARGE)[scale - 1]
        place = box.centred(name.columns, 0)
        art.draw(canvas, theme, place.x, box.y, name, GOLD)
        canvas.put_centred(box, box.y + name.rows, motto, CHALK)
        brush = Brush(canvas, theme, Wording(t, notation="letters" if theme.ascii else "symbols"))
        pitch = size.columns - 2
        room = place.x - box.x - 2 * _GAP
        count = min(len(_BANNER_CARDS[0]), (room - size.columns) // pitch + 1)
        sides = (place.x - _GAP - fan_width(count, size, pitch), place.right + _GAP)
        for x, cards in zip(sides, _BANNER_CARDS, strict=True) if count > 0 else ():
            draw_fan(brush, x, box.y + name.rows - size.rows, cards[-count:], size, pitch)

    for scale in (3, 2, 1) if theme.has_pixels else (1,):
        name = art.drawing("signs", "name", scale)
        if name.columns + 25 * scale <= columns:
            if banner.motto:
                yield Shape(name.rows + 1, partial(draw, scale, banner.motto))
            yield Shape(name.rows, partial(draw, scale, ""))
    yield Shape(TINY.rows, partial(_spell_on_cards, theme, banner.motto))


def _spell_on_cards(theme: Theme, motto: str, canvas: Canvas, box: Box) -> None:
    """The name in two rows, with a card for each letter."""
    pitch = TINY.columns
    x = box.centred(len(_NAME) * pitch + _GAP + width(motto), 0).x
    for letter, suit in zip(_NAME, cycle("SHCD"), strict=False):
        canvas.fill(Box(x, box.y, pitch - 1, box.rows), f"bg:{PAPER} fg:{theme.ink(suit)}")
        canvas.put(x + 1, box.y, letter, "bold")
        canvas.put(x + 1, box.y + 1, "" if theme.ascii else SYMBOLS[suit])
        x += pitch
    canvas.put(x + _GAP - 1, box.y + 1, motto, CHALK)


def _gatherings(
    theme: Theme, t: Translator, table: Gathering, columns: int, scales: Sequence[int]
) -> Iterator[Shape]:
    def draw(
        scale: int, across: int, chairs: Sequence[Guest | None], canvas: Canvas, box: Box
    ) -> None:
        face = Size(FACE_COLUMNS * scale, FACE_ROWS * scale)
        pitch = min(face.columns + 8, box.columns // across)
        for place, guest in enumerate(chairs):
            row, column = divmod(place, across)
            left = box.centred(pitch * min(across, len(chairs) - row * across), 0).x
            slot = Box(
                left + column * pitch, box.y + row * (face.rows + words + 1), pitch, face.rows
            )
            if guest is None:
                draw_place(canvas, slot.centred(face.columns - 4 * scale, face.rows))
                canvas.put_centred(slot, slot.bottom, t("felt.free"), CHALK)
                continue
            draw_face(canvas, theme, slot.centred(*face).x, slot.y, guest.face, scale)
            name = fit(guest.name, pitch - 3)
            canvas.put_centred(slot, slot.bottom, f" {name} ", FOCUS if guest.lit else "bold")
            canvas.put_centred(slot, slot.bottom + 1, fit(guest.note, pitch - 1), CHALK)

    words = 1 + any(guest.note for guest in table.guests)

    for scale in scales if table.guests else ():
        most = columns // (FACE_COLUMNS * scale + 1)
        rows = -(-len(table.guests) // most)
        chairs = [*table.guests, *[None] * table.free][: rows * most]
        across = -(-len(chairs) // rows)
        yield Shape(
            rows * (FACE_ROWS * scale + words + 1) - 1, partial(draw, scale, across, chairs)
        )


def _card_rows(theme: Theme, row: CardRow, columns: int, sizes: Sequence[Size]) -> Iterator[Shape]:
    def draw(
        size: Size, pitch: int, lines: list[list[tuple[int, int]]], canvas: Canvas, box: Box
    ) -> None:
        for number, line in enumerate(lines):
            x = box.centred(sum(span + _GAP for _, span in line) - _GAP, 0).x
            y = box.y + number * (size.rows + 1 + (size != TINY))
            for place, span in line:
                group, slot = row.groups[place], Box(x, y, span, size.rows)
                left = slot.centred(fan_width(len(group.cards), size, pitch), 0).x
                draw_fan(Brush(canvas, theme, row.words), left, y, group.cards, size, pitch)
                canvas.put_centred(slot, slot.bottom, group.caption, "bold")
                x += span + _GAP

    for size in sizes if row.groups else ():
        for pitch in dict.fromkeys(
            (max(SLIVER, size.columns - 2), SLIVER + (size.rows > SMALL.rows))
        ):
            spans = [
                max(fan_width(len(g.cards), size, pitch), width(g.caption)) for g in row.groups
            ]
            lines: list[list[tuple[int, int]]] = [[]]
            for place, span in enumerate(spans):
                if lines[-1] and sum(s + _GAP for _, s in lines[-1]) + span > columns:
                    lines.append([])
                lines[-1].append((place, span))
            if max(spans) <= columns:
                gaps = (len(lines) - 1) * (size != TINY)
                yield Shape(len(lines) * (size.rows + 1) + gaps, partial(draw, size, pitch, lines))
