"""Advertising this node's table by zeroconf."""

import os

from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from .._core.environment import Advert
from .._core.limits import MAX_ADDRESSES
from .txt import SERVICE, to_txt

# Zeroconf's browser remembers a killed node for many minutes, but its records expire after so many
# seconds.
_TTL = 8


class Advertiser:
    """This node's zeroconf service, which carries its advert and the port that it listens on."""

    def __init__(self, zeroconf: AsyncZeroconf, port: int) -> None:
        self._zeroconf, self._port = zeroconf, port
        self._name = f"t{os.urandom(8).hex()}"  # Being random, it needs no probing for conflicts.
        self._told: tuple[Advert, list[str]] | None = None
        self._service: AsyncServiceInfo | None = None
        self._counter = 0

    async def advertise(self, advert: Advert | None, hosts: list[str]) -> None:
        """Publish the advert with these addresses, if either is new. None withdraws it."""
        if advert is None:
            if self._service:
                await self._zeroconf.async_unregister_service(self._service)
            self._service = self._told = None
        elif (advert, hosts) != self._told:
            self._counter += 1
            service = AsyncServiceInfo(
                SERVICE,
                f"{self._name}.{SERVICE}",
                port=self._port,
                properties=to_txt(advert, self._counter),
                server=f"{self._name}.local.",
                parsed_addresses=hosts[:MAX_ADDRESSES],
                host_ttl=_TTL,
                other_ttl=_TTL,
            )
            if self._service:
                await self._zeroconf.async_update_service(service)
            else:
                await self._zeroconf.async_register_service(service, cooperating_responders=True)
            self._service, self._told = service, (advert, hosts)
