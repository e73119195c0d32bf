"""The `tablee` command. Only `main` and the package `games` are public."""

from collections.abc import Sequence

from ._loading import loading

__all__ = ["main"]

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's own, and return its exit code."""
    try:
        with loading():
            from ._main import run
        return run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
