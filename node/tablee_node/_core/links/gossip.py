"""Signed notes that flood the table: who is there and where, what they wish, what they say."""

from collections import deque
from collections.abc import Callable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import SigningKey
from tablee_protocol.wire import DecodeError, encode, is_signed

from ...commands import MAX_CHAT
from ...names import clean
from ...snapshots import ChatLine
from ..environment import Environment
from ..limits import BEAT, MAX_ADDRESSES, RateLimit, RateLimits, next_beat
from .messages import Chat, Note, PeerStatus, Presence, read_note
from .open_links import Link, Links, Neighbours

_BOOTS_KEPT = 16


class HeardPresence(Struct, frozen=True):
    """A person's latest presence, when it was heard, and when its boot was first heard."""

    presence: Presence
    at: float
    booted: float


class Gossip:
    """This node's notes, and those that it has heard from the others.

    In each method, ``members`` maps each key that may speak to its name. Only their notes are
    passed on. ``room`` gives the table's room, which every note's signature covers.
    """

    def __init__(
        self,
        environment: Environment,
        links: Links,
        identity: SigningKey,
        room: Callable[[], bytes],
    ) -> None:
        self.boot = environment.entropy(8)
        self.heard: dict[bytes, HeardPresence] = {}
        self.chat: deque[ChatLine] = deque(maxlen=100)
        self._environment, self._links, self._identity, self._room = (
            environment,
            links,
            identity,
            room,
        )
        self._number = 0
        self._numbers: dict[bytes, dict[bytes, int]] = {}
        self._told: object = None
        self._next_beat = 0.0
        self._unsaid: deque[str] = deque(maxlen=20)
        self._own_chat = RateLimit(burst=5, rate=1)
        self._chats = RateLimits(burst=10, rate=2)
        self._notes = RateLimits(burst=100, rate=20)

    def hurry(self) -> None:
        """Send this node's presence at the next `tell`, without waiting for the beat."""
        self._next_beat = 0.0

    def say(self, text: str) -> None:
        if text := clean(text, MAX_CHAT):
            self._unsaid.append(text)

    def tell(self, status: PeerStatus, members: Mapping[bytes, str]) -> float:
        """Send what is due, and return when to be called again."""
        now, name = self._environment.now(), members.get(self._identity.public)
        for key in self._numbers.keys() - members.keys():
            del self._numbers[key]
            self.heard.pop(key, None)
        if name is None:
            self._unsaid.clear()
            return now + BEAT
        heard = tuple(self.heard[key].presence.boot for key in members if key in self.heard)
        addresses = self._environment.addresses()[:MAX_ADDRESSES]
        # A position changes at every step, and can wait for the beat; the rest is news.
        game = status.position and status.position.game
        news = (heard, addresses, game, replace(status, position=None))
        if news != self._told or now >= self._next_beat:
            self._told, self._next_beat = news, next_beat(now, self._identity.public)
            self._send(Presence(self.boot, self._count(), heard, addresses, status))
        while self._unsaid and self._own_chat.spend(now):
            text = self._unsaid.popleft()
            self._send(Chat(self.boot, self._count(), text))
            self._show(name, text)
        return min(self._next_beat, now + 1) if self._unsaid else self._next_beat

    def receive(
        self, link: Link, note: Note, members: Mapping[bytes, str], neighbours: Neighbours
    ) -> None:
        if note.key not in members or note.key == self._identity.public:
            return
        try:
            said = read_note(note.body)
        except DecodeError:
            self._links.drop(link)
            return
        numbers, now = self._numbers.setdefault(note.key, {}), self._environment.now()
        if said.number <= numbers.get(said.boot, 0):
            return
        if not is_signed(note.key, note.signature, "note", self._room(), note.body):
            self._links.drop(link)
            return
        numbers.pop(said.boot, None)
        numbers[said.boot] = said.number
        if len(numbers) > _BOOTS_KEPT:
            del numbers[next(iter(numbers))]
        if not (self._chats if isinstance(said, Chat) else self._notes)[note.key].spend(now):
            return
        others = [other for other in self._links if other.key not in (link.key, note.key)]
        if isinstance(said, Presence):
            last = self.heard.get(note.key)
            booted = last.booted if last and last.presence.boot == said.boot else now
            self.heard[note.key] = HeardPresence(said, now, booted)
            # Skip a neighbour only on its own word that it hears the author, never the author's.
            others = [other for other in others if note.key not in neighbours(other.key)]
        elif text := clean(said.text, MAX_CHAT):
            self._show(members[note.key], text)
        self._links.send_each(others, note)

    def _count(self) -> int:
        self._number += 1
        return self._number

    def _send(self, said: Presence | Chat) -> None:
        body = encode(said)
        signature = self._identity.sign("note", self._room(), body)
        self._links.send_each(self._links, Note(self._identity.public, body, signature))

    def _show(self, name: str, text: str) -> None:
        self.chat.append(ChatLine(self.chat[-1].number + 1 if self.chat else 1, clean(name), text))
