"""What the public names load, and their manual."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import tablee_node
from tablee_node.errors import ProgramReason, Reason

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "node.md").read_text(encoding="utf-8")

BOTH_GAMES = """
import asyncio, sys, tablee_node
async def main():
    for game in ("huit", "rami"):
        here = dict(interface="127.0.0.1", port=0, zeroconf=False, pace=0)
        async with tablee_node.host("Léa", game, players=2, characters=["expert"], **here) as table:
            played = 0
            while played < 3:
                if moves := (await anext(table)).moves:
                    table.play(moves[0])
                    played += 1
asyncio.run(main())
for name in tablee_node.__all__:
    getattr(tablee_node, name)
"""


def loaded_by(program):
    command = [sys.executable, "-c", f"{program}\nprint(*sys.modules)"]
    return set(subprocess.check_output(command, text=True, timeout=120).split())


def test_importing_the_package_loads_nothing_else():
    loaded = loaded_by("import sys, tablee_node")
    assert {name for name in loaded if name.startswith("tablee")} == {"tablee_node"}
    assert "asyncio" not in loaded


def test_playing_either_game_loads_no_console():
    loaded = loaded_by(BOTH_GAMES)
    assert {"tablee_cli.games.huit", "tablee_cli.games.rami"} <= loaded
    assert "prompt_toolkit" not in loaded


@pytest.mark.parametrize(("name", "longest"), [("robot", 15), ("scoreboard", 20)])
def test_the_manual_shows_each_example_whole(name, longest):
    source = (ROOT / "examples" / f"{name}.py").read_text(encoding="utf-8")
    assert f"```python\n{source}```" in MANUAL
    assert len(source.splitlines()) <= longest


def test_the_manual_lists_exactly_the_public_names():
    listed = MANUAL.split("## The public names")[1].split("\n\n")[1]
    assert sorted(re.findall(r"`(\w+)`", listed)) == sorted(tablee_node.__all__)


def test_the_manual_has_every_argument_attribute_and_reason():
    values = [getattr(tablee_node, name) for name in tablee_node.__all__]
    words = {*get_args(Reason), *get_args(ProgramReason)}
    for value in values:
        assert value.__doc__
        words |= set(
            inspect.signature(value).parameters if inspect.isfunction(value) else vars(value)
        )
    said = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", MANUAL))))
    assert {word for word in words if word[0] != "_"} - said == set()
