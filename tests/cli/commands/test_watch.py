"""`tablee watch` in a script."""

import os
import subprocess

import pytest

from tests.lan.conftest import wait_for

from ..support import COMMAND


@pytest.mark.lan
def test_a_spectator_with_no_input_stays_to_the_end(lan, english, tmp_path):
    def start(host, line):
        with (tmp_path / f"out{host}").open("wb") as output:
            return subprocess.Popen(
                lan.on(host, *COMMAND, *line.split(), "--log", tmp_path / f"log{host}"),
                env=os.environ | {"TABLEE_HOME": str(tmp_path / f"home{host}")},
                stdin=subprocess.DEVNULL,
                stdout=output,
            )

    player, seen = "--auto expert --pace 0", (tmp_path / "out2").read_bytes
    running = [start(1, f"host --players 2 --rule target=1 {player}"), start(2, "watch 192.0.2.1")]
    try:
        wait_for(lambda: b"You are watching" in seen(), seen)
        running.append(start(3, f"join 192.0.2.1 {player}"))
        assert [process.wait(60) for process in running] == [0, 0, 0]
    finally:
        for process in running:
            process.kill()
            process.wait()
    assert b"Game over" in seen()
    assert (tmp_path / "log2").read_bytes() == (tmp_path / "log1").read_bytes()
