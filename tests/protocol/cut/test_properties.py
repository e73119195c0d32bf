"""Each game is cut at each kind of step, once and twice: no card is lost, and the game ends."""

from itertools import cycle, product

import pytest

from .random_games import FIRST, HUIT, RAMI, SECOND, TRICKS, cut_game


def named(value):
    return getattr(value, "name", value)


def reached(game, seats, first, second=None):
    """The seatings of the first seeded game that comes to those moments."""
    return next(filter(None, (cut_game(game, seats, first, second, seed) for seed in range(9))))


@pytest.mark.parametrize(
    ("game", "moment"), [(game, moment) for game in FIRST for moment in FIRST[game]], ids=named
)
def test_game_ends_with_all_its_cards_wherever_someone_leaves(game, moment):
    (change,) = reached(game, 3 if moment in ("window", "turn") else 2, moment)
    assert change.afresh == (moment == "first deal")


# The longer run of `random_games` has every pair of moments for every game.
@pytest.mark.parametrize(
    ("game", "kind"),
    [*product([TRICKS], SECOND), *zip(cycle([RAMI, HUIT]), SECOND)],
    ids=named,
)
def test_game_ends_with_all_its_cards_wherever_a_second_player_leaves(game, kind):
    first, second = reached(game, 2, "turn" if game is TRICKS else "draw", kind)
    assert first.round == second.round == 1
    assert set(first.cut.stock) >= set(second.cut.stock) or kind == "open"


def test_game_of_two_packs_ends_with_all_its_cards():
    (change,) = reached(HUIT, 7, "draw")
    assert max(change.cut.stock) == 103
