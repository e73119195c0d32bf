"""Turning a draft that everyone has agreed to into one signed proposal, with no leader.

A proposal is *alive* while each of its signers has signed it last, or still has the nonce that it
holds and has not rejected it. Everyone signs the lowest one that is alive, and makes a new one only
when none is, each after a wait of their own. So two rivals kill each other, and the next is alone.
Safety never depends on this: the library's `Agreement` decides what may be signed and entered.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from tablee_protocol import Charter2, ProposalError, Seating
from tablee_protocol.wire import DecodeError, Proposal, consents, read_proposal

from ..context import NodeContext
from ..game.ledger import Ledger
from ..limits import RateLimit
from ..links.messages import Certificate, Draft, PeerStatus, Setup, Signature
from ..timings import BEAT, STALL
from . import drafts
from .fetching import Fetcher
from .place import Place

_STUCK = 1.5 * BEAT  # A certificate that has not come by then is not waited for.
_TURN = 0.75 * BEAT  # Between one person's turn to propose and the next one's.
_LEVELLING = 2.5 * BEAT  # How long heads are given to become the same.


class Signing:
    """This node's part in signing proposals, and in entering them.

    Attributes:
        since: when the table stopped to sign. Its seats sign no entry meanwhile.
        is_ready: its person has also read the scores.
        rejects: the id of the last proposal that it may not sign.
    """

    def __init__(self, context: NodeContext, place: Place, fetcher: Fetcher) -> None:
        self._context, self._place, self._fetcher = context, place, fetcher
        self.since: float | None = None
        self.is_ready = False
        self.rejects = b""
        self._draft: Draft | None = None
        self._consents: dict[int, bytes] = {}  # To the held proposal, by seat.
        self._too_few = 0  # How many there were when they last proved to be no certificate.
        self._checked: set[tuple[bytes, ...]] = set()
        self._signed_at: dict[bytes, float] = {}
        self._laggards: set[bytes] = set()
        self._stuck_since: float | None = None
        self._idle_since: float | None = None
        self._head = b""
        self._tries = 0
        self._signatures = RateLimit(burst=8, rate=1 / BEAT)
        self._repairs = RateLimit(burst=4, rate=1 / 60)
        self._is_repairing = False
        self._served: dict[int, tuple[bytes, float]] = {}

    def signature(self) -> Signature | None:
        held, pledge = self._place.held, self._place.record.pledge
        return Signature(held.id, pledge.proposal, pledge.entries) if held else None

    def receive(self, entries: tuple[bytes, ...]) -> None:
        """Keep those of the entries that are consents to the held proposal."""
        if (held := self._place.held) and entries not in self._checked:
            self._checked = {entries, *list(self._checked)[:64]}
            for seat, entry in consents(held, entries).items():
                if self._consents.setdefault(seat, entry) is entry:
                    self._signed_at[held.players[seat].key] = self._context.environment.now()
                    self._laggards.discard(held.players[seat].key)

    def poll(self, draft: Draft | None, *, has_read: bool) -> float:
        """``draft`` is the one to sign now, if any. Returns when to be called again."""
        now, present = self._context.environment.now(), self._context.gossip.present()
        self._serve_certificates(present, now)
        if self._enter(present):
            return now
        if draft != self._draft:
            self._note_laggards(STALL - BEAT)  # Another node's patience may end just before.
            self._draft, self.since, self._idle_since, self._tries = draft, None, None, 0
        if not (self._needs_repair(present, now) or draft):
            self.since, self._idle_since, self.is_ready = None, None, False
            self._forgive_once_played(self._place.ledger)
            return now + (_TURN / 3 if self._stuck_since else BEAT)
        self.since = now if self.since is None else self.since
        self.is_ready = has_read or draft is None
        if self.is_ready and self._sign(present, now):
            self._enter(present)
            return now
        return now + _TURN / 3

    def unready(self) -> set[bytes]:
        """The people for whom the signing waits."""
        present, held = self._context.gossip.present(), self._place.held
        signed = {held.players[seat].key for seat in self._consents} if held else present.keys()
        waited = set() if self.is_ready else {self._context.key}
        others = set(drafts.signers(self._draft, self._place.ledger)) - {self._context.key}
        if held and self._is_wanted(held, self._place.ledger):
            others -= signed
        not_frozen = {key for key in others if key not in present or not present[key].frozen}
        return waited | (not_frozen or others - signed)

    def laggards(self) -> set[bytes]:
        """Those who have kept a signing waiting for a long time, and have signed nothing since."""
        self._note_laggards(STALL)
        return self._laggards

    def _note_laggards(self, patience: float) -> None:
        if self.since is not None and self.is_ready:
            long_ago, since = self._context.environment.now() - patience, self.since
            last = {key: max(since, self._signed_at.get(key, 0)) for key in self.unready()}
            self._laggards |= {key for key, at in last.items() if at < long_ago}

    def _forgive_once_played(self, ledger: Ledger | None) -> None:
        head = ledger.referee.head if ledger else b""
        if head != self._head:
            self._head, self._laggards = head, set()

    def _serve_certificates(self, present: Mapping[bytes, PeerStatus], now: float) -> None:
        ledger, served = self._place.ledger, {}
        for link in self._context.links if ledger else ():
            held = present[link.key].held if link.key in present else None
            if ledger and held and held.id in ledger.certificates:
                served[link.id] = last = self._served.get(link.id, (b"", now))
                if last[0] != held.id or now >= last[1] + BEAT / 2:
                    self._context.links.send(link, Certificate(ledger.certificates[held.id]))
                    served[link.id] = (held.id, now)
        self._served = served

    def _enter(self, present: Mapping[bytes, PeerStatus]) -> bool:
        if (held := self._place.held) is None:
            return False
        self.receive(self._place.record.pledge.entries)
        for status in present.values():
            if status.held and status.held.id == held.id:
                self.receive(status.held.consents)
        if len(self._consents) == self._too_few:
            return False
        lead = self._lead(held, self._context.key) if isinstance(held, Seating) else []
        try:
            if lead is None or not self._place.enter(self._consents.values(), lead):
                self._too_few = 0 if lead is None else len(self._consents)
                return False
        except ProposalError:
            return False
        for ledger in lead:
            self._fetcher.forget(ledger)
        self._consents, self._checked, self._draft, self._tries = {}, set(), None, 0
        self.since = self._stuck_since = self._idle_since = None
        self.is_ready = self._is_repairing = False
        return True

    def _needs_repair(self, present: Mapping[bytes, PeerStatus], now: float) -> bool:
        """Whether a node that the game needs is held by a proposal that has led nowhere.

        Only a seating that changes nothing releases it. A cheat could ask for one at every step, so
        a node that is not held itself stops for only so many.
        """
        place, ledger = self._place, self._place.ledger
        is_stuck = place.held is not None
        if ledger and not (place.is_seated or self._context.key in ledger.needed()):
            # Only a seating that it has missed can need this node.
            positions = filter(None, (status.position for status in present.values()))
            is_stuck &= any(at.seating not in ledger.certificates for at in positions)
        if ledger and not is_stuck and place.is_seated and not ledger.ended:
            held = (status.held for key, status in present.items() if key in ledger.needed())
            is_stuck = any(each and each.id not in ledger.certificates for each in held)
        if not is_stuck or self._draft:
            self._stuck_since, self._is_repairing = None, False
        elif self._stuck_since is None:
            self._stuck_since = now
        elif now >= self._stuck_since + _STUCK and not self._is_repairing:
            self._is_repairing = place.held is not None or self._repairs.spend(now)
        return self._is_repairing

    def _sign(self, present: Mapping[bytes, PeerStatus], now: float) -> bool:
        """Sign the proposal that is alive, or a new one. Says whether it signed."""
        place, me = self._place, self._context.key
        if place.held and self._is_alive(place.held, me, present):
            self._idle_since = None
            return False
        for source, proposal in self._on_offer(present):
            if self._is_alive(proposal, source, present):
                self._idle_since = None
                return self._sign_if_allowed(proposal, source)
        signers = drafts.signers(self._draft, place.ledger)
        others = [present.get(key) for key in signers if key != me]
        if me not in signers or not all(status and status.frozen for status in others):
            self._idle_since = None
            return False
        self._idle_since = now if self._idle_since is None else self._idle_since
        turn = signers.index(me) + (self._tries - 1 if self._tries else 0) * len(signers)
        wait = turn * _TURN + (0 if self._is_furthest(filter(None, others)) else _LEVELLING)
        if now < self._idle_since + min(wait, 8 * _LEVELLING):
            return False
        nonces = {key: status.nonce for key, status in present.items() if len(status.nonce) == 32}
        nonces[me] = place.record.pledge.nonce
        self._idle_since, self._tries = None, self._tries + 1
        own = drafts.propose(self._draft, place.ledger, nonces)
        return own is not None and self._sign_if_allowed(own, me)

    def _on_offer(self, present: Mapping[bytes, PeerStatus]) -> list[tuple[bytes, Proposal]]:
        """What others have signed that holds this node's nonce, and who did, lowest first."""
        place, offers = self._place, []
        fellows = {*drafts.signers(self._draft, place.ledger)}
        fellows |= set(drafts.people_in(place.held.players)) if place.held else set()
        for key in fellows & present.keys():
            if signature := present[key].held:
                with suppress(DecodeError):
                    proposal = read_proposal(signature.proposal)
                    nonce = drafts.nonces_in(proposal).get(self._context.key)
                    if nonce == place.record.pledge.nonce and proposal.id != self.rejects:
                        offers.append((key, proposal))
        return sorted(offers, key=lambda offer: (offer[1].id, offer[0]))

    def _is_alive(
        self, proposal: Proposal, source: bytes, present: Mapping[bytes, PeerStatus]
    ) -> bool:
        """Whether it is what this node wants, and all of its signers can still agree to it."""
        lead = self._lead(proposal, source)
        if lead is None:
            return False
        last, nonces = lead[-1] if lead else None, drafts.nonces_in(proposal)
        if not self._is_wanted(proposal, last):
            return False
        for key in set(drafts.signers(self._draft, last)) - {self._context.key}:
            if (status := present.get(key)) is None:
                return False
            signed = status.held.id if status.held else status.position and status.position.seating
            has_signed = signed == proposal.id
            if not has_signed and (status.nonce != nonces[key] or status.rejects == proposal.id):
                return False
        return True

    def _is_wanted(self, proposal: Proposal, lead: Ledger | None) -> bool:
        return proposal == drafts.propose(self._draft, lead, drafts.nonces_in(proposal))

    def _is_furthest(self, others: Iterable[PeerStatus]) -> bool:
        """Whether no signer would lose a step, or have to fetch a log, for a proposal made here."""
        ledger = self._place.ledger
        if ledger is None or isinstance(self._draft, Setup):
            return True
        ours = ledger.position()
        if not self._place.is_seated:
            return False
        return ours.stopped or all(
            status.position is None
            or status.position.game != ours.game
            or (ledger.passed(status.position) if status.held else status.position == ours)
            for status in others
        )

    def _sign_if_allowed(self, proposal: Proposal, source: bytes) -> bool:
        lead = self._lead(proposal, source)
        if lead is None or not self._signatures.spend(self._context.environment.now()):
            return False
        try:
            self._place.sign(proposal, lead)
        except ProposalError:
            self.rejects = proposal.id
            return False
        self._consents, self._checked, self._too_few = {}, set(), 0
        return True

    def _lead(self, proposal: Proposal, source: bytes) -> list[Ledger] | None:
        """The ledgers that lead to the proposal; None while one of them is being fetched."""
        if isinstance(proposal, Seating):
            last = self._ledger_at(proposal.game, proposal.head, source)
        elif proposal.follows:
            last = self._ledger_at(proposal.follows.id, proposal.follows.head, source)
        else:
            return []
        if last is None:
            return None
        own, charter = self._place.ledger, last.referee.charter
        follows = charter.follows if isinstance(charter, Charter2) else None
        if not (own and follows and follows.id == own.id and self._place.is_seated):
            return [last]
        earlier = self._ledger_at(follows.id, follows.head, source)
        return [earlier, last] if earlier else None

    def _ledger_at(self, game: bytes, head: bytes, source: bytes) -> Ledger | None:
        own = self._place.ledger
        if own and (own.id, own.referee.head) == (game, head):
            return own
        return self._fetcher.at(game, head, source)
