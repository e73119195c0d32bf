"""Importing: a large part of the program in one piece, or a slow library once it is needed."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from types import ModuleType


@contextmanager
def loading() -> Iterator[None]:
    with ExitStack() as afterwards:
        if sys.platform != "win32":
            # Ctrl-C must wait: msgspec swallows one while it loads, and then crashes the process.
            held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            afterwards.callback(signal.pthread_sigmask, signal.SIG_SETMASK, held)
        gc.disable()  # Loading makes many objects and no garbage.
        afterwards.callback(gc.enable)
        yield
        gc.freeze()


def on_first_use(name: str) -> ModuleType:
    """A library that most commands never use, and that would delay them all."""
    stand_in = ModuleType(name)
    vars(stand_in)["__getattr__"] = lambda attribute: getattr(import_module(name), attribute)
    return stand_in
