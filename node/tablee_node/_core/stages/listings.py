"""From the adverts of nodes to a list of tables, and to the table that a player means."""

from collections.abc import Iterable, Sequence

from ... import games
from ...names import fold
from ...snapshots import Listing
from ..environment import Advert
from ..links.messages import VERSION


def listings(adverts: Iterable[Advert]) -> tuple[Listing, ...]:
    """One listing for each table that is not over, from its first seat that advertises."""
    first: dict[bytes, Advert] = {}
    for advert in sorted(adverts, key=lambda advert: (advert.seat, advert.key)):
        if advert.state != "over":
            first.setdefault(advert.room, advert)
    tables = map(_listing, first.values())
    return tuple(sorted(tables, key=lambda table: (table.started, fold(table.name), table.room)))


def _listing(advert: Advert) -> Listing:
    same_version = advert.version == VERSION
    compatible = same_version and games.is_installed(advert.game)
    return Listing(
        room=advert.room,
        name=advert.table,
        game=advert.game,
        host=advert.host,
        players=advert.players,
        capacity=advert.capacity,
        open=compatible and advert.state == "lobby" and advert.players < advert.capacity,
        started=advert.state != "lobby",
        locked=advert.locked,
        compatible=compatible,
        key=advert.key,
        addresses=advert.addresses,
        lacks_game=same_version and not compatible,
    )


def candidates(tables: Sequence[Listing], name: str | None, *, to_sit: bool) -> list[Listing]:
    """The tables that fit. A guest prefers those that are open to those that are playing.

    A named table fits even if it is full, so that it can say why.
    """
    named = [table for table in tables if name is None or fold(table.name) == fold(name)]
    usable = [table for table in named if table.compatible]
    if to_sit:
        usable = [t for t in usable if t.open] or [t for t in usable if t.started]
    if name is not None:
        return usable or named
    # Rather than look for ever, a player is told which game the table in sight needs.
    return usable or [
        t for t in named if t.lacks_game and (_has_room(t) or t.started or not to_sit)
    ]


def _has_room(table: Listing) -> bool:
    return table.players < table.capacity
