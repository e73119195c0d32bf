"""Signed notes that flood the table: who is there and where, what they wish, what they say."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import SigningKey
from tablee_protocol.wire import DecodeError, encode, is_signed, is_sound_key

from ...commands import MAX_CHAT
from ...names import clean
from ...snapshots import ChatLine
from ..environment import Environment
from ..limits import MAX_ADDRESSES, MAX_SPECTATORS, RateLimit, RateLimits
from ..timings import SEAT_SILENCE, next_beat
from .messages import Chat, CompanionStatus, Note, PeerStatus, Presence, read_note
from .open_links import Link, Links
from .own_people import OwnPeople

_BOOTS_KEPT = 16
_AUTHORS_KEPT = 256


class Audience(Protocol):
    """What gossip needs to know of the table."""

    def knows(self, key: bytes) -> bool:
        """Whether that key has had a seat at this table."""

    def name_of(self, key: bytes) -> str: ...

    def neighbours(self, key: bytes) -> Collection[bytes]: ...


class HeardPresence(Struct, frozen=True):
    """A node's latest presence, when it was heard, and when its boot was first heard.

    ``statuses`` has one for each of its people, as if each had a node of their own.
    """

    presence: Presence
    at: float
    booted: float
    statuses: Mapping[bytes, PeerStatus] = {}


class Gossip:
    """This node's notes, and those that it has heard from the others.

    A note that another node passes on may be an old one, played again. So it is believed only once
    its author's boot is proved fresh, by a presence that repeats this node's own boot.
    ``room`` gives the table's room, which every note's signature covers. ``heard`` goes by
    the keys of nodes; `present` and `status_of` go by those of people.
    """

    def __init__(
        self,
        environment: Environment,
        links: Links,
        identity: SigningKey,
        people: OwnPeople,
        room: Callable[[], bytes],
    ) -> None:
        self.boot = environment.entropy(8)
        self.heard: dict[bytes, HeardPresence] = {}
        self.chat: deque[ChatLine] = deque(maxlen=100)
        self._environment, self._links = environment, links
        self._identity, self._people, self._room = identity, people, room
        self._vouchers: dict[tuple[bytes, bytes], bytes] = {}  # By room and companion.
        self._number = 0
        self._numbers: dict[bytes, dict[bytes, int]] = {}  # Each author's last note, by boot.
        self._unproved: dict[bytes, HeardPresence] = {}
        self._told: object = None
        self._next_beat = 0.0
        self._unsaid: deque[str] = deque(maxlen=20)
        self._own_chat = RateLimit(burst=5, rate=1)
        self._chats = RateLimits(burst=10, rate=2)
        self._notes = RateLimits(burst=100, rate=20)

    def present(self) -> dict[bytes, PeerStatus]:
        """What each of the others who are here now last said, in the order that they came."""
        since = self._environment.now() - SEAT_SILENCE
        return {
            key: status
            for node, heard in self.heard.items()
            if heard.at > since and not heard.presence.status.leaving
            for key, status in heard.statuses.items()
            if self._links.node_of(key) == node
        }

    def last_from(self, person: bytes) -> HeardPresence | None:
        """The latest presence of that person's node, however old."""
        return self.heard.get(self._links.node_of(person))

    def status_of(self, person: bytes) -> PeerStatus | None:
        """What that person has lately said, be it that they were leaving."""
        heard = self.last_from(person)
        is_recent = heard and self._environment.now() < heard.at + SEAT_SILENCE
        return heard.statuses.get(person) if heard and is_recent else None

    def with_people(self, status: PeerStatus, seated: Collection[bytes]) -> PeerStatus:
        """This node's status, with what it tells of each of its people."""
        (key, first), *others = self._people.items()
        companions = tuple(
            CompanionStatus(
                other, self._voucher(other), p.name, p.wish, other in seated, bool(p.stand_in)
            )
            for other, p in others
        )
        return replace(
            status,
            name=first.name,
            wish=first.wish,
            seated=key in seated,
            stepped_away=bool(first.stand_in),
            companions=companions,
        )

    def _voucher(self, companion: bytes) -> bytes:
        room, signer = self._room(), self._people[companion].identity
        if (room, companion) not in self._vouchers:
            self._vouchers[room, companion] = signer.sign("companion", room, self._identity.public)
        return self._vouchers[room, companion]

    def hurry(self) -> None:
        """Send this node's presence at the next `tell`, without waiting for the beat."""
        self._next_beat = 0.0

    def say(self, text: str) -> None:
        if text := clean(text, MAX_CHAT):
            self._unsaid.append(text)

    def tell(self, status: PeerStatus, table: Audience) -> float:
        """Send what is due, and return when to be called again."""
        now = self._environment.now()
        self._forget(now - SEAT_SILENCE, table)
        lately = [*self.heard.values(), *self._unproved.values()]
        boots = tuple(heard.presence.boot for heard in lately)
        addresses = self._environment.addresses()[:MAX_ADDRESSES]
        news = (boots, addresses, _without_progress(status))
        if news != self._told or now >= self._next_beat:
            self._told, self._next_beat = news, next_beat(now, self._identity.public)
            self._send(Presence(self.boot, self._count(), boots, addresses, status))
        while self._unsaid and self._own_chat.spend(now):
            text = self._unsaid.popleft()
            self._send(Chat(self.boot, self._count(), text))
            self._show(map(table.name_of, self._people), text)
        return min(self._next_beat, now + 1) if self._unsaid else self._next_beat

    def _forget(self, before: float, table: Audience) -> None:
        self._unproved = {key: last for key, last in self._unproved.items() if last.at > before}
        self.heard = {k: h for k, h in self.heard.items() if h.at > before or table.knows(k)}
        nodes = self._links.nodes.items()
        self._links.nodes = {p: node for p, node in nodes if node in self.heard or table.knows(p)}
        if len(self._numbers) > _AUTHORS_KEPT:
            del self._numbers[next(key for key in self._numbers if key not in self.heard)]

    def receive(self, link: Link, note: Note, table: Audience) -> None:
        if note.key in self._people or not self._will_hear(note.key, link, table):
            return
        try:
            said = read_note(note.body)
        except DecodeError:
            self._links.drop(link)
            return
        numbers, now = self._numbers.get(note.key, {}), self._environment.now()
        if said.number <= numbers.get(said.boot, 0):
            return
        if not is_signed(note.key, note.signature, "note", self._room(), note.body):
            self._links.drop(link)
            return
        last = self.heard.get(note.key)
        is_fresh = last is not None and last.presence.boot == said.boot
        is_superseded = not is_fresh and last is not None and self._is_older(note.key, said.boot)
        self._note_number(note.key, said)
        if not (self._chats if isinstance(said, Chat) else self._notes)[note.key].spend(now):
            return
        others = [other for other in self._links if other.key not in (link.key, note.key)]
        if isinstance(said, Presence):
            heard = HeardPresence(said, now, last.booted if last and is_fresh else now)
            if is_fresh or link.key == note.key or (self.boot in said.heard and not is_superseded):
                self._believe(note.key, heard)
            else:
                self._unproved[note.key] = heard
            # Skip a neighbour only on its own word that it hears the author, never the author's.
            others = [other for other in others if note.key not in table.neighbours(other.key)]
        elif is_fresh and (text := clean(said.text, MAX_CHAT)):
            self._show(map(table.name_of, self._links.people_on(note.key)), text)
        self._links.send_each(others, note)

    def _believe(self, node: bytes, heard: HeardPresence) -> None:
        status, links = heard.presence.status, self._links
        companions = {
            each.key: replace(
                status,
                name=each.name,
                wish=each.wish,
                seated=each.seated,
                stepped_away=each.stepped_away,
            )
            for each in status.companions
            if self._speaks_for(node, each)
        }
        others = {p: key for p, key in links.nodes.items() if node not in (p, key)}
        links.nodes = others | dict.fromkeys(companions, node)
        self.heard[node] = replace(heard, statuses={node: status} | companions)
        self._unproved.pop(node, None)

    def _speaks_for(self, node: bytes, companion: CompanionStatus) -> bool:
        """Whether they have signed for that node. It could otherwise answer in anyone's name."""
        key = companion.key
        if key == node or key in self._people:
            return False
        return self._links.nodes.get(key) == node or (
            is_sound_key(key)
            and is_signed(key, companion.signature, "companion", self._room(), node)
        )

    def _will_hear(self, author: bytes, link: Link, table: Audience) -> bool:
        """Whether to hear that author on that link. Strangers are heard only while they are few.

        Only a node that has had a seat, or that this one dialled, may pass on another's notes.
        """
        if author != link.key and not (link.dialled or table.knows(link.key)):
            return False
        if table.knows(author) or author in self.heard:
            return True
        strangers = {key for key in (*self.heard, *self._unproved) if not table.knows(key)}
        return len(strangers - {author}) < 2 * MAX_SPECTATORS

    def _is_older(self, author: bytes, boot: bytes) -> bool:
        """Whether that boot was first heard before the one that is believed, which still speaks."""
        boots, last = list(self._numbers.get(author, ())), self.heard[author]
        if self._environment.now() >= last.at + SEAT_SILENCE or last.presence.boot not in boots:
            return False
        return boot in boots[: boots.index(last.presence.boot)]

    def _note_number(self, author: bytes, said: Presence | Chat) -> None:
        numbers = self._numbers.setdefault(author, {})
        numbers[said.boot] = said.number
        if len(numbers) > _BOOTS_KEPT:
            believed = self.heard[author].presence.boot if author in self.heard else None
            del numbers[next(boot for boot in numbers if boot != believed)]

    def _count(self) -> int:
        self._number += 1
        return self._number

    def _send(self, said: Presence | Chat) -> None:
        body = encode(said)
        signature = self._identity.sign("note", self._room(), body)
        self._links.send_each(self._links, Note(self._identity.public, body, signature))

    def _show(self, names: Iterable[str], text: str) -> None:
        """Add a line to the chat, under the names of all the people at its author's keyboard."""
        number = self.chat[-1].number + 1 if self.chat else 1
        self.chat.append(ChatLine(number, clean(" & ".join(names)), text))


def _without_progress(status: PeerStatus) -> PeerStatus:
    """What is news in a status. Its step changes all the time, and can wait for the beat."""
    if status.position is None or status.frozen:
        return status
    position = replace(status.position, step=0, head=status.position.seating, entered=())
    return replace(status, position=position)
