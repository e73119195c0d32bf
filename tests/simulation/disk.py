"""A disk that can lose power in the middle of any write."""

from tablee_node.errors import NodeError


class PowerCut(BaseException):
    """Not an Exception: nothing in the node may catch it."""


class SimDisk:
    def __init__(self, rng):
        self.rng = rng
        self.durable = {}
        self.volatile = {}
        self.locks = set()
        self.writes_left = None  # The power goes during the write that finds this at zero.
        self.full = False

    def read(self, name):
        if name not in self.durable and name not in self.volatile:
            return None
        return self.durable.get(name, b"") + self.volatile.get(name, b"")

    def append(self, name, data, *, durable):
        if self.full:
            self.volatile[name] = self.volatile.get(name, b"") + data[: len(data) // 2]
            raise NodeError("disk-full", name)
        self.volatile[name] = self.volatile.get(name, b"") + data
        self._maybe_cut()
        if durable:
            self.durable[name] = self.durable.get(name, b"") + self.volatile.pop(name)
            self._maybe_cut()

    def replace(self, name, data):
        if self.full:
            raise NodeError("disk-full", name)
        self._maybe_cut()
        self.volatile.pop(name, None)
        self.durable[name] = data
        self._maybe_cut()

    def remove(self, name):
        self._maybe_cut()
        self.durable.pop(name, None)
        self.volatile.pop(name, None)

    def claim(self, name):
        self.locks.add(name)
        return True

    def release(self, name):
        self.locks.discard(name)

    def _maybe_cut(self):
        if self.writes_left is not None:
            self.writes_left -= 1
            if self.writes_left < 0:
                raise PowerCut

    def lose_power(self):
        """Of what was not durable, any first part stays, perhaps followed by zeros."""
        for name, tail in self.volatile.items():
            kept = self.rng.randint(0, len(tail))
            zeros = self.rng.choice([0, len(tail) - kept])
            self.durable[name] = self.durable.get(name, b"") + tail[:kept] + bytes(zeros)
        self.volatile, self.locks, self.writes_left = {}, set(), None

    def folders(self):
        """The stored seats, oldest first."""
        return [name.split("/")[1] for name in self.durable if name.endswith("/secret")]

    def tables(self):
        """The stored places at tables."""
        return [name.split("/")[1] for name in self.durable if name.startswith("tables/")]
