"""A home full of games: the CPU time to the menu, and that of the standings."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from tablee_node._storage.checksums import with_checksum
from tablee_node._storage.disk import RealDisk
from tablee_node._storage.seat_folder import SeatFolder, folder_name

from .measure import show

SAMPLE = Path(__file__).parents[1] / "samples" / "home"
FINISHED, UNFINISHED = "bffeb0e3f2cfc652-a9bfe829", "b40bd9d30984f9db-a9bfe829"
RUNS = 9


def fill(home, model, count):
    """Store so many games like that one, as release 1 would have, each with an id of its own."""
    shutil.copytree(SAMPLE / "identity", home / "identity")
    record = SeatFolder(RealDisk(SAMPLE), model).record()
    shared = shutil.copytree(SAMPLE / "games" / model, home / "model")
    first, *others = record.charter.players
    for number in range(count):
        players = (replace(first, nonce=number.to_bytes(32)), *others)
        charter = replace(record.charter, players=players)
        folder = home / "games" / folder_name(charter.id, first.key)
        folder.mkdir(parents=True)
        (folder / "secret").write_bytes(with_checksum(replace(record, charter=charter)))
        for file in shared.iterdir():
            if file.name == "status":
                shutil.copy(file, folder)
            elif file.name != "secret":  # Only the log's first record is read, if any.
                (folder / file.name).hardlink_to(file)
    return home


def children_cpu():
    import resource  # Windows has none, and runs the other parts.

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cpu_of(home, *arguments, shows):
    """The CPU seconds of a whole command, which has no input and only loopback for a network."""
    env = os.environ | {"TABLEE_HOME": str(home)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program is compiled once.
    command = [sys.executable, "-m", "tablee_cli", "--lang", "en", *arguments]
    before = children_cpu()
    done = subprocess.run(command, env=env, input=b"quit\n", capture_output=True, check=True)
    after = children_cpu()
    assert shows.encode() in done.stdout, done.stdout
    return after - before


def menu(home, is_first):
    if is_first:
        (home / "identity" / "names").unlink(missing_ok=True)
    return cpu_of(home, "--plain", "--interface", "127.0.0.1", shows="Play now")


def compare_menus(what, one, many, is_first):
    """The two alternate, and the best run of each is kept: a busy machine only adds time."""
    pairs = [(menu(one, is_first), menu(many, is_first)) for _ in range(RUNS)]
    small, large = map(min, zip(*pairs, strict=True))
    figure = f"{large:.3f} s against {small:.3f} s with one, {large / small - 1:+.0%}"
    show(what, figure, "within 20%", large < 1.2 * small)


def run():
    with TemporaryDirectory() as scratch:
        for kind, model in (("finished", FINISHED), ("unfinished", UNFINISHED)):
            one, many = (fill(Path(scratch, f"{kind}{n}"), model, n) for n in (1, 5000))
            compare_menus(f"menu, 5,000 {kind} games", one, many, is_first=False)
            compare_menus("  at the first launch after release 1", one, many, is_first=True)
        home = fill(Path(scratch, "standings"), FINISHED, 500)
        runs = [cpu_of(home, "standings", shows="500 finished games") for _ in range(RUNS)]
        figure = f"{runs[0]:.2f} s at first, {min(runs):.2f} s at best"
        show("standings over 500 games", figure, "under 1 s", runs[0] < 1)
