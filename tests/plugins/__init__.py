"""Games to install beside Tablée in a test, and the means to do so."""

import os
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
TRICKS = HERE.parents[1] / "examples" / "tricks"


def install(folder, **entry_points):
    """Make a package's metadata in the folder, and return the PYTHONPATH that finds it."""
    metadata = folder / "some_games-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: some-games\nVersion: 1.0\n")
    lines = [f"{name} = {reference}" for name, reference in entry_points.items()]
    (metadata / "entry_points.txt").write_text("\n".join(["[tablee.games]", *lines]))
    return os.pathsep.join(map(str, (folder, HERE, TRICKS)))


def install_examples(folder):
    """Tricks as its own package declares it, and the two bare games."""
    project = tomllib.loads((TRICKS / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    bare = {"bazaar": "bare_games:BAZAAR", "ladder": "bare_games:LADDER"}
    return install(folder, **project["entry-points"]["tablee.games"], **bare)
