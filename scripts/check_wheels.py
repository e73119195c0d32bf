"""Check that a player needs no compiler: `python scripts/check_wheels.py [PYPROJECT]`.

pip takes the newest version that is allowed, and compiles it if it has no wheel. So this resolves
the dependencies as pip would on each platform, and then asks for a wheel of exactly those versions.
It needs uv, which reads markers for a platform other than the one that it runs on.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from uv import find_uv_bin

UV = find_uv_bin()  # Before any thread: it reads sysconfig, whose first use is not thread-safe.
PYTHONS = ["3.11", "3.15"]  # The oldest that is supported, and the newest that is released.
PLATFORMS = {
    "Windows x64": "x86_64-pc-windows-msvc",
    "Intel Mac": "x86_64-apple-darwin",
    "Apple-silicon Mac": "aarch64-apple-darwin",
    "64-bit Raspberry Pi OS": "aarch64-manylinux_2_36",
    "Linux x64": "x86_64-manylinux_2_28",
}
OLDEST_MACOS = "11.0"
# It has no wheel for Intel Macs, but its compiled part is optional, which `main` checks too.
PURE_FALLBACK = "zeroconf"


def uv(*arguments: str, given: str = "", **variables: str) -> str:
    return subprocess.run(
        [UV, "--quiet", *arguments],
        input=given,
        env=os.environ | variables,
        check=True,
        capture_output=True,
        encoding="utf-8",
    ).stdout


def versions_with_wheels(pyproject: Path, platform: str, python: str) -> list[str]:
    """What pip would install there. Raises if one of them would have to be compiled."""
    resolve = ["pip", "compile", "--no-header", "--no-annotate"]
    resolve += ["--python-platform", PLATFORMS[platform], "--python-version", python]
    pins = uv(*resolve, str(pyproject), MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS)
    wheels_only = ["--only-binary", ":all:", "--no-binary", PURE_FALLBACK]
    uv(*resolve, *wheels_only, "-", given=pins, MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS)
    return pins.split()


def build_without_a_compiler(pin: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        from_source = ["--no-cache", "--no-deps", "--no-binary", PURE_FALLBACK, pin]
        uv("pip", "install", "--target", folder, *from_source, CC="false", CXX="false")


def main(pyproject: Path) -> int:
    pins, faults = set(), []
    with ThreadPoolExecutor(len(PYTHONS) * len(PLATFORMS)) as pool:
        resolutions = {
            target: pool.submit(versions_with_wheels, pyproject, *target)
            for target in product(PLATFORMS, PYTHONS)
        }
    for (platform, python), resolution in resolutions.items():
        try:
            pins.update(resolution.result())
        except subprocess.CalledProcessError as error:
            faults.append(f"{platform}, Python {python}:\n{error.stderr}")
    for pin in pins:
        if pin.startswith(f"{PURE_FALLBACK}=="):
            try:
                build_without_a_compiler(pin)
            except subprocess.CalledProcessError as error:
                faults.append(f"{pin}, built without a compiler:\n{error.stderr}")
    print("\n".join(faults) or f"No compiler is needed on any of {len(resolutions)} targets.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "pyproject.toml")
    )
