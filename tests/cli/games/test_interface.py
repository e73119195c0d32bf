"""The public interface for games: its names, and the page that documents them."""

import re
from pathlib import Path

import pytest

from tablee_cli import games

PAGE = (Path(__file__).parents[3] / "docs" / "games.md").read_text(encoding="utf-8")


def test_the_public_names_are_few_and_documented():
    assert games.__all__ == [
        "Board",
        "Plugin",
        "Policy",
        "Presenter",
        "Spread",
        "Traits",
        "Wording",
    ]
    assert [name for name in games.__all__ if f"`{name}" not in PAGE] == []


@pytest.mark.parametrize("base", [games.Presenter, games.Policy])
def test_every_member_to_override_is_on_the_page(base):
    members = [name for name in vars(base) if not name.startswith("_")]
    assert members
    assert [name for name in members if not re.search(rf"`{name}[`(]", PAGE)] == []
