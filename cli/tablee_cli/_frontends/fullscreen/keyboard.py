"""The keys and mouse reports that mean something on the full screen. No other gets through."""

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from ..._terminal.keystrokes import (
    PASTE_END,
    PASTE_START,
    Splitter,
    is_text,
    typed_text,
    usual_form,
)
from ..._terminal.modes import pass_bytes_unchanged

# In prompt_toolkit's names, where c-m is Enter, c-i is Tab and c-h is Backspace.
_COMMANDS = """
    c-m c-j c-i escape c-c c-u c-z c-l f1 f2 f3
    up down left right home end pageup pagedown <scroll-up> <scroll-down>
"""
_LINE_EDITING = """
    c-h delete c-delete c-a c-b c-d c-e c-f c-k c-t c-w c-y c-_ c-left c-right c-home c-end
    s-left s-right s-home s-end c-s-left c-s-right c-s-home c-s-end
"""
_MEANINGFUL = frozenset(map(Keys, (_COMMANDS + _LINE_EDITING).split()))

_MOUSE_IN_DIGITS = re.compile(r"\x1b\[(<?)(\d{1,3});(\d{1,4});(\d{1,4})M")
_MOUSE_IN_BYTES = re.compile(r"\x1b\[M(.)(.)(.)")
_MOUSE_OFFSET = 32  # The older forms add it, to keep clear of the control characters.
_MOUSE_MODIFIERS = 4 | 8 | 16
_LEFT_BUTTON, _WHEEL = 0, (64, 65)


class KeyReader(Input):
    """A terminal's input, less all that has no meaning here.

    Left to itself, prompt_toolkit reads Alt-x as Esc and then x, types out the sequences that it
    does not know, and obeys all of Emacs's keys.
    """

    def __init__(self, terminal: Input) -> None:
        self._terminal = terminal
        self._splitter = Splitter()
        windows_reader = getattr(terminal, "console_input_reader", None)
        for owner, name in ((terminal, "vt100_parser"), (windows_reader, "_vt100_parser")):
            if parser := getattr(owner, name, None):
                setattr(owner, name, _Verbatim(parser.feed_key_callback))

    def read_keys(self) -> list[KeyPress]:
        presses, after_alt = [], False
        for press in self._terminal.read_keys():
            if press.key is not Keys.WindowsMouseEvent:
                presses += _meaningful(self._splitter.feed(_as_sent(press, after_alt)))
            elif press.data.startswith(("LEFT;MOUSE_DOWN;", "NONE;SCROLL_")):
                presses.append(press)
            after_alt = press.key is Keys.Escape
        return presses

    def flush_keys(self) -> list[KeyPress]:
        return _meaningful(self._splitter.pause())

    @property
    def closed(self) -> bool:
        return self._terminal.closed

    def fileno(self) -> int:
        return self._terminal.fileno()

    def typeahead_hash(self) -> str:
        return self._terminal.typeahead_hash()

    def raw_mode(self) -> AbstractContextManager[None]:
        mode = self._terminal.raw_mode()  # It has noted the modes that it will restore.
        pass_bytes_unchanged(self._terminal)
        return mode

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._terminal.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._terminal.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._terminal.detach()


class _Verbatim(Vt100Parser):
    """A parser that hands its text on as it came."""

    def feed(self, data: str) -> None:
        self.feed_key_callback(KeyPress(Keys.Any, data))


def _as_sent(press: KeyPress, after_alt: bool) -> str:
    """The older Windows console names its keys: this is what a terminal would send for one."""
    if press.key is Keys.BracketedPaste:
        # Any keys that are read together with an Enter pass for a paste, even one held with Alt.
        with_alt = 1 if after_alt else 0
        return press.data[:with_alt] + PASTE_START + press.data[with_alt:] + PASTE_END
    return "\0" if press.key is Keys.ControlSpace else press.data


def _meaningful(strokes: Iterable[str]) -> list[KeyPress]:
    return [press for stroke in strokes if (press := _mouse(stroke) or _key(stroke))]


def _key(stroke: str) -> KeyPress | None:
    if stroke.startswith(PASTE_START):
        return KeyPress(Keys.BracketedPaste, typed_text(stroke))
    if stroke not in ANSI_SEQUENCES:
        stroke = usual_form(stroke)
    if is_text(stroke):
        return KeyPress(stroke)
    key = ANSI_SEQUENCES.get(stroke)
    return KeyPress(key, stroke) if isinstance(key, Keys) and key in _MEANINGFUL else None


def _mouse(stroke: str) -> KeyPress | None:
    """A plain left click or a turn of the wheel, in the one form that prompt_toolkit reads well."""
    if report := _MOUSE_IN_DIGITS.fullmatch(stroke):
        button, x, y = map(int, report.groups()[1:])
        button -= 0 if report[1] else _MOUSE_OFFSET
    elif report := _MOUSE_IN_BYTES.fullmatch(stroke):
        # A byte that could not be decoded has become a surrogate, U+DC00 above itself.
        button, x, y = (ord(char) % 0xDC00 - _MOUSE_OFFSET for char in report.groups())
    else:
        return None
    if min(x, y) > 0 and (button == _LEFT_BUTTON or button & ~_MOUSE_MODIFIERS in _WHEEL):
        return KeyPress(Keys.Vt100MouseEvent, f"\x1b[<{button};{x};{y}M")
    return None
