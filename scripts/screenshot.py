"""A terminal's screen as an image. It needs Pillow, and the DejaVu fonts."""

from collections import Counter
from functools import cache

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL, LINE = 10, 20
DARK, LIGHT = ("#1c1c1c", "#e4e4e4"), ("#ffffff", "#1c1c1c")
# The 16 colours as Windows Terminal has them, under pyte's names.
_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_SIXTEEN = dict(
    zip(
        (*_NAMES, *(f"bright{name}" for name in _NAMES)),
        "0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc"  # noqa: SIM905
        " 767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2".split(),
        strict=True,
    )
)
_SIXTEEN["bfightmagenta"] = _SIXTEEN["brightmagenta"]  # So spelt in pyte 0.8.
# Terminals draw blocks themselves, so that they meet: left, top, right and bottom, in eighths.
_BLOCKS = {
    "█": (0, 0, 8, 8),
    "▀": (0, 0, 8, 4),
    "▄": (0, 4, 8, 8),
    "▌": (0, 0, 4, 8),
    "▏": (0, 0, 1, 8),
}


@cache
def _font(bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    style = ("Bold" if bold else "") + ("Oblique" if italic else "")
    return ImageFont.truetype(f"DejaVuSansMono-{style}.ttf" if style else "DejaVuSansMono.ttf", 17)


@cache
def _cell(cell: pyte.screens.Char, colours: tuple[str, str]) -> Image.Image:
    ground, ink = (
        usual if colour == "default" else f"#{_SIXTEEN.get(colour, colour)}"
        for colour, usual in zip((cell.bg, cell.fg), colours, strict=True)
    )
    if cell.reverse:
        ground, ink = ink, ground
    image = Image.new("RGB", (CELL, LINE), ground)
    pen = ImageDraw.Draw(image)
    if block := _BLOCKS.get(cell.data):
        left, top, right, bottom = (
            n * s // 8 for n, s in zip(block, (CELL, LINE) * 2, strict=True)
        )
        pen.rectangle((left, top, right - 1, bottom - 1), ink)
    else:
        pen.text((0, 0), cell.data, ink, _font(cell.bold, cell.italics))
    return image


def screenshot(screen: pyte.Screen, colours: tuple[str, str] = DARK) -> Image.Image:
    image = Image.new("RGB", (screen.columns * CELL, screen.lines * LINE))
    for y in range(screen.lines):
        for x in range(screen.columns):
            image.paste(_cell(screen.buffer[y][x], colours), (x * CELL, y * LINE))
    return image


def in_few_colours(images: list[Image.Image], count: int = 96) -> list[Image.Image]:
    """The same images for a small file. The commonest colours are kept exactly."""
    pixels: Counter[tuple[int, ...]] = Counter()
    for image in images:
        pixels.update({colour: n for n, colour in image.getcolors(2**16)})
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour, _ in pixels.most_common(count) for part in colour])
    return [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]


def side_by_side(images: list[Image.Image], widest: int = 2500) -> Image.Image:
    """One sheet of them all, in rows."""
    places, x, y, bottom = [], 0, 0, 0
    for image in images:
        if x and x + image.width > widest:
            x, y = 0, bottom + LINE
        places.append((x, y, x + image.width, y + image.height))
        x, bottom = x + image.width + LINE, max(bottom, y + image.height)
    sheet = Image.new("RGB", (max(place[2] for place in places), bottom), "#808080")
    for image, place in zip(images, places, strict=True):
        sheet.paste(image, place)
    return sheet
