"""Several revisions of one game live side by side, and none is loaded before it is needed."""

import pytest
from msgspec.structs import replace

from tablee_protocol import Option, Referee, UnknownGameError, verify
from tests.protocol.support import HUIT, RAMI, Table

# A change of rule: this revision has one option more, so neither takes the other's charters.
HUIT_2 = replace(HUIT, revision=2, options=(*HUIT.options, Option("jokers", 0, range(3))))


def then_a_broken_one(*games):
    yield from games
    raise ValueError("the next game cannot be loaded")


@pytest.fixture(scope="module", params=[HUIT, HUIT_2], ids=["first", "second"])
def table(request):
    return Table(request.param, 2, {"target": 1}).run()


@pytest.mark.parametrize("games", [(RAMI, HUIT, HUIT_2), (HUIT_2, HUIT, RAMI)])
def test_game_is_chosen_by_name_and_revision(table, games):
    assert Referee(table.charter, iter(games)).game is table.game
    assert verify(table.log, iter(games)).kind == "finished"


def test_another_revision_never_stands_in(table):
    others = [game for game in (HUIT, HUIT_2) if game is not table.game]
    others.append(replace(RAMI, revision=table.game.revision))
    with pytest.raises(UnknownGameError):
        Referee(table.charter, others)
    assert verify(table.log, others).reason == "unknown-game"


def test_no_game_is_read_after_the_first_that_matches(table):
    assert Referee(table.charter, then_a_broken_one(RAMI, table.game)).game is table.game
    assert verify(table.log, then_a_broken_one(RAMI, table.game)).kind == "finished"


def test_no_game_is_read_for_a_file_that_none_could_judge(table):
    assert verify(b"some text", then_a_broken_one()).reason == "not-a-log"
    with pytest.raises(UnknownGameError):
        Referee(replace(table.charter, format=2), then_a_broken_one())


def test_game_that_fails_to_load_is_not_taken_for_damage_to_the_log(table):
    with pytest.raises(ValueError, match="cannot be loaded"):
        verify(table.log, then_a_broken_one(RAMI))
