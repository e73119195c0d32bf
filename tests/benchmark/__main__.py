"""Prints the figures of docs/figures.md. On an idle machine it takes less than ten minutes.

Each target is a ratio of CPU times within the run. `resuming`, `starting`, `console` and `network`
need Linux, and all but the first need root and iproute2, for a private LAN. `rules` compares with
the `outside` extra if it is installed. Release 1 is taken from git.
"""

import argparse
import os
import platform
import time

from tests.private_lan import NoLanError

from . import console, cutting, dealing, homes, network, resuming, rules, starting, verifying
from .releases import NoReleaseError

PARTS = {
    "dealing": dealing.run,
    "cutting": cutting.run,
    "verifying": verifying.run,
    "resuming": resuming.run,
    "starting": starting.run,
    "console": console.run,
    "homes": homes.run,
    "rules": rules.run,
    "network": network.run,
}

parser = argparse.ArgumentParser(
    "python -m tests.benchmark", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := [name for name in chosen if name not in PARTS]:
    parser.error(f"no part is called {unknown[0]}; choose among {', '.join(PARTS)}")

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in chosen:
    print(f"\n{name}", flush=True)
    start = time.monotonic()
    try:
        PARTS[name]()
    except (NoLanError, NoReleaseError) as error:
        print(f"  Not measured: {error}")
    print(f"  ({time.monotonic() - start:.0f} s)")
