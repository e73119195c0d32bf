"""The pages round the table: they lie on the felt, and keep their words by the prompt."""

import re
import shutil
import time

import pytest
from msgspec.structs import replace

from tablee_cli._commands.menu import menu
from tablee_cli._frontends.fullscreen.canvas import Box
from tablee_cli._frontends.fullscreen.theme import BAIZE
from tablee_cli._screens.menu.menu_screen import MenuScreen
from tablee_node.home import Home

from ..commands.test_standings import LEA, MAX, summary
from ..driver.terminal import ENTER, ESCAPE, console, in_a_loop
from ..support import LOGS
from .test_felt import Frame, sizes


def rows_of_felt(term):
    return sum(term.screen.buffer[y][2].bg == BAIZE[1:] for y in range(term.screen.lines))


@in_a_loop
async def test_the_first_menu_has_its_felt_and_every_row_in_the_smallest_window(session):
    async with console(session, lambda shell: menu(shell, "lesson")) as term:
        await term.until("Quit")
        assert "Welcome!" in term.text
        assert "PgDn" not in term.text
        assert rows_of_felt(term) >= 4


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
@in_a_loop
async def test_a_question_stands_just_above_the_line_that_answers_it(session, size):
    async with console(session, menu, *size) as term:
        await term.type("join")
        assert term.find(" > ")[1] - term.find("Type the address")[1] <= 5
        assert rows_of_felt(term) > size[1] // 2


@in_a_loop
async def test_playing_alone_starts_on_start(session):
    async with console(session, menu) as term:
        await term.type("play alone")
        assert "▸[Start]" in term.text


@in_a_loop
async def test_the_standings_open_with_a_podium(session):
    for totals in ((20, 120), (30, 110), (105, 40)):
        summary(session.home.data, [LEA, MAX], totals)
    async with console(session, menu) as term:
        await term.type("standings")
        await term.until("Ahead: Léa")
        assert term.find("2 Max")[0] < term.find("1 Léa")[0]
        assert "2 wins" in term.text


@in_a_loop
async def test_a_past_game_keeps_its_hexadecimal_under_details(session):
    shutil.copytree(LOGS.parent / "home", session.home.data)
    async with console(session, menu) as term:
        await term.type("games")
        await term.press(ENTER)
        await term.until("[Details]")
        assert "Total" in term.text
        assert not re.search("[0-9a-f]{4} [0-9a-f]{4}|[0-9a-f]{8}", term.text)
        await term.click("[Details]")
        assert re.search("[0-9a-f]{4} [0-9a-f]{4}", term.text)
        await term.press(ESCAPE)


@pytest.mark.parametrize(
    ("solo", "age", "first"), [(False, 60, "Resume"), (False, 7200, "Play"), (True, 60, "Play")]
)
@in_a_loop
async def test_enter_goes_back_to_people_who_were_just_left(session, monkeypatch, solo, age, first):
    shutil.copytree(LOGS.parent / "home", session.home.data)
    game = next(game for game in session.home.waiting() if not game.finished)
    game = replace(game, solo=solo, updated=time.time() - age)
    welcome = "lesson" if first == "Resume" else None
    monkeypatch.setattr(Home, "recently_waiting", lambda *_: [game])
    async with console(
        session, lambda shell: shell.visit(MenuScreen(shell, None, welcome))
    ) as term:
        await term.until(f"▸ {first}")


@in_a_loop
async def test_the_menu_fills_a_window_of_any_size_and_loses_no_row(session):
    async with console(session, menu) as term:
        await term.until("Quit")
        for columns, rows in sizes("menu"):
            lines = Frame(term, columns, rows).within(Box(0, 0, columns, rows))
            (last,) = (y for y, line in enumerate(lines) if "Quit" in line)
            assert rows - last <= 5
            assert [a.label for a in term.console._page.actions if a.label not in str(lines)] == []
