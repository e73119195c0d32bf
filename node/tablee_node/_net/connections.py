"""Accepting, dialling and serving links on the event loop, within the node's limits."""

import asyncio
import socket
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, TypeAlias

from tablee_protocol import SigningKey

from .._core.core import Core
from .._core.limits import MAX_CONNECTIONS, MAX_CONNECTIONS_PER_HOST, RateLimit, RateLimits
from .._core.timings import BEAT, HANDSHAKE_TIME
from ..errors import NodeError
from ..intents import Address
from ..interfaces import LocalNetwork
from .channel import BROKEN, Channel, LinkError, TlsCertificate, VersionError, dialling_context
from .listener import listen

Tell: TypeAlias = Callable[[Callable[[Core], None]], Future[None]]
"""Runs a function on the core's thread; done once the core has dealt with it."""

_CONNECT_TIME = 3.0
_GOODBYE_TIME = 1.0


class Connections:
    """All of a node's channels, by link number. What arrives on them is passed to the core."""

    def __init__(self, identity: SigningKey, network: LocalNetwork, tell: Tell) -> None:
        self._identity, self._network, self._tell = identity, network, tell
        self._dialling_context = dialling_context()
        self._channels: dict[int, Channel] = {}
        self._ids = count(1)
        self._tasks: set[asyncio.Task[None]] = set()
        self._dialling: set[tuple[Address, bytes | None]] = set()
        self._guests: Counter[str] = Counter()
        self._arrivals = RateLimits(burst=40, rate=10)
        self._listener: socket.socket | None = None
        self._accepting: asyncio.Task[None] | None = None
        self._spawn(self._beat())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def listen(self, listener: socket.socket) -> None:
        """Take calls on that socket, which is closed when it is no longer needed."""
        self._listener = listener
        listener.setblocking(False)
        self._accepting = self._spawn(self._accept(listener, TlsCertificate()))

    async def _stop_listening(self) -> None:
        if self._listener and self._accepting:
            # asyncio prints a traceback if a call comes in just as `sock_accept` is cancelled.
            with suppress(NotImplementedError):
                asyncio.get_running_loop().remove_reader(self._listener)
            self._accepting.cancel()
            await asyncio.wait([self._accepting])
            self._listener.close()
            self._accepting = None

    async def _follow_address(self) -> None:
        """Listen again at the new address of the one interface that the node is kept to."""
        if self._listener and self._accepting:
            bound, port = self._listener.getsockname()
            with suppress(NodeError):  # The next beat tries again.
                if (host := self._network.bound_host()) not in ("", bound):
                    moved = listen(host, port)
                    await self._stop_listening()
                    self.listen(moved)

    def dial(self, addresses: Sequence[Address], key: bytes | None) -> None:
        # One address may be dialled for two keys: an absent player's is often another's now.
        if idle := [address for address in addresses if (address, key) not in self._dialling]:
            self._dialling.update((address, key) for address in idle)
            self._spawn(self._dial_all(idle, key))

    def send(self, link: int, data: bytes) -> None:
        if channel := self._channels.get(link):
            channel.send(data)

    def close(self, link: int) -> None:
        if channel := self._channels.pop(link, None):
            channel.close()
            asyncio.get_running_loop().call_later(_GOODBYE_TIME, channel.abort)

    async def shut_down(self) -> None:
        await self._stop_listening()
        channels = list(self._channels.values())
        for link in list(self._channels):
            self.close(link)
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_TIME):
                await asyncio.gather(*(channel.wait_closed() for channel in channels))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            for channel in self._channels.values():
                channel.beat()
            await self._follow_address()

    async def _accept(self, listener: socket.socket, certificate: TlsCertificate) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, (host, _) = await loop.sock_accept(listener)
            except OSError:
                await asyncio.sleep(0.1)
                continue
            crowded = (
                self._guests.total() >= MAX_CONNECTIONS
                or self._guests[host] >= MAX_CONNECTIONS_PER_HOST
            )
            if crowded or not self._arrivals[host].spend(time.monotonic()):
                connection.close()
            else:
                self._guests[host] += 1
                self._spawn(self._take_call(connection, host, certificate))
            await asyncio.sleep(0)  # Under a flood, accepting never has to wait.

    async def _take_call(
        self, connection: socket.socket, host: str, certificate: TlsCertificate
    ) -> None:
        channel = None
        try:
            async with asyncio.timeout(HANDSHAKE_TIME):
                channel = await Channel.accept(connection, certificate.context)
                key = await channel.greet(self._identity, certificate.der)
        except BROKEN:
            pass
        else:
            await self._serve(channel, key, dialled=False)
        finally:
            self._guests -= Counter([host])
            if channel:
                channel.abort()

    async def _dial_all(self, addresses: list[Address], key: bytes | None) -> None:
        """Dial every address at once and keep the first that answers with the right key."""
        answered = asyncio.Event()
        await asyncio.gather(*(self._dial(address, key, answered) for address in addresses))

    async def _dial(
        self, address: Address, expected: bytes | None, answered: asyncio.Event
    ) -> None:
        channel = None
        try:
            try:
                async with asyncio.timeout(_CONNECT_TIME) as limit:
                    source = self._network.bound_host()
                    channel = await Channel.dial(address, source, self._dialling_context)
                    limit.reschedule(asyncio.get_running_loop().time() + HANDSHAKE_TIME)
                    key = await channel.answer(self._identity, expected)
            finally:
                self._dialling.discard((address, expected))
        except VersionError:
            self._tell(lambda core: core.incompatible(address))
        except (*BROKEN, UnicodeError, NodeError):
            pass
        else:
            if not answered.is_set():
                answered.set()
                await self._serve(channel, key, dialled=True)
        finally:
            if channel:
                channel.abort()

    async def _serve(self, channel: Channel, key: bytes, *, dialled: bool) -> None:
        link, host, port = next(self._ids), channel.peer.host, channel.peer.port if dialled else 0
        self._channels[link] = channel
        heartbeats = RateLimit(burst=100, rate=5)
        told = self._tell(lambda core: core.opened(link, key, host, port, dialled=dialled))
        with suppress(*BROKEN):
            while True:
                if data := await channel.receive():
                    # One frame at a time: a flood on one link waits its turn behind the others.
                    if not told.done():
                        await asyncio.wrap_future(told)
                    told = self._tell(partial(Core.received, link=link, data=data))
                elif not heartbeats.spend(time.monotonic()):
                    raise LinkError("too many heartbeats")
        self._channels.pop(link, None)
        # Until the core has caught up, the connection still counts towards its host's limit.
        await asyncio.wrap_future(self._tell(lambda core: core.closed(link)))
