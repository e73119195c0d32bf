"""A running node: the core on its thread, joined to the real disk, clock and network."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from ._core.core import Core
from ._core.limits import BEAT
from ._core.world import Advert
from ._disk import RealDisk
from ._engine import Engine
from ._net.listener import listen
from ._store import SeatFolder
from .commands import Command
from .errors import NodeError
from .home import Home
from .intents import DEFAULT_PORT, Address, Intent, Join, Options, Resume, Watch
from .interfaces import LocalNetwork
from .snapshots import Snapshot

if TYPE_CHECKING:  # Solo play needs neither, and both are slow to import.
    from ._net.beacon import Beacon
    from ._net.switchboard import Switchboard

_SPARE_PORTS = 10


class _RealWorld:
    """Called on the core's thread; what touches a socket is passed to the loop."""

    def __init__(self, disk: RealDisk) -> None:
        self.disk, self.port, self.unlisted = disk, 0, False
        self.network: LocalNetwork
        self.switchboard: Switchboard
        self.engine: Engine
        self._hosts: list[str] = []
        self._hosts_until = 0.0

    def now(self) -> float:
        return time.monotonic()

    def date(self) -> float:
        return time.time()

    def entropy(self, size: int) -> bytes:
        return os.urandom(size)

    def addresses(self) -> tuple[Address, ...]:
        if self.port and self.now() >= self._hosts_until:
            self._hosts, self._hosts_until = self.network.hosts(), self.now() + BEAT
        return tuple(Address(host, self.port) for host in self._hosts)

    def address_for(self, peer: str) -> Address | None:
        host = self.network.host_for(peer) if self.port else None
        return Address(host, self.port) if host else None

    def dial(self, addresses: Sequence[Address], key: bytes | None) -> None:
        self.engine.on_loop(self.switchboard.dial, addresses, key)

    def send(self, link: int, data: bytes) -> None:
        self.engine.on_loop(self.switchboard.send, link, data)

    def close(self, link: int) -> None:
        self.engine.on_loop(self.switchboard.close, link)


async def _outlast(work: asyncio.Task[Core]) -> None:
    await asyncio.gather(work, return_exceptions=True)


class Node:
    """An async context manager. Entering it and iterating over it may raise NodeError.

    Iterating gives every `Snapshot` in order, and never ends by itself.
    """

    def __init__(self, home: Home, intent: Intent, options: Options) -> None:
        self._intent, self._options = intent, options
        self._world = _RealWorld(RealDisk(home.data))
        self._news: asyncio.Queue[Snapshot | Exception] = asyncio.Queue()
        self._core: Core | None = None
        self._beacon: Beacon | None = None
        self._reported: object = None
        self._wanted: object = None

    @property
    def log(self) -> bytes:
        """The public log of the present game; empty before there is one."""
        return self._core.stage.log() if self._core else b""

    def send(self, command: Command) -> None:
        self._world.engine.tell(lambda core: core.command(command))

    async def __aiter__(self) -> AsyncIterator[Snapshot]:
        while True:
            news = await self._news.get()
            if isinstance(news, Exception):
                raise news
            yield news

    async def __aenter__(self) -> Self:
        world = self._world
        async with AsyncExitStack() as stack:
            stack.callback(world.disk.release_all)
            world.network = LocalNetwork(self._options.interface)
            making = asyncio.create_task(
                asyncio.to_thread(Core, world, self._intent, self._options)
            )
            # A thread cannot be cancelled, and must keep its locks for as long as it writes.
            stack.push_async_callback(_outlast, making)
            core = self._core = await asyncio.shield(making)
            world.engine = Engine(core, self._report, self._news.put_nowait)
            if core.site.room or isinstance(self._intent, Join | Watch):
                await self._connect(core, stack)
            world.engine.start()
            stack.push_async_callback(world.engine.stop)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    async def _connect(self, core: Core, stack: AsyncExitStack) -> None:
        from ._net.switchboard import Switchboard

        world, options, intent = self._world, self._options, self._intent
        if not world.network.hosts():
            raise NodeError("no-network")
        listener = None
        if not isinstance(intent, Watch):
            host = world.network.bound_host()
            listener = stack.enter_context(listen(host, options.port, self._ports()))
            world.port = listener.getsockname()[1]
        if options.zeroconf:
            await self._start_beacon(stack)
        world.switchboard = Switchboard(core.site.identity, world.network, world.engine.tell)
        stack.push_async_callback(world.switchboard.shut_down)
        if listener:
            world.switchboard.listen(listener)

    def _ports(self) -> list[int]:
        """Memorable ones. A guest leaves free those that a host on this machine may yet want."""
        ports = list(range(DEFAULT_PORT, DEFAULT_PORT + _SPARE_PORTS))
        match self._intent:
            case Resume(folder) if last := SeatFolder(self._world.disk, folder).status().port:
                return [last, *ports]
            case Join(target=target):
                dialled = target.port if isinstance(target, Address) else None
                return [port for port in ports if port not in (DEFAULT_PORT, dialled)]
        return ports

    async def _start_beacon(self, stack: AsyncExitStack) -> None:
        from ._net.beacon import Beacon

        beacon = Beacon(self._world.network, self._world.port, self._on_adverts)
        intent = self._intent
        try:
            self._beacon = await stack.enter_async_context(beacon)
        except NodeError:
            # Hosting, resuming and joining by address all work without multicast.
            if isinstance(intent, Join | Watch) and not isinstance(intent.target, Address):
                raise
            self._world.unlisted = True

    def _on_adverts(self, adverts: tuple[Advert, ...]) -> None:
        self._world.engine.tell(lambda core: core.sighted(adverts))

    def _report(self, core: Core) -> None:
        on_loop = self._world.engine.on_loop
        if (snapshot := core.snapshot()) != self._reported:
            self._reported = snapshot
            on_loop(self._news.put_nowait, snapshot)
        if self._beacon and (wanted := (core.stage.advert(), core.stage.looking)) != self._wanted:
            self._wanted = wanted
            on_loop(self._beacon.want, *wanted)
