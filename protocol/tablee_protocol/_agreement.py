"""The agreement: when one node's seats may sign a proposal, and when they may enter it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ._log.certificate import consent
from ._log.charter import Charter2
from ._log.codec import encode
from ._log.entry import sign
from ._log.keys import SigningKey
from ._log.pledge import Pledge, nonce_of
from ._proposals import Proposal, check_follows, read_proposal, scored_before, true_consents
from ._referee.referee import Referee, plan_of, progress_of, reseat
from ._referee.seating import ProposalError, Seating, certified
from ._rules.game import Game


class Agreement:
    """The part that one node's seats take in the agreements of one table.

    ``referee`` is that of the game in which they sit, or None before their first. It must have been
    given every entry that they have signed. `agree` signs a proposal, and the node is then `held`:
    that referee takes no entry, and its seats sign none. Only `enter` releases it, with the
    certificate of the last proposal that it signed. ``pledge`` gives its present nonce.

    A ``lead`` is the log that leads to a proposal, as a referee that stands at the proposal's head.
    Where the table has changed logs since this node's own, the earlier ones come first, each at the
    head that the next one follows. By default the lead is this node's own referee.
    """

    def __init__(
        self, pledge: Pledge, games: Iterable[Game], referee: Referee | None = None
    ) -> None:
        self.pledge, self.referee = pledge, referee
        self._games = tuple(games)
        self._held = read_proposal(pledge.proposal) if pledge.proposal else None
        if referee and self._held and self._was_released(referee, self._held):
            self._held = None
        self._guard()

    @property
    def held(self) -> Proposal | None:
        """The last proposal signed, until it is entered."""
        return self._held

    def agree(
        self,
        proposal: Proposal,
        keys: Iterable[SigningKey],
        lead: Sequence[Referee] = (),
        *,
        leaving: bool = False,
    ) -> Pledge:
        """Sign a proposal, and be held. Returns the new pledge, or raises ProposalError.

        ``keys`` are those of the node's people, and of every character that it is to run. Asking
        the people is the caller's concern. ``leaving`` says that they give up their own game,
        scores and all, to sit elsewhere with new hands.

        Store this node's log, then the pledge. Only then send its consents or its nonce.
        """
        by_public = {key.public: key for key in keys}
        entries = tuple(
            sign(by_public[proposal.players[seat].key], consent(proposal.id, seat))
            for seat in self._check(proposal, by_public.values(), lead, leaving=leaving)
        )
        head = self.referee.head if self.referee else b""
        seed, signed = self.pledge.seed, self.pledge.signed + 1
        self.pledge, self._held = Pledge(seed, signed, encode(proposal), entries, head), proposal
        self._guard()
        return self.pledge

    def enter(self, consents: Iterable[bytes], lead: Sequence[Referee] = ()) -> bytes | None:
        """Enter the `held` proposal if its certificate is among the consents, or give None.

        ``referee`` is then a new one for a charter, and the last of the lead for a seating. Returns
        the new log, or what to append to the lead's. Store that before any seat signs again.
        Raises ProposalError if a seating's lead is not at its head.
        """
        if (proposal := self._held) is None:
            return None
        signed = true_consents(proposal, [*self.pledge.consents, *consents])
        if isinstance(proposal, Seating):
            referee = self._lead(proposal, lead)[-1]
            signers = plan_of(referee, proposal).signers
            if not signed.keys() >= set(signers):
                return None
            log = reseat(referee, certified(proposal, [signed[seat] for seat in signers])).log
        elif len(signed) == len(proposal.players):
            referee = Referee(proposal, self._games)
            log = referee.log_start + b"".join(referee.add(e).log for e in signed.values())
        else:
            return None
        self._move_to(referee)
        return log

    def take_ending(self, ended: Referee) -> bool:
        """Make ``referee`` one that has gone further and ended, if that is safe, and say so.

        A referee that a conviction has stopped takes no more entries, yet the others may have
        closed an opening first. And once a game is won, no seating can release a node that is held
        by one. The log must go on from this node's head, under the same seating. Store it before
        showing it.
        """
        own, held = self.referee, self._held
        if own is None or ended.step_kind or ended.id != own.id or not _is_past(ended, own.head):
            return False
        is_overtaken = isinstance(held, Seating) and held.game == own.charter.id
        if held and not (is_overtaken and ended.winners is not None):
            return False
        self._move_to(ended)
        return True

    def _check(
        self,
        proposal: Proposal,
        keys: Iterable[SigningKey],
        lead: Sequence[Referee] = (),
        *,
        leaving: bool = False,
    ) -> tuple[int, ...]:
        """The seats for which `agree` would sign. Raises ProposalError if it would refuse."""
        if not isinstance(proposal, Proposal):
            raise TypeError("only a Charter2 or a Seating can be agreed to")
        ours = {key.public for key in keys}
        players, lead = proposal.players, self._lead(proposal, lead)
        if isinstance(proposal, Seating):
            planned = plan_of(lead[-1], proposal)
            signers, newcomers = planned.signers, planned.change.newcomers if planned.change else ()
        else:
            self._check_charter(proposal, lead)
            signers = newcomers = tuple(range(len(players)))
        seats = tuple(seat for seat in signers if players[seat].key in ours)
        if not seats:
            raise ProposalError("not-seated")
        if any(players[seat].nonce != self.pledge.nonce for seat in seats):
            raise ProposalError("stale-nonce")
        for player in players:
            runner = player if player.runner is None else players[player.runner]
            if (player.key in ours) != (runner.key in ours):
                raise ProposalError("foreign-character")
        if self.referee and not leaving and not _keeps_scores(self.referee, lead):
            raise ProposalError("loses-a-score")
        staying = {players[seat].key for seat in seats if seat not in newcomers}
        if staying and not self._keeps_steps(staying, lead):
            raise ProposalError("loses-a-step")
        return seats

    def _keeps_steps(self, staying: set[bytes], lead: Sequence[Referee]) -> bool:
        """Whether the lead holds all that the seats with these keys have played."""
        # A seat that this very agreement did not sign for may have played on, unknown to it.
        spent = {nonce_of(self.pledge.seed, number) for number in range(self.pledge.signed)}
        if any(player.nonce not in spent for player in lead[-1].players if player.key in staying):
            return False
        return self.referee is None or _holds(lead, self.referee.head)

    def _was_released(self, referee: Referee, proposal: Proposal) -> bool:
        """Whether the stored log shows that `enter` or `take_ending` came after the pledge."""
        has_ended_since = referee.winners is not None and _is_past(referee, self.pledge.head)
        return has_ended_since or _holds([referee], proposal.id)

    def _lead(self, proposal: Proposal, given: Sequence[Referee]) -> Sequence[Referee]:
        """The logs that lead to the proposal, each of which truly follows the one before."""
        if isinstance(proposal, Charter2) and proposal.follows is None:
            return ()
        lead = given or ([self.referee] if self.referee else [])
        # Only someone who brings nothing to a game that carries nothing has no log to check.
        if not lead and (isinstance(proposal, Seating) or proposal.continues):
            raise ProposalError("wrong-log")
        for earlier, later in pairwise(lead):
            check_follows(later.charter, earlier)
        # Until it is signed, a charter is anyone's word about anyone's standing.
        if any(referee.step == 0 and referee is not self.referee for referee in lead):
            raise ProposalError("wrong-log")
        return lead

    def _check_charter(self, charter: Charter2, lead: Sequence[Referee]) -> None:
        try:
            Referee(charter, self._games)
        except ValueError:
            raise ProposalError("bad-charter") from None
        if lead:
            check_follows(charter, lead[-1])

    def _move_to(self, referee: Referee) -> None:
        """Leave the old referee held for good, so that no seat made on it can sign again."""
        if self.referee:
            progress_of(self.referee).held = True
        self.referee, self._held = referee, None
        self._guard()

    def _guard(self) -> None:
        if self.referee:
            progress = progress_of(self.referee)
            progress.guarded, progress.held = True, self._held is not None


def _holds(lead: Sequence[Referee], head: bytes) -> bool:
    return any(progress_of(referee).chain.holds(head) for referee in lead)


def _is_past(referee: Referee, head: bytes) -> bool:
    return referee.head != head and _holds([referee], head)


def _keeps_scores(own: Referee, lead: Sequence[Referee]) -> bool:
    """Whether the lead holds every round that was scored in this node's game, or before it."""
    if scored := progress_of(own).scored:
        return _holds(lead, scored)
    earlier = scored_before(own.charter)
    return earlier is None or _holds(lead, own.charter.id) or _holds(lead, earlier)
