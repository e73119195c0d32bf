"""The full screen of games that are installed beside Tablée."""

import os

import pytest

from tablee_node import games
from tablee_node.intents import Solo
from tests.plugins import install, install_examples

from ..driver.players import table
from ..driver.terminal import DOWN, ENTER, ESCAPE, F1, RIGHT, console, in_a_loop

CAST = ("gaston", "odile", "expert", "random")


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    for folder in install_examples(tmp_path / "site").split(os.pathsep):
        monkeypatch.syspath_prepend(folder)
    games._entries.cache_clear()
    yield
    games._entries.cache_clear()


@in_a_loop
async def test_a_bare_game_is_played_with_the_keys_alone(session):
    async with console(session, Solo("Léa", "bazaar", CAST)) as term:
        for market in (1, 2):
            await term.until("▸[bid 0]")
            assert term.buttons == ["bid 0", "bid 1", "bid 2"]
            assert f"markets left {3 - market}" in term.prose
            assert "Stock" not in term.text
            await term.press(RIGHT, ENTER)
            await term.until("Bids closed 1, ")
            await term.until("Raise cards")
            first, second, _ = term.hand()
            await term.press("\x1b[H", " ", RIGHT, " ")
            (button,) = term.buttons
            assert set(button.split()) == {"sell", first, second}
            await term.press(ENTER)
            await term.until("[Next round]" if market == 1 else "[Rematch]")
            assert "Cards left" not in term.text
            if market == 1:
                await term.press(ENTER)
        await term.click("[Replay]")
        await term.until("Move 1 of")


@in_a_loop
async def test_a_game_with_no_hand_and_no_event_is_played_with_the_mouse(session):
    async with console(session, Solo("Léa", "ladder", ())) as term:
        await term.until("[guess higher]")
        assert "seen" in term.text
        await term.press(F1)
        assert "no written rules" in term.prose
        await term.press(ESCAPE)
        await term.click("[guess higher]")
        await term.until("Game over")
        assert ("You win" in term.text) == bool(table(term).progress.winners)


@in_a_loop
async def test_tricks_teaches_its_rule_gives_hints_and_ranks_the_highest_first(session):
    async with console(session, Solo("Léa", "tricks", CAST[:2], {"target": 1})) as term:
        for _ in range(5):
            await term.until(lambda: table(term) and table(term).view.moves)
            view, step = table(term).view, table(term).progress.step
            await term.until("Trumps")
            for card in {*view.hand} - {move.card for move in view.moves}:
                await term.type(card.lower())
                assert "You must follow the suit that was led." in term.text
            await term.press(DOWN, ENTER)
            await term.until(
                lambda: "Hint: play" in term.console.shell.base.sitting.feed.lines[-1].text
            )
            await term.press(ENTER)
            await term.until(lambda: table(term).progress.step > step)  # noqa: B023
        await term.until("A trick is a point")
        totals = [int(line.split()[-1]) for line in term.lines if " +" in line]
        assert totals == sorted(table(term).shown.state.totals, reverse=True)


@in_a_loop
async def test_a_crowd_leaves_room_for_the_board(session, tmp_path, monkeypatch):
    install(tmp_path / "more", crowd="bare_games:CROWD")
    monkeypatch.syspath_prepend(tmp_path / "more")
    games._entries.cache_clear()
    async with console(session, Solo("Léa", "crowd", ("random",) * 9)) as term:
        await term.until("▸[bid 0]")
        assert "markets left 2" in term.prose
        assert "+ 2 more players" in term.prose
