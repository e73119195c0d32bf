"""This release and release 1, ready to be run by one Python with the same libraries."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

OURS = Path(__file__).parents[2]
RELEASE_1 = "6011a50"
LAYERS = ("protocol", "node", "cli")


class NoReleaseError(Exception):
    """This copy of the project does not hold the commit of release 1."""


@contextmanager
def both_releases():
    """Gives the folder of each one's source, ours first."""
    with TemporaryDirectory() as folder:
        git = ["git", "-C", OURS, "archive", RELEASE_1, *LAYERS]
        archive = subprocess.run(git, capture_output=True, check=False)
        if archive.returncode:
            raise NoReleaseError(f"it needs a full clone, with the commit {RELEASE_1}")
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield OURS, Path(folder)
