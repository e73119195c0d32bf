"""The lobby as the console shows it, from the host's roster."""

from tablee_protocol import Game

from ...errors import NodeError
from ...intents import Address
from ...names import clean
from ...snapshots import Lobby, LobbySeat
from ..links.messages import Roster


def lobby_of(roster: Roster, game: Game, me: bytes, addresses: tuple[Address, ...]) -> Lobby:
    """Raises NodeError for rules that the game does not have."""
    try:
        rules = game.settle(roster.rules)
        seat = [seat.key for seat in roster.seats].index(me)
    except ValueError:
        raise NodeError("incompatible", clean(roster.table)) from None
    seats = tuple(
        LobbySeat(clean(seat.name), seat.key, seat.ready, seat.character and clean(seat.character))
        for seat in roster.seats
    )
    return Lobby(
        table=clean(roster.table),
        game=game,
        rules=rules,
        seats=seats,
        me=seat,
        locked=bool(roster.lock),
        starts_at=roster.starts_at,
        can_start=len(seats) in game.seats and all(seat.ready for seat in seats),
        addresses=addresses,
    )
