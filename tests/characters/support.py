"""Asking characters for moves, in staged positions and in whole games."""

from random import Random

import pytest

from tablee_node import games
from tablee_node.characters import CAST, Traits, load
from tablee_protocol import OpenTable
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI, RamiState

GAMES = pytest.mark.parametrize("game", [HUIT, RAMI], ids=lambda game: game.name)
ORDINARY = [spec for spec, profile in CAST.items() if profile.traits]


def choices(table, seat=None, **traits):
    """Every move that a character with these traits makes here, over many throws of its dice."""
    view = table.view(table.awaiting[0] if seat is None else seat)
    game = RAMI if isinstance(view.state, RamiState) else HUIT
    policy = games.find(game.name).policy
    moves = {policy.choose(Traits(**traits), view, Random(seed)) for seed in range(20)}
    assert moves <= set(view.moves)
    return moves


def positions(game, specs, rules=None, seed=0):
    """The table before each step of a game between these characters."""
    table, rng = OpenTable(game, len(specs), Random(seed), rules), Random(seed)
    players = [load(spec, game) for spec in specs]
    while table.awaiting:
        yield table
        table.play({seat: players[seat](table.view(seat), rng) for seat in table.awaiting})


def played(game, specs, rules=None, seed=0):
    """The table at the end of such a game."""
    *_, table = positions(game, specs, rules, seed)
    return table
