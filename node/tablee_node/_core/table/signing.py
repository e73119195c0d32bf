"""Turning a draft that everyone has agreed to into one signed proposal, with no leader.

A proposal is *alive* while each of its signers has signed it last, or still has the nonce that it
holds and has not rejected it. Everyone signs the lowest one that is alive, and makes a new one only
when none is, each after a wait of their own. So two rivals kill each other, and the next is alone.
Safety never depends on this: the library's `Agreement` decides what may be signed and entered.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from tablee_protocol import ProposalError
from tablee_protocol.wire import DecodeError, Proposal, read_proposal

from ..context import NodeContext
from ..game.ledger import Ledger
from ..limits import RateLimit
from ..links.messages import Draft, PeerStatus, Setup, Signature
from ..timings import BEAT, STALL
from . import drafts
from .certificates import Certificates
from .fetching import Fetcher
from .leads import lead_to
from .place import Place
from .repairs import Repairs

_TURN = 0.75 * BEAT  # Between one person's turn to propose and the next one's.
_LEVELLING = 2.5 * BEAT  # How long heads are given to become the same.


class Signing:
    """This node's part in signing proposals.

    Attributes:
        since: when the table stopped to sign. Its seats sign no entry meanwhile.
        is_ready: its people have also read the scores.
        rejects: the id of the last proposal that it may not sign.
    """

    def __init__(self, context: NodeContext, place: Place, fetcher: Fetcher) -> None:
        self._context, self._place, self._fetcher = context, place, fetcher
        self.certificates = Certificates(context, place, fetcher)
        self._repairs = Repairs(context, place)
        self.since: float | None = None
        self.is_ready = False
        self.rejects = b""
        self._draft: Draft | None = None
        self._idle_since: float | None = None  # Since when all are ready, with no proposal alive.
        self._tries = 0  # How many proposals this node has made for the draft.
        self._allowance = RateLimit(burst=8, rate=1 / BEAT)
        self._lagged_at: dict[bytes, float] = {}
        self._head = b""

    def signature(self) -> Signature | None:
        """What this node's presence says of the proposal that holds it."""
        held, pledge = self._place.held, self._place.record.pledge
        return Signature(held.id, pledge.proposal, pledge.consents) if held else None

    def poll(self, draft: Draft | None, *, has_read: bool) -> float:
        """Sign and enter what is due, and return when to be called again.

        ``draft`` is the one to sign now, if any. ``has_read`` says that nobody here still looks
        at the score sheet.
        """
        now, present = self._context.environment.now(), self._context.gossip.present()
        self.certificates.serve(present, now)
        if self._enter(present):
            return now
        if draft != self._draft:
            # Another node may have given up on a laggard a beat before this one would have.
            self._note_laggards(STALL - BEAT)
            self._turn_to(draft)
        if not (draft or self._repairs.is_due(present, now)):
            self.since, self._idle_since, self.is_ready = None, None, False
            self._forgive_once_played()
            return now + (_TURN / 3 if self._repairs.stuck_since else BEAT)
        self.since = now if self.since is None else self.since
        self.is_ready = has_read or draft is None
        if self.is_ready and self._sign(present, now):
            self._enter(present)
            return now
        return now + _TURN / 3

    def _turn_to(self, draft: Draft | None) -> None:
        self._draft, self.since, self._idle_since, self._tries = draft, None, None, 0
        self._repairs.call_off()

    def _enter(self, present: Mapping[bytes, PeerStatus]) -> bool:
        if has_entered := self.certificates.enter(present):
            self._turn_to(None)
            self.is_ready = False
        return has_entered

    # Whom the table waits for

    def unready(self) -> set[bytes]:
        """The people for whom the signing waits."""
        place, own, present = self._place, self._context.people, self._context.gossip.present()
        signed = self.certificates.signers() if place.held else present.keys()
        others = self._other_signers(place.ledger)
        if place.held and self._is_wanted(place.held, place.ledger):
            others -= signed
        not_frozen = {key for key in others if key not in present or not present[key].frozen}
        return set(() if self.is_ready else own) | (not_frozen or others - signed)

    def laggards(self) -> set[bytes]:
        """Those who have kept a signing waiting for a long time, and have signed nothing since."""
        self._note_laggards(STALL)
        signed_at = self.certificates.signed_at
        return {key for key, at in self._lagged_at.items() if signed_at.get(key, 0) < at}

    def _note_laggards(self, patience: float) -> None:
        if self.since is not None and self.is_ready:
            now, signed_at = self._context.environment.now(), self.certificates.signed_at
            for key in self.unready():
                if now > max(self.since, signed_at.get(key, 0)) + patience:
                    self._lagged_at[key] = now

    def _forgive_once_played(self) -> None:
        head = self._place.ledger.referee.head if self._place.ledger else b""
        if head != self._head:
            self._head, self._lagged_at = head, {}

    def _other_signers(self, lead: Ledger | None) -> set[bytes]:
        return set(drafts.signers(self._draft, lead)) - self._context.people.keys()

    # Which proposal to sign

    def _sign(self, present: Mapping[bytes, PeerStatus], now: float) -> bool:
        """Sign the proposal that is alive, or else a new one. Says whether it signed."""
        held, me = self._place.held, self._context.key
        if held and self._is_alive(held, me, present):
            self._idle_since = None
            return False
        for source, proposal in self._on_offer(present):
            if self._is_alive(proposal, source, present):
                self._idle_since = None
                return self._sign_if_allowed(proposal, source)
        if not self._is_own_turn(present, now):
            return False
        self._idle_since, self._tries = None, self._tries + 1
        nonces = {key: status.nonce for key, status in present.items() if len(status.nonce) == 32}
        nonces |= dict.fromkeys(self._context.people, self._place.record.pledge.nonce)
        own = drafts.propose(self._draft, self._place.ledger, nonces)
        return own is not None and self._sign_if_allowed(own, me)

    def _is_own_turn(self, present: Mapping[bytes, PeerStatus], now: float) -> bool:
        """Whether all the signers are ready, and those before this node have had their time."""
        signers, own = drafts.signers(self._draft, self._place.ledger), self._context.people
        others = [present.get(key) for key in signers if key not in own]
        place = next((place for place, key in enumerate(signers) if key in own), None)
        if place is None or not all(status and status.frozen for status in others):
            self._idle_since = None
            return False
        self._idle_since = now if self._idle_since is None else self._idle_since
        turn = place + max(self._tries - 1, 0) * len(signers)
        wait = turn * _TURN + (0 if self._is_furthest(filter(None, others)) else _LEVELLING)
        return now >= self._idle_since + min(wait, 8 * _LEVELLING)

    def _on_offer(self, present: Mapping[bytes, PeerStatus]) -> list[tuple[bytes, Proposal]]:
        """What others have signed that holds this node's nonce, and who did, lowest first."""
        place, offers = self._place, []
        fellows = self._other_signers(place.ledger)
        fellows |= set(drafts.people_in(place.held.players)) if place.held else set()
        for key in fellows & present.keys():
            if signature := present[key].signed:
                with suppress(DecodeError):
                    proposal = read_proposal(signature.proposal)
                    nonces = map(drafts.nonces_in(proposal).get, self._context.people)
                    if place.record.pledge.nonce in nonces and proposal.id != self.rejects:
                        offers.append((key, proposal))
        return sorted(offers, key=lambda offer: (offer[1].id, offer[0]))

    def _is_alive(
        self, proposal: Proposal, source: bytes, present: Mapping[bytes, PeerStatus]
    ) -> bool:
        """Whether it is what this node wants, and all of its signers can still agree to it."""
        lead = lead_to(proposal, source, self._place, self._fetcher)
        last = lead[-1] if lead else None
        if lead is None or not self._is_wanted(proposal, last):
            return False
        nonces = drafts.nonces_in(proposal)
        return all(
            key in present and _can_agree(present[key], proposal.id, nonces[key])
            for key in self._other_signers(last)
        )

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
            or (ledger.passed(status.position) if status.signed else status.position == ours)
            for status in others
        )

    def _sign_if_allowed(self, proposal: Proposal, source: bytes) -> bool:
        lead = lead_to(proposal, source, self._place, self._fetcher)
        if lead is None or not self._allowance.spend(self._context.environment.now()):
            return False
        try:
            self._place.sign(proposal, lead)
        except ProposalError:
            self.rejects = proposal.id
            return False
        self.certificates.start_afresh()
        return True


def _can_agree(status: PeerStatus, proposal: bytes, nonce: bytes) -> bool:
    """Whether that node has signed the proposal last, or still can with the nonce that it holds."""
    last = status.signed.id if status.signed else status.position and status.position.seating
    return last == proposal or (status.nonce == nonce and status.rejects != proposal)
