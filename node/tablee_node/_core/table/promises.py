"""Seats that the whole table has promised to newcomers, for the next deal.

A player may have to go before that deal, which takes another change of seats. The promise outlasts
it, so that nobody is asked twice and no newcomer misses their deal.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Player

from ...commands import OfferSeats
from ..links.messages import Change, Source
from .drafts import asked_in, people_in


class Promise(Struct, frozen=True):
    """A draft to which everyone agreed, and by key the source of each newcomer's seat in it."""

    draft: Change
    seats: Mapping[bytes, Source]

    def kept_in(self, offer: OfferSeats, waiting: Collection[bytes]) -> OfferSeats:
        """The offer, with the promised seats of those who still wait, unless it says otherwise."""
        named = dict(offer.newcomers)
        for key, source in self.seats.items():
            if key in waiting and key not in named:
                if not isinstance(source, int):
                    offer = replace(offer, newcomers=(*offer.newcomers, (key, None)), worst=source)
                elif source not in named.values():
                    offer = replace(offer, newcomers=(*offer.newcomers, (key, source)))
        return offer

    def covers(self, change: Change, own: Collection[bytes]) -> bool:
        """Whether the draft asks those people only for their promised seats, among no others."""
        sources = dict(zip((p.key for p in change.players), change.sources, strict=True))
        asked = [key for key in asked_in(change) if key in own]
        is_same = bool(asked) and all(sources[key] == self.seats.get(key) for key in asked)
        is_no_larger = len(change.players) <= len(self.draft.players)
        has_no_others = {*people_in(change.players)} <= {*people_in(self.draft.players)}
        return is_same and is_no_larger and has_no_others

    def renumbered(self, before: Sequence[Player], now: Sequence[Player]) -> Self | None:
        """What is left of it after a seating. A character keeps its name when its runner goes."""
        cast = {player.name: seat for seat, player in enumerate(now) if player.runner is not None}
        seats = {
            key: cast[before[source].name] if isinstance(source, int) else source
            for key, source in self.seats.items()
            if key not in people_in(now)
            and (isinstance(source, str) or before[source].name in cast)
        }
        return replace(self, seats=seats) if seats else None
