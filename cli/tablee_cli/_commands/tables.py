"""`tablee tables`: listing the tables that are live on the network."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import count

from tablee_node import Listing, list_tables
from tablee_node.names import clean, fold

from .._parsing.addresses import read_interface, read_port
from .._parsing.values import read_seconds
from .._session import Session
from .._terminal.output import page_width, print_json
from .._terminal.progress import ProgressBar
from .._text.translator import Translator
from .._text.typography import aligned, wrap
from .._wording.lists import no_tables_advice, seats_taken, table_status
from ..games._plugin import game_title
from ._arguments import Arguments

_USUAL_WAIT = 2.0
_TICKS_A_SECOND = 10


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    wait = arguments.read("wait", lambda text: read_seconds(t, text, "--wait"))
    interface = arguments.read("interface", partial(read_interface, t))
    arguments.read("port", partial(read_port, t))
    found = asyncio.run(_look(t, interface, _USUAL_WAIT if wait is None else wait))
    show(session, found, arguments.has("json"))
    return 0


async def _look(t: Translator, interface: str | None, wait: float) -> Sequence[Listing]:
    looking = asyncio.create_task(list_tables(wait=wait, interface=interface))
    with ProgressBar(t("lists.looking"), round(wait * _TICKS_A_SECOND)) as bar:
        ticks = count()
        while not looking.done():
            bar.update(next(ticks))
            await asyncio.wait([looking], timeout=1 / _TICKS_A_SECOND)
    return looking.result()


def show(session: Session, found: Sequence[Listing], as_json: bool) -> None:
    t = session.t
    found = sorted(found, key=lambda listing: (fold(listing.name), listing.room))
    if as_json:
        print_json([_as_json(listing) for listing in found])
    elif not found:
        session.say(*wrap(no_tables_advice(t), page_width()))
    else:
        columns = ("table", "game", "host", "seats", "status", "address")
        rows = [[t(f"lists.column.{column}") for column in columns]]
        rows += [_row(t, listing) for listing in found]
        namesakes = len({fold(listing.name) for listing in found}) < len(found)
        advice = t("lists.namesakes" if namesakes else "lists.tables-next")
        session.say(*aligned(rows), "", *wrap(advice, page_width()))


def _row(t: Translator, listing: Listing) -> list[str]:
    return [
        clean(listing.name),
        game_title(t, listing.game),
        clean(listing.host),
        seats_taken(t, listing),
        table_status(t, listing),
        str(listing.addresses[0]),
    ]


def _as_json(listing: Listing) -> dict[str, object]:
    return {
        "name": listing.name,
        "game": listing.game,
        "players": listing.players,
        "open": listing.open and listing.compatible,
        "address": str(listing.addresses[0]),
        "host": listing.host,
        "password": listing.locked,
        "compatible": listing.compatible,
    }
