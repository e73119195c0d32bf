"""Text as a terminal shows it: its width in columns, where its lines break, and its ASCII form."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from wcwidth import wcwidth

NO_BREAK = "\xa0"
_FRENCH_SPACE = re.compile("(?<=«) | (?=[!?:;»])")
_BULLETS = ("- ", "▸ ", "• ")

_IN_ONE_COLUMN = dict(
    zip(
        "▏▌◄►☺╭╮╰╯╔╗╚╝─═│║░█■▮▲▼▸◂‹›↑↓←→·•…✓✗×★«»“”’—–♠♥♦♣œŒ\xa0\u202f",
        '||<>*++++####-=|#:##|^v><<>^v<>-*.+xx*""""\'--SHDCoO  ',
        strict=True,
    )
)
_WITH_ROOM = {"✓": "OK", "✗": "X", "…": "...", "→": "->", "←": "<-", "œ": "oe", "Œ": "OE"}
_WRITTEN_SIGNS = frozenset("♠♥♦♣▸✓✗")
_DRAWN_SIGNS = frozenset(_IN_ONE_COLUMN) - frozenset("œŒ")


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """One string a column: a wide character is followed by an empty one.

    Whatever could move the cursor or reorder the line is dropped here, whoever wrote it.
    """
    found: list[str] = []
    for char in text:
        if (
            unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
            or "\ufe00" <= char <= "\ufe0f"
            or "\U0001f3fb" <= char <= "\U0001f3ff"  # Skin tones: two columns, or none.
        ):
            continue
        if (size := wcwidth(char)) > 0:
            found += [char, ""][:size]
        elif found:
            base = -1 if found[-1] else -2
            found[base] = (found[base] + char)[:4]
    return tuple(found)


def width(text: str) -> int:
    return len(cells(text))


@lru_cache(maxsize=4096)
def has_doubtful_width(text: str) -> bool:
    """Whether terminals may disagree on it: Indic vowel signs, and what Unicode changed lately."""
    return any(
        unicodedata.category(char) in ("Mc", "Cn")
        or (wcwidth(char) == 2) != (unicodedata.east_asian_width(char) in "WF")
        for char in set(text)
    )


def fit(text: str, room: int) -> str:
    """The text, cut with an ellipsis if it is wider than the room."""
    columns = cells(text)
    if len(columns) <= room:
        return text
    if room < 1:
        return ""
    end = room - 1 if columns[room - 1] else room - 2
    return "".join(columns[:end]) + "…"


def with_french_spaces(text: str) -> str:
    """French punctuation is set off by a space, which must not break a line."""
    return _FRENCH_SPACE.sub(NO_BREAK, text)


def wrap(text: str, room: int, indent: str = "", *, cut_words: bool = False) -> list[str]:
    """Each line of the text, filled to the room. Its own indent is kept, and a bullet hangs.

    A word that is too long, such as a path, sticks out unless ``cut_words`` is set.
    """
    lines = []
    for paragraph in text.split("\n"):
        words = paragraph.lstrip(" ")
        hanging = min(len(indent) + len(paragraph) - len(words), room // 2 if cut_words else room)
        hanging += 2 if words.startswith(_BULLETS) else 0
        glued = with_french_spaces(paragraph).replace("▸ ", f"▸{NO_BREAK}")
        columns = cells(indent + glued) if words else ()
        while len(columns) > room:
            spaces = [i for i in range(hanging + 1, len(columns)) if columns[i] == " "]
            if fitting := [i for i in spaces if i <= room]:
                end, rest = fitting[-1], fitting[-1] + 1
            elif cut_words:
                end = rest = room if columns[room] else room - 1
            elif spaces:
                end, rest = spaces[0], spaces[0] + 1
            else:
                break
            lines.append("".join(columns[:end]))
            columns = (" ",) * hanging + columns[rest:]
        lines.append("".join(columns))
    return [line.replace(NO_BREAK, " ") for line in lines]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as columns."""
    sizes = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (size - width(cell)) for cell, size in zip(row, sizes, strict=True)
        ).rstrip()
        for row in rows
    ]


def can_show_suits(encoding: str) -> bool:
    return encoding.lower().replace("-", "").startswith(("utf", "cp65001"))


def in_ascii(char: str, *, same_width: bool = False) -> str:
    """The nearest ASCII. In a drawing it must have the ``same_width``, so that nothing moves."""
    if stand_in := (not same_width and _WITH_ROOM.get(char)) or _IN_ONE_COLUMN.get(char):
        return stand_in
    letters = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    if not same_width:
        return letters or "?"
    return letters[: width(char)].ljust(width(char), "?")


def without_symbols(text: str, *, same_width: bool = False) -> str:
    """For a terminal that has accents, but no suits or marks, nor in a drawing any frames."""
    signs = _DRAWN_SIGNS if same_width else _WRITTEN_SIGNS
    return "".join(in_ascii(c, same_width=same_width) if c in signs else c for c in text)
