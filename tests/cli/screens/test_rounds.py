"""Whole rounds on real nodes, secretly dealt, by keys, by mouse and by typing."""

from random import Random

import pytest
from msgspec.structs import replace

from tablee_node import characters
from tablee_node.commands import Play
from tablee_node.intents import Solo
from tablee_protocol import huit, rami

from ..driver.players import by_keys, by_mouse, by_typing, hosting, joining, table
from ..driver.terminal import ENTER, ESCAPE, RIGHT, console, in_a_loop

WAYS = pytest.mark.parametrize("way", [by_keys, by_mouse, by_typing])


async def play_a_round(terms, way, choose):
    """Make on the screen each move that is chosen, and check that it is the one that is sent."""
    answered, sent = set(), []

    def asked():
        tables = [table(term) for term in terms]
        if all(t and t.progress.rounds for t in tables):
            return "over"
        if (
            all(tables)
            and len({t.progress.step for t in tables}) == 1
            and tables[0].progress.step not in answered
        ):
            for term, seen in zip(terms, tables, strict=True):
                if seen.view.moves and not seen.progress.rounds and (move := choose(seen.view)):
                    return term, move
        return None

    for term in terms:
        await term.until(lambda: table(term))  # noqa: B023
        sitting = term.console.shell.base.sitting
        sitting.send = lambda command, send=sitting.send: (sent.append(command), send(command))
    while (turn := await terms[0].until(asked)) != "over":
        term, move = turn
        step = term.stage.progress.step
        answered.add(step)
        await term.drawn()
        await way(term, move)
        assert sent[-1:] == [Play(move, step)], term.text


@WAYS
@in_a_loop
async def test_a_game_of_le_huit_with_a_catch_and_a_late_carte(tmp_path, monkeypatch, way):
    monkeypatch.setattr("tablee_node._core.game.local_seats.CALL_WINDOW", 600)
    adviser, rng, told = characters.load("zephyr", huit.HUIT), Random(0), set()

    def choose(view):
        """Nobody calls in time. The first slip is caught, and the others are mended."""
        if view.state.phase != "window":
            move = adviser(view, rng)
            return replace(move, carte=False) if isinstance(move, huit.Play) else move
        caught = any(isinstance(event, huit.Caught) for event in view.history)
        call = huit.Carte() if caught else huit.Catch()
        return call if call in view.moves else None

    async def way_and_read(term, move):
        await way(term, move)
        if sentence := {huit.Catch(): "You catch", huit.Carte(): "just in time"}.get(move):
            lines = term.console.shell.base.sitting.feed.lines
            await term.until(lambda: any(sentence in line.text for line in lines))
            told.add(move)

    async with (
        hosting(tmp_path, players=2, rules={"target": 1}) as lea,
        joining(tmp_path, lea) as max_,
    ):
        await play_a_round([lea, max_], way_and_read, choose)
        assert told == {huit.Catch(), huit.Carte()}
        for term in (lea, max_):
            await term.until("[Rematch]")
            assert "Round verified" in term.text
            assert lea.stage.progress.head.hex() not in term.text
            await term.click("[Details]")
            await term.until(lambda: lea.stage.progress.head.hex() in term.text)  # noqa: B023
            await term.press(ESCAPE)
            await term.press(RIGHT)
        assert sorted("You win the game!" in term.text for term in (lea, max_)) == [False, True]
        await lea.press(ENTER)
        await max_.until("Only you are left to answer.")
        await max_.press(ENTER)
        for term in (lea, max_):
            await term.until("A rematch! Everyone starts from zero.")


@WAYS
@in_a_loop
async def test_a_round_of_rami_its_replay_and_the_next_deal(session, way):
    adviser, rng = characters.load("zephyr", rami.RAMI), Random(0)
    async with console(session, Solo("Léa", "rami", ("gaston",), {"target": 1000})) as term:
        await play_a_round([term], way, lambda view: adviser(view, rng))
        await term.until("Round verified")
        await term.until("[Next round]")
        assert "Buy-backs" in term.text
        await term.click("[Replay]")
        await term.until("Move 1 of")
        await term.press(RIGHT)
        assert "Move 2 of" in term.text
        await term.type("close")
        await term.type("next")
        await term.until("Round 2")
