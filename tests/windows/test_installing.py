"""The README's command for Windows. Like a player, this fetches the libraries with pip."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ..lan.conftest import PATIENCE
from .conftest import WINE

pytestmark = pytest.mark.windows
ROOT = Path(__file__).parents[2]


def readme_steps():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"```powershell\n(.*)\n```", readme)
    # PowerShell 5.1 does not run under Wine, so cmd runs the steps. Plain words mean the same to
    # both, which is not so of `&&`, quotes or variables.
    assert re.fullmatch(r"[\w .\\;-]+", command)
    return command.split("; ")


def test_the_readmes_command_installs_and_plays_in_an_accented_folder(tmp_path, wine_env):
    clone = tmp_path / "Léa Noël" / "tablee"
    for layer in ("protocol", "node", "cli"):
        shutil.copytree(ROOT / layer, clone / layer)
    for name in ("README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    (clone / "py.bat").write_text("@python %*")  # Only python.org's installer brings `py`.

    *installing, tablee = readme_steps()
    playing = f"{tablee} play --auto expert --bots 1 --pace 0 --rule target=1"
    for step in (*installing, playing, f"{tablee} verify"):
        done = subprocess.run(
            [*WINE, "run", "cmd.exe", "/c", *step.split()],
            cwd=clone,
            env=wine_env,
            input=b"",
            capture_output=True,
            timeout=2 * PATIENCE,
        )
        assert done.returncode == 0, (step, done.stdout, done.stderr)
    assert len(list(tmp_path.glob("home/games/*/game.tablee"))) == 1
