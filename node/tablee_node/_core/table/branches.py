"""Following the table when it is in a game, or under a seating, that this node did not sign.

A peer's word only makes the node look. What moves it is a log that it has checked, and the
signatures there. `following` has the rules.
"""

from collections.abc import Mapping

from tablee_protocol import Charter2

from ..context import NodeContext
from ..game.ledger import Ledger
from ..links.messages import PeerStatus, Position
from ..timings import BEAT
from .certificates import Certificates
from .drafts import people_in
from .fetching import Fetcher
from .following import Following, position_of
from .lineage import goes_past, predecessor_id
from .place import Place, keeps_scores


class Branches:
    """What this node makes of the logs that others say they are in.

    ``gone_on`` are the people who are now in a log that they signed without this node, while it
    stays in its own: someone else is still there, or that log lacks a round that was scored here.
    """

    def __init__(
        self, context: NodeContext, place: Place, fetcher: Fetcher, certificates: Certificates
    ) -> None:
        self._context, self._place = context, place
        self._fetcher, self._certificates = fetcher, certificates
        self._present: Mapping[bytes, PeerStatus] = {}  # As at the last poll.
        self._first_seen: dict[tuple[bytes, bytes], float] = {}
        self._past: set[bytes] = set()  # The ids of the charters and seatings that it has been in.
        self.gone_on: set[bytes] = set()
        self._elsewhere: Ledger | None = None

    def poll(self) -> None:
        own, self._present = self._place.ledger, self._context.gossip.present()
        self.gone_on, self._elsewhere = set(), None
        if own is None and self._fetcher.unplayable:
            raise self._fetcher.unplayable
        self._past.update(own.certificates if own else ())
        for key, status in self._present.items():
            position = status.position
            if position and self._place.ledger is own and self._is_news(key, position):
                self._look(key, position)
        self._seek_certificate()

    def join_the_others(self) -> None:
        """Leave this node's own game for the one that the others went on with, if there is one."""
        if self._elsewhere:
            self._watch(self._elsewhere, self.gone_on)

    # Whose word makes the node look

    def _is_news(self, key: bytes, position: Position) -> bool:
        """Whether that person's position is a reason to fetch their log."""
        own, held = self._place.ledger, self._place.held
        if held and position.seating == held.id:
            return False  # Its certificate is on the way.
        if own is None:
            return self._leads_the_lobby(key) or bool(held and key in people_in(held.players))
        if self._is_stranger(key):
            return position.seating not in self._past and self._following(own).is_deserted
        if position.seating == own.referee.id:
            is_stopped = own.referee.conviction or (held and self._place.is_seated and position.won)
            return bool(is_stopped) and position.step > own.referee.step
        return position.seating not in self._past or self._following(own).is_stranded

    def _is_stranger(self, key: bytes) -> bool:
        """Whether that person's log can only ever be offered, and never followed unasked."""
        return not (key in self._place.known() or self._has_dialled(key))

    def _has_dialled(self, key: bytes) -> bool:
        return any(link.dialled for link in self._context.links.to(key))

    def _leads_the_lobby(self, key: bytes) -> bool:
        """Whether a first lobby heeds that person: its host, or else whoever this node dialled.

        A guest could otherwise take the lobby away to a game of their own choosing.
        """
        host = self._place.record.host
        is_host_gone = host != self._context.key and not self._context.links.to(host)
        return key == host or (is_host_gone and self._has_dialled(key))

    # Which logs it fetches

    def _look(self, key: bytes, position: Position) -> None:
        """Fetch the log that this person says they are in, and act on it once it has come."""
        own, fetcher = self._place.ledger, self._fetcher
        if own and position.seating == own.referee.id:
            ended = fetcher.whole(own.id, own.referee.head, key, lambda got: goes_past(got, own))
            self._catch_up(ended)
            return
        seating, occasion = position.seating, (position.seating, position.won)
        other = fetcher.whole(position.game, occasion, key, lambda got: seating in got.certificates)
        is_unfinished = own is not None and own.referee.winners is None
        if own and is_unfinished and position.game not in (own.id, predecessor_id(own)):
            # They may have ended this game, or changed its seats, before they went on.
            theirs = fetcher.whole(own.id, position.game, key, lambda got: True)
            if theirs is None and self._is_recent(position.game, key, 3 * BEAT):
                return  # They may never have had this game, so their copy is not awaited for long.
            if theirs and goes_past(theirs, own) and self._catch_up(theirs):
                return
            if theirs and theirs.referee.id not in own.certificates:
                self._weigh(key, theirs)
        if other and self._place.ledger is own:
            self._weigh(key, other)

    def _seek_certificate(self) -> None:
        """Fetch the held charter's consents from a signer who entered it and has moved on."""
        own, held = self._place.ledger, self._place.held
        if not isinstance(held, Charter2):
            return
        for key in people_in(held.players):
            at = position_of(key, self._present)
            has_moved = at and at.seating != held.id and not (own and at.game == own.id)
            if has_moved and self._is_recent(held.id, key, 5 * BEAT):
                begun = self._fetcher.whole(held.id, key, key, lambda got: bool(got.certificates))
                self._certificates.receive(begun.certificates[held.id] if begun else ())

    # What it does with one

    def _catch_up(self, further: Ledger | None) -> bool:
        """Take what a log under the same seating has beyond this node's. Says if it moved."""
        place, own = self._place, self._place.ledger
        if not (own and further):
            return False
        step = own.referee.step
        if own.referee.conviction or (place.held and place.is_seated):
            place.take_ending(further)
            return self._has_moved_to(further)
        for later in range(step, further.referee.step + 1):
            for entry in further.at(later).values():
                own.add(entry)
        return own.referee.step > step

    def _weigh(self, key: bytes, other: Ledger) -> None:
        """Act on a log that has been checked, and that this person says they are in."""
        place, own = self._place, self._place.ledger
        if own is None and not (self._leads_the_lobby(key) or self._began_here(other)):
            return
        if place.has_forgotten(other) and (own is None or keeps_scores(other, own)):
            self._recover_seat_in(other)
        elif place.held and place.held.id in other.certificates:
            self._certificates.receive(other.certificates[place.held.id])
        elif own and self._is_earlier(other, own):
            self._weigh_earlier(key, other, self._following(own))
        elif not self._wait_in(other):
            if own:
                self._weigh_later(key, other, own)
            else:
                place.watch(other)
                self._has_moved_to(other)

    def _recover_seat_in(self, other: Ledger) -> None:
        """Sit again in a log that this node signed for after its home was copied.

        It may have signed something later still, so every other player must be in that very log.
        """
        others = other.needed() - self._context.people.keys()
        positions = (position_of(key, self._present) for key in others)
        if all(position and position.seating == other.referee.id for position in positions):
            self._fetcher.forget(other)
            self._place.recover(other)

    def _wait_in(self, other: Ledger) -> bool:
        """Move to a log that needs this node while it is held, if it may. Says if it did."""
        if self._place.held and not other.needed().isdisjoint(self._context.people):
            self._place.wait_in(other)
        return self._has_moved_to(other)

    def _weigh_earlier(self, key: bytes, other: Ledger, following: Following) -> None:
        """Offer the person a game that came before this node's. No node goes back by itself.

        That is only if this node's game is deserted, or follows another ending of that one.
        """
        is_witness = key in following.witnesses(other, key)
        has_parted = following.ended_otherwise(other) and (is_witness or not self._place.is_seated)
        if has_parted or following.is_stranded:
            self._offer(key, other)

    def _weigh_later(self, key: bytes, other: Ledger, own: Ledger) -> None:
        """Follow a log that the others went on with, or offer it to the person."""
        following, is_won = self._following(own), own.referee.winners is not None
        witnesses = following.witnesses(other, key)
        has_weight = bool(witnesses) and not self._is_stranger(key)
        must_follow = has_weight and following.must_follow(other, witnesses)
        if must_follow and not (is_won and self._lets_them_come(other, witnesses)):
            self._watch(other, witnesses)
        elif key in witnesses or (is_won and not self._place.is_seated) or following.is_stranded:
            # An onlooker may know none of the signers, so only its person can choose.
            self._offer(key, other)

    def _offer(self, key: bytes, other: Ledger) -> None:
        """Leave it to the person whether to join that log."""
        self.gone_on.add(key)
        self._elsewhere = other

    def _watch(self, other: Ledger, witnesses: set[bytes]) -> None:
        own = self._place.ledger
        informers = [name for key, name in own.people.items() if key in witnesses] if own else []
        self._fetcher.forget(other)
        self._place.watch(other, next(iter(informers), ""))
        self.gone_on, self._elsewhere = set(), None

    def _has_moved_to(self, other: Ledger) -> bool:
        """Whether that ledger is now the node's own, in which case the fetcher lets go of it."""
        if has_moved := self._place.ledger is other:
            self._fetcher.forget(other)
        return has_moved

    def _following(self, own: Ledger) -> Following:
        return Following(self._place, own, self._context.people, self._present)

    def _began_here(self, other: Ledger) -> bool:
        """Whether a guest entered a charter that this first lobby signed, and then gave up.

        That game is worth the lobby if it awaits this node, or if nobody else is left here.
        """
        is_deserted = all(status.position for status in self._present.values())
        is_awaited = not other.needed().isdisjoint(self._context.people)
        return (is_deserted or is_awaited) and self._place.has_signed_charter(other)

    def _is_earlier(self, other: Ledger, own: Ledger) -> bool:
        was_here = other.id in (*self._past, predecessor_id(own)) or self._place.has_played(other)
        return other.id != own.id and was_here

    def _lets_them_come(self, other: Ledger, witnesses: set[bytes]) -> bool:
        """Whether to wait for the people of another lobby to come to this one.

        If both sides moved they would only swap, so the node with the lower key waits a while.
        """
        is_lobby = other.referee.winners is not None
        first = min(map(self._context.links.node_of, witnesses))
        is_lower = self._context.key < first
        return is_lobby and is_lower and self._is_recent(other.referee.id, first, 2 * BEAT)

    def _is_recent(self, id_: bytes, key: bytes, wait: float) -> bool:
        """Whether this was first asked, of that proposal and that person, so short a time ago."""
        now = self._context.environment.now()
        return now < self._first_seen.setdefault((id_, key), now) + wait
