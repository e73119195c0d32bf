"""The live list of the network's tables."""

import asyncio
from collections.abc import AsyncIterator
from typing import Self

from ._core.listings import listings
from ._core.world import Advert
from ._net.beacon import Beacon
from .interfaces import LocalNetwork
from .snapshots import Listing


class TableBrowser:
    """An async context manager, which may raise NodeError. Iterating gives each new list."""

    def __init__(self, interface: str | None = None) -> None:
        self.tables: tuple[Listing, ...] = ()
        self._interface = interface
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._beacon = Beacon(LocalNetwork(self._interface), 0, self._on_adverts)
        self._beacon.want(None, looking=True)
        await self._beacon.__aenter__()
        return self

    async def __aexit__(self, *exception: object) -> None:
        tables = self.tables
        await self._beacon.__aexit__(*exception)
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
