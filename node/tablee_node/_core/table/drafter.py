"""Making the draft of a change of seats, and judging whether anyone's draft can be carried out."""

from msgspec.structs import replace

from tablee_protocol import Charter2

from ...commands import OfferSeats
from ..context import NodeContext
from ..game.live_game import LiveGame
from ..links.messages import Change
from . import drafts
from .attendance import Attendance
from .place import Place
from .reseating import reseat, round_leavers

_DRAFTS_KEPT = 32


class Drafter:
    """What one seating allows. It knows nothing of who agrees to what.

    An offer becomes the gentlest draft that fits: one that lets the round go on, or else one that
    deals it again, or else one that carries the totals into a new log.
    """

    def __init__(
        self, context: NodeContext, place: Place, game: LiveGame, attendance: Attendance
    ) -> None:
        self._place, self._game, self._attendance = place, game, attendance
        self._referee, self._own = game.referee, context.people
        self._fitted_at: dict[bytes, bytes] = {}  # By a draft's id, the last head where it fitted.

    def draft(self, offer: OfferSeats) -> Change | None:
        """None for an offer that this node cannot make now."""
        referee, attendance = self._referee, self._attendance
        waiting = attendance.waiting()
        if not attendance.can_offer or not all(key in waiting for key, _ in offer.newcomers):
            return None
        names = {key: waiting[key] for key, _ in offer.newcomers}
        moves_nobody = not (offer.without or offer.newcomers)
        at_once = bool(attendance.missing()) or moves_nobody or self._game.ledger.ended
        if at_once and not names.keys().isdisjoint(p.key for p in round_leavers(referee)):
            return None
        if at_once and (change := self._keeping_the_round(offer, names)):
            return change
        if (seats := reseat(offer, referee, names, self._place, self._own)) is None:
            return None
        change = Change(referee.id, *seats, at_once=at_once)
        has_seatings = isinstance(referee.charter, Charter2)
        if not has_seatings or (at_once and (self.is_forked() or not self._fits(change))):
            change = replace(change, carries=True)
        return change if self.stands(change) else None

    def _keeping_the_round(self, offer: OfferSeats, names: dict[bytes, str]) -> Change | None:
        """The offer as a draft that moves no seat, if the round would then go on."""
        there = self._attendance.here() - self._attendance.missing()
        seats = reseat(offer, self._referee, names, self._place, self._own, in_place_with=there)
        if seats is None or self.is_forked():
            return None
        change = Change(self._referee.id, *seats)
        return change if self.stands(change) and self.keeps_the_round(change) else None

    def keeps_the_round(self, change: Change) -> bool:
        """Whether the draft is made at once, and the round goes on through it."""
        outcome = drafts.outcome(change, self._game.ledger) if change.at_once else None
        return outcome is not None and not outcome.afresh

    def is_forked(self) -> bool:
        """Whether this node is held, and another player's log has parted from its own."""
        referee = self._referee
        return self._place.held is not None and any(
            referee.head_at(status.position.step) not in (None, status.position.head)
            for status in self._game.others.statuses().values()
            if status.position and status.position.seating == referee.id
        )

    def is_due(self, change: Change) -> bool:
        """Whether its time has come: at once, or else while the score sheet shows."""
        return change.at_once or self._game.ledger.rounds.sheet is not None

    def stands(self, change: Change) -> bool:
        """Whether everyone that it seats is there, and the game can be seated so."""
        referee, is_whole = self._referee, len(change.players) == len(change.sources)
        is_current = change.after == referee.id and referee.winners is None
        return is_current and is_whole and self._has_its_people(change) and self._will_fit(change)

    def _has_its_people(self, change: Change) -> bool:
        attendance, own, people = self._attendance, self._own, set(drafts.asked_in(change))
        if not people <= attendance.here():
            return False
        if any(own[key].wish != "seat" for key in attendance.newcomers(change) if key in own):
            return False
        # An onlooker cannot tell who stalls from who is held up, but it can tell who has cheated.
        is_needed = not self._game.ledger.needed().isdisjoint(own)
        if (is_needed or self._referee.conviction) and people & attendance.missing():
            return False
        return change.at_once or not people & attendance.going()

    def _will_fit(self, change: Change) -> bool:
        # Before its deal, a change would be a cut or would break into a buy-back. So until then it
        # is judged as if it started a log, which asks only that the game can be seated so.
        id_, is_due = change.id, self.is_due(change)
        head = self._referee.head if is_due else b""
        if id_ not in self._fitted_at or (is_due and self._fitted_at[id_] != head):
            if not self._fits(change if is_due else replace(change, carries=True)):
                return False
            self._fitted_at = dict(list(self._fitted_at.items())[-_DRAFTS_KEPT:]) | {id_: head}
        return True

    def _fits(self, change: Change) -> bool:
        return drafts.propose(change, self._game.ledger, {}) is not None
