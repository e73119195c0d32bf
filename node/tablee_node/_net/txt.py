"""An advert as a zeroconf TXT record. What is read comes from anyone, and is cleaned here."""

from collections.abc import Mapping
from typing import Literal

from .._core.environment import Advert
from ..intents import Address
from ..names import clean

SERVICE = "_tablee._tcp.local."
_STATES: dict[str, Literal["lobby", "playing", "over"]] = {"lobby": "lobby", "over": "over"}


def to_txt(advert: Advert, counter: int) -> dict[str, str]:
    """The advert's record. ``counter`` grows at each change, or caches miss one that is undone."""
    return {
        "v": str(advert.version),
        "n": str(counter),
        "room": advert.room.hex(),
        "key": advert.key.hex(),
        "seat": str(advert.seat),
        "name": advert.table,
        "host": advert.host,
        "game": advert.game,
        "players": str(advert.players),
        "max": str(advert.capacity),
        "state": advert.state,
        "locked": str(int(advert.locked)),
    }


def from_txt(txt: Mapping[bytes, bytes | None], addresses: tuple[Address, ...]) -> Advert | None:
    """The advert in a record; None if it is not one.

    Every version gives ``v`` and ``name``, so that its tables show even if all else differs.
    """

    def text(key: str) -> str:
        return clean((txt.get(key.encode()) or b"").decode(errors="replace"), 64)

    def number(key: str) -> int:
        digits = text(key)
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 5 else 0

    def binary(key: str) -> bytes:
        try:
            return bytes.fromhex(text(key))
        except ValueError:
            return b""

    if not number("v") or not addresses:
        return None
    return Advert(
        version=number("v"),
        room=binary("room") or str(addresses[0]).encode(),
        key=binary("key"),
        seat=number("seat"),
        table=clean(text("name")),
        host=clean(text("host")),
        game=clean(text("game")),
        players=number("players"),
        capacity=number("max"),
        state=_STATES.get(text("state"), "playing"),
        locked=bool(number("locked")),
        addresses=addresses,
    )
