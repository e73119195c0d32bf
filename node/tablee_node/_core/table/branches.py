"""Following the table when it is in a game, or under a seating, that this node did not sign.

A peer's word only makes the node look. What moves it is a log that it has checked, and the
signatures there.
"""

from collections.abc import Mapping

from tablee_protocol import Charter2

from ..context import NodeContext
from ..game.ledger import Ledger
from ..links.messages import PeerStatus, Position
from ..timings import BEAT
from .drafts import people_in
from .fetching import Fetcher
from .place import Place, keeps_scores
from .signing import Signing


class Branches:
    """What this node makes of the logs that others say they are in.

    ``gone_on`` are the people who are now in a log that they signed without this node, while it
    stays in its own: someone else is still there, or that log lacks a round that was scored here.
    """

    def __init__(
        self, context: NodeContext, place: Place, fetcher: Fetcher, signing: Signing
    ) -> None:
        self._context, self._place, self._fetcher, self._signing = context, place, fetcher, signing
        self._first_seen: dict[tuple[bytes, bytes], float] = {}
        self._past: set[bytes] = set()  # The ids of the charters and seatings that it has been in.
        self.gone_on: set[bytes] = set()
        self._elsewhere: Ledger | None = None

    def poll(self) -> None:
        place, present = self._place, self._context.gossip.present()
        self.gone_on, self._elsewhere, own = set(), None, place.ledger
        if own is None and self._fetcher.unplayable:
            raise self._fetcher.unplayable
        self._past.update(own.certificates if own else ())
        for key, status in present.items():
            position = status.position
            if position and self._is_news(key, position) and place.ledger is own:
                self._look(key, position, present)
        self._seek_certificate(present)

    def _seek_certificate(self, present: Mapping[bytes, PeerStatus]) -> None:
        """Another signer of the charter that holds this node may have entered it, and moved on."""
        own, held = self._place.ledger, self._place.held
        if not isinstance(held, Charter2):
            return
        for key in people_in(held.players):
            at = _position(key, present)
            has_moved = at and at.seating != held.id and not (own and at.game == own.id)
            if has_moved and self._is_recent(held.id, key, 5 * BEAT):
                begun = self._fetcher.whole(held.id, key, key, lambda got: bool(got.certificates))
                self._signing.receive(begun.certificates[held.id] if begun else ())

    def _is_recent(self, id_: bytes, key: bytes, wait: float) -> bool:
        """Whether this was first asked, of that proposal and that person, so short a time ago."""
        now = self._context.environment.now()
        return now < self._first_seen.setdefault((id_, key), now) + wait

    def join_the_others(self) -> None:
        """Leave this node's own game for the one that the others went on with, if there is one."""
        if self._elsewhere:
            self._watch(self._elsewhere, self.gone_on)

    def _is_news(self, key: bytes, position: Position) -> bool:
        own, held = self._place.ledger, self._place.held
        if held and position.seating == held.id:
            return False  # Its certificate is on the way.
        if own is None:
            return self._leads_the_lobby(key) or bool(held and key in people_in(held.players))
        if not (key in self._place.known() or self._has_dialled(key)):
            return False
        if position.seating == own.referee.id:
            is_stopped = own.referee.conviction or (held and self._place.is_seated and position.won)
            return bool(is_stopped) and position.step > own.referee.step
        return position.seating not in self._past

    def _has_dialled(self, key: bytes) -> bool:
        return any(link.dialled for link in self._context.links.to(key))

    def _leads_the_lobby(self, key: bytes) -> bool:
        """A first lobby is its host's: no guest can take it to a game of their own choosing."""
        host = self._place.record.host
        is_host_gone = host != self._context.key and not self._context.links.to(host)
        return key == host or (is_host_gone and self._has_dialled(key))

    def _began_here(self, other: Ledger, present: Mapping[bytes, PeerStatus]) -> bool:
        """Whether a guest entered a charter that this first lobby signed, and then gave up.

        That game is worth the lobby if it awaits this node, or if nobody else is left here.
        """
        is_deserted = all(status.position for status in present.values())
        is_wanted = is_deserted or self._context.key in other.needed()
        return is_wanted and self._place.has_signed_charter(other)

    def _look(self, key: bytes, position: Position, present: Mapping[bytes, PeerStatus]) -> None:
        own, fetcher = self._place.ledger, self._fetcher
        if own and position.seating == own.referee.id:
            ended = fetcher.whole(own.id, own.referee.head, key, lambda got: _goes_past(got, own))
            self._catch_up(ended)
            return
        seating, occasion = position.seating, (position.seating, position.won)
        other = fetcher.whole(position.game, occasion, key, lambda got: seating in got.certificates)
        if own and own.referee.winners is None and position.game not in (own.id, _before(own)):
            # They may have ended this game, or changed its seats, before they went on.
            earlier = fetcher.whole(own.id, position.game, key, lambda got: True)
            if earlier is None and self._is_recent(position.game, key, 3 * BEAT):
                return  # Or they never had it, so it is not awaited for long.
            if earlier and _goes_past(earlier, own) and self._catch_up(earlier):
                return
            if earlier and earlier.referee.id not in own.certificates:
                self._weigh(key, earlier, present)
        if other and self._place.ledger is own:
            self._weigh(key, other, present)

    def _catch_up(self, further: Ledger | None) -> bool:
        """Take what a log under the same seating has beyond this node's. Says if it moved."""
        place, own = self._place, self._place.ledger
        if not (own and further):
            return False
        step = own.referee.step
        if own.referee.conviction or (place.held and place.is_seated):
            place.take_ending(further)
            if place.ledger is further:
                self._fetcher.forget(further)
            return place.ledger is further
        for later in range(step, further.referee.step + 1):
            for entry in further.at(later).values():
                own.add(entry)
        return own.referee.step > step

    def _weigh(self, key: bytes, other: Ledger, present: Mapping[bytes, PeerStatus]) -> None:
        place, me, own = self._place, self._context.key, self._place.ledger
        held = place.held
        if own is None and not (self._leads_the_lobby(key) or self._began_here(other, present)):
            return
        if place.has_forgotten(other) and (own is None or keeps_scores(other, own)):
            # It may also have signed something later, so everyone must say that this one stands.
            positions = (_position(k, present) for k in other.needed() - {me})
            if all(position and position.seating == other.referee.id for position in positions):
                self._fetcher.forget(other)
                place.recover(other)
            return
        if held and held.id in other.certificates:
            self._signing.receive(other.certificates[held.id])
            return
        is_earlier = own is not None and self._is_earlier(other, own)
        if own and is_earlier and not _ended_otherwise(other, own):
            return  # A table never goes back. Only a person may, to a lobby that formed apart.
        if held and me in other.needed():
            place.wait_in(other)
        elif own is None:
            place.watch(other)
        if own is None or place.ledger is other:
            self._fetcher.forget(other)
            return
        new = (keys for id_, keys in other.signers.items() if id_ not in own.certificates)
        witnesses = set().union(*new) & {key, *place.known()} - {me}
        if other.id != own.id and _before(other) != own.id:
            # Nothing ties it to this table, so its signatures may be from another evening.
            witnesses = {
                k for k in witnesses if (at := _position(k, present)) and at.game == other.id
            }
        if witnesses and not is_earlier and self._must_follow(other, own, witnesses, present):
            self._watch(other, witnesses)
        elif key in witnesses or (not place.is_seated and own.referee.winners is not None):
            # An onlooker in a lobby may know none of the signers, so only its person can choose.
            self.gone_on.add(key)
            self._elsewhere = other

    def _is_earlier(self, other: Ledger, own: Ledger) -> bool:
        was_here = (
            other.id in self._past or other.id == _before(own) or self._place.has_played(other)
        )
        return other.id != own.id and was_here

    def _must_follow(
        self, other: Ledger, own: Ledger, witnesses: set[bytes], present: Mapping[bytes, PeerStatus]
    ) -> bool:
        me, won = self._context.key, own.referee.winners is not None
        in_play = set(people_in(own.referee.players)) if won else own.needed()
        others = in_play - {me, own.referee.culprit_key}
        staying = {
            k for k in others if (at := _position(k, present)) and at.seating == own.referee.id
        }
        held, positions = self._place.held, (status.position for status in present.values())
        if held and any(at and at.seating == held.id for at in positions):
            return False  # What this node signed has begun.
        if other.id == own.id and (own.folder or won) and not keeps_scores(other, own):
            return False
        if won or not (self._place.is_seated and me in in_play):
            is_wanted = any(present[key].wish == "seat" for key in staying - witnesses)
            return not is_wanted and not (won and self._lets_them_come(other, witnesses))
        # A seat in play is given up only on the signature of everyone else. A seating that does not
        # come after this node's own may have been abandoned, so they must also say that it stands.
        comes_after = own.referee.id in other.certificates
        stands = comes_after or others <= present.keys() - staying
        return bool(others) and others <= witnesses and stands and keeps_scores(other, own)

    def _lets_them_come(self, other: Ledger, witnesses: set[bytes]) -> bool:
        """Two nodes in two lobbies would only swap, so the one with the lower key waits a while."""
        is_lobby, first = other.referee.winners is not None, min(witnesses)
        is_lower = self._context.key < first
        return is_lobby and is_lower and self._is_recent(other.referee.id, first, 2 * BEAT)

    def _watch(self, other: Ledger, witnesses: set[bytes]) -> None:
        own = self._place.ledger
        informers = [name for key, name in own.people.items() if key in witnesses] if own else []
        self._fetcher.forget(other)
        self._place.watch(other, next(iter(informers), ""))
        self.gone_on, self._elsewhere = set(), None


def _position(key: bytes, present: Mapping[bytes, PeerStatus]) -> Position | None:
    return present[key].position if key in present else None


def _before(ledger: Ledger) -> bytes | None:
    """The id of the game that this one follows."""
    charter = ledger.referee.charter
    earlier = charter.follows if isinstance(charter, Charter2) else charter.continues
    return earlier.id if earlier else None


def _ended_otherwise(earlier: Ledger, own: Ledger) -> bool:
    """Whether both games are won, and this node's does not follow on from that ending."""
    charter = own.referee.charter
    follows = charter.follows if isinstance(charter, Charter2) else None
    are_won = None not in (earlier.referee.winners, own.referee.winners)
    return are_won and not (follows and follows.head == earlier.referee.head)


def _goes_past(other: Ledger, own: Ledger) -> bool:
    is_further = other.referee.step > own.referee.step and own.referee.id == other.referee.id
    return is_further and other.referee.head_at(own.referee.step) == own.referee.head
