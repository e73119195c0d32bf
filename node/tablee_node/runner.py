"""A running node: the core on its thread, joined to the real disk, clock and network."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from ._core.core import Core
from ._runtime.core_thread import CoreThread
from ._runtime.real_environment import RealEnvironment
from ._storage.disk import RealDisk
from .commands import Command
from .home import Home
from .intents import Intent, Join, Options, Watch
from .interfaces import LocalNetwork
from .snapshots import Snapshot

if TYPE_CHECKING:
    from ._net.multicast import Multicast


async def _outlast(work: asyncio.Task[Core]) -> None:
    await asyncio.gather(work, return_exceptions=True)


class Node:
    """One player's running node: `send` it commands, and iterate over it for every `Snapshot`.

    It is an async context manager. Entering it and iterating may raise NodeError, and the iteration
    never ends otherwise.
    """

    def __init__(self, home: Home, intent: Intent, options: Options) -> None:
        self._intent, self._options = intent, options
        self._environment = RealEnvironment(RealDisk(home.data))
        self._news: asyncio.Queue[Snapshot | Exception] = asyncio.Queue()
        self._core: Core | None = None
        self._multicast: Multicast | None = None
        self._reported: object = None
        self._wanted: object = None

    @property
    def log(self) -> bytes:
        """The public log of the present game; empty before there is one."""
        return self._core.stage.log() if self._core else b""

    def send(self, command: Command) -> None:
        self._environment.core_thread.tell(lambda core: core.command(command))

    async def __aiter__(self) -> AsyncIterator[Snapshot]:
        while True:
            news = await self._news.get()
            if isinstance(news, Exception):
                raise news
            yield news

    async def __aenter__(self) -> Self:
        environment = self._environment
        async with AsyncExitStack() as stack:
            stack.callback(environment.disk.release_all)
            environment.network = LocalNetwork(self._options.interface)
            making = asyncio.create_task(
                asyncio.to_thread(Core, environment, self._intent, self._options)
            )
            # A thread cannot be cancelled, and must keep its locks for as long as it writes.
            stack.push_async_callback(_outlast, making)
            core = self._core = await asyncio.shield(making)
            environment.core_thread = CoreThread(core, self._report, self._news.put_nowait)
            if core.stage.room or isinstance(self._intent, Join | Watch):
                # Solo play needs neither TLS nor zeroconf, and both are slow to load.
                from ._runtime import networking

                self._multicast = await networking.connect(
                    stack, environment, core.context.identity, self._intent, self._options
                )
            environment.core_thread.start()
            stack.push_async_callback(environment.core_thread.stop)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    def _report(self, core: Core) -> None:
        on_loop = self._environment.core_thread.on_loop
        if (snapshot := core.snapshot()) != self._reported:
            self._reported = snapshot
            on_loop(self._news.put_nowait, snapshot)
        if (
            self._multicast
            and (wanted := (core.stage.advert(), core.stage.looking)) != self._wanted
        ):
            self._wanted = wanted
            on_loop(self._multicast.want, *wanted)
