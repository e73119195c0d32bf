"""The live list of the network's tables."""

import asyncio
from collections.abc import AsyncIterator
from typing import Self

from ._core.environment import Advert
from ._core.stages.listings import listings
from ._net.multicast import Multicast
from ._runtime.cancellation import to_the_end
from .interfaces import LocalNetwork
from .snapshots import Listing


class TableBrowser:
    """The network's tables, as they come and go. Iterating gives each new list, until it is left.

    It is an async context manager, and entering it may raise NodeError. ``tables`` is the latest
    list. ``interface`` keeps it to one of this computer's, given by its name or its address.
    """

    def __init__(self, *, interface: str | None = None) -> None:
        self.tables: tuple[Listing, ...] = ()
        self._interface = interface
        self._changed = asyncio.Event()
        self._is_left = False

    async def __aenter__(self) -> Self:
        self.tables, self._is_left = (), False
        self._multicast = Multicast(LocalNetwork(self._interface), 0, self._on_adverts)
        self._multicast.want(None, looking=True)
        await self._multicast.__aenter__()
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._is_left = True
        self._wake_readers()
        await to_the_end(self._multicast.__aexit__())

    async def __aiter__(self) -> AsyncIterator[tuple[Listing, ...]]:
        given: tuple[Listing, ...] = ()
        while not self._is_left:
            if self.tables == given:
                await self._changed.wait()
            else:
                yield (given := self.tables)

    def _on_adverts(self, adverts: tuple[Advert, ...]) -> None:
        if not self._is_left:
            self.tables = listings(adverts)
            self._wake_readers()

    def _wake_readers(self) -> None:
        self._changed.set()
        self._changed.clear()


async def list_tables(*, wait: float = 2.0, interface: str | None = None) -> tuple[Listing, ...]:
    """The tables that answer within ``wait`` seconds, those that have not started first."""
    async with TableBrowser(interface=interface) as browser:
        await asyncio.sleep(wait)
        return browser.tables
