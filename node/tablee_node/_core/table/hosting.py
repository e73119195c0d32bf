"""Who hosts the lobby that follows a game."""

from collections.abc import Collection, Sequence

from ..context import NodeContext
from ..timings import BEAT


class Hosting:
    """The choice of a later lobby's host, which every node makes alike from the presences.

    It is the first person of the last game, in ``order``, who wants a seat. But a node that has
    been away ``gives_way`` to those that stayed, or the lobby would change hands as it came back.
    """

    def __init__(self, context: NodeContext, order: Sequence[bytes], *, was_away: bool) -> None:
        self._context, self._order = context, order
        self.gives_way = was_away
        self._opened = self._followed_at = context.environment.now()

    def host_among(self, guests: Collection[bytes]) -> bytes | None:
        """The host among the keys of all who want a seat; None while that cannot be told."""
        context, now = self._context, self._context.environment.now()
        own, present = context.people, context.gossip.present()
        has_others = any(key not in own for key in self._order)
        if has_others and not context.gossip.heard and now < self._opened + BEAT:
            return None  # This node has just come back, and the table may have a lobby already.
        if own.wish != "seat" or context.environment.offline:
            self.gives_way = True

        def rank(key: bytes) -> tuple[bool, int, bytes]:
            gives_way = self.gives_way if key in own else present[key].gives_way
            place = self._order.index(key) if key in self._order else len(self._order)
            return gives_way, place, key

        host = min(guests, key=rank, default=None)
        if host not in own or not present:
            self._followed_at = now
        elif now >= self._followed_at + 2 * BEAT:
            self.gives_way = False  # It has had time to hear of any host that was there before.
        return host
