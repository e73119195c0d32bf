"""Installing games beside Tablée's own, for the length of a test."""

import pytest

from tablee_node import games


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Each call replaces the entry points of one scratch distribution."""
    folder = tmp_path / "site" / "scratch-0.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Name: scratch\nVersion: 0\n")
    monkeypatch.syspath_prepend(folder.parent)

    def install(**references):
        lines = [f"{name} = {reference}" for name, reference in references.items()]
        (folder / "entry_points.txt").write_text("\n".join([f"[{games.GROUP}]", *lines]))
        games._entries.cache_clear()

    yield install
    games._entries.cache_clear()
