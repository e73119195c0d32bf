"""The pictures of a page. Each is a band of felt, which comes in several heights."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tablee_protocol import Card

from ..._text.translator import Translator
from ..._text.typography import fit, width, wrap
from ..._ui.page import Banner, CardRow, Gathering, Guest, Picture, Podium, Showdown
from ...games._wording import Wording
from . import art
from .canvas import Box, Canvas
from .cards import LARGE, MEDIUM, SLIVER, SMALL, TINY, Brush, Size, draw_fan, draw_place, fan_width
from .faces import FACE_COLUMNS, FACE_ROWS, SIGN_COLUMNS, draw_face, draw_sign
from .theme import BLACK, CHALK, FELT, FOCUS, GOLD, LIT, PAINTS, Theme

_GAP = 3
_STEP_PAINTS = "ygT"  # Gold, silver and bronze.
_BANNER_CARDS = ([Card("8S"), Card("8H"), Card("JC")], [Card("JOKER"), Card("QH"), Card("KS")])


class Shape(NamedTuple):
    """One height of a picture, and how to draw it in a box of that height."""

    rows: int
    draw: Callable[[Canvas, Box], object]


NOTHING = Shape(0, lambda canvas, box: None)


def shapes(picture: Picture, theme: Theme, t: Translator, columns: int) -> list[Shape]:
    """From the tallest down. Only what says nothing alone can come down to `NOTHING`."""
    scales = (2, 1) if theme.has_pixels else (1,)
    match picture:
        case Banner():
            found = [*_banners(theme, t, picture, columns, scales), NOTHING]
        case Gathering():
            found = [*_gatherings(theme, t, picture, columns, scales), NOTHING]
        case Podium():
            found = [*_podiums(theme, picture, columns, scales)]
        case Showdown(cards):
            found = [*_card_rows(theme, cards, columns, (LARGE, MEDIUM, SMALL, TINY)), NOTHING]
        case CardRow():
            found = [*_card_rows(theme, picture, columns, (SMALL, TINY))][:1]
            found = found or [_in_words(picture.lines(), columns)]
    margins = (1, 0)
    framed = [_on_felt(shape, margin) for shape in found if shape.rows for margin in margins]
    return framed + [NOTHING] * (found[-1] is NOTHING)


def _on_felt(shape: Shape, margin: int) -> Shape:
    def draw(canvas: Canvas, box: Box) -> None:
        canvas.fill(box, FELT)
        shape.draw(canvas, box.inset(1, margin))

    return Shape(shape.rows + 2 * margin, draw)


def _in_words(texts: Sequence[str], columns: int) -> Shape:
    lines = [line for text in texts for line in wrap(text, columns - 2, cut_words=True)]

    def draw(canvas: Canvas, box: Box) -> None:
        for y, line in enumerate(lines, box.y):
            canvas.put(box.x, y, line)

    return Shape(len(lines), draw)


def _banners(
    theme: Theme, t: Translator, banner: Banner, columns: int, scales: Sequence[int]
) -> Iterator[Shape]:
    def draw(scale: int, motto: str, canvas: Canvas, box: Box) -> None:
        name, size = art.drawing("signs", "name", scale), (SMALL, MEDIUM)[scale - 1]
        place = box.centred(name.columns, 0)
        art.draw(canvas, theme, place.x, box.y, name, GOLD)
        canvas.put_centred(box, box.y + name.rows, motto, CHALK)
        brush = Brush(canvas, theme, Wording(t, notation="letters" if theme.ascii else "symbols"))
        pitch = size.columns - 2
        span = fan_width(len(_BANNER_CARDS[0]), size, pitch)
        sides = (place.x - _GAP * scale - span, place.right + _GAP * scale)
        for x, cards in zip(sides, _BANNER_CARDS, strict=True) if sides[0] >= box.x else ():
            draw_fan(brush, x, box.y + scale - 1, cards, size, pitch)

    for scale in scales:
        name = art.drawing("signs", "name", scale)
        if name.columns + 20 * scale <= columns:
            if banner.motto:
                yield Shape(name.rows + 1, partial(draw, scale, banner.motto))
            yield Shape(name.rows, partial(draw, scale, ""))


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
            slot = Box(left + column * pitch, box.y + row * (face.rows + 3), pitch, face.rows)
            if guest is None:
                draw_place(canvas, slot.centred(face.columns - 4 * scale, face.rows))
                canvas.put_centred(slot, slot.bottom, t("felt.free"), CHALK)
                continue
            draw_face(canvas, theme, slot.centred(*face).x, slot.y, guest.face, scale)
            name = fit(guest.name, pitch - 3)
            canvas.put_centred(slot, slot.bottom, f" {name} ", FOCUS if guest.lit else "bold")
            canvas.put_centred(slot, slot.bottom + 1, fit(guest.note, pitch - 1), CHALK)

    for scale in scales if table.guests else ():
        most = (columns - 2) // (FACE_COLUMNS * scale + 1)
        rows = -(-len(table.guests) // most)
        chairs = [*table.guests, *[None] * table.free][: rows * most]
        across = -(-len(chairs) // rows)
        yield Shape(rows * (FACE_ROWS * scale + 3) - 1, partial(draw, scale, across, chairs))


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
                if lines[-1] and sum(s + _GAP for _, s in lines[-1]) + span > columns - 2:
                    lines.append([])
                lines[-1].append((place, span))
            if max(spans) <= columns - 2:
                gaps = (len(lines) - 1) * (size != TINY)
                yield Shape(len(lines) * (size.rows + 1) + gaps, partial(draw, size, pitch, lines))


def _podiums(theme: Theme, podium: Podium, columns: int, scales: Sequence[int]) -> Iterator[Shape]:
    """The steps stand on the left and the lines on the right. At scale 0, faces are signs."""

    def draw(scale: int, crown: int, lines: Sequence[str], canvas: Canvas, box: Box) -> None:
        step = _step_width(scale)
        span = step * len(podium.places)
        whole = box.centred(span + (_GAP + max(map(width, lines)) if lines else 0), box.rows)
        # The winner stands in the middle, with the second on their left.
        order = [*podium.places[1:2], *podium.places[:1], *podium.places[2:]]
        for place, (rank, guest) in enumerate(order):
            rows = (len(_STEP_PAINTS) + 1 - rank) * max(1, scale)
            block = Box(whole.x + place * step, box.bottom - rows, step, rows)
            canvas.fill(block, f"bg:{PAINTS[_STEP_PAINTS[rank - 1]]} fg:{BLACK}")
            canvas.put_centred(block, block.y, fit(f"{rank} {guest.name}", step - 1), "bold")
            if rows > 1:
                canvas.put_centred(block, block.y + 1, guest.note)
            if not scale:
                draw_sign(canvas, block.centred(SIGN_COLUMNS, 0).x, block.y - 1, guest.face)
                continue
            top = block.y - FACE_ROWS * scale
            draw_face(
                canvas, theme, block.centred(FACE_COLUMNS * scale, 0).x, top, guest.face, scale
            )
            if crown and rank == 1:
                picture = art.drawing("signs", "crown", scale)
                art.draw(
                    canvas, theme, block.centred(picture.columns, 0).x, top - crown, picture, GOLD
                )
        for y, line in enumerate(lines, whole.centred(0, len(lines)).y):
            style = LIT if y < whole.centred(0, len(lines)).y + lit(scale) else ""
            theme.write_on_paper(canvas, whole.x + span + _GAP, y, line, style)

    def wrapped(texts: Sequence[str], scale: int) -> list[str]:
        room = columns - 2 - _GAP - _step_width(scale) * len(podium.places)
        return [
            line for text in texts if text for line in wrap(text, min(room, 60), cut_words=True)
        ]

    def lit(scale: int) -> int:
        return len(wrapped([podium.tally], scale))

    for scale in (*scales, 0):
        if scale and _step_width(scale) * len(podium.places) + 30 > columns:
            continue
        lines = wrapped([podium.tally, *(f"• {text}" for text in podium.highlights)], scale)
        figure = (FACE_ROWS + len(_STEP_PAINTS)) * scale or len(_STEP_PAINTS) + 1
        for crown in dict.fromkeys((2 * scale, 0)):
            yield Shape(max(figure + crown, len(lines)), partial(draw, scale, crown, lines))


def _step_width(scale: int) -> int:
    return FACE_COLUMNS * scale + 2 if scale else FACE_COLUMNS - 1
