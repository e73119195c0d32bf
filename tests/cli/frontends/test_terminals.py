"""Any terminal, and anyone's text."""

import unicodedata

import pyte
import pytest
from msgspec.structs import replace

from tablee_node.snapshots import ChatLine

from ..driver.terminal import (
    ENTER,
    huit,
    in_a_loop,
)


@in_a_loop
async def test_hostile_names_and_chat_stay_text_and_move_nothing(seated):
    names = ["Léa", "\u202e<b>&{name}[x]\u200b", "王" * 40, "e" + "\u0301" * 39, "👩‍👩‍👧" * 8]
    stage = huit("3H 4S 5S", "2C", "3C", "4C", "5C", names=names)
    async with seated(stage) as term:
        stage.report(chat=[ChatLine(0, names[2], "\x1b]0;owned\x07\x1b[2J\nfin " + "界" * 60)])
        await term.until("owned")
        assert term.screen.title == "▸ YOUR TURN · Tablée"
        assert "\u202e" not in term.written
        assert "<b>&{name}[x]" in term.text
        assert ["▌ 1 " in term.at("seat", seat) for seat in range(1, 5)] == [True] * 4
        assert list(term.hand()) == ["4♠", "5♠", "3♥"]


@pytest.mark.parametrize("name", ["किरण", "Max👍🏽", "Max\U000e0fff\U0001faff"])
@in_a_loop
async def test_a_terminal_that_counts_columns_its_own_way_keeps_no_leftovers(
    seated, monkeypatch, name
):
    usual = pyte.screens.wcwidth
    own = {"Mc": 1, "Sk": 2, "Cn": 2}
    monkeypatch.setattr(
        pyte.screens, "wcwidth", lambda char: own.get(unicodedata.category(char), usual(char))
    )
    stage = huit("3H 4S 5S", "4C 5C", names=["Léa", name])
    async with seated(stage) as term:
        stage.report(state=replace(stage.position.state, totals=(0, 7)))
        await term.until(lambda: term.stage.shown.state.totals == (0, 7))
        await term.drawn()
        updated = term.lines
        term.console._app.renderer.clear()
        await term.drawn()
        assert updated == term.lines


@in_a_loop
async def test_a_terminal_that_is_too_small_says_so_and_takes_no_move(seated):
    stage = huit("3H 4S 5S", "3C 4C")
    async with seated(stage) as term:
        term.resize(60, 20)
        await term.until("The window is too small (60×20)")
        await term.press(ENTER)
        term.resize(3, 2)
        await term.drawn()
        term.resize(132, 43)
        await term.until("YOUR TURN")
        assert stage.moves == []


@in_a_loop
async def test_an_ascii_terminal_gets_letters(seated):
    async with seated(huit("3H 4S 5S", "3C 4C"), encoding="ascii") as term:
        assert "Enter: play the 3h" in term.text
        assert term.written.isascii()


@pytest.mark.parametrize(
    ("settings", "no_color", "inks"),
    [
        ({}, False, 2),
        ({"four_colours": True}, False, 4),
        ({"colours": "none"}, False, 1),
        ({}, True, 1),
    ],
)
@in_a_loop
async def test_suits_take_the_colours_that_are_asked_for(
    seated, session, monkeypatch, settings, no_color, inks
):
    session.settings = replace(session.settings, **settings)
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with seated(huit("3H 4S 5D 6C", "3C 4C")) as term:
        assert len({term.screen.buffer[y][x].fg for x, y in term.hand().values()}) == inks
