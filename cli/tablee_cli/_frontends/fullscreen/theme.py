"""Colours that read on dark and light backgrounds, and stand-ins for what a terminal lacks."""

import re

from ..._settings.settings import Settings
from ..._text.typography import can_show_suits, in_ascii, without_symbols
from ...games._wording import SYMBOLS
from .canvas import Canvas, Click

TONES = {
    "": "",
    "dim": "fg:#808080",
    "strong": "bold",
    "good": "fg:#00875f bold",
    "bad": "fg:#d75f5f bold",
    "accent": "fg:#d75f00 bold",
    "chat": "fg:#0087af italic",
}
BAR = "fg:#005f5f bg:#ffffff reverse"
RULE = "fg:#5f8787"
HEADING = "fg:#008787 bold"
FOCUS = "fg:#008787 bg:#ffffff reverse bold"
URGENT = "fg:#d75f00 bg:#ffffff reverse bold"
BACK = "bg:#005f87 fg:#87afd7"

_ON_PAPER = {"S": "#000000", "H": "#d70000", "D": "#d70000", "C": "#000000", "": "#8700af"}
_FOUR_ON_PAPER = _ON_PAPER | {"D": "#005fd7", "C": "#008700"}
_IN_TEXT = {"H": "#d75f5f", "D": "#d75f5f"}
_FOUR_IN_TEXT = {"H": "#d75f5f", "D": "#0087ff", "C": "#00af00"}
_SUIT_OF = {symbol: suit for suit, symbol in SYMBOLS.items()}
_CARD = re.compile("((?:10|[2-9AVDRJQK])?[♠♥♦♣])")

# The colours above are a compromise; these are better once the background is known.
_KNOWN_BACKGROUND = {
    "dark": {
        "#808080": "#9e9e9e",
        "#00875f": "#5fd787",
        "#d75f5f": "#ff8787",
        "#d75f00": "#ffaf5f",
        "#0087af": "#5fd7ff",
        "#008787": "#5fd7d7",
    },
    "light": {
        "#808080": "#626262",
        "#00875f": "#005f00",
        "#d75f5f": "#d70000",
        "#d75f00": "#af5f00",
        "#0087af": "#005f87",
        "#008787": "#005f5f",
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
