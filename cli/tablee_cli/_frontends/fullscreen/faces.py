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


class _Look(NamedTuple):
    """A face at both sizes: its picture, and a ``sign`` of three characters in a ``style``.

    A badge has a ``chip`` too, which is its sign in pixels.
    """

    picture: art.Drawing
    sign: str
    style: str
    chip: art.Drawing | None


@lru_cache(maxsize=256)
def _look(face: Face, scale: int = 1) -> _Look:
    if face.character is not None:
        # The label may come from another node, and be unknown here.
        name = face.character if face.character in art.sheet("faces") else "custom"
        found, picture = art.sheet("faces")[name], art.drawing("faces", name, scale)
        (ground, ink), chip = found["paints"], None
    else:
        badges, dice = art.sheet("badges"), sha256(face.key).digest()
        choices = ([*badges["shields"].values()], badges["dark"], badges["light"])
        found, ground, ink = (
            each[die % len(each)] for each, die in zip(choices, dice, strict=False)
        )
        paints, lines = str.maketrans("12", ground + ink), tuple(found["lines"].splitlines())
        picture = art.Drawing(tuple(found["pixels"].translate(paints).split()), lines)
        picture = picture.enlarged(scale)
        chip = art.Drawing(tuple(found["chip"].translate(paints).split()), ())
    return _Look(picture, found["sign"], f"bg:{PAINTS[ground]} fg:{PAINTS[ink]} bold", chip)


def draw_face(canvas: Canvas, theme: Theme, x: int, y: int, face: Face, scale: int = 1) -> None:
    art.draw(canvas, theme, x, y, _look(face, scale).picture, WHITE)


def draw_sign(canvas: Canvas, theme: Theme, x: int, y: int, face: Face) -> int:
    """The face in one row. Returns the column at which a name can follow."""
    if face != Face():  # Or it is someone whose key is not known here.
        look = _look(face)
        if look.chip and theme.has_pixels:
            art.draw(canvas, theme, x, y, look.chip, WHITE)
        else:
            canvas.put(x, y, look.sign, look.style)
    return x + SIGN_COLUMNS + 1
