"""Where the other people of a game were last found, and dialling them there."""

from collections.abc import Collection, Iterable
from ipaddress import IPv4Address

from ..intents import Address
from .limits import BEAT, MAX_ADDRESSES, SEAT_SILENCE
from .site import Site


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
    """``known`` gives each key's addresses, the latest first."""

    def __init__(self, site: Site, known: dict[bytes, list[Address]]) -> None:
        self.known = known
        self._site = site
        self._next_dial = 0.0
        self._missed: set[bytes] = set()
        self._other_versions: dict[Address, float] = {}

    def note_other_version(self, address: Address) -> None:
        now = self._site.world.now()
        recent = {a: at for a, at in self._other_versions.items() if now < at + SEAT_SILENCE}
        self._other_versions = recent | {address: now}

    def runs_other_version(self, key: bytes) -> bool:
        """Whether another version has lately answered where that person was. It proves no key."""
        since = self._site.world.now() - SEAT_SILENCE
        return any(self._other_versions.get(a, since) > since for a in self._candidates(key))

    def _candidates(self, key: bytes) -> list[Address]:
        seen = [a for advert in self._site.adverts if advert.key == key for a in advert.addresses]
        return usable([*seen[:MAX_ADDRESSES], *self.known.get(key, ())])

    def learn(self, keys: Iterable[bytes]) -> None:
        """Note where these people's links come from, and where they say that they listen."""
        for key in keys:
            heard = self._site.gossip.heard.get(key)
            observed = [(link.host, link.port) for link in self._site.links.to(key)]
            claimed = heard.presence.addresses if heard else ()
            known = self.known.get(key, [])
            if not set(known).issuperset([*observed, *claimed]):
                fresh = usable([*observed, *claimed])[:MAX_ADDRESSES]
                if not set(known).issuperset(fresh):
                    self.known[key] = usable([*fresh, *known])[:MAX_ADDRESSES]

    def dial(self, keys: Collection[bytes], hint: Address | None = None) -> float:
        """Dial these people now and then, and return when to be called again."""
        site, now = self._site, self._site.world.now()
        if not keys:
            self._missed = set()
            return now + BEAT
        if now >= self._next_dial:
            self._next_dial = now + BEAT / 2
            # Of two who miss each other, the lower key dials first: one link is enough.
            due, self._missed = [k for k in keys if site.key < k or k in self._missed], set(keys)
            for key in due:
                if addresses := self._candidates(key):
                    site.world.dial(addresses, key)
            if hint:
                site.world.dial([hint], None)
        return self._next_dial
