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


def test_what_a_package_fills_in_keeps_its_names_and_their_order():
    assert games.Plugin.__struct_fields__ == ("game", "policy", "presenter", "texts")
    assert games.Spread.__struct_fields__ == ("label", "text", "owner", "cards", "note")
    assert " ".join(games.Board.__struct_fields__) == (
        "to_play stock top_label top demand alert corner direction spreads alarming_hand"
    )


def test_the_public_methods_of_the_wording_are_on_the_page():
    public = re.findall(r"`(\w+)`", games.Wording.__doc__.rpartition("Only")[2])
    assert public == ["text", "says", "name", "card", "cards", "the", "suit"]
    assert all(hasattr(games.Wording, name) and f"`{name}(" in PAGE for name in public)


@pytest.mark.parametrize("base", [games.Presenter, games.Policy])
def test_every_member_to_override_is_on_the_page(base):
    members = [name for name in vars(base) if not name.startswith("_")]
    assert members
    assert [name for name in members if not re.search(rf"`{name}[`(]", PAGE)] == []
