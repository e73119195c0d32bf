"""Cutting a terminal's input into keystrokes, with no screen."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from tablee_cli._frontends.fullscreen.keyboard import KeyReader
from tablee_cli._terminal import keystrokes as _keystrokes
from tablee_cli._terminal.keystrokes import Splitter, typed_text

from ..driver.sequences import meaningless


def pressed(*reads):
    """What gets through from a console that hands over these lists of key presses."""
    keyboard = KeyReader(SimpleNamespace(read_keys=iter(reads).__next__))
    presses = [press for _ in reads for press in keyboard.read_keys()] + keyboard.flush_keys()
    return [press.key for press in presses]


def sent(*pieces):
    return pressed(*([KeyPress(Keys.Any, piece)] for piece in pieces))


@settings(max_examples=300)
@given(meaningless)
def test_a_sequence_without_a_meaning_vanishes_however_it_is_cut(sequence):
    assert sent("a", sequence, "b") == sent("a", *sequence, "b") == ["a", "b"]
    assert typed_text(f"a{sequence}b") == "ab"


@settings(max_examples=150)
@given(st.lists(st.text("\x1b\x1b[]OPM<;:01279~u$\\\a\r\x9b\ud83d\udc9bé", max_size=12)))
def test_no_input_keeps_ctrl_c_from_being_heard_for_long(pieces):
    splitter = Splitter()
    for piece in pieces:
        assert all(splitter.feed(piece) + splitter.pause())
    splitter.finish()
    assert splitter.feed("\x03") == ["\x03"]
    assert "\x1b" not in typed_text("".join(pieces))
    assert Keys.BracketedPaste in sent(*pieces, "\x1b[I\x1b[200~\x1b[201~")


def test_esc_is_heard_at_the_first_pause_and_a_late_end_types_nothing():
    splitter = Splitter()
    assert splitter.feed("\x1b") + splitter.pause() == ["\x1b"]
    assert splitter.feed("[<35;4;4M[") == ["\x1b[<35;4;4M", "["]
    assert sent("\x1b\x1b[<35;4;4M") == sent("\x1b[27u") == [Keys.Escape]


@pytest.mark.parametrize("start", ["\x1b[200~", "\x1b[1;", "\x1b[M ", "\x1b]11;rgb", "\ud83d"])
def test_a_sequence_that_never_ends_is_given_up(monkeypatch, start):
    monkeypatch.setattr(_keystrokes, "PATIENCE", -1)
    with create_pipe_input() as terminal:
        keyboard = KeyReader(terminal)
        terminal.vt100_parser.feed(start)
        assert keyboard.read_keys() + keyboard.flush_keys() == []
        terminal.send_text("x")
        assert keyboard.read_keys()[-1] == KeyPress("x")


def test_the_older_windows_console_types_with_altgr_and_not_with_alt():
    alt, enter = KeyPress(Keys.Escape, "\x1b"), KeyPress(Keys.Enter, "\r")
    click, drag = (
        KeyPress(Keys.WindowsMouseEvent, f"LEFT;MOUSE_{k};1;1") for k in ("DOWN", "MOVE")
    )
    assert pressed([alt, enter], [alt, KeyPress("x")], [alt, KeyPress(Keys.Up, "\x1b[A")]) == []
    assert pressed([KeyPress(Keys.ControlSpace, " ")], [drag]) == []
    assert pressed([KeyPress("@"), KeyPress("\ud83c")], [KeyPress("\udccf")]) == ["@", "🃏"]
    assert pressed([enter, click], [alt]) == [Keys.Enter, Keys.WindowsMouseEvent, Keys.Escape]


def test_a_line_break_never_falls_out_of_a_paste():
    assert sent("\x1b\x1b[200~a\r\x1b[201~") == [Keys.Escape, Keys.BracketedPaste]
    # How the older Windows console reports letters and an Alt-Enter that were read together.
    text, enter = (KeyPress(Keys.BracketedPaste, data) for data in ("say good", "\r"))
    assert set(pressed([text, KeyPress(Keys.Escape, "\x1b"), enter])) == {Keys.BracketedPaste}


def test_a_password_from_getpass_on_windows_keeps_its_emoji():
    assert typed_text("sé same\ud83d\udc9b") == "sé same💛"
