"""How long the node waits for each thing, in seconds. docs/specification.md lists them."""

BEAT = 2.0  # Seconds between a node's presences, and between heartbeats on an idle link.
LINK_SILENCE = 6.0  # A link that carries nothing for so long is dead.
SEAT_SILENCE = 7.0  # A seat that is not heard for so long is shown as silent.
HANDSHAKE_TIME = 5.0  # For the encrypted handshake, and again for admission.
GATHERING = 0.03  # How long a poll waits for the rest of a step that all nodes answer at once.
CALL_WINDOW = 3.0
LEAST_WINDOW = 1.0  # What is left of it to a seat, however soon another node speaks.
STALL = 120.0  # The others may go on without a seat that is there, but awaited for so long.


def next_beat(now: float, own_key: bytes) -> float:
    """Each node beats at instants of its own, so that a table's chatter comes in no burst."""
    soon = now + BEAT / 100  # Rounding must not give the present beat again.
    return soon + (own_key[0] / 256 * BEAT - soon) % BEAT
