"""Noticing that a node which the game needs is held by a proposal that has led nowhere."""

from collections.abc import Mapping

from ..context import NodeContext
from ..limits import RateLimit
from ..links.messages import PeerStatus
from ..timings import BEAT
from .place import Place

_STUCK = 1.5 * BEAT  # A certificate that has not come by then is not waited for.


class Repairs:
    """When to sign a seating that changes nothing, which alone releases such a node.

    A cheat could ask for one at every step, so a node that is not held itself stops for only so
    many. ``stuck_since`` is when such a node was first seen.
    """

    def __init__(self, context: NodeContext, place: Place) -> None:
        self._context, self._place = context, place
        self.stuck_since: float | None = None
        self._allowance = RateLimit(burst=4, rate=1 / 60)
        self._is_due = False

    def is_due(self, present: Mapping[bytes, PeerStatus], now: float) -> bool:
        if not self._is_anyone_stuck(present):
            self.call_off()
        elif self.stuck_since is None:
            self.stuck_since = now
        elif now >= self.stuck_since + _STUCK and not self._is_due:
            self._is_due = self._place.held is not None or self._allowance.spend(now)
        return self._is_due

    def call_off(self) -> None:
        self.stuck_since, self._is_due = None, False

    def _is_anyone_stuck(self, present: Mapping[bytes, PeerStatus]) -> bool:
        place, ledger = self._place, self._place.ledger
        is_held = place.held is not None
        if ledger is None:
            return is_held
        if not place.is_seated and ledger.needed().isdisjoint(self._context.people):
            # Only a seating that this onlooker has missed can need it.
            positions = filter(None, (status.position for status in present.values()))
            return is_held and any(at.seating not in ledger.certificates for at in positions)
        if is_held or ledger.ended or not place.is_seated:
            return is_held
        signed = (status.signed for key, status in present.items() if key in ledger.needed())
        return any(each and each.id not in ledger.certificates for each in signed)
