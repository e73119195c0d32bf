"""Keeping neighbours' ledgers alike, so that any connected set of links carries the game.

New entries are pushed at once to whoever has no link to where they came from. Until two neighbours
agree, each also says where it is at every beat, and is sent what it lacks; so a lost, late or
repeated message changes nothing.
"""

from msgspec.structs import replace

from ..context import NodeContext
from ..links.messages import Entries, Have, Position
from ..links.open_links import Link, Neighbours
from ..timings import next_beat
from .ledger import Ledger

_PUSHED_AT_ONCE = 6  # So many entries of the largest size fit in a frame.


class LedgerSync:
    """The exchange of entries with the neighbours that are under the same seating."""

    def __init__(self, ledger: Ledger, context: NodeContext) -> None:
        self._ledger, self._for_spectators = ledger, context.for_spectators
        self._links, self._own_key = context.links, context.key
        self._to_answer: dict[Link, Position] = {}
        self._to_ask: dict[Link, None] = {}
        self._sources: dict[bytes, bytes] = {}
        self._asked_at = self._flushed_at = -1
        self._next_beat = 0.0
        self._told_end = False
        for link in self._links:
            link.told = None
            self.greet(link)

    @property
    def mid_step(self) -> bool:
        """Whether entries have come since the last flush, and have left their step open."""
        return bool(self._sources) and self._flushed_at == self._ledger.referee.step

    def has_played(self, link: Link) -> bool:
        """Whether someone at the other end has had a seat in this game."""
        return any(key in self._ledger.people for key in self._links.people_on(link.key))

    def greet(self, link: Link) -> None:
        """Tell that neighbour this node's position at the next flush."""
        self._to_ask[link] = None

    def receive_have(self, link: Link, position: Position) -> None:
        if self._is_level(link) and position != link.position:
            self._to_ask[link] = None  # An entry has gone astray: ask now, not at the next beat.
        link.position = self._to_answer[link] = position

    def receive_entries(self, link: Link, message: Entries) -> None:
        referee = self._ledger.referee
        if message.seating != referee.id:
            return
        before = referee.step
        for entry in message.entries:
            status = self._ledger.add(entry).status
            if status == "invalid":
                self._links.drop(link)
                return
            if status == "accepted":
                self._sources[entry] = link.key
            if status == "unplaced":
                self._ask_once(link)
        if message.more and referee.step > before:
            self._to_ask[link] = None

    def flush(self, now: float, neighbours: Neighbours) -> float:
        """Store what is new, then send what is due. Returns when to be called again."""
        ledger, links = self._ledger, self._links
        if fresh := ledger.save(theirs=self._sources):
            self._push(fresh, neighbours)
        for link, position in self._to_answer.items():
            self._answer(link, position, now)
        if now >= self._next_beat or ledger.ended != self._told_end:
            self._next_beat, self._told_end = next_beat(now, self._own_key), ledger.ended
            self._to_ask |= dict.fromkeys(link for link in links if not self._is_level(link))
        if self._to_ask:
            ledger.sync()
            position = ledger.position()
            links.send_each(self._to_ask, Have(position))
            for link in self._to_ask:
                link.told = position
        self._to_answer, self._to_ask, self._sources = {}, {}, {}
        self._flushed_at = ledger.referee.step
        return self._next_beat

    def _is_level(self, link: Link) -> bool:
        """Whether both ends have given this very position, in a game that is still going on."""
        return link.position == link.told == self._ledger.position() and not self._ledger.ended

    def _push(self, fresh: list[bytes], neighbours: Neighbours) -> None:
        # Two nodes that dialled each other at once have two links; the later is the likelier alive.
        for link in {link.key: link for link in self._links}.values():
            served = {link.key, *neighbours(link.key)}
            entries = [entry for entry in fresh if self._sources.get(entry) not in served]
            for start in range(0, len(entries), _PUSHED_AT_ONCE):
                self._send(link, entries[start : start + _PUSHED_AT_ONCE])

    def _send(self, link: Link, entries: list[bytes], more: bool = False) -> None:
        self._ledger.sync()
        self._links.send(link, Entries(self._ledger.referee.id, tuple(entries), more))

    def _answer(self, link: Link, other: Position, now: float) -> None:
        """Send a neighbour what it lacks or, if the two logs have parted, look for where."""
        referee, has_played = self._ledger.referee, self.has_played(link)
        if other.seating != referee.id:
            return
        if referee.head_at(other.step) not in (None, other.head):
            if has_played and not (other.stopped and referee.conviction):
                self._step_back(link, other.step - 1)
        elif not other.stopped:
            entries, more = self._ledger.lacked_at(other)
            if entries and (has_played or self._for_spectators.spend(now, sum(map(len, entries)))):
                self._send(link, entries, more)

    def _ask_once(self, link: Link) -> None:
        if self._asked_at != self._ledger.referee.step:
            self._asked_at, self._to_ask[link] = self._ledger.referee.step, None

    def _step_back(self, link: Link, step: int) -> None:
        """Search back for where a peer's log parts from this one: some seat signed twice there."""
        if parent := self._ledger.referee.head_at(step):
            for entry in self._ledger.at(step).values():
                self._send(link, [entry])
            # Claiming to hold nothing of that step makes the peer send its own version.
            back = replace(self._ledger.position(), step=step, head=parent, entered=())
            self._links.send(link, Have(back))

    def settled(self) -> bool:
        """Whether the game has ended, and every neighbour in it has said that it knows."""
        ours = self._ledger.position()

        def knows(other: Position | None) -> bool:
            if other is None or other.game != ours.game:
                return other is not None
            return other.stopped if ours.stopped else other.head == ours.head

        return self._ledger.ended and all(knows(link.position) for link in self._links)
