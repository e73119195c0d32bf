"""Asking the network for its tables, in a way that survives lost packets.

A multicast DNS question that comes from an ordinary port is answered at once, straight to that port
(RFC 6762, section 6.7). Busy Wi-Fi loses multicast but repeats such an answer, and its sender's
address is one that is known to work.
"""

import asyncio
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from itertools import chain, repeat
from typing import TypeAlias

from zeroconf import DNSIncoming, DNSOutgoing, DNSQuestion

from .._core.timings import BEAT
from ..interfaces import MDNS_GROUP

OnAnswer: TypeAlias = Callable[[DNSIncoming, str], None]

_POINTER, _INTERNET = 12, 1  # A DNS type, and a DNS class.
_FIRST_PAUSES = (0.25,) * 8


class _Answers(asyncio.DatagramProtocol):
    """A UDP endpoint that passes on each DNS answer, with the address that it came from."""

    def __init__(self, on_answer: OnAnswer) -> None:
        self._on_answer = on_answer

    def datagram_received(self, data: bytes, source: tuple[str, int]) -> None:
        if (answer := DNSIncoming(data)).valid and answer.is_response():
            self._on_answer(answer, source[0])


async def roll_call(service: str, hosts: Sequence[str], on_answer: OnAnswer) -> None:
    """Ask from each of this machine's ``hosts``, often at first, until cancelled."""
    loop, transports = asyncio.get_running_loop(), []
    async with AsyncExitStack() as stack:
        for host in hosts:
            with suppress(OSError):  # An interface can vanish at any instant.
                transport, _ = await loop.create_datagram_endpoint(
                    lambda: _Answers(on_answer), (host, 0), family=socket.AF_INET
                )
                stack.callback(transport.close)
                transport.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(host)
                )
                transports.append(transport)
        for pause in chain(_FIRST_PAUSES, repeat(BEAT)):
            for transport in transports:
                transport.sendto(_question(service), MDNS_GROUP)
            await asyncio.sleep(pause)


def _question(service: str) -> bytes:
    # Each has an id of its own, since responders ignore a packet that they have just seen.
    message = DNSOutgoing(0, multicast=False, id_=int.from_bytes(os.urandom(2)))
    message.add_question(DNSQuestion(service, _POINTER, _INTERNET))
    return message.packets()[0]
