"""The core's `Environment` on a real machine."""

import os
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from .._core.timings import BEAT
from .._storage.disk import RealDisk
from ..intents import Address
from ..interfaces import LocalNetwork, is_loopback
from .core_thread import CoreThread

if TYPE_CHECKING:
    from .._net.connections import Connections


class RealEnvironment:
    """This machine's disk, clock, randomness and network.

    Its methods are called on the core's thread, so what touches a socket is passed to the loop.
    In solo play, ``port`` stays 0 and there are no ``connections``.
    """

    def __init__(self, disk: RealDisk) -> None:
        self.disk, self.port, self.unlisted = disk, 0, False
        self.network: LocalNetwork
        self.connections: Connections
        self.core_thread: CoreThread
        self.note_reading: Callable[[float], None] = lambda share: None
        self._hosts: list[str] = []
        self._hosts_until = 0.0

    def now(self) -> float:
        return time.monotonic()

    def date(self) -> float:
        return time.time()

    def entropy(self, size: int) -> bytes:
        return os.urandom(size)

    def _own_hosts(self) -> list[str]:
        if self.now() >= self._hosts_until:
            self._hosts, self._hosts_until = self.network.hosts(), self.now() + BEAT
        return self._hosts

    @property
    def offline(self) -> bool:
        return all(map(is_loopback, self._own_hosts()[:1]))

    def addresses(self) -> tuple[Address, ...]:
        return tuple(Address(host, self.port) for host in self._own_hosts()) if self.port else ()

    def address_for(self, peer: str) -> Address | None:
        host = self.network.host_for(peer) if self.port else None
        return Address(host, self.port) if host else None

    def dial(self, addresses: Sequence[Address], key: bytes | None) -> None:
        self.core_thread.on_loop(self.connections.dial, addresses, key)

    def send(self, link: int, data: bytes) -> None:
        self.core_thread.on_loop(self.connections.send, link, data)

    def close(self, link: int) -> None:
        self.core_thread.on_loop(self.connections.close, link)
