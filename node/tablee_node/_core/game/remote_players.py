"""The other people in a game: who is there, who holds it up, and whether this node is behind."""

from ..context import NodeContext
from ..links.gossip import HeardPresence
from ..links.messages import PeerStatus
from ..timings import BEAT, SEAT_SILENCE, STALL
from .ledger import Ledger

_OVERDUE = 1.5 * BEAT  # Early enough for another node to pass on a presence before SEAT_SILENCE.


class RemotePlayers:
    """What this node knows of the other people in its game, from their presences.

    People are known here by their seats; a character is reached through its runner. ``gone_on``
    holds the keys of those who have signed to go on without this node.
    """

    def __init__(self, ledger: Ledger, context: NodeContext) -> None:
        self._ledger, self._context = ledger, context
        self._players = ledger.referee.players
        self.keys = {
            seat: player.key
            for seat, player in enumerate(self._players)
            if player.runner is None and player.key not in context.people
        }
        self.gone_on: set[bytes] = set()
        self._last_heard = dict.fromkeys(self.keys, context.environment.now())
        self._polled = context.environment.now()
        self._caught_up_with: set[int] = set()
        self._may_sign = False
        self._wait: tuple[int, set[int]] | None = None  # A step, and the nodes that it awaits.
        self._waiting_since = 0.0  # Since when nothing but those has held it up.

    def runner(self, seat: int) -> int:
        runner = self._players[seat].runner
        return seat if runner is None else runner

    def needed(self) -> set[int]:
        """The people without whose nodes the game cannot go on."""
        needed = self._ledger.needed()
        return {seat for seat, player in enumerate(self._players) if player.key in needed}

    def statuses(self) -> dict[int, PeerStatus]:
        """What each person who is in this game now last said."""
        return {seat: status for seat, key in self.keys.items() if (status := self._status(key))}

    def _status(self, key: bytes) -> PeerStatus | None:
        if (status := self._context.gossip.status_of(key)) is None:
            return None
        # Whoever is held may yet enter this seating. Otherwise they must have its secrets.
        is_here = status.position and status.position.game == self._ledger.id and status.seated
        is_needed = key in self._ledger.needed()
        return (
            status
            if (is_here or status.signed or not is_needed) and key not in self.gone_on
            else None
        )

    def _node(self, seat: int) -> bytes:
        return self._context.links.node_of(self.keys[seat])

    def _heard(self, seat: int) -> HeardPresence:
        """The presence behind one of `statuses`."""
        return self._context.gossip.heard[self._node(seat)]

    def poll(self, *, is_paused: bool) -> float:
        """Note who is heard and whether the game moves. Returns when someone may be missed.

        Nobody begins to keep the table waiting while it is paused.
        """
        wait, now = (self._ledger.referee.step, self._awaited()), self._context.environment.now()
        if now > self._polled + 2 * BEAT:  # This node was asleep, so nobody else fell silent.
            there = [s for s, at in self._last_heard.items() if self._polled < at + SEAT_SILENCE]
            self._last_heard |= dict.fromkeys(there, now)
        self._polled = now
        for seat in self.statuses():
            self._last_heard[seat] = max(self._heard(seat).at, self._last_heard[seat])
        is_excused = is_paused and now < self._waiting_since + STALL
        if self._wait != wait or is_excused or self.needed() & self.silent().keys():
            self._wait, self._waiting_since = wait, now
        due = [at + wait for at in self._last_heard.values() for wait in (_OVERDUE, SEAT_SILENCE)]
        return min([now + BEAT, *(at for at in due if at > now)])

    def silent(self) -> dict[int, float]:
        """The people who have left or are not heard, and since when."""
        statuses, now = self.statuses(), self._context.environment.now()
        return {
            seat: at
            for seat, at in self._last_heard.items()
            if self.keys[seat] in self.gone_on
            or (statuses[seat].leaving if seat in statuses else now >= at + SEAT_SILENCE)
        }

    def shown_absent(self) -> dict[int, float]:
        """As `silent`, but when all fell quiet within one beat they are missed at one instant.

        It is then likely this computer that is cut off, and none of them should be blamed first.
        """
        heard, now = self._last_heard.values(), self._context.environment.now()
        are_together = bool(heard) and max(heard) - min(heard) <= _OVERDUE
        is_cut_off = are_together and now >= min(heard) + SEAT_SILENCE
        return dict(self._last_heard) if is_cut_off else self.silent()

    def shown_silent_since(self) -> dict[int, float]:
        """When each of them was first shown so: at once for someone who said goodbye."""
        said_so = self.statuses()
        return {s: at + (0 if s in said_so else SEAT_SILENCE) for s, at in self.silent().items()}

    def stalling(self) -> set[int]:
        """The people who are there, and have kept the table waiting for a long time.

        Nobody keeps this node waiting while it is awaited too, as when all talk over the scores.
        """
        if self._ledger.ended or self._context.environment.now() < self._waiting_since + STALL:
            return set()
        awaited = self._awaited()
        return self._blocking(awaited) or (awaited if awaited <= self.keys.keys() else set())

    def _awaited(self) -> set[int]:
        return set(map(self.runner, self._ledger.referee.awaiting))

    def _blocking(self, awaited: set[int]) -> set[int]:
        """The people who may be the real cause of a stall, rather than those who are awaited.

        A node that has resumed signs nothing until it has caught up with everyone: see `may_sign`.
        So anyone can stop it, by claiming entries that nobody has or by never echoing its boot.
        """
        context, statuses = self._context, self.statuses()
        heard, now = {seat: self._heard(seat) for seat in statuses}, context.environment.now()
        boots = {context.key: context.gossip.boot} if awaited - self.keys.keys() else {}
        # A boot counts only once everyone has had time to echo it. Otherwise a cheat could keep
        # changing its own, and have the others blamed for not echoing it.
        boots |= {
            self._node(seat): heard[seat].presence.boot
            for seat in awaited & heard.keys()
            if now > heard[seat].booted + SEAT_SILENCE
        }
        return {
            seat
            for seat, status in statuses.items()
            if (status.position and not self._ledger.covers(status.position))
            or any(
                boots[node] not in heard[seat].presence.heard
                for node in boots.keys() - {self._node(seat)}
            )
        }

    def linked(self) -> tuple[int, ...]:
        linked = {link.key for link in self._context.links}
        return tuple(seat for seat in self.keys if self._node(seat) in linked)

    def in_touch(self) -> tuple[bytes, ...]:
        """The people heard lately on a link of their own. Neighbours relay all the others."""
        heard, now = self._context.gossip.heard, self._context.environment.now()
        return tuple(
            self.keys[seat]
            for seat in self.linked()
            if (last := heard.get(self._node(seat))) and now < last.at + _OVERDUE
        )

    def may_sign(self) -> bool:
        """Whether this node holds all that the others held at some time after it started.

        Until then its disk may be an old copy, and they may hold entries of its own.
        """
        if not self._may_sign:
            gossip = self._context.gossip
            for seat, status in self.statuses().items():
                recent = gossip.boot in self._heard(seat).presence.heard
                if recent and status.position and self._ledger.covers(status.position):
                    self._caught_up_with.add(seat)
            seated = (seat for seat, status in self.statuses().items() if status.seated)
            awaited = {
                *(self.needed() & self.keys.keys()),
                *set(seated).intersection(self.linked()),
            }
            self._may_sign = awaited <= self._caught_up_with
        return self._may_sign

    def is_bridge(self) -> bool:
        """Whether some of the people still needed reach each other only through this node."""
        statuses = self.statuses()
        needed = self.needed() & statuses.keys()
        reached = frontier = set(sorted(needed)[:1])
        while frontier:
            neighbours = {
                seat
                for seat, key in self.keys.items()
                for near in frontier
                if key in statuses[near].in_touch or self._node(seat) == self._node(near)
            }
            frontier = (neighbours & statuses.keys()) - reached
            reached = reached | frontier
        return not needed <= reached
