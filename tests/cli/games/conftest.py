"""Games that are installed in this very process."""

import sys
from itertools import count
from types import ModuleType

import pytest

from tablee_node import games
from tests.plugins import install


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Each call replaces the games that are installed beside Tablée's own."""
    path, calls = list(sys.path), count()

    def forget():
        games._entries.cache_clear()
        games._load.cache_clear()

    def offer(**objects):
        module, folder = ModuleType("offered"), tmp_path / f"site{next(calls)}"
        vars(module).update(objects)
        install(folder, **{name: f"offered:{name}" for name in objects})
        monkeypatch.setitem(sys.modules, "offered", module)
        monkeypatch.setattr(sys, "path", [str(folder), *path])
        forget()
        return folder

    yield offer
    forget()
