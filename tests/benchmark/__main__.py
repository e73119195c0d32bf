"""Prints the figures of docs/figures.md. On an idle machine it takes less than ten minutes.

Each target is a ratio of CPU times within the run. `resuming`, `starting`, `console` and `network`
need Linux, and all but the first need root and iproute2, for a private LAN. `rules` compares with
the `outside` extra if it is installed. To compare with release 1, install it beside this one:

    git worktree add ../release-1 6011a50
    python3 -m venv ../release-1/.venv && ../release-1/.venv/bin/pip install -e ../release-1
    python -m tests.benchmark --release-1 ../release-1/.venv/bin/python
"""

import argparse
import os
import platform
import time
from pathlib import Path

from tests.private_lan import NoLanError

from . import console, cutting, dealing, homes, network, resuming, rules, starting, verifying

PARTS = {
    "dealing": dealing.run,
    "cutting": cutting.run,
    "verifying": verifying.run,
    "resuming": resuming.run,
    "starting": lambda: starting.run(released),
    "console": lambda: console.run(released),
    "homes": homes.run,
    "rules": rules.run,
    "network": network.run,
}

parser = argparse.ArgumentParser(
    "python -m tests.benchmark", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
parser.add_argument("--release-1", type=Path, metavar="PYTHON", help="a Python that has release 1")
arguments = parser.parse_args()
chosen = arguments.parts or list(PARTS)
if unknown := [name for name in chosen if name not in PARTS]:
    parser.error(f"no part is called {unknown[0]}; choose among {', '.join(PARTS)}")
released = arguments.release_1 and arguments.release_1.absolute().with_name("tablee")
if released and not released.is_file():
    parser.error(f"there is no {released}; install release 1 as --help shows")

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in chosen:
    print(f"\n{name}", flush=True)
    start = time.monotonic()
    try:
        PARTS[name]()
    except NoLanError as error:
        print(f"  Not measured: {error}")
    print(f"  ({time.monotonic() - start:.0f} s)")
