"""The examples of docs/node.md, as they are, at a table that the command hosts."""

import subprocess
import sys
from pathlib import Path

import pytest

from .conftest import PATIENCE

pytestmark = pytest.mark.lan

EXAMPLES = Path(__file__).parents[2] / "examples"

CHOOSING = """
import asyncio, tablee_node
async def collect(browser):
    return [tables async for tables in browser]
async def main():
    async with tablee_node.host("Zoé", "rami", players=2, table="Cuisine"):
        async with tablee_node.TableBrowser() as browser:
            lists = asyncio.create_task(collect(browser))
            async for tables in browser:
                if len(tables) == 2:
                    break
            await asyncio.sleep(0)
        assert (await lists)[-1] == tables == browser.tables
        try:
            async with tablee_node.watch():
                pass
        except tablee_node.NodeError as error:
            print(error)
        (other,) = [table for table in await tablee_node.list_tables(wait=1) if table.host != "Zoé"]
        async with tablee_node.watch(other):
            print(other.game, other.addresses[0])
asyncio.run(main())
"""


def start(computer, *arguments):
    command = computer.lan.on(computer.number, sys.executable, *arguments)
    computer.process = subprocess.Popen(
        command, env=computer.env, stdout=subprocess.PIPE, encoding="utf-8"
    )


def lines_of(computer):
    printed, _ = computer.process.communicate(timeout=PATIENCE)
    assert computer.process.returncode == 0
    computer.process = None
    return printed.splitlines()


def test_the_robot_plays_a_whole_game_and_the_scoreboard_follows_it(computers):
    lea, robot, board, zoe = computers
    table = ("--players", 2, "--rule", "target=1", "--table", "Salon")
    lea.start("host", *table, "--name", "Léa")
    start(zoe, "-c", CHOOSING)
    assert lines_of(zoe) == ["several-tables: Cuisine, Salon", "huit 192.0.2.1:7878"]

    start(board, EXAMPLES / "scoreboard.py")
    lea.says("Scoreboard")
    start(robot, EXAMPLES / "robot.py")
    played, shown = lines_of(robot), lines_of(board)

    assert lea.exit_code() == 0
    verdict = robot.json("verify")
    assert verdict["verdict"] == "finished"
    names = [seat["name"] for seat in verdict["seats"]]
    assert names == ["Léa", "Robot"]
    assert played == shown[-1:] == ["Won by " + " and ".join(names[n] for n in verdict["winners"])]
    assert shown[:-1] == ["Léa 0   Robot 0", "Léa {}   Robot {}".format(*verdict["totals"])]
