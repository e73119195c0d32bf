"""Who is who: a character's face, or the badge that a person's key makes."""

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from ..._ui.page import Face
from . import art
from .canvas import Canvas
from .theme import PAINTS, WHITE, Theme

FACE_COLUMNS, FACE_ROWS = 12, 4
SIGN_COLUMNS = 3
_PERSON = " ☺ "


class _Look(NamedTuple):
    """A face at both sizes: its picture, and a ``sign`` of three characters in a ``style``."""

    picture: art.Drawing
    sign: str
    style: str


@lru_cache(maxsize=256)
def _look(face: Face, scale: int = 1) -> _Look:
    if face.character is not None:
        # The label may come from another node, and be unknown here.
        name = face.character if face.character in art.sheet("faces") else "custom"
        found, picture = art.sheet("faces")[name], art.drawing("faces", name, scale)
        ground, ink = found["paints"]
    else:
        badges, dice = art.sheet("badges"), sha256(face.key).digest()
        choices = ([*badges["shields"].values()], badges["dark"], badges["light"])
        found, ground, ink = (
            each[die % len(each)] for each, die in zip(choices, dice, strict=False)
        )
        pixels = found["pixels"].replace("1", ground).replace("2", ink).split()
        picture = art.Drawing(tuple(pixels), tuple(found["lines"].splitlines())).enlarged(scale)
    return _Look(picture, found["sign"], f"bg:{PAINTS[ground]} fg:{PAINTS[ink]} bold")


def draw_face(canvas: Canvas, theme: Theme, x: int, y: int, face: Face, scale: int = 1) -> None:
    art.draw(canvas, theme, x, y, _look(face, scale).picture, WHITE)


def draw_sign(canvas: Canvas, theme: Theme, x: int, y: int, face: Face) -> int:
    """The face in one row. Returns the column at which a name can follow."""
    if face == Face():  # Someone whose key is not known here.
        return x + SIGN_COLUMNS + 1
    look = _look(face)
    # Where its colours tell a badge from the others, its sign need only say that it is a person's.
    sign = _PERSON if face.character is None and theme.has_pixels else look.sign
    return canvas.put(x, y, sign, look.style) + 1
