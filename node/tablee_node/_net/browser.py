"""Hearing the tables that other nodes advertise by zeroconf."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from zeroconf import DNSIncoming, DNSQuestionType, IPVersion, ServiceStateChange, Zeroconf
from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from .._core.environment import Advert
from .._core.limits import MAX_ADDRESSES
from .._core.links.addresses import usable
from ..interfaces import LocalNetwork
from .roll_call import roll_call
from .txt import SERVICE, from_txt

_FORGET_AFTER = 20.0
_MAX_SERVICES = 128
_RESOLVE_MS = 1500


class AdvertBrowser:
    """The live adverts of the network's nodes. ``on_adverts`` gets each new list of them."""

    def __init__(
        self,
        zeroconf: AsyncZeroconf,
        network: LocalNetwork,
        on_adverts: Callable[[tuple[Advert, ...]], None],
    ) -> None:
        self._zeroconf, self._network, self._on_adverts = zeroconf, network, on_adverts
        self._browser: AsyncServiceBrowser | None = None
        self._roll_call: asyncio.Task[None] | None = None
        self._heard_from: dict[str, set[str]] = {}
        self._alive: dict[str, float] = {}
        self._resolving: dict[str, asyncio.Task[None]] = {}
        self._adverts: dict[str, Advert] = {}

    async def look(self, hosts: Sequence[str]) -> None:
        """Start looking from these addresses, or go on. Call it at every beat."""
        now = time.monotonic()
        if self._roll_call is None:
            self._roll_call = asyncio.create_task(roll_call(SERVICE, hosts, self._on_answer))
        if self._browser is None:
            self._browser = AsyncServiceBrowser(
                self._zeroconf.zeroconf,
                SERVICE,
                handlers=[self._on_change],
                question_type=DNSQuestionType.QM,
            )
        self._alive = {name: at for name, at in self._alive.items() if now < at + _FORGET_AFTER}
        self._heard_from = {name: self._heard_from.get(name, set()) for name in self._alive}
        for name in self._alive:
            self._resolve_soon(name)

    async def end_roll_call(self) -> None:
        """Stop asking. The next `look` starts again, from the addresses that it is given."""
        task, self._roll_call = self._roll_call, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def stop(self) -> None:
        await self.end_roll_call()
        browser, self._browser = self._browser, None
        if browser:
            await browser.async_cancel()
            for task in self._resolving.values():
                task.cancel()
            self._alive, self._adverts = {}, {}
            self._on_adverts(())

    def _on_answer(self, answer: DNSIncoming, source: str) -> None:
        self._zeroconf.zeroconf.record_manager.async_updates_from_response(answer)
        for name in {record.name for record in answer.answers()}:
            if name.endswith(f".{SERVICE}") and self._note_alive(name):
                sources = self._heard_from.setdefault(name, set())
                if len(sources) < MAX_ADDRESSES:
                    sources.add(source)

    def _on_change(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if state_change is ServiceStateChange.Removed:
            self._alive.pop(name, None)
            self._found(name, None)
        else:
            self._note_alive(name)

    def _note_alive(self, name: str) -> bool:
        """Look the service up, unless too many are followed already."""
        if name not in self._alive and len(self._alive) >= _MAX_SERVICES:
            return False
        self._alive.setdefault(name, time.monotonic())
        self._resolve_soon(name)
        return True

    def _resolve_soon(self, name: str) -> None:
        if name not in self._resolving:
            self._resolving[name] = task = asyncio.create_task(self._resolve(name))
            task.add_done_callback(lambda _: self._resolving.pop(name))

    async def _resolve(self, name: str) -> None:
        advert = None
        with suppress(OSError, ZeroconfError):
            info = AsyncServiceInfo(SERVICE, name)
            if await info.async_request(self._zeroconf.zeroconf, _RESOLVE_MS, DNSQuestionType.QM):
                hosts = info.parsed_addresses(IPVersion.V4Only)[:MAX_ADDRESSES]
                addresses = usable((host, info.port or 0) for host in hosts)
                ranked = self._network.rank(addresses, self._heard_from.get(name, ()))
                advert = from_txt(info.properties, ranked)
        if name in self._alive:
            if advert:
                self._alive[name] = time.monotonic()
            self._found(name, advert)

    def _found(self, name: str, advert: Advert | None) -> None:
        if advert != self._adverts.get(name):
            if advert:
                self._adverts[name] = advert
            else:
                del self._adverts[name]
            self._on_adverts(tuple(self._adverts.values()))
