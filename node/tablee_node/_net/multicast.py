"""Running zeroconf on this machine's interfaces, for the advertiser and the browser to share."""

import asyncio
import errno
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from zeroconf import Error as ZeroconfError
from zeroconf import IPVersion
from zeroconf.asyncio import AsyncZeroconf

from .._core.environment import Advert
from .._core.timings import BEAT
from ..errors import NodeError
from ..interfaces import LocalNetwork
from .advertiser import Advertiser
from .browser import AdvertBrowser


class Multicast:
    """An async context manager that advertises and browses as `want` last asked.

    ``on_adverts`` gets each new list of live adverts. Entering it may raise NodeError.
    """

    def __init__(
        self, network: LocalNetwork, port: int, on_adverts: Callable[[tuple[Advert, ...]], None]
    ) -> None:
        self._network, self._port, self._on_adverts = network, port, on_adverts
        self._wanted: tuple[Advert | None, bool] = (None, False)
        self._wake = asyncio.Event()
        self._hosts = network.hosts()

    async def __aenter__(self) -> Self:
        try:
            self._zeroconf = AsyncZeroconf(self._hosts, ip_version=IPVersion.V4Only)
        except (OSError, RuntimeError) as error:
            held = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
            raise NodeError("no-discovery" if held else "no-network", str(error)) from None
        self._advertiser = Advertiser(self._zeroconf, self._port)
        self._browser = AdvertBrowser(self._zeroconf, self._network, self._on_adverts)
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)
        await self._browser.stop()
        await self._zeroconf.async_close()

    def want(self, advert: Advert | None, looking: bool) -> None:
        if (advert, looking) != self._wanted:
            self._wanted = (advert, looking)
            self._wake.set()

    async def _run(self) -> None:
        while True:
            self._wake.clear()
            # An interface can vanish at any instant; the next beat tries again.
            with suppress(OSError, RuntimeError, ZeroconfError):
                await self._follow_interfaces()
                await self._advertiser.advertise(self._wanted[0], self._hosts)
                await (self._browser.look(self._hosts) if self._wanted[1] else self._browser.stop())
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT):
                    await self._wake.wait()

    async def _follow_interfaces(self) -> None:
        if (hosts := self._network.hosts()) != self._hosts:
            await self._zeroconf.async_update_interfaces(hosts)
            self._hosts = hosts
            await self._browser.end_roll_call()
