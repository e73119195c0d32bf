"""What a program is told when the table moves faster than it does, from exact positions."""

import asyncio

import pytest

from tablee_node import NodeError
from tablee_node._api.live_table import at_table
from tablee_protocol import Conviction
from tablee_protocol.huit import Draw
from tests.cli.driver.terminal import absent, huit, in_a_loop


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


@in_a_loop
async def test_a_turn_that_has_gone_by_is_not_offered_and_a_late_move_is_dropped():
    stage = huit("3H 4H 5H 6H", "9H 10H QH KH")
    async with at_table(stage, None) as table:
        first = await anext(table)
        stage.move({0: first.moves[0]})
        await settle()
        table.play(first.moves[0])
        assert stage.moves == []

        for _ in range(3):  # The other seat, this one, and the other again.
            stage.move(
                {seat: stage.position.view(seat).moves[0] for seat in stage.position.awaiting}
            )
        await settle()
        updates = [await anext(table) for _ in range(4)]
        assert [bool(update.moves) for update in updates] == [False, False, False, True]
        assert all(update.events for update in updates)


@in_a_loop
async def test_a_move_is_asked_once_unless_the_node_asks_anew():
    stage = huit("3C 4S", "3D 4C")
    stage.send = stage.sent.append  # The move is on its way to the node.
    async with at_table(stage, None) as table:
        table.play((await anext(table)).moves[0])
        stage.report(absent=absent(1))
        assert (await anext(table)).moves == ()

        stage.report(own=None)  # As when the table stops for a change that comes to nothing.
        stage.report()
        await settle()
        assert [(await anext(table)).moves for _ in range(2)] == [(), (Draw(),)]


@in_a_loop
async def test_a_game_that_a_cheat_stops_ends_in_an_error():
    stage, caught = huit("3H 4S", "3C 4C"), Conviction(1, 7, "must-play")
    stage.report(conviction=caught, absent=absent(1))
    async with at_table(stage, 0.01) as table:
        assert [(await anext(table)).conviction for _ in range(2)] == [None, caught]
        with pytest.raises(NodeError, match="cheated: must-play"):
            await anext(table)
