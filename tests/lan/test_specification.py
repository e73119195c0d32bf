"""A guest that was written from the specification starts a game with a real host."""

import subprocess
import sys
from pathlib import Path

import pytest

from .conftest import PATIENCE

pytestmark = pytest.mark.lan


def test_a_stranger_is_let_in_and_agrees_to_a_charter(computers, lan):
    host = computers[0].start("host", "--players", 2, "--name", "Léa")
    host.says("192.0.2.1")
    guest = (sys.executable, "-m", "tests.protocol.specification.stranger_node", "192.0.2.1")
    root = Path(__file__).parents[2]
    done = subprocess.run(lan.on(2, *guest), capture_output=True, timeout=PATIENCE, cwd=root)
    assert done.returncode == 0, done.stderr.decode()
    (folder,) = host.home.glob("games/*")
    assert folder.name.startswith(done.stdout.decode()[:16])
