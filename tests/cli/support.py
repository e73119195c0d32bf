"""Running the command, in this process or in its own, and logs to run it on."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tablee_cli.games import Wording
from tablee_cli.games._plugin import plugin_named
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI

GAMES = {"huit": HUIT, "rami": RAMI}
SAMPLES = Path(__file__).parents[1] / "samples"
LOGS = SAMPLES / "logs"
COMMAND = [sys.executable, "-m", "tablee_cli"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def said(self):
        """All that was printed, as one line."""
        return " ".join(f"{self.out} {self.err}".split())


def words_for(game, t, *more, **options):
    """A wording that has the texts of the game of that name."""
    return Wording(plugin_named(game).translator(t), *more, **options)


def spawn(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | (env or {}), check=False, **options)


def recorded(name):
    """The verdict that is on record for a sample log."""
    return json.loads((LOGS / f"{name}.verdict.json").read_text(encoding="utf-8"))


def altered(name, folder, change):
    path = folder / "altered.tablee"
    path.write_bytes(change((LOGS / f"{name}.tablee").read_bytes()))
    return path


def flipped(log):
    return log[:-1] + bytes([log[-1] ^ 1])
