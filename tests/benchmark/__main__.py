"""Prints the figures of docs/figures.md. Run it on an idle machine.

    python -m tests.benchmark [PART ...]

`rules` compares with the `outside` extra if it is installed. `network` and `console` need Linux,
root and iproute2, for a private LAN.
"""

import argparse
import os
import platform

from . import console, cutting, dealing, homes, network, rules, verifying

PARTS = {
    "dealing": dealing,
    "cutting": cutting,
    "verifying": verifying,
    "rules": rules,
    "network": network,
    "console": console,
    "homes": homes,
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
    PARTS[name].run()
