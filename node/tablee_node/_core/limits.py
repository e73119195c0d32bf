"""The limits on sizes and rates, all well above real use. docs/specification.md lists them."""

from dataclasses import dataclass, field

MAX_FRAME = 256 * 1024
MAX_NOTE = 15 * 1024
MAX_VISITOR_FRAME = 16 * 1024  # The limit for whoever has no seat in a game.
MAX_BATCH = 96 * 1024  # Bytes of entries in one message.
MAX_BATCH_ENTRIES = 250
MAX_UNSENT = 2 * 2**20  # A reader that falls so far behind is dropped.
MAX_SEATS = 16  # As many as a charter holds, whatever a game allows.
MAX_COMPANIONS = 7  # The people who share the keyboard of a node's first one.
MAX_ADDRESSES = 8
MAX_CONNECTIONS = 96
MAX_CONNECTIONS_PER_HOST = 24
MAX_SPECTATORS = 16
MAX_KNOWN = 64  # The people of a table's earlier games who may come back with no password.
SPECTATOR_BYTES = 512 * 1024  # Each second, shared by the spectators who are catching up.


@dataclass
class RateLimit:
    """A limit that allows a ``burst`` at once, then ``rate`` a second."""

    burst: int
    rate: float
    _used: float = field(default=0.0, init=False)
    _at: float | None = field(default=None, init=False)

    def spend(self, now: float, amount: int = 1) -> bool:
        """Use up that amount if the limit allows it, and say whether it did."""
        if self._at is not None:
            self._used = max(0.0, self._used - (now - self._at) * self.rate)
        self._at = now
        if allowed := self._used + amount <= self.burst:
            self._used += amount
        return allowed

    def refund(self) -> None:
        self._used = max(0.0, self._used - 1)


class RateLimits(dict[object, RateLimit]):
    """One `RateLimit` for each host or key, with a bound on how many are remembered."""

    def __init__(self, burst: int, rate: float) -> None:
        self._burst, self._rate = burst, rate

    def __missing__(self, owner: object) -> RateLimit:
        if len(self) >= 1024:
            del self[next(iter(self))]
        return self.setdefault(owner, RateLimit(self._burst, self._rate))
