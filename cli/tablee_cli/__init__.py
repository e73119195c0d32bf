"""The `tablee` command."""

from collections.abc import Sequence

from ._loading import loading

__all__ = ["main"]

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's own, and return its exit code."""
    try:
        with loading():
            from ._main import run  # Here, so that Ctrl-C is quiet while the program loads too.
        return run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
