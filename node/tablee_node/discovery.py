"""The live list of the network's tables."""

import asyncio
from collections.abc import AsyncIterator
from typing import Self

from ._core.environment import Advert
from ._core.stages.listings import listings
from ._net.multicast import Multicast
from .interfaces import LocalNetwork
from .snapshots import Listing


class TableBrowser:
    """The network's tables, as they come and go. Iterating gives each new list, for ever.

    It is an async context manager, and entering it may raise NodeError. ``tables`` is the latest
    list. ``interface`` keeps it to one of this computer's, given by its name or its address.
    """

    def __init__(self, *, interface: str | None = None) -> None:
        self.tables: tuple[Listing, ...] = ()
        self._interface = interface
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._multicast = Multicast(LocalNetwork(self._interface), 0, self._on_adverts)
        self._multicast.want(None, looking=True)
        await self._multicast.__aenter__()
        return self

    async def __aexit__(self, *exception: object) -> None:
        tables = self.tables
        await self._multicast.__aexit__(*exception)
        self.tables = tables

    async def __aiter__(self) -> AsyncIterator[tuple[Listing, ...]]:
        while True:
            await self._changed.wait()
            self._changed.clear()
            yield self.tables

    def _on_adverts(self, adverts: tuple[Advert, ...]) -> None:
        if (tables := listings(adverts)) != self.tables:
            self.tables = tables
            self._changed.set()


async def list_tables(*, wait: float = 2.0, interface: str | None = None) -> tuple[Listing, ...]:
    """The tables that answer within ``wait`` seconds, those that have not started first."""
    async with TableBrowser(interface=interface) as browser:
        await asyncio.sleep(wait)
        return browser.tables
