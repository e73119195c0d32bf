"""The hash chain: which entries each step holds, and the hash that closes it."""

from collections.abc import Iterable

from .._hashing import digest
from .._log.entry import Entry

_HASH_SIZE = 32


def step_hash(parent: bytes, identities: Iterable[bytes]) -> bytes:
    """The hash that closes a step, from its entries' identities in seat order."""
    return digest("step", parent, *identities)


class Chain:
    """The steps of one game, each bound by its hash to the one before.

    ``step`` is the number of the open step, ``head`` its parent, and ``open`` its entries so far.
    """

    def __init__(self, game: bytes) -> None:
        self.head = game
        self.open: dict[int, Entry] = {}
        # A closed step is packed as its parent, then each entry's seat and identity. That is
        # enough to judge an entry that arrives late, and takes little memory.
        self._closed: list[bytes] = []

    @property
    def step(self) -> int:
        return len(self._closed)

    def parent_of(self, step: int) -> bytes | None:
        """The parent of a closed or open step; None for a step yet to come."""
        if 0 <= step < self.step:
            return self._closed[step][:_HASH_SIZE]
        return self.head if step == self.step else None

    def identity_at(self, step: int, seat: int) -> bytes | None:
        """The identity of the entry that is held from that seat for that step."""
        if step >= self.step:
            return self.open[seat].identity if step == self.step and seat in self.open else None
        packed = self._closed[step]
        places = range(_HASH_SIZE, len(packed), 1 + _HASH_SIZE)
        return next((packed[i + 1 : i + 1 + _HASH_SIZE] for i in places if packed[i] == seat), None)

    def holds(self, head: bytes) -> bool:
        """Whether this chain has, or once had, that head."""
        return head == self.head or any(step[:_HASH_SIZE] == head for step in self._closed)

    def open_entries(self) -> list[Entry]:
        """The entries of the open step, in seat order."""
        return [self.open[seat] for seat in sorted(self.open)]

    def close(self) -> None:
        """Close the open step, and make its hash the head."""
        entries = self.open_entries()
        seated = [entry.body.seat.to_bytes(1) + entry.identity for entry in entries]
        self._closed.append(b"".join([self.head, *seated]))
        self.head = step_hash(self.head, (entry.identity for entry in entries))
        self.open = {}

    def close_with_seating(self, seating_id: bytes) -> None:
        """Drop the open step's entries. The seating takes its number, and its id is the head."""
        self._closed.append(self.head)
        self.head, self.open = seating_id, {}
