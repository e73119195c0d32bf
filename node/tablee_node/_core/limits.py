"""The node's timings and limits, all well above real use. docs/specification.md lists them."""

from dataclasses import dataclass, field

BEAT = 2.0  # Seconds between a node's presences, and between heartbeats on an idle link.
LINK_SILENCE = 6.0  # A link that carries nothing for so long is dead.
SEAT_SILENCE = 7.0  # A seat that is not heard for so long is shown as silent.
HANDSHAKE_TIME = 5.0  # For the encrypted handshake, and again for admission.
GATHERING = 0.03  # How long a poll waits for the rest of a step that all nodes answer at once.
CALL_WINDOW = 3.0
LEAST_WINDOW = 1.0  # What is left of it to a seat, however soon another node speaks.
STALL = 120.0  # The others may go on without a seat that is there, but awaited for so long.

MAX_FRAME = 256 * 1024
MAX_NOTE = 15 * 1024
MAX_VISITOR_FRAME = 16 * 1024  # The limit for whoever has no seat in a game.
MAX_BATCH = 96 * 1024  # Bytes of entries in one message.
MAX_BATCH_ENTRIES = 250
MAX_UNSENT = 2 * 2**20  # A reader that falls so far behind is dropped.
MAX_SEATS = 16  # As many as a charter holds, whatever a game allows.
MAX_ADDRESSES = 8
MAX_CONNECTIONS = 96
MAX_CONNECTIONS_PER_HOST = 24
MAX_SPECTATORS = 16
MAX_KNOWN = 64  # The people of a table's earlier games who may come back with no password.
SPECTATOR_BYTES = 512 * 1024  # Each second, shared by the spectators who are catching up.


def next_beat(now: float, own_key: bytes) -> float:
    """Each node beats at instants of its own, so that a table's chatter comes in no burst."""
    soon = now + BEAT / 100  # Rounding must not give the present beat again.
    return soon + (own_key[0] / 256 * BEAT - soon) % BEAT


@dataclass
class RateLimit:
    """A limit that allows a ``burst`` at once, then ``rate`` a second."""

    burst: int
    rate: float
    _used: float = field(default=0.0, init=False)
    _at: float | None = field(default=None, init=False)

    def spend(self, now: float, amount: int = 1) -> bool:
        if self._at is not None:
            self._used = max(0.0, self._used - (now - self._at) * self.rate)
        self._at = now
        allowed = self._used + amount <= self.burst
        self._used += amount * allowed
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
