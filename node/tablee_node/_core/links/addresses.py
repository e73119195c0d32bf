"""Where the other people of a game were last found, and dialling them there."""

from collections.abc import Callable, Collection, Iterable
from ipaddress import IPv4Address

from ...intents import Address
from ..environment import Advert, Environment
from ..limits import MAX_ADDRESSES
from ..timings import BEAT, SEAT_SILENCE
from .gossip import Gossip
from .open_links import Links


def usable(addresses: Iterable[tuple[str, int]]) -> list[Address]:
    """The addresses that are worth dialling. Peers give numbers only: no name is looked up."""
    kept = []
    for host, port in dict.fromkeys(addresses):
        try:
            address = IPv4Address(host)
        except ValueError:
            continue
        if 0 < port < 65536 and not (address.is_multicast or address.is_unspecified):
            kept.append(Address(host, port))
    return kept


class AddressBook:
    """Where each node was found. ``known`` gives each node's addresses, the latest first.

    ``adverts`` gives the network's live adverts, which may hold newer addresses.
    """

    def __init__(
        self,
        environment: Environment,
        key: bytes,
        links: Links,
        gossip: Gossip,
        adverts: Callable[[], Iterable[Advert]],
    ) -> None:
        self.known: dict[bytes, list[Address]] = {}
        self._environment, self._key, self._links, self._gossip = environment, key, links, gossip
        self._adverts = adverts
        self._next_dial = 0.0
        self._missed: set[bytes] = set()
        self._other_versions: dict[Address, float] = {}

    def note_other_version(self, address: Address) -> None:
        now = self._environment.now()
        recent = {a: at for a, at in self._other_versions.items() if now < at + SEAT_SILENCE}
        self._other_versions = recent | {address: now}

    def of(self, person: bytes) -> list[Address]:
        return self.known.get(self._links.node_of(person), [])

    def runs_other_version(self, person: bytes) -> bool:
        """Whether another version has lately answered where that person was, whoever runs it."""
        since = self._environment.now() - SEAT_SILENCE
        addresses = self._candidates(self._links.node_of(person))
        return any(self._other_versions.get(address, since) > since for address in addresses)

    def _candidates(self, key: bytes) -> list[Address]:
        seen = [a for advert in self._adverts() if advert.key == key for a in advert.addresses]
        return usable([*seen[:MAX_ADDRESSES], *self.known.get(key, ())])

    def learn(self, keys: Iterable[bytes]) -> None:
        """Note where these nodes' links come from, and where they say that they listen."""
        for key in keys:
            heard = self._gossip.heard.get(key)
            observed = [(link.host, link.port) for link in self._links.to(key)]
            claimed = heard.presence.addresses if heard else ()
            known = self.known.get(key, [])
            if not set(known).issuperset([*observed, *claimed]):
                fresh = usable([*observed, *claimed])[:MAX_ADDRESSES]
                if not set(known).issuperset(fresh):
                    self.known[key] = usable([*fresh, *known])[:MAX_ADDRESSES]

    def dial(self, keys: Collection[bytes], hint: Address | None = None) -> float:
        """Dial these nodes now and then, and return when to be called again."""
        now = self._environment.now()
        if not (keys or hint):
            self._missed = set()
            return now + BEAT
        if now >= self._next_dial:
            self._next_dial = now + BEAT / 2
            # Two nodes need only one link, so the one with the higher key lets the other try first.
            due, self._missed = [k for k in keys if self._key < k or k in self._missed], set(keys)
            self.dial_once(due)
            if hint:
                self._environment.dial([hint], None)
        return self._next_dial

    def dial_once(self, keys: Iterable[bytes]) -> None:
        for key in keys:
            if addresses := self._candidates(key):
                self._environment.dial(addresses, key)
