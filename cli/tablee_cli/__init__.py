"""The `tablee` command."""

import gc
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

__all__ = ["main"]

_INTERRUPTED = 130


@contextmanager
def _loading() -> Iterator[None]:
    with ExitStack() as afterwards:
        if sys.platform != "win32":
            # Ctrl-C must wait: msgspec swallows one while it loads, and then crashes the process.
            held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            afterwards.callback(signal.pthread_sigmask, signal.SIG_SETMASK, held)
        gc.disable()  # Loading makes many objects and no garbage.
        afterwards.callback(gc.enable)
        yield
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's own, and return its exit code."""
    try:
        with _loading():
            from ._main import run  # Here, so that Ctrl-C is quiet while the program loads too.
        return run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
