"""Who is missing from a game, who is leaving it, and who waits for a seat in it."""

from collections.abc import Set

from ...names import clean
from ..context import NodeContext
from ..game.live_game import LiveGame
from ..links.messages import Change, Source
from ..timings import STALL
from .former_seats import former_seats
from .signing import Signing


class Attendance:
    """The people of one seating and those around it, as this node sees them now."""

    def __init__(self, context: NodeContext, game: LiveGame, signing: Signing) -> None:
        self._context, self._game, self._signing = context, game, signing
        self._referee, self._own = game.referee, context.people
        self._former_seats = former_seats(game.referee, context)
        self._asked_since: dict[bytes, float] = {}

    def here(self) -> set[bytes]:
        """Everyone who is at this computer or is heard from another, with a seat or without."""
        return {*self._own, *self._context.gossip.present()}

    def missing(self) -> set[bytes]:
        """The people whom the table may go on without at once."""
        return self._stopping_the_game() | self._not_answering()

    def _stopping_the_game(self) -> set[bytes]:
        """Those who are silent, are convicted, or have long owed an entry or a signature."""
        others, referee = self._game.others, self._referee
        seats = {*others.silent(), *others.stalling()}
        keys = {referee.players[seat].key for seat in seats} | self._signing.laggards()
        for seat, player in enumerate(referee.players):
            if player.key == referee.culprit_key:  # No seat has it if the cheat has already left.
                keys.add(referee.players[others.runner(seat)].key)
        return keys & self._game.ledger.needed()

    def _not_answering(self) -> set[bytes]:
        """Those who have long left unanswered an offer to go on without someone."""
        now = self._context.environment.now()
        return {key for key, since in self._asked_since.items() if now >= since + STALL}

    def note_answers(self, awaited: Set[bytes], speaking: Set[bytes]) -> None:
        """Time the players whose answer an offer has ``awaited``, while the game is stopped.

        An offer lapses once one of its people is missing. So they stay so until the game can go on,
        or until they are among those ``speaking``, who show a yes or a no to any offer.
        """
        now, late = self._context.environment.now(), self._not_answering()
        asked = (late | awaited & self._game.ledger.needed()) - speaking - self._own.keys()
        is_timed = asked and self._stopping_the_game()
        self._asked_since = {k: self._asked_since.get(k, now) for k in asked} if is_timed else {}

    def going(self) -> set[bytes]:
        """The people who are still there, and leave at the end of the round."""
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

    def sitting_down(self) -> set[bytes]:
        """Those who say that they have a seat, under a seating that this node has yet to get."""
        ledger = self._game.ledger
        return {
            key
            for key, status in self._context.gossip.present().items()
            if status.seated
            and (at := status.position)
            and at.game == ledger.id
            and at.seating not in ledger.certificates
        } - self._game.others.gone_on

    def former_seats(self) -> dict[bytes, int]:
        """By key, the seat in play that each leaver had, if a character holds it."""
        standings = self._referee.standings
        return {key: seat for key, seat in self._former_seats.items() if standings[seat]}

    def stand_in_seats(self) -> tuple[int, ...]:
        """The seats in play at which a character sits in a person's place."""
        return tuple(sorted(set(self.former_seats().values())))

    def newcomers(self, change: Change) -> dict[bytes, Source]:
        """The people whom that draft would seat, each with the source of their seat."""
        seated = {player.key for player in self._referee.players}
        seats = zip(change.players, change.sources, strict=True)
        return {p.key: source for p, source in seats if p.runner is None and p.key not in seated}

    @property
    def can_offer(self) -> bool:
        """Whether this node may offer a change: it is in play, and holds nobody up itself."""
        referee = self._referee
        in_play = any(referee.standings[seat] for seat in self._game.own_seats)
        return in_play and referee.winners is None and self.missing().isdisjoint(self._own)
