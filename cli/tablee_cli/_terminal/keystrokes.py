"""Cutting what a terminal sends into whole keystrokes, so that no part of one acts alone.

A keystroke is one character or one escape sequence: a key, a mouse report, a paste or a reply of
the terminal's. The sequences are told by their shape (ECMA-48), whether or not they are known.
"""

import re
import time
import unicodedata

ESC = "\x1b"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
PATIENCE = 1.0
"""For so many seconds, the rest of a sequence may still come over a slow link."""

_STRING = r"[^\0-\x1f\x9c\udc9c]*"
_STRING_END = r"(?:\a|\x1b\\|[\x9c\udc9c])"
_REPLY = rf"(?:\]\d+;|P[\d>!]*[$+|]|_G){_STRING}"
# These three are slow to compile, which is left to the first key.
_KEYSTROKE = rf"""(?xs)
    \x1b(?:
        \[200~ .*? (?:\x1b\[201~|\Z)        # A paste.
      | \[M [^\x1b]{{0,3}}                  # A mouse report in the oldest form.
      | \[\[ [A-E]                          # A function key of the Linux console.
      | \[ [ -?]* [@-~]?                    # Most keys and reports.
      | O [\d;]* [ -~]?                     # The keypad, and F1 to F4.
      | [\]PX^_] {_STRING} {_STRING_END}    # A reply in words.
      | {_REPLY}                            # One that was cut short.
      | \x1b (?!\[200~) (?: \[[\d;]*[A-Ha-d~^$@] | \[\[[A-E] | O[ -~] )  # Alt with such a key.
      | [^\x1b]                             # Alt with a character.
    ) | ."""
_UNFINISHED = rf"""(?xs)
    [\ud800-\udbff] | \x1b\x1b?(?:
        \[200~ (?:(?!\x1b\[201~).)* | \[M [^\x1b]{{0,2}} | \[\[ | \[ [ -?]* | O [\d;]*
      | [\]PX^_] {_STRING} \x1b? | [\ud800-\udbff]
    )?"""
# These are worth a longer wait, as no key sends them. The others may be complete: Esc, Alt-[,
# rxvt's keys that end in $, or an old mouse report in which two bytes were decoded as one letter.
_SURELY_UNFINISHED = rf"""(?xs)
    [\ud800-\udbff] | \x1b\x1b?(?:
        \[200~ .* | \[M [ -\x7f]* | \[\[ | \[ (?!\d+\$) [ -?]+ | O [\d;]+
      | \] \d+ | P [\d>!]+ | {_REPLY} | [\]PX^_] {_STRING} \x1b
    )"""
# What nobody types by hand after Esc or an Alt key: it is the late end of a sequence.
_LATE = re.compile(
    rf"\x1b(?:\[(?:\d*[;~<>?]|M[ -#@-C`a]..|[A-DFHIO]\Z)|O[A-DFHP-S]\Z|{_REPLY})", re.DOTALL
)
# A terminal in its eight-bit mode opens a sequence with one byte, which may not have been decoded.
_EIGHT_BIT = {
    chr(base + ord(sign)): ESC + sign for sign in "[OP]^_" for base in (0x40, 0xDC00 + 0x40)
}

# Keys as they are sent in the modes that another program may have left on.
_KEYPAD = dict(zip("pqrstuvwxynojmkMXl", "0123456789./*-+\r=,", strict=True))
_KEYPAD_MOVES = ("D", "C", "A", "B", "5~", "6~", "H", "F", "2~", "3~")
_KITTY_KEYPAD = dict(enumerate([*_KEYPAD.values(), *(f"\x1b[{m}" for m in _KEYPAD_MOVES)], 57399))
_MODIFY_OTHER_KEYS = re.compile(r"\x1b\[27;(\d{1,3});(\d{1,6})~")
_KITTY = re.compile(
    r"\x1b\[(?P<code>\d{1,6})?(?::(?P<shifted>\d{1,6})?(?::\d+)?)?"
    r"(?:;(?P<held>\d{1,3})?(?::[12])?(?:;(?P<text>\d{1,6}))?)?(?P<end>[u~A-DFHPQ])"
)
_SHIFT, _CTRL, _CAPS_LOCK, _NUM_LOCK = 1, 4, 64, 128


class Splitter:
    """Turns text that arrives in pieces of any size into keystrokes."""

    def __init__(self) -> None:
        self._waiting = ""
        self._given_up = ""
        self._paused_at: float | None = None

    def feed(self, text: str) -> list[str]:
        """The keystrokes that this text completes."""
        if not text:
            return []
        earlier = []
        if self._paused_at is not None and time.monotonic() - self._paused_at > PATIENCE:
            earlier = self.finish()
        elif self._given_up and _LATE.match(self._given_up + text):
            self._waiting = self._given_up
        self._given_up, self._paused_at = "", None
        self._waiting = _join_surrogates(self._waiting + text)
        return earlier + self._cut(more_may_come=True)

    def pause(self) -> list[str]:
        """Nothing has come for an instant: Esc was a key, and not the start of a sequence."""
        self._paused_at = time.monotonic()
        if re.fullmatch(_SURELY_UNFINISHED, self._waiting):
            return []
        self._given_up = self._waiting if len(self._waiting) <= 2 else ""
        return self.finish()

    def finish(self) -> list[str]:
        """What is left, when nothing more will come."""
        return self._cut(more_may_come=False)

    def _cut(self, *, more_may_come: bool) -> list[str]:
        strokes, text = [], self._waiting
        while text:
            text = _EIGHT_BIT.get(text[0], text[0]) + text[1:]
            if more_may_come and re.fullmatch(_UNFINISHED, text):
                break
            found = re.match(_KEYSTROKE, text)
            assert found
            strokes.append(found[0])
            text = text[found.end() :]
        self._waiting = text
        return strokes


def _join_surrogates(text: str) -> str:
    """The Windows console sends an emoji as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def usual_form(stroke: str) -> str:
    """The key as a terminal sends it in its usual mode. Anything else is returned as it is."""
    if stroke[:2] == "\x1bO":
        return _KEYPAD.get(stroke[2:], stroke)
    key = _KITTY.fullmatch(_MODIFY_OTHER_KEYS.sub("\x1b[\\2;\\1u", stroke))
    if not key:
        return stroke
    code, end, modifiers = int(key["code"] or 1), key["end"], int(key["held"] or 1) - 1
    held = modifiers & ~(_CAPS_LOCK | _NUM_LOCK)
    if end != "u":
        if held:
            return f"\x1b[{code};{held + 1}{end}"
        if end == "~":
            return f"\x1b[{code}~"
        return f"\x1bO{end}" if code == 1 else stroke
    char = chr(int(key["text"] or (held == _SHIFT and key["shifted"]) or code))
    if held == _CTRL and "a" <= char <= "z":
        return chr(ord(char) - ord("a") + 1)
    if held in (0, _SHIFT) and char.isprintable():
        capital = bool(held) != bool(modifiers & _CAPS_LOCK) and not key["text"]
        return char.upper()[0] if capital else char
    if not held and char in "\r\t\x1b\x7f":
        return char
    return stroke if held else _KITTY_KEYPAD.get(code, stroke)


def is_text(stroke: str) -> bool:
    """Whether the keystroke is a character to type: no control, and no undecoded byte."""
    return len(stroke) == 1 and unicodedata.category(stroke) not in ("Cc", "Cs")


def typed_text(line: str) -> str:
    """What was typed or pasted in a line, without the other keys and reports that fell into it."""
    splitter = Splitter()
    unmarked = line.replace(PASTE_START, "").replace(PASTE_END, "")
    strokes = map(usual_form, splitter.feed(unmarked) + splitter.finish())
    return "".join(stroke for stroke in strokes if is_text(stroke) or stroke in ("\t", "\r", "\n"))
