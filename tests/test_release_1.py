"""What was written against release 1 still runs: its examples, its manual's code and its names.

`samples/release_1` has its `examples/`, its list of public names, and every block of code of its
README and docs. `lan/test_release_1.py` finishes a game that it left.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tablee_cli import main
from tests.protocol.test_library import api

SAMPLES = Path(__file__).with_name("samples")
RELEASE = SAMPLES / "release_1"


def blocks(language):
    manual = (RELEASE / "manual.txt").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The present folder has what the examples need of a clone of release 1."""
    shutil.copytree(RELEASE / "examples", tmp_path / "examples")
    shutil.copytree(SAMPLES / "logs", tmp_path / "tests" / "samples" / "logs")
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    """In a process of its own, where `examples` is not today's."""
    options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": 120}
    done = subprocess.run([sys.executable, *arguments], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_name_stays_with_the_same_first_parameters():
    today = api()
    for line in (RELEASE / "api.txt").read_text(encoding="utf-8").splitlines():
        assert line in today or any(now.startswith(line.removesuffix(")") + ", ") for now in today)


def test_python_of_the_manual_runs(clone):
    last = "import examples.tricks; print(examples.tricks.__file__)"
    printed = python("-c", "\n".join([*blocks("python"), last]))
    assert "was caught and drew" in printed
    assert "take-first" in printed
    assert Path(printed.splitlines()[-1]).samefile("examples/tricks.py")


def test_example_game_and_character_run(clone):
    assert python("examples/tricks.py").startswith("finished")
    bots = ("--bots", "examples.thrifty:thrifty,gaston", "--rule", "target=1")
    played = json.loads(python("-m", "tablee_cli", "arena", *bots, "--games", "1", "--json"))
    assert sum(bot["wins"] for bot in played["bots"]) == 1


def test_commands_and_settings_of_the_manual_work(clone, capsys):
    """Its made-up names become those of the samples, and its arenas play one short game."""
    home = shutil.copytree(SAMPLES / "home", Path(os.environ["TABLEE_HOME"]))
    (home / "settings.toml").write_text(*blocks("toml"), encoding="utf-8")
    head = json.loads((SAMPLES / "logs" / "huit.verdict.json").read_bytes())["head"]
    ours = {"GAME": "huit", "FIRST,SECOND": "odile,random", "N": "1", "60": "1", "9f2c": "bffe"}
    ours |= {"sunday.tablee": "tests/samples/logs/huit.tablee", "41be 07aa 5d10 9f2c": head[:16]}
    short = {"arena": ["--rule", "target=1"], "play": ["--rule", "target=1"]}
    short["play"] += ["--auto", "gaston", "--pace", "0"]
    lines = [line for block in blocks("sh") for line in re.findall("^tablee (.*)", block, re.M)]
    assert len(lines) == 7
    for line in lines:
        words = [ours.get(word, word) for word in shlex.split(line, comments=True)]
        assert main(words + short.get(words[0], [])) == 0, line
        assert "settings.toml" not in capsys.readouterr().err

    assert main(["verify", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).keys() >= json.loads(*blocks("json")).keys()
