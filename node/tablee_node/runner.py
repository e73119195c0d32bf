"""A running node: the core on its thread, joined to the real disk, clock and network."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from ._core.core import Core
from ._runtime.cancellation import to_the_end
from ._runtime.core_thread import CoreThread
from ._runtime.departure import Departure
from ._runtime.reading import Reading
from ._runtime.real_environment import RealEnvironment
from ._storage.disk import RealDisk
from .commands import Command, Pick
from .home import Home
from .intents import Address, Intent, Join, Options, Watch
from .interfaces import LocalNetwork
from .snapshots import Listing, Snapshot, Table

if TYPE_CHECKING:
    from ._net.multicast import Multicast

_GLANCE = 0.25  # Seconds. Nobody can follow a deck that goes round a solo table any faster.


def _activity(snapshot: Snapshot | None) -> str | None:
    stage = snapshot and snapshot.stage
    return stage.progress.activity if isinstance(stage, Table) else None


async def _outlast(work: asyncio.Task[Core]) -> None:
    await asyncio.gather(work, return_exceptions=True)


class Node:
    """One player's running node: `send` it commands, and iterate over it for every `Snapshot`.

    The console and the public functions both run their node as this async context manager.
    Entering it and iterating may raise NodeError. The iteration ends only for an unattended node,
    at its `Departure`. ``listing`` is the very table to go to, among any that have its name.

    While a stored game is slow to read back, ``on_reading`` is told what share of it is done.
    """

    def __init__(
        self, home: Home, intent: Intent, options: Options, listing: Listing | None = None
    ) -> None:
        self._intent, self._options, self._listing = intent, options, listing
        self._environment = RealEnvironment(RealDisk(home.data))
        self._news: asyncio.Queue[Snapshot | Exception | None] = asyncio.Queue()
        self._departure = Departure(intent, options, lambda: self._news.put_nowait(None))
        self.on_reading: Callable[[float], None] = lambda share: None
        self._stack = AsyncExitStack()
        self._last_log = b""
        self._core: Core | None = None
        self._multicast: Multicast | None = None
        self._reported: Snapshot | None = None
        self._reported_at = 0.0
        self._wanted: object = None

    @property
    def log(self) -> bytes:
        """The public log of the present game, or of an unattended node's last. It may be empty."""
        return self._last_log or (self._core.stage.log() if self._core else b"")

    @property
    def addresses(self) -> tuple[Address, ...]:
        return self._environment.addresses()

    @property
    def left_out(self) -> bool:
        """Whether the others went on without an unattended node, which has had no seat since."""
        return self._departure.left_out

    def send(self, command: Command) -> None:
        self._environment.core_thread.tell(lambda core: core.command(command))

    async def __aiter__(self) -> AsyncIterator[Snapshot]:
        while (news := await self._news.get()) is not None:
            if isinstance(news, Exception):
                raise news
            yield news

    async def __aenter__(self) -> Self:
        self._reading = Reading(self.on_reading)
        try:
            await self._start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._reading.give_up()
        await to_the_end(self._stack.aclose())

    async def _start(self) -> None:
        environment, stack = self._environment, self._stack
        stack.callback(environment.disk.release_all)
        environment.network = LocalNetwork(self._options.interface)
        environment.note_reading = self._reading.note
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
        if self._listing:
            self.send(Pick(self._listing))
        stack.callback(self._departure.cancel)
        environment.core_thread.start()
        stack.push_async_callback(environment.core_thread.stop)

    def _report(self, core: Core, is_busy: bool) -> None:
        on_loop = self._environment.core_thread.on_loop
        snapshot, now = core.snapshot(), time.monotonic()
        is_fleeting = is_busy and not core.stage.room and now < self._reported_at + _GLANCE
        was_shuffling = _activity(self._reported) == "shuffling"
        if is_fleeting and was_shuffling and _activity(snapshot) in ("shuffling", "dealing"):
            return
        if snapshot != self._reported:
            self._reported, self._reported_at = snapshot, now
            if not self._last_log and self._departure.is_last(snapshot.stage):
                self._last_log = core.stage.log()  # The table may go on to another game at once.
            on_loop(self._tell, snapshot)
        if (
            self._multicast
            and (wanted := (core.stage.advert(), core.stage.looking)) != self._wanted
        ):
            self._wanted = wanted
            on_loop(self._multicast.want, *wanted)

    def _tell(self, snapshot: Snapshot) -> None:
        if self._departure.follow(snapshot.stage):
            self._news.put_nowait(snapshot)
