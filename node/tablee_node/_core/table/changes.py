"""Asking people about a change of seats, before anything is signed.

Each node shows the table the one draft that its people agree to. Of rival drafts every node puts
the same one to its people, so that the table comes together.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from tablee_protocol import Charter2

from ...commands import OfferSeats
from ...names import clean
from ..context import NodeContext
from ..game.live_game import LiveGame
from ..links.messages import Change, PeerStatus, Source
from ..timings import BEAT
from . import drafts
from .former_seats import former_seats
from .place import Place
from .promises import Promise
from .reseating import reseat, round_leavers
from .signing import Signing

_NEWCOMERS_TIME = 10 * BEAT  # A deal waits no longer for a change that is slow to be signed.
_ANSWER_TIME = 30 * BEAT  # Nor does a table that has stopped, for a newcomer's answer.
_HELD_TIME = 5 * BEAT


class Changes:
    """The changes of seats on offer under one seating.

    Attributes:
        agreed: the draft that this node's people agree to.
        refuses: the id of the one that they have turned down.
        lapsed_at: by id, when each draft came to nothing.
        promise: the seats that newcomers are to have at the next deal.
    """

    def __init__(
        self, context: NodeContext, place: Place, game: LiveGame, signing: Signing
    ) -> None:
        self._context, self._place, self._game, self._signing = context, place, game, signing
        self._referee, self._players, self._own = game.referee, game.referee.players, context.people
        self.agreed: Change | None = None
        self.refuses = b""
        self.lapsed_at: dict[bytes, float] = {}
        self.promise: Promise | None = None
        self._former_seats = former_seats(game.referee, context)
        self._unanswered_since: float | None = None
        self._excused: set[bytes] = set()  # Who was missing or going, when this node agreed.
        self._refused_since: float | None = None
        self._sound: dict[bytes, bytes] = {}  # By a draft's id, the last head at which it fitted.

    def missing(self) -> set[bytes]:
        """The people whom the table may go on without at once."""
        others, referee = self._game.others, self._referee
        seats = {*others.silent(), *others.stalling()}
        keys = {referee.players[seat].key for seat in seats} | self._signing.laggards()
        for seat, player in enumerate(referee.players):
            if player.key == referee.culprit_key:  # It may instead be a leaver's.
                keys.add(referee.players[others.runner(seat)].key)
        return keys & self._game.ledger.needed()

    def going(self) -> set[bytes]:
        going = {key for key, wish in self._context.wishes().items() if wish == "go"}
        return going & self._game.ledger.needed() - self.missing()

    def waiting(self) -> dict[bytes, str]:
        """The names of those who ask for a seat, by key. Whoever was put out waits for the end."""
        barred = {*(p.key for p in self._referee.players), *self._game.ledger.eliminated}
        asking = {
            key: clean(status.name) or "?"
            for key, status in self._context.gossip.present().items()
            if status.wish == "seat" and status.nonce and not status.seated
        }
        asking |= self._own.wishing("seat") if self._own.share_a_keyboard else {}
        return {key: name for key, name in asking.items() if key not in barred}

    def former_seats(self) -> dict[bytes, int]:
        """By key, the seat in play that each leaver had, if a character holds it."""
        standings = self._referee.standings
        return {key: seat for key, seat in self._former_seats.items() if standings[seat]}

    def stand_in_seats(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.former_seats().values())))

    def newcomers(self, change: Change) -> dict[bytes, Source]:
        """The people whom that draft would seat, each with the source of their seat."""
        seated = {player.key for player in self._referee.players}
        seats = zip(change.players, change.sources, strict=True)
        return {p.key: source for p, source in seats if p.runner is None and p.key not in seated}

    @property
    def promised(self) -> Mapping[bytes, Source]:
        return self.promise.seats if self.promise else {}

    @property
    def can_offer(self) -> bool:
        referee = self._referee
        in_play = any(referee.standings[seat] for seat in self._game.own_seats)
        return in_play and referee.winners is None and self.missing().isdisjoint(self._own)

    def draft_for(self, offer: OfferSeats) -> Change | None:
        if offer.among not in (None, self._referee.players):
            return None
        draft = self._draft(offer)
        if self.promise and offer.without and not (draft and self._keeps_the_round(draft)):
            return self._draft(self.promise.kept_in(offer, self.waiting())) or draft
        return draft

    def _draft(self, offer: OfferSeats) -> Change | None:
        referee, waiting, missing = self._referee, self.waiting(), self.missing()
        if not self.can_offer or not all(key in waiting for key, _ in offer.newcomers):
            return None
        names = {key: waiting[key] for key, _ in offer.newcomers}
        at_once = bool(missing) or not (offer.without or offer.newcomers) or self._game.ledger.ended
        if at_once and not names.keys().isdisjoint(p.key for p in round_leavers(referee)):
            return None
        if at_once and (change := self._keeping_the_round(offer, names)):
            return change
        if (seats := reseat(offer, referee, names, self._place, self._own)) is None:
            return None
        change = Change(referee.id, *seats, at_once=at_once)
        has_seatings = isinstance(referee.charter, Charter2)
        if not has_seatings or (at_once and (self._is_forked() or not self._fits(change))):
            change = replace(change, carries=True)
        return change if self._stands(change) else None

    def _keeping_the_round(self, offer: OfferSeats, names: dict[bytes, str]) -> Change | None:
        """The offer as a draft that moves no seat, if the round would then go on."""
        keeps = {*self._own, *self._context.gossip.present()} - self.missing()
        seats = reseat(offer, self._referee, names, self._place, self._own, in_place_with=keeps)
        change = seats and Change(self._referee.id, *seats)
        is_sound = change and not self._is_forked() and self._stands(change)
        return change if change and is_sound and self._keeps_the_round(change) else None

    def _keeps_the_round(self, change: Change) -> bool:
        outcome = drafts.outcome(change, self._game.ledger) if change.at_once else None
        return outcome is not None and not outcome.afresh

    def agree(self, change: Change | None) -> None:
        if change:
            self.agreed, self.refuses = change, b""
            self._refused_since = self._unanswered_since = None
            self._excused = (self.missing() | self.going()) - set(drafts.asked_in(change))

    def answer(self, offer: bytes, agree: bool) -> None:
        shown = self.shown()
        if shown and shown.id == offer and self.asks_here(shown):
            if agree:
                self.agree(shown)
            else:
                self.withdraw()
                self.refuses = offer

    def withdraw(self) -> None:
        self.agreed = self.promise = None

    def asks_here(self, change: Change) -> bool:
        return any(key in self._own for key in drafts.asked_in(change))

    def _is_forked(self) -> bool:
        """Whether someone is held at a step that this node closed otherwise, or never will."""
        referee = self._referee
        return self._place.held is not None and any(
            referee.head_at(status.position.step) not in (None, status.position.head)
            for status in self._game.others.statuses().values()
            if status.position and status.position.seating == referee.id
        )

    def _fits(self, change: Change) -> bool:
        return drafts.propose(change, self._game.ledger, {}) is not None

    def _is_due(self, change: Change) -> bool:
        return change.at_once or self._game.ledger.rounds.sheet is not None

    def _stands(self, change: Change) -> bool:
        """Whether the game can be seated so, and everyone that it seats is there."""
        people = set(drafts.asked_in(change))
        is_whole = len(change.players) == len(change.sources)
        if change.after != self._referee.id or self._referee.winners is not None or not is_whole:
            return False
        if not people <= {*self._own, *self._context.gossip.present()}:
            return False
        if any(self._own[key].wish != "seat" for key in self.newcomers(change) if key in self._own):
            return False
        # An onlooker cannot tell who stalls from who is held up, but it can tell who has cheated.
        is_needed = not self._game.ledger.needed().isdisjoint(self._own)
        can_judge = is_needed or self._referee.conviction
        if can_judge and people & self.missing():
            return False
        if not change.at_once and people & self.going():
            return False
        # Before its deal, a change would be a cut or would break into a buy-back. So until then it
        # is judged as if it started a log, which asks only that the game can be seated so.
        id_, is_due = change.id, self._is_due(change)
        head = self._referee.head if is_due else b""
        if id_ not in self._sound or (is_due and self._sound[id_] != head):
            if not self._fits(change if is_due else replace(change, carries=True)):
                return False
            self._sound = dict(list(self._sound.items())[-32:]) | {id_: head}
        return True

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

        return min(filter(self._stands, offered.values()), key=rank, default=None)

    def refusers(self, change: Change) -> list[bytes]:
        answers, people, id_ = self._answers(), drafts.asked_in(change), change.id
        return [key for key in people if key in answers and answers[key].refuses == id_]

    def backers(self, change: Change) -> list[bytes]:
        answers, people = self._answers(), drafts.asked_in(change)
        return [key for key in people if key in answers and answers[key].draft == change]

    def poll(self) -> Change | None:
        """The draft to sign now: everyone agrees to it, and its time has come."""
        now, shown = self._context.environment.now(), self.shown()
        if self.refuses and not (shown and shown.id == self.refuses):
            self.refuses = b""
        if self.agreed and self._has_lapsed(self.agreed, shown, now):
            self.agreed = None
        if self.promise:
            self._keep_promise(self.promise, shown)
        if self._needs_new_log(now) and not (self.agreed and self.agreed.carries):
            stuck = self.agreed or (
                None if shown or self.missing() else self.draft_for(OfferSeats())
            )
            self.agree(replace(stuck, carries=True) if stuck else None)
        change = self.agreed
        if change and self.backers(change) == drafts.asked_in(change):
            if not change.at_once and (newcomers := self.newcomers(change)):
                self.promise = Promise(change, newcomers)
            return change if self._is_due(change) else None
        return None

    def _keep_promise(self, promise: Promise, shown: Change | None) -> None:
        """A player's node agrees again to the promised seats, and so does a newcomer's."""
        if promise.draft.id in self.lapsed_at or (shown and self.refusers(shown)):
            self.promise = None
        elif self.agreed is None and shown and promise.covers(shown, self._own):
            self.agree(shown)
        elif self.agreed is None and not (self.missing() or self.going()):
            offer = promise.kept_in(OfferSeats(), self.waiting())
            draft = self._draft(offer) if offer.newcomers else None
            if draft and shown in (None, draft) and draft.id not in self.lapsed_at:
                self.agree(draft)

    def take_over(self, earlier: "Changes") -> None:
        """Keep what was promised under the seating before this one, in the same game."""
        if earlier.promise and earlier._game.ledger.id == self._game.ledger.id:
            self.promise = earlier.promise.renumbered(earlier._players, self._players)

    def _has_lapsed(self, change: Change, shown: Change | None, now: float) -> bool:
        is_someone_back = not self._excused <= self.missing() | self.going()
        if is_someone_back or shown is None or not self._stands(change):
            return True
        if not self.refusers(change):
            self._refused_since = None
        elif self._refused_since is None:
            self._refused_since = now  # It stays for a moment, so that people see who said no.
        since, needed = self._signing.since, self._game.ledger.needed()
        is_slow = since is not None and now > since + _NEWCOMERS_TIME
        is_slow = is_slow and bool(unready := self._signing.unready()) and not unready & needed
        is_refused = self._refused_since is not None and now > self._refused_since + BEAT
        if has_lapsed := is_slow or is_refused or self._is_unanswered(change, now):
            self.lapsed_at[change.id] = now
        return has_lapsed

    def _is_unanswered(self, change: Change, now: float) -> bool:
        """Whether the game has long stood still, for a leaver, on a newcomer's answer alone."""
        awaited = set(drafts.asked_in(change)) - set(self.backers(change))
        is_stopped = bool(self._excused) and self._is_due(change)
        if not (is_stopped and awaited and awaited <= self.newcomers(change).keys()):
            self._unanswered_since = None
        elif self._unanswered_since is None:
            self._unanswered_since = now
        return self._unanswered_since is not None and now > self._unanswered_since + _ANSWER_TIME

    def _needs_new_log(self, now: float) -> bool:
        """Whether this node is held where no seating can release it."""
        since = self._signing.since
        if (
            not self._place.is_seated
            or self._place.held is None
            or since is None
            or now < since + _HELD_TIME
        ):
            return False
        # A node that has lost its table's file can sign a charter, but no seating that keeps it.
        rejected = {status.rejects for status in self._game.others.statuses().values()}
        is_format_1 = not isinstance(self._referee.charter, Charter2)
        return self._is_forked() or is_format_1 or self._place.held.id in rejected
