"""Zeroconf: advertising this node's table, and hearing the others' while that is wanted."""

import asyncio
import errno
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from zeroconf import DNSIncoming, DNSQuestionType, IPVersion, ServiceStateChange, Zeroconf
from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from .._core.addresses import usable
from .._core.limits import BEAT, MAX_ADDRESSES
from .._core.world import Advert
from ..errors import NodeError
from ..interfaces import LocalNetwork
from .roll_call import roll_call
from .txt import from_txt, to_txt

SERVICE = "_tablee._tcp.local."
_TTL = 8  # A killed node stays in the browser for many minutes; its short-lived records do not.
_FORGET_AFTER = 20.0
_MAX_SERVICES = 128
_RESOLVE_MS = 1500


class Beacon:
    """Say what to do with `want`; ``on_adverts`` gets each new live list."""

    def __init__(
        self, network: LocalNetwork, port: int, on_adverts: Callable[[tuple[Advert, ...]], None]
    ) -> None:
        self._network, self._port, self._on_adverts = network, port, on_adverts
        self._name = f"t{os.urandom(8).hex()}"  # Random and ASCII: it needs no probing.
        self._wanted: tuple[Advert | None, bool] = (None, False)
        self._wake = asyncio.Event()
        self._hosts = network.hosts()
        self._told: tuple[Advert, list[str]] | None = None
        self._service: AsyncServiceInfo | None = None
        self._counter = 0
        self._browser: AsyncServiceBrowser | None = None
        self._roll_call: asyncio.Task[None] | None = None
        self._heard_from: dict[str, set[str]] = {}
        self._alive: dict[str, float] = {}
        self._resolving: dict[str, asyncio.Task[None]] = {}
        self._adverts: dict[str, Advert] = {}

    async def __aenter__(self) -> Self:
        try:
            self._zeroconf = AsyncZeroconf(self._hosts, ip_version=IPVersion.V4Only)
        except (OSError, RuntimeError) as error:
            held = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
            raise NodeError("no-discovery" if held else "no-network", str(error)) from None
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)
        await self._stop_looking()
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
                await self._advertise()
                await (self._look() if self._wanted[1] else self._stop_looking())
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT):
                    await self._wake.wait()

    async def _follow_interfaces(self) -> None:
        if (hosts := self._network.hosts()) != self._hosts:
            await self._zeroconf.async_update_interfaces(hosts)
            self._hosts = hosts
            await self._end_roll_call()

    async def _advertise(self) -> None:
        advert = self._wanted[0]
        if advert is None:
            if self._service:
                await self._zeroconf.async_unregister_service(self._service)
            self._service = self._told = None
        elif (advert, self._hosts) != self._told:
            self._counter += 1
            service = AsyncServiceInfo(
                SERVICE,
                f"{self._name}.{SERVICE}",
                port=self._port,
                properties=to_txt(advert, self._counter),
                server=f"{self._name}.local.",
                parsed_addresses=self._hosts[:MAX_ADDRESSES],
                host_ttl=_TTL,
                other_ttl=_TTL,
            )
            if self._service:
                await self._zeroconf.async_update_service(service)
            else:
                await self._zeroconf.async_register_service(service, cooperating_responders=True)
            self._service, self._told = service, (advert, self._hosts)

    async def _look(self) -> None:
        now = time.monotonic()
        if self._roll_call is None:
            self._roll_call = asyncio.create_task(roll_call(SERVICE, self._hosts, self._on_answer))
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

    async def _end_roll_call(self) -> None:
        task, self._roll_call = self._roll_call, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def _stop_looking(self) -> None:
        await self._end_roll_call()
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
