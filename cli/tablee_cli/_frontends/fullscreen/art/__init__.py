"""The drawings, which are the TOML files of this folder. Each is read when it is first needed.

A drawing has ``pixels``, two to a character cell, whose letters are the paints of `theme.PAINTS`.
A dot shows what lies behind, and ``i`` is the ink that the drawing is given. Its ``lines`` stand in
where there are no blocks, or no colours to tell its paints apart.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..canvas import Canvas
from ..theme import PAINTS, Theme


class Drawing(NamedTuple):
    """A picture in pixels, with its stand-in in ASCII."""

    pixels: tuple[str, ...]
    lines: tuple[str, ...]

    @property
    def columns(self) -> int:
        return len(self.pixels[0])

    @property
    def rows(self) -> int:
        return len(self.pixels) // 2

    def enlarged(self, scale: int) -> "Drawing":
        wide = ("".join(pixel * scale for pixel in row) for row in self.pixels)
        return self._replace(pixels=tuple(row for row in wide for _ in range(scale)))


@cache
def sheet(name: str) -> dict[str, Any]:
    """One file of drawings."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def drawing(file: str, name: str, scale: int = 1) -> Drawing:
    found = sheet(file)[name]
    pixels, lines = found["pixels"].split(), found["lines"].splitlines()
    return Drawing(tuple(pixels), tuple(lines)).enlarged(scale)


def draw(canvas: Canvas, theme: Theme, x: int, y: int, picture: Drawing, ink: str) -> None:
    is_one_colour = not "".join(picture.pixels).strip(".i")
    if theme.ascii or not (theme.has_colours or is_one_colour):
        left = x + (picture.columns - max(map(len, picture.lines))) // 2
        for row, line in enumerate(picture.lines, y + (picture.rows - len(picture.lines)) // 2):
            canvas.put(left, row, line, f"fg:{ink} bold")
        return
    for column, row, char, style in _cells(picture.pixels, ink, theme.has_colours):
        canvas.dot(x + column, y + row, char, style)


@cache
def _cells(pixels: tuple[str, ...], ink: str, has_colours: bool) -> list[tuple[int, int, str, str]]:
    paints = PAINTS | {"i": ink}

    def pairs() -> Iterator[tuple[int, int, str | None, str | None]]:
        for row, (upper, lower) in enumerate(zip(pixels[::2], pixels[1::2], strict=True)):
            for column, (top, low) in enumerate(zip(upper, lower, strict=True)):
                if top != "." or low != ".":
                    yield column, row, paints.get(top), paints.get(low)

    def cell(top: str | None, low: str | None) -> tuple[str, str]:
        if not (top and low):
            return "▀" if top else "▄", f"fg:{top or low}"
        if not has_colours:
            return "█", ""
        # A background fills its whole cell, where a full block may leave a gap between lines.
        return " " if top == low else "▄", f"fg:{low} bg:{top}"

    return [(column, row, *cell(top, low)) for column, row, top, low in pairs()]
