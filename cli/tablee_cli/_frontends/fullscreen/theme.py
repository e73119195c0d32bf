"""Colours that read on dark and light backgrounds, and stand-ins for what a terminal lacks."""

import re

from ..._settings.settings import Settings
from ..._text.typography import can_show_suits, in_ascii, without_symbols
from ...games._wording import SYMBOLS
from .canvas import Canvas, Click

# The inks of text. `_KNOWN_BACKGROUND` has a better shade of each for dark and light terminals.
_GREY = "#808080"
_GREEN = "#00875f"
_RED = "#d75f5f"
_ORANGE = "#d75f00"
_BLUE = "#0087af"
_TEAL = "#008787"

TONES = {
    "": "",
    "dim": f"fg:{_GREY}",
    "strong": "bold",
    "good": f"fg:{_GREEN} bold",
    "bad": f"fg:{_RED} bold",
    "accent": f"fg:{_ORANGE} bold",
    "chat": f"fg:{_BLUE} italic",
}
BAR = "fg:#005f5f bg:#ffffff reverse"
RULE = "fg:#5f8787"
HEADING = f"fg:{_TEAL} bold"
FOCUS = f"fg:{_TEAL} bg:#ffffff reverse bold"
URGENT = f"fg:{_ORANGE} bg:#ffffff reverse bold"
BACK = "bg:#005f87 fg:#87afd7"

# The suits, on a card's face and in a line of text. The report has its own, in style.css.
_ON_PAPER = {"S": "#000000", "H": "#d70000", "D": "#d70000", "C": "#000000", "": "#8700af"}
_FOUR_ON_PAPER = _ON_PAPER | {"D": "#005fd7", "C": "#008700"}
_IN_TEXT = {"H": _RED, "D": _RED}
_FOUR_IN_TEXT = {"H": _RED, "D": "#0087ff", "C": "#00af00"}
_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_CARD = re.compile("((?:10|[2-9AVDRJQK])?[♠♥♦♣])")

# The colours above are a compromise; these are better once the background is known.
_KNOWN_BACKGROUND = {
    "dark": {
        _GREY: "#9e9e9e",
        _GREEN: "#5fd787",
        _RED: "#ff8787",
        _ORANGE: "#ffaf5f",
        _BLUE: "#5fd7ff",
        _TEAL: "#5fd7d7",
    },
    "light": {
        _GREY: "#626262",
        _GREEN: "#005f00",
        _RED: "#d70000",
        _ORANGE: "#af5f00",
        _BLUE: "#005f87",
        _TEAL: "#005f5f",
    },
}


class Theme:
    """The colours and signs that suit the settings and the terminal's encoding."""

    def __init__(self, settings: Settings, encoding: str) -> None:
        self._paper = _FOUR_ON_PAPER if settings.four_colours else _ON_PAPER
        self._text = _FOUR_IN_TEXT if settings.four_colours else _IN_TEXT
        self._inks = _KNOWN_BACKGROUND.get(settings.colours, {})
        self._encoding = encoding
        self.ascii = settings.ascii or not can_show_suits(encoding)

    def tuned(self, style: str) -> str:
        if "bg:" in style or not self._inks:
            return style
        return re.sub("#[0-9a-f]{6}", lambda ink: self._inks.get(ink[0], ink[0]), style)

    def face(self, suit: str, faded: bool = False) -> str:
        return f"bg:{'#d0d0d0' if faded else '#ffffff'} fg:{self._paper[suit]}"

    def write(
        self, canvas: Canvas, x: int, y: int, text: str, style: str = "", click: Click | None = None
    ) -> int:
        """Write a line, with the cards that it names in their colours."""
        for index, part in enumerate(_CARD.split(text)):
            ink = (
                self._text.get(_SUIT_OF[part[-1]]) if index % 2 and "reverse" not in style else None
            )
            x = canvas.put(x, y, part, f"{style} fg:{ink}" if ink else style, click)
        return x

    def displayable(self, text: str) -> str:
        if not self.ascii:
            return text
        return "".join(
            char if char.encode(self._encoding, "ignore") else in_ascii(char, same_width=True)
            for char in without_symbols(text, same_width=True)
        )
