"""Tables in mid-game, dealt in the open from a seed, for pictures and for tests of the drawing."""

from random import Random

from msgspec.structs import replace

from tablee_cli.games._plugin import plugin_of
from tablee_node.character_policy import Traits
from tablee_protocol import PACK, OpenTable, Scored
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI
from tests.protocol.support import Position

from .terminal import Stage

CAST = {
    "Bérénice": "berenice",
    "Barnabé": "barnabe",
    "Mirabelle": "mirabelle",
    "Gaston": "gaston",
    "Odile": "odile",
    "Zéphyr": "zephyr",
}
NAMES = ["Camille", *[*CAST][:3], "Noé", *[*CAST][3:]]


def stage_of(game, position, names=NAMES):
    """Those who are named after a character are that character."""
    stage = Stage(game, position, names)
    players = tuple(
        replace(player, runner=0, character=CAST[player.name]) if player.name in CAST else player
        for player in stage.charter.players
    )
    stage.charter = replace(stage.charter, players=players)
    return stage


def play_once(game, table, rng):
    policy = plugin_of(game).policy
    views = map(table.view, table.awaiting)
    table.play(
        {v.seat: policy.choose(Traits(), v, rng) if policy else rng.choice(v.moves) for v in views}
    )


def played(game, seats, seed, until, rules=None, **more):
    """A game that is played ``until`` something holds of it, or to its end."""
    rng = Random(seed)
    table = OpenTable(game, seats, rng, rules, **more)
    while table.awaiting and not until(table):
        play_once(game, table, rng)
    return table


def my_turn(events):
    """For `played`: seat 0 is to move, after at least so many events."""
    return lambda table: len(table.history) >= events and table.awaiting == (0,)


def round_over(table):
    return any(isinstance(event, Scored) for event in table.history)


def _others(seats, spare):
    return [spare[seat] for seat in range(seats - 1)]


def large_hand(seats, cards=40):
    pack = [*PACK]
    hands = [" ".join(pack[:cards]), *_others(seats, pack[cards + 2 :])]
    return Position(HUIT, hands, pack[cards], pack[cards + 1])


def many_melds(seats, count=13):
    runs = ("A 2 3", "4 5 6", "7 8 9")
    melds = [" ".join(rank + suit for rank in run.split()) for run in runs for suit in "SHDC"]
    melds = [*melds[:-1], "7C JOKER 9C", "10S 10H 10D 10C"][-count:]
    hands = ["KS 8C JC", *_others(seats, ["KH", "KC", "QS", "QH", "QC", "JS", "JH"])]
    table = Position(RAMI, hands, "QD", "KD JD", melds=melds, phase="meld", melded=frozenset({0}))
    owned = tuple(replace(meld, owner=n % seats) for n, meld in enumerate(table.state.melds))
    table._match.state = replace(table.state, melds=owned)
    return table
