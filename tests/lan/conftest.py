import json
import os
import subprocess
import sys
import time

import pytest

from tablee_node._storage.disk import RealDisk
from tablee_node._storage.seat_folder import SeatFolder

PATIENCE = 240


def wait_for(condition, what="", patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting {what() if callable(what) else what}"
        time.sleep(0.05)
    return found


class Computer:
    """One account on one host of the LAN, with one terminal."""

    def __init__(self, lan, number, folder, home=None):
        folder.mkdir()
        self.lan, self.number = lan, number
        self.home, self.copy, self._output = home or folder / "home", folder / "log", folder / "out"
        self.env = os.environ | {"TABLEE_HOME": str(self.home), "PYTHONUTF8": "1"}
        self.process = None

    def command(self, *arguments):
        return self.lan.on(
            self.number, sys.executable, "-m", "tablee_cli", "--lang", "en", *arguments
        )

    def start(self, *arguments, auto="gaston", pace=0):
        """Run a game command in the background; with no character, a person types."""
        player = ["--auto", auto] if auto else ["--plain"]
        timing = [] if arguments[0] == "watch" else ["--pace", pace]
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(
                self.command(*arguments, *player, *timing, "--log", self.copy),
                stdin=subprocess.DEVNULL if auto else subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=self.env,
            )
        return self

    def run(self, *arguments):
        return subprocess.run(
            self.command(*arguments),
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def type(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    @property
    def output(self):
        return self._output.read_text(encoding="utf-8", errors="replace")

    def says(self, text):
        wait_for(lambda: text in self.output, lambda: f"for {text!r} in:\n{self.output[-2000:]}")

    def log_size(self):
        return sum(log.stat().st_size for log in self.home.glob("games/*/game.tablee"))

    def seated(self):
        """Who sits once the seats have changed. Waiting on `verify` would keep a core busy."""
        folders = (SeatFolder(RealDisk(self.home), path.name) for path in self.home.glob("games/*"))
        return [player.name for folder in folders for player in folder.players() or ()]

    def is_playing(self, beyond=36_000):
        """Wait until the log is longer than a deal for three."""
        wait_for(lambda: self.log_size() > beyond, lambda: f"for a game:\n{self.output[-2000:]}")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def exit_code(self):
        wait_for(
            lambda: self.process.poll() is not None, lambda: f"for the end:\n{self.output[-2000:]}"
        )
        assert "Traceback" not in self.output
        return self.process.returncode


@pytest.fixture
def computers(lan, tmp_path):
    found = [Computer(lan, number, tmp_path / f"host{number}") for number in (1, 2, 3, 4)]
    yield found
    for computer in found:
        if computer.process:
            computer.kill()


def end_alike(*computers):
    """All exit 0 with the same bytes, which verify. Returns the verdict."""
    assert [c.exit_code() for c in computers] == [0] * len(computers), computers[0].output[-2000:]
    assert len({computer.copy.read_bytes() for computer in computers}) == 1
    verdict = computers[0].json("verify", computers[0].copy)
    assert verdict["verdict"] == "finished"
    return verdict
