"""Colours that read on dark and light backgrounds, and stand-ins for what a terminal lacks.

The table has grounds of its own, so it looks the same on any background. Text outside it is written
on the terminal's.
"""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from ..._settings.settings import Settings
from ..._text.typography import can_show_suits, in_ascii, without_symbols
from ...games._wording import SYMBOLS
from .canvas import Canvas, Click

Depth: TypeAlias = Literal["none", "sixteen", "many"]

# Each paint of the drawings: its colour among 256, and among 16.
_PAINTS = {
    "k": ("#000000", "ansiblack"),
    "G": ("#585858", "ansibrightblack"),
    "h": ("#8a8a8a", "ansibrightblack"),
    "g": ("#d0d0d0", "ansigray"),
    "w": ("#ffffff", "ansiwhite"),
    "c": ("#ffffaf", "ansibrightyellow"),
    "y": ("#ffd700", "ansibrightyellow"),
    "Y": ("#d7af00", "ansiyellow"),
    "o": ("#ff8700", "ansibrightred"),
    "r": ("#d70000", "ansired"),
    "m": ("#5f0000", "ansired"),
    "B": ("#af5f00", "ansiyellow"),
    "b": ("#875f00", "ansiyellow"),
    "T": ("#af875f", "ansiyellow"),
    "t": ("#d7af87", "ansigray"),
    "s": ("#ffd7af", "ansibrightyellow"),
    "p": ("#ffafaf", "ansibrightmagenta"),
    "v": ("#8700af", "ansimagenta"),
    "n": ("#5f5f87", "ansiblue"),
    "u": ("#005fd7", "ansiblue"),
    "U": ("#87d7ff", "ansibrightcyan"),
}
PAINTS = {letter: colour for letter, (colour, _) in _PAINTS.items()}
BLACK, WHITE, GOLD, SCARLET = (PAINTS[letter] for letter in "kwyr")
PAPER, CREAM, DULL = WHITE, PAINTS["c"], PAINTS["g"]

# The inks of text. `_KNOWN_BACKGROUND` has a better shade of each for dark and light terminals.
_GREY = "#808080"
_GREEN = "#00875f"
_RED = "#d75f5f"
_ORANGE = "#d75f00"
_BLUE = "#0087af"

TONES = {
    "": "",
    "dim": f"fg:{_GREY}",
    "strong": "bold",
    "good": f"fg:{_GREEN} bold",
    "bad": f"fg:{_RED} bold",
    "accent": f"fg:{_ORANGE} bold",
    "chat": f"fg:{_BLUE} italic",
}
RULE = "fg:#5f8787"
HEADING = f"fg:{_GREEN} bold"
FOCUS = f"bg:{GOLD} fg:{BLACK} bold"
URGENT = f"bg:{SCARLET} fg:{WHITE} bold"
BUTTON = "bg:#444444 fg:#eeeeee"
NOTE = f"bg:{CREAM} fg:{BLACK}"

BAIZE = "#005f00"
FELT = f"bg:{BAIZE} fg:{WHITE}"
CHALK = "fg:#afd7af"
OUTLINE = "fg:#5f875f"
LIT = f"fg:{GOLD} bold"
WOOD = "bg:#875f01 fg:#ffffd7"  # Not quite the paint, which has another stand-in among 16.
BACK = "bg:#005f87 fg:#5fafd7"
FAN = "fg:#5fafd7"
_SEATS = {
    "#ffd75f": "ansibrightyellow",
    "#afd7ff": "ansibrightcyan",
    "#ffaf5f": "ansibrightred",
    "#ffafff": "ansiwhite",
    "#afff87": "ansibrightgreen",
    "#5fffd7": "ansicyan",
    "#afafff": "ansibrightmagenta",
    "#ffd7d7": "ansiyellow",
}

# The suits, on a card's face and in a line of text. The report has its own, in style.css.
_ON_PAPER = {"S": BLACK, "H": SCARLET, "D": SCARLET, "C": BLACK, "": PAINTS["v"]}
_FOUR_ON_PAPER = _ON_PAPER | {"D": PAINTS["u"], "C": "#008700"}
_IN_TEXT = {"H": _RED, "D": _RED}
_FOUR_IN_TEXT = {"H": _RED, "D": "#0087ff", "C": "#00af00"}
_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_CARD = re.compile("((?:10|[2-9AVDRJQK])?[♠♥♦♣])")
_GROUND = re.compile("bg:(#[0-9a-f]{6})")
_COLOUR = re.compile("#[0-9a-f]{6}")

# The colours above are a compromise; these are better once the background is known.
_KNOWN_BACKGROUND = {
    "dark": {
        _GREY: "#9e9e9e",
        _GREEN: "#5fd787",
        _RED: "#ff8787",
        _ORANGE: "#ffaf5f",
        _BLUE: "#5fd7ff",
    },
    "light": {
        _GREY: "#626262",
        _GREEN: "#005f00",
        _RED: "#d70000",
        _ORANGE: "#af5f00",
        _BLUE: "#005f87",
    },
}
# The nearest of 16 colours is often one that cannot be read on its ground, so these are chosen.
_AMONG_SIXTEEN = (
    dict(_PAINTS.values())
    | _SEATS
    | {
        _GREY: "ansibrightblack",
        _GREEN: "ansigreen",
        _RED: "ansibrightred",
        _ORANGE: "ansiyellow",
        _BLUE: "ansicyan",
        "#005f00": "ansigreen",
        "#afd7af": "ansiblack",
        "#5f875f": "ansiblack",
        "#875f01": "ansiblack",
        "#ffffd7": "ansiwhite",
        "#005f87": "ansiblue",
        "#5fafd7": "ansibrightcyan",
        "#444444": "ansibrightblack",
        "#eeeeee": "ansiwhite",
        "#008700": "ansigreen",
    }
)
# With no colours, these grounds are shown in reverse video, and the others not at all.
_SOLID = {PAPER, CREAM, DULL, GOLD, SCARLET, PAINTS["T"], *_SEATS}


class Theme:
    """The colours and signs that suit the settings and the terminal."""

    def __init__(self, settings: Settings, encoding: str, depth: Depth = "many") -> None:
        self._paper = _FOUR_ON_PAPER if settings.four_colours else _ON_PAPER
        self._text = _FOUR_IN_TEXT if settings.four_colours else _IN_TEXT
        self._background, self._encoding, self._depth = settings.colours, encoding, depth
        self.ascii = settings.ascii or not can_show_suits(encoding)
        self.has_colours = depth != "none"
        self.has_pixels = self.has_colours and not self.ascii

    def tuned(self, style: str) -> str:
        return _tuned(style, self._background, self._depth)

    def ink(self, suit: str) -> str:
        """The colour of a suit on paper."""
        return self._paper[suit]

    def seat_colour(self, seat: int) -> str:
        return [*_SEATS][seat % len(_SEATS)]

    def seat(self, seat: int) -> str:
        """The style of a player's name on the felt. Few of 16 colours can be read on green."""
        colour = self.seat_colour(seat)
        return f"fg:{colour} bold" + (f" bg:{BLACK}" if self._depth == "sixteen" else "")

    def write(
        self, canvas: Canvas, x: int, y: int, text: str, style: str = "", click: Click | None = None
    ) -> int:
        """Write a line, with the cards that it names in their colours if it has no ground."""
        for index, part in enumerate(_CARD.split(text)):
            ink = self._text.get(_SUIT_OF[part[-1]]) if index % 2 and "bg:" not in style else None
            x = canvas.put(x, y, part, f"{style} fg:{ink}" if ink else style, click)
        return x

    def write_on_paper(self, canvas: Canvas, x: int, y: int, text: str, style: str = "") -> int:
        """Write a line in which each card that it names is a slip of paper."""
        for index, part in enumerate(_CARD.split(text)):
            paper = f"bg:{PAPER} fg:{self.ink(_SUIT_OF[part[-1]])}" if index % 2 else style
            x = canvas.put(x, y, part, paper)
        return x

    def displayable(self, text: str) -> str:
        if not self.ascii or text.isascii():
            return text
        return "".join(
            char if char.encode(self._encoding, "ignore") else in_ascii(char, same_width=True)
            for char in without_symbols(text, same_width=True)
        )


def in_ground_colour(style: str) -> str:
    """The style, with an ink that does not show on its ground."""
    return f"{style} fg:{_GROUND.findall(style)[-1]}"


@lru_cache(maxsize=2048)
def _tuned(style: str, background: str, depth: Depth) -> str:
    grounds = _GROUND.findall(style)
    if depth == "none":
        return f"{style} reverse" if grounds and grounds[-1] in _SOLID else style
    if depth == "sixteen":
        stand_ins = _AMONG_SIXTEEN
    else:
        stand_ins = {} if grounds else _KNOWN_BACKGROUND.get(background, {})
    return _COLOUR.sub(lambda colour: stand_ins.get(colour[0], colour[0]), style)
