"""Gathering the certificate of the proposal that holds this node, and giving others theirs."""

from collections.abc import Mapping

from tablee_protocol import ProposalError, Seating
from tablee_protocol.wire import true_consents

from ..context import NodeContext
from ..links.messages import Certificate, PeerStatus
from ..timings import BEAT
from .fetching import Fetcher
from .leads import lead_to
from .place import Place


class Certificates:
    """The consents that have come for the held proposal. With all of them, the node enters it.

    ``signed_at`` gives, by key, when each person's latest consent came.
    """

    def __init__(self, context: NodeContext, place: Place, fetcher: Fetcher) -> None:
        self._context, self._place, self._fetcher = context, place, fetcher
        self.signed_at: dict[bytes, float] = {}
        self._consents: dict[int, bytes] = {}  # By seat.
        self._too_few = 0  # How many there were when they last proved to be no certificate.
        self._checked: set[tuple[bytes, ...]] = set()
        self._served: dict[int, tuple[bytes, float]] = {}  # By link, which id and when.

    def start_afresh(self) -> None:
        """Forget the consents: another proposal holds the node now, or none."""
        self._consents, self._checked, self._too_few = {}, set(), 0

    def signers(self) -> set[bytes]:
        """The keys whose consent has come."""
        held = self._place.held
        return {held.players[seat].key for seat in self._consents} if held else set()

    def receive(self, entries: tuple[bytes, ...]) -> None:
        """Keep those of the entries that are consents to the held proposal."""
        if (held := self._place.held) and entries not in self._checked:
            self._checked = {entries, *list(self._checked)[:64]}
            for seat, entry in true_consents(held, entries).items():
                if self._consents.setdefault(seat, entry) is entry:
                    self.signed_at[held.players[seat].key] = self._context.environment.now()

    def enter(self, present: Mapping[bytes, PeerStatus]) -> bool:
        """Enter the held proposal if its certificate is whole, and say whether it did."""
        place = self._place
        if (held := place.held) is None:
            return False
        self.receive(place.record.pledge.consents)
        for status in present.values():
            if status.signed and status.signed.id == held.id:
                self.receive(status.signed.consents)
        if len(self._consents) == self._too_few:
            return False
        is_seating = isinstance(held, Seating)
        lead = lead_to(held, self._context.key, place, self._fetcher) if is_seating else []
        try:
            if lead is None or not place.enter(self._consents.values(), lead):
                self._too_few = 0 if lead is None else len(self._consents)
                return False
        except ProposalError:
            return False
        for ledger in lead:
            self._fetcher.forget(ledger)
        self.start_afresh()
        return True

    def serve(self, present: Mapping[bytes, PeerStatus], now: float) -> None:
        """Release each neighbour that is still held by a proposal in this node's log."""
        ledger, served = self._place.ledger, {}
        for link in self._context.links if ledger else ():
            signed = present[link.key].signed if link.key in present else None
            if ledger and signed and signed.id in ledger.certificates:
                served[link.id] = last = self._served.get(link.id, (b"", now))
                if last[0] != signed.id or now >= last[1] + BEAT / 2:
                    self._context.links.send(link, Certificate(ledger.certificates[signed.id]))
                    served[link.id] = (signed.id, now)
        self._served = served
