"""Importing a large part of the program in one piece."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # With Python's 700, a first frame is collected many times.


@contextmanager
def loading() -> Iterator[None]:
    with ExitStack() as afterwards:
        if sys.platform != "win32":
            # Ctrl-C must wait: msgspec swallows one while it loads, and then crashes the process.
            held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            afterwards.callback(signal.pthread_sigmask, signal.SIG_SETMASK, held)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.disable()  # Loading makes many objects and no garbage.
        afterwards.callback(gc.enable)
        yield
        gc.freeze()
