"""The rules by which a node judges a log that it has fetched against its own."""

from collections.abc import Mapping

from ..game.ledger import Ledger
from ..links.messages import PeerStatus, Position
from ..links.own_people import OwnPeople
from .drafts import people_in
from .lineage import predecessor_id, starting_point
from .place import Place, keeps_scores


class Following:
    """Where this node stands at one instant, in its ``own`` log, and where the others say they are.

    The *witnesses* of another log are the people of this table who signed something there that the
    node's own lacks. Only their signatures can make it follow.
    """

    def __init__(
        self, place: Place, own: Ledger, people: OwnPeople, present: Mapping[bytes, PeerStatus]
    ) -> None:
        self._place, self._own, self._people, self._present = place, own, people, present
        self._is_won = own.referee.winners is not None

    @property
    def is_playing(self) -> bool:
        """Whether the node runs a seat that is in play."""
        return not self._is_won and not self._own.needed().isdisjoint(self._place.seats)

    @property
    def is_deserted(self) -> bool:
        """Whether it has nothing to play in its game, and all of the other players have gone."""
        return not (self.is_playing or self._staying())

    @property
    def is_stranded(self) -> bool:
        """Whether its game is deserted, and is not one that it played to the end."""
        return self.is_deserted and not (self._is_won and self._place.is_seated)

    def witnesses(self, other: Ledger, informer: bytes) -> set[bytes]:
        """The witnesses of that log. ``informer`` is the person who said that they are in it."""
        own = self._own
        new = (keys for id_, keys in other.signers.items() if id_ not in own.certificates)
        signers = set().union(*new) & {informer, *self._place.known()} - self._people.keys()
        if own.id in (other.id, predecessor_id(other)):
            return signers
        # Nothing ties it to this table, so its signatures may be from another evening.
        return {k for k in signers if (at := position_of(k, self._present)) and at.game == other.id}

    def must_follow(self, other: Ledger, witnesses: set[bytes]) -> bool:
        """Whether the node leaves its own log for that one, without asking its person."""
        own, held = self._own, self._place.held
        positions = (status.position for status in self._present.values())
        if held and any(at and at.seating == held.id for at in positions):
            return False  # Someone has entered the proposal that holds this node, so it will too.
        if other.id == own.id and (own.folder or self._is_won) and not keeps_scores(other, own):
            return False
        if self.is_playing:
            return self._has_lost_its_seat(other, witnesses)
        return not any(self._present[key].wish == "seat" for key in self._staying() - witnesses)

    def _has_lost_its_seat(self, other: Ledger, witnesses: set[bytes]) -> bool:
        """Whether every other player has signed to go on there without this node.

        A seating that does not come after this node's own may have been abandoned, so they must
        then also be heard, and none of them be under this node's seating.
        """
        others = self._other_players()
        comes_after = self._own.referee.id in other.certificates
        stands = comes_after or others <= self._present.keys() - self._staying()
        return bool(others) and others <= witnesses and stands and keeps_scores(other, self._own)

    def _other_players(self) -> set[bytes]:
        referee = self._own.referee
        players = set(people_in(referee.players) if self._is_won else self._own.needed())
        return players - {referee.culprit_key, *self._people}

    def _staying(self) -> set[bytes]:
        """Those of the other players who say that they are under this node's seating."""
        positions = {key: position_of(key, self._present) for key in self._other_players()}
        return {key for key, at in positions.items() if at and at.seating == self._own.referee.id}

    def ended_otherwise(self, earlier: Ledger) -> bool:
        """Whether both games are won, and this node's does not follow on from that ending."""
        follows = starting_point(self._own.referee.charter)
        are_won = self._is_won and earlier.referee.winners is not None
        return are_won and not (follows and follows.head == earlier.referee.head)


def position_of(key: bytes, present: Mapping[bytes, PeerStatus]) -> Position | None:
    return present[key].position if key in present else None
