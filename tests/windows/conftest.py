"""Windows computers, made of Wine and Windows' own CPython."""

import os
import subprocess
from pathlib import Path

import pytest

from ..lan.conftest import Computer

WINE = ["bash", str(Path(__file__).parents[1] / "wine.sh")]


class WindowsComputer(Computer):
    """A host of the LAN that runs Windows, with the code page of Western Europe."""

    def __init__(self, lan, number, folder, wine_env):
        super().__init__(lan, number, folder)
        self.env = wine_env | {"TABLEE_HOME": f"Z:{self.home}"}

    def command(self, *arguments):
        tablee = [*WINE, "python", "-m", "tablee_cli", "--lang", "en"]
        return self.lan.on(self.number, *tablee, *arguments)


@pytest.fixture
def wine_env(tmp_path):
    """The environment of a Windows that is this test's own."""
    env = os.environ | {"WINEPREFIX": str(tmp_path / "prefix")}
    env.pop("PYTHONUTF8", None)
    yield env
    subprocess.run([*WINE, "stop"], env=env, check=True)


@pytest.fixture
def windows(lan, tmp_path, wine_env):
    computer = WindowsComputer(lan, 1, tmp_path / "Léa", wine_env)
    yield computer
    if computer.process:
        computer.kill()


@pytest.fixture
def linux(lan, tmp_path):
    computer = Computer(lan, 2, tmp_path / "Max")
    yield computer
    if computer.process:
        computer.kill()
