"""Asking people about a change of seats, before anything is signed.

Each node shows the table the one draft that its people agree to. Of rival drafts every node puts
the same one to its people, so that the table comes together.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from tablee_protocol import Charter2

from ...commands import OfferSeats
from ..context import NodeContext
from ..game.live_game import LiveGame
from ..links.messages import Change, PeerStatus, Source
from ..timings import BEAT
from . import drafts
from .attendance import Attendance
from .drafter import Drafter
from .place import Place
from .promises import Promise
from .signing import Signing

_NEWCOMERS_TIME = 10 * BEAT  # How long the players wait for a newcomer's node to sign.
_ANSWER_TIME = 30 * BEAT  # How long a game that has stopped waits for a newcomer's yes.
_HELD_TIME = 5 * BEAT  # How long a held node hopes for a seating, before it offers a new log.


class Changes:
    """The changes of seats on offer under one seating, and this node's answers to them.

    Attributes:
        agreed: the draft that this node's people agree to.
        refuses: the id of the one that they have turned down.
        lapsed_at: by id, when each draft came to nothing.
    """

    def __init__(
        self, context: NodeContext, place: Place, game: LiveGame, signing: Signing
    ) -> None:
        self._context, self._place, self._game, self._signing = context, place, game, signing
        self._referee, self._players, self._own = game.referee, game.referee.players, context.people
        self.attendance = Attendance(context, game, signing)
        self._drafter = Drafter(context, place, game, self.attendance)
        self.agreed: Change | None = None
        self.refuses = b""
        self.lapsed_at: dict[bytes, float] = {}
        self._promise: Promise | None = None
        self._left_behind: set[bytes] = set()  # The missing or going whom `agreed` does not seat.
        self._unanswered_since: float | None = None
        self._refused_since: float | None = None

    def take_over(self, earlier: "Changes") -> None:
        """Keep what was promised under the seating before this one, in the same game."""
        if earlier._promise and earlier._game.ledger.id == self._game.ledger.id:
            self._promise = earlier._promise.renumbered(earlier._players, self._players)

    @property
    def promised(self) -> Mapping[bytes, Source]:
        """By key, the seats that newcomers are to have at the next deal."""
        return self._promise.seats if self._promise else {}

    # What this node's people say

    def draft_for(self, offer: OfferSeats) -> Change | None:
        """The offer's draft. If it brings on a new deal, the promised seats are given then too."""
        if offer.among not in (None, self._referee.players):
            return None
        drafter = self._drafter
        draft = drafter.draft(offer)
        if self._promise and offer.without and not (draft and drafter.keeps_the_round(draft)):
            return drafter.draft(self._promise.kept_in(offer, self.attendance.waiting())) or draft
        return draft

    def agree(self, change: Change | None) -> None:
        if change:
            self.agreed, self.refuses = change, b""
            self._refused_since = self._unanswered_since = None
            self._left_behind = self._leavers() - set(drafts.asked_in(change))

    def answer(self, offer: bytes, agree: bool) -> None:
        """Say yes or no to the draft with that id, if it is still the one that is shown."""
        shown = self.shown()
        if shown and shown.id == offer and self.asks_here(shown):
            if agree:
                self.agree(shown)
            else:
                self.withdraw()
                self.refuses = offer

    def withdraw(self) -> None:
        self.agreed = self._promise = None

    def asks_here(self, change: Change) -> bool:
        """Whether the draft needs the word of someone at this computer."""
        return any(key in self._own for key in drafts.asked_in(change))

    def _leavers(self) -> set[bytes]:
        return self.attendance.missing() | self.attendance.going()

    # What the whole table says

    def _answers(self) -> Mapping[bytes, PeerStatus]:
        own = PeerStatus(draft=self.agreed, agrees=True, refuses=self.refuses)
        return self._context.gossip.present() | dict.fromkeys(self._own, own)

    def shown(self) -> Change | None:
        """The draft that is put to people. Only someone who is in play can offer one."""
        answers, needed = self._answers(), self._game.ledger.needed()
        offered = {
            status.draft.id: status.draft
            for key, status in answers.items()
            if key in needed
            and isinstance(status.draft, Change)
            and key in drafts.asked_in(status.draft)
        }

        def rank(change: Change) -> tuple[bool, bool, bool, bytes]:
            return bool(self.refusers(change)), not change.at_once, not change.carries, change.id

        return min(filter(self._drafter.stands, offered.values()), key=rank, default=None)

    def refusers(self, change: Change) -> list[bytes]:
        answers, people, id_ = self._answers(), drafts.asked_in(change), change.id
        return [key for key in people if key in answers and answers[key].refuses == id_]

    def backers(self, change: Change) -> list[bytes]:
        answers, people = self._answers(), drafts.asked_in(change)
        return [key for key in people if key in answers and answers[key].draft == change]

    # What follows as time passes

    def poll(self) -> Change | None:
        """The draft to sign now: everyone agrees to it, and its time has come."""
        now, shown = self._context.environment.now(), self.shown()
        self._time_the_answers(shown)
        if self.refuses and not (shown and shown.id == self.refuses):
            self.refuses = b""
        if self.agreed and self._has_lapsed(self.agreed, shown, now):
            self.agreed = None
        if self._promise:
            self._keep_promise(self._promise, shown)
        if self._needs_new_log(now):
            self._agree_to_a_new_log(shown)
        change = self.agreed
        if change and self.backers(change) == drafts.asked_in(change):
            if not change.at_once and (newcomers := self.attendance.newcomers(change)):
                self._promise = Promise(change, newcomers)
            return change if self._drafter.is_due(change) else None
        return None

    def _time_the_answers(self, shown: Change | None) -> None:
        """Note whom a change at once waits for, if a person here has said yes to it.

        No other offer counts, or a cheat could have someone left behind for ignoring its own.
        """
        is_wanted = shown == self.agreed and not self._context.is_unattended
        is_urgent = shown and is_wanted and shown.at_once and not self.refusers(shown)
        awaited = set(drafts.asked_in(shown)) if shown and is_urgent else set()
        speaking = {key for key, said in self._answers().items() if said.draft or said.refuses}
        self.attendance.note_answers(awaited, speaking)

    def _keep_promise(self, promise: Promise, shown: Change | None) -> None:
        """Agree again to the promised seats, unasked, when another change has replaced them."""
        if promise.draft.id in self.lapsed_at or (shown and self.refusers(shown)):
            self._promise = None
        elif self.agreed is None and shown and promise.covers(shown, self._own):
            self.agree(shown)
        elif self.agreed is None and not self._leavers():
            offer = promise.kept_in(OfferSeats(), self.attendance.waiting())
            draft = self._drafter.draft(offer) if offer.newcomers else None
            if draft and shown in (None, draft) and draft.id not in self.lapsed_at:
                self.agree(draft)

    def _has_lapsed(self, change: Change, shown: Change | None, now: float) -> bool:
        """Whether this node's yes ends: the table has changed, or the draft is getting nowhere."""
        is_someone_back = not self._left_behind <= self._leavers()
        if is_someone_back or shown is None or not self._drafter.stands(change):
            return True
        is_refused = self._is_refused(change, now)
        if has_failed := is_refused or self._is_unsigned(now) or self._is_unanswered(change, now):
            self.lapsed_at[change.id] = now
        return has_failed

    def _is_refused(self, change: Change, now: float) -> bool:
        """Whether someone said no a beat ago. It stays for so long, so that people see who did."""
        if not self.refusers(change):
            self._refused_since = None
        elif self._refused_since is None:
            self._refused_since = now
        return self._refused_since is not None and now > self._refused_since + BEAT

    def _is_unsigned(self, now: float) -> bool:
        """Whether the signing has long waited for newcomers' nodes, and for nobody else."""
        since = self._signing.since
        if since is None or now <= since + _NEWCOMERS_TIME:
            return False
        unready = self._signing.unready()
        return bool(unready) and unready.isdisjoint(self._game.ledger.needed())

    def _is_unanswered(self, change: Change, now: float) -> bool:
        """Whether a game that a leaver has stopped has long waited for newcomers' answers alone."""
        awaited = set(drafts.asked_in(change)) - set(self.backers(change))
        is_stopped = bool(self._left_behind) and self._drafter.is_due(change)
        if not (is_stopped and awaited and awaited <= self.attendance.newcomers(change).keys()):
            self._unanswered_since = None
        elif self._unanswered_since is None:
            self._unanswered_since = now
        return self._unanswered_since is not None and now > self._unanswered_since + _ANSWER_TIME

    def _needs_new_log(self, now: float) -> bool:
        """Whether this node is held where no seating can release it."""
        held, since = self._place.held, self._signing.since
        if not self._place.is_seated or held is None or since is None or now < since + _HELD_TIME:
            return False
        # A node that has lost its table's file can sign a charter, but no seating that keeps it.
        rejected = {status.rejects for status in self._game.others.statuses().values()}
        is_format_1 = not isinstance(self._referee.charter, Charter2)
        return self._drafter.is_forked() or is_format_1 or held.id in rejected

    def _agree_to_a_new_log(self, shown: Change | None) -> None:
        """Carry the totals among the seats that were agreed, or else among the present ones."""
        change = self.agreed
        if change and change.carries:
            return
        if change is None and not (shown or self.attendance.missing()):
            change = self.draft_for(OfferSeats())
        self.agree(replace(change, carries=True) if change else None)
