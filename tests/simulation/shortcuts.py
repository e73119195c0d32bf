"""What the simulation changes in the program: it adds two games, and remembers pure checks."""

from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint
from unittest.mock import patch

from tablee_node import games
from tests.remembered import remembered_checks

from . import tiny_games


@contextmanager
def shortcuts():
    tiny = [
        EntryPoint(name, f"{tiny_games.__name__}:{name.upper()}", games.GROUP)
        for name in ("race", "knockout")
    ]
    installed = [*games._entries(), *tiny]
    with (
        patch.object(games, "_entries", lambda: installed),
        patch.object(games, "find", cache(games.find)),
        remembered_checks(),
    ):
        yield
