"""The home's people in the menu: who is playing, their name, their games and their companions."""

import getpass
import shutil
from functools import partial

import pytest

from tablee_cli._commands.menu import _first_menu, menu
from tablee_node.home import Household
from tablee_node.names import fingerprint

from ..driver.terminal import DOWN, ENTER, ESCAPE, RIGHT, console, in_a_loop, session_in
from ..support import SAMPLES


@pytest.fixture
def visits(monkeypatch):
    """The intents that the menu starts. No node runs."""
    intents = []

    class Recorded:
        def __init__(self, _shell, intent, _table):
            intents.append(intent)

        async def run(self):
            pass

    monkeypatch.setattr("tablee_cli._screens.visit.Visit", Recorded)
    return intents


def names(session):
    return [person.name for person in Household(session.home.data).people()]


@in_a_loop
async def test_one_key_changes_who_is_playing_and_whose_games_are_offered(tmp_path):
    home = shutil.copytree(SAMPLES / "home", tmp_path / "sample")
    async with console(session_in(home, name="Léa"), menu, rows=40) as term:
        await term.until("You are Léa")
        assert term.text.count("Resume") == 2
        await term.press(RIGHT)
        assert "You are Max" in term.text
        assert (term.text.count("Resume"), "Rami · Round" in term.text) == (1, False)
    assert session_in(home).name == "Max"


@in_a_loop
async def test_a_name_is_asked_once_before_the_first_table_which_takes_it(tmp_path, visits):
    session = session_in(tmp_path)
    async with console(session, menu) as term:
        await term.press(ENTER)
        await term.until("What is your name?")
        await term.press(ESCAPE)
        await term.until("Play now")
        assert (visits, names(session)) == ([], [])
        await term.type("host")
        await term.press(ENTER)
        await term.until("What is your name?")
        await term.type("x" * 41)
        assert "shorten it to 40" in term.prose
        await term.type("Léa")
        await term.until("You are Léa")
        await term.press(ENTER)
        await term.until(lambda: len(visits) == 2)
    assert [visits[0].name, visits[0].table, visits[1].name] == ["Léa", "Léa's table", "Léa"]


@in_a_loop
async def test_enter_alone_keeps_the_accounts_name_for_good(tmp_path, visits):
    async with console(session_in(tmp_path), menu) as term:
        await term.press(ENTER)
        await term.until("What is your name?")
        await term.press(ENTER)
        await term.until("Play now")
        await term.press(ENTER)
        await term.until(lambda: len(visits) == 2)
    assert {intent.name for intent in visits} == {getpass.getuser()}


@in_a_loop
async def test_a_second_terminal_asks_who_is_there_rather_than_seat_one_key_twice(session, visits):
    elsewhere = Household(session.home.data)
    async with console(session, menu) as term:
        assert elsewhere.claim(elsewhere.add("Léa"))
        await term.type("join 127.0.0.1:1")
        await term.until("Léa is at a table in another terminal. Who is playing")
        await term.type("lea")
        assert "Type another name." in term.prose
        await term.type("Max")
        await term.until(lambda: visits)
    elsewhere.release()
    assert (visits[0].name, names(session)) == ("Max", ["Léa", "Max"])


@in_a_loop
async def test_people_are_added_and_renamed_and_their_keys_are_under_details(session):
    async with console(session, menu) as term:
        await term.press(DOWN * 3, ENTER)
        await term.type("add LEA")
        assert "Léa is already here" in term.prose
        await term.type("add Max")
        await term.type("name léa")
        assert "Someone else here is called Léa" in term.prose
        await term.type("name Maxime")
        assert fingerprint(session.person.key) not in term.text
        await term.type("details")
        assert f"Maxime: {fingerprint(session.person.key)}" in term.text
        await term.press(ESCAPE)
        await term.press(ESCAPE)
        assert "You are Maxime" in term.text
    assert names(session) == ["Léa", "Maxime"]


@in_a_loop
async def test_companions_come_along_to_play_alone_to_host_and_to_join(session, visits):
    async with console(session, menu) as term:
        await term.type("solo")
        await term.type("share")
        assert "look away" in term.prose
        await term.type("add Max")
        await term.press(ESCAPE)
        await term.type("start")
        await term.until("You are Léa with Max")
        await term.type("host")
        await term.press(ENTER)
        await term.until("Play now")
        await term.type("join 127.0.0.1:1")
        await term.until(lambda: len(visits) == 3)
    assert [(intent.name, intent.companions) for intent in visits] == [("Léa", ("Max",))] * 3


@in_a_loop
async def test_the_lesson_is_offered_at_the_first_launch_only(session):
    launch = partial(_first_menu, after_a_lesson=False)
    async with console(session, launch) as term:
        await term.until("Welcome!")
        await term.press(ENTER)
        await term.until(lambda: "Play now" not in term.text and "Rami" in term.text)
        await term.press(ESCAPE)
        await term.until("Play now")
        assert "Welcome!" not in term.text
    async with console(session, launch) as term:
        await term.until("Learn by playing")
        assert "Welcome!" not in term.text
