"""This machine's IPv4 addresses: which of them are alive, and which one a guest should be given."""

import os
import socket
import struct
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import NodeError, Reason
from .intents import Address

if sys.platform == "linux":
    import fcntl

if TYPE_CHECKING:
    from ifaddr import Adapter

MDNS_GROUP = Address("224.0.0.251", 5353)
_ELSEWHERE = "203.0.113.1"  # Reserved for documentation, so only a default route leads to it.
_SIOCGIFFLAGS, _IFF_RUNNING = 0x8913, 0x40
_DEVICES = Path("/sys/class/net")  # Where Linux describes its interfaces. Other systems lack it.


class OwnAddress(NamedTuple):
    """An address of this machine. ``name`` is its interface as the system shows it to people."""

    name: str
    driver: str
    subnet: IPv4Interface

    @property
    def host(self) -> str:
        return str(self.subnet.ip)


def _adapters(*, include_unconfigured: bool = False) -> Iterable["Adapter"]:
    import ifaddr  # It is slow to load, and neither the menu nor solo play needs it to start.

    return ifaddr.get_adapters(include_unconfigured=include_unconfigured)


def own_addresses() -> list[OwnAddress]:
    """Every IPv4 address, dead ones and loopback included."""
    return [
        OwnAddress(ip.nice_name, adapter.nice_name, IPv4Interface((ip.ip, ip.network_prefix)))
        for adapter in _adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]


def is_loopback(host: str) -> bool:
    return IPv4Address(host).is_loopback


def _source_for(destination: str) -> str | None:
    """The address by which the system would send there. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((destination, MDNS_GROUP.port))
        return str(probe.getsockname()[0])
    return None


def _is_alive(own: OwnAddress) -> bool:
    """Windows cannot bind an unplugged adapter's address. Linux can, but has a flag for it."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((own.host, 0))
        except OSError:
            return False
        if sys.platform == "linux":
            with suppress(OSError):
                answer = fcntl.ioctl(probe, _SIOCGIFFLAGS, struct.pack("40s", own.name.encode()))
                return bool(struct.unpack_from("16xH", answer)[0] & _IFF_RUNNING)
    return True


def live_addresses() -> list[OwnAddress]:
    return [own for own in own_addresses() if _is_alive(own)]


def _shows(device: Path, name: str) -> bool:
    return os.path.exists(device / name)  # noqa: PTH110 - it never raises


def _beneath(device: Path) -> list[Path]:
    with suppress(OSError):
        return list(device.glob("lower_*"))
    return []


def _has_hardware(device: Path) -> bool:
    """Whether it is a cable or a radio, or is built on one as a bridge or a VLAN may be."""
    return _shows(device, "device") or any(map(_has_hardware, _beneath(device)))


def _is_tunnel(own: OwnAddress) -> bool:
    no_room_for_a_household = own.subnet.network.num_addresses <= 4
    return no_room_for_a_household or _shows(_DEVICES / own.name, "tun_flags")


def _is_inner_bridge(own: OwnAddress) -> bool:
    """Whether it leads only to this computer's own containers and virtual machines."""
    device = _DEVICES / own.name
    return _shows(device, "bridge") and not _has_hardware(device)


class LocalNetwork:
    """The addresses that a node may use, as they are at each call.

    ``interface`` keeps it to one interface, given by its name or by its present address; when that
    address goes, the interface's next one takes its place. Raises NodeError if there is no such
    interface, or it is not connected.
    """

    def __init__(self, interface: str | None = None) -> None:
        self._chosen = None if interface is None else _find(interface)
        self._typed = interface
        if interface and not self.hosts():
            raise NodeError("interface-down", interface)

    def bound_host(self) -> str:
        """What sockets bind to; empty for any. Raises NodeError while the interface has none."""
        if self._chosen is None:
            return ""
        if hosts := self.hosts():
            return hosts[0]
        raise NodeError("no-network", self._chosen.name)

    def hosts(self) -> list[str]:
        """The addresses to give out, the likeliest first; loopback only if none leads out."""
        return [own.host for own in self._usable()]

    def is_offline(self) -> bool:
        """Whether this machine has no IPv4 network, and so can reach only itself."""
        return self._chosen is None and all(map(is_loopback, self.hosts()[:1]))

    def _usable(self) -> list[OwnAddress]:
        if chosen := self._chosen:
            if chosen.subnet.is_loopback:
                return [chosen]
            same = [own for own in live_addresses() if own.name == chosen.name]
            same.sort(
                key=lambda own: (own.host != self._typed, own.subnet.is_link_local, own != chosen)
            )
            return same[:1]
        alive = live_addresses()
        routed = [_source_for(_ELSEWHERE), _source_for(MDNS_GROUP.host)]

        def doubts(own: OwnAddress) -> tuple[bool, ...]:
            virtual = not _has_hardware(_DEVICES / own.name)
            unrouted = (own.host != source for source in routed)
            return _is_tunnel(own), virtual, *unrouted, own.subnet.is_link_local

        loopback = [own for own in alive if own.subnet.is_loopback]
        inner = [own for own in alive if own.host not in routed and _is_inner_bridge(own)]
        outward = sorted((own for own in alive if own not in loopback + inner), key=doubts)
        return (outward or loopback) + inner

    def host_for(self, peer: str) -> str | None:
        """The address at which that peer could reach this machine, if there is one."""
        hosts = self.hosts()
        if (source := _source_for(peer)) in hosts:
            return source
        return next(
            (host for host in hosts[:1] if is_loopback(peer) or not is_loopback(host)), None
        )

    def rank(self, addresses: Iterable[Address], heard: Collection[str]) -> tuple[Address, ...]:
        """Another node's addresses, the likeliest to answer first. It has spoken from ``heard``."""
        usable = self._usable()

        def doubts(address: Address) -> tuple[bool, bool, int, Address]:
            ip = IPv4Address(address.host)
            shared = (place for place, own in enumerate(usable) if ip in own.subnet.network)
            # Many computers have the very same address on a container's bridge.
            ours_too = any(ip == own.subnet.ip for own in usable)
            return address.host not in heard, ours_too, next(shared, len(usable)), address

        return tuple(sorted(addresses, key=doubts))


def _find(interface: str) -> OwnAddress:
    for own in own_addresses():
        if interface.casefold() in (own.host, own.name.casefold(), own.driver.casefold()):
            return own
    with suppress(ValueError):
        if is_loopback(interface):  # The system lists one of them, and answers to many.
            own = OwnAddress(interface, interface, IPv4Interface(interface))
            if _is_alive(own):
                return own
    names = {
        name.casefold()
        for adapter in _adapters(include_unconfigured=True)
        for name in (adapter.nice_name, *(ip.nice_name for ip in adapter.ips))
    }
    reason: Reason = "interface-down" if interface.casefold() in names else "bad-interface"
    raise NodeError(reason, interface)
