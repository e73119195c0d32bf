"""All that a console may show, as immutable values. Times are those of `time.monotonic`.

Names and chat come from other people. They hold no control character, but are not trusted.
"""

from typing import TypeAlias

from msgspec import Struct

from ._lobby import Lobby, LobbySeat
from ._people import Keyboard, LocalPerson, Onlooker, Tally, WindowCall
from ._search import Listing, Searching, SearchStatus
from ._seats import Absence, Company, SeatChoices, SeatOffer
from ._table import Activity, OwnSeat, Progress, ShownRound, Table

__all__ = [
    "Absence",
    "Activity",
    "ChatLine",
    "Company",
    "Keyboard",
    "Listing",
    "Lobby",
    "LobbySeat",
    "LocalPerson",
    "Onlooker",
    "OwnSeat",
    "Progress",
    "SearchStatus",
    "Searching",
    "SeatChoices",
    "SeatOffer",
    "ShownRound",
    "Snapshot",
    "Stage",
    "Table",
    "Tally",
    "WindowCall",
]


class ChatLine(Struct, frozen=True):
    """A line of chat. ``number`` counts up, so that a console can tell which it has shown."""

    number: int
    name: str
    text: str


Stage: TypeAlias = Searching | Lobby | Table


class Snapshot(Struct, frozen=True):
    """All that a node shows at one instant: its stage, and the latest chat."""

    stage: Stage
    chat: tuple[ChatLine, ...]
