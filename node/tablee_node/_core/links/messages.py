"""What nodes say to each other on an encrypted link. docs/specification.md describes each."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from tablee_protocol import Charter2, Player
from tablee_protocol.wire import MAX_NAME, decode, digest, encode

from ...commands import MAX_CHAT
from ...intents import Wish
from ..limits import MAX_ADDRESSES, MAX_COMPANIONS, MAX_NOTE, MAX_SEATS

VERSION = 2

Bytes32: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Short: TypeAlias = Annotated[bytes, Meta(max_length=64)]
Name: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME)]
Count: TypeAlias = Annotated[int, Meta(ge=0)]
Port: TypeAlias = Annotated[int, Meta(ge=0, le=65535)]
Room: TypeAlias = Annotated[bytes, Meta(min_length=16, max_length=16)]
Boot: TypeAlias = Annotated[bytes, Meta(min_length=8, max_length=8)]
Consents: TypeAlias = Annotated[tuple[bytes, ...], Meta(max_length=MAX_SEATS)]
Denial: TypeAlias = Literal[
    "not-here",
    "table-full",
    "turned-away",
    "table-closed",
    "same-identity",
    "password-needed",
    "wrong-password",
    "no-password-here",
    "too-many-attempts",
    "too-many-spectators",
]


class _Message(Struct, frozen=True, array_like=True):
    """Base of the messages. Each is encoded as an array that starts with its tag."""


class Knock(_Message, frozen=True, tag="knock"):
    """The dialler's first message. ``room`` is empty for any table.

    It would rather be turned away than wait, from a lobby that lacks so many ``seats``. With
    ``has_password``, it asks for the exchange that proves one.
    """

    room: Short
    port: Port
    seats: Count
    has_password: bool


class Challenge(_Message, frozen=True, tag="challenge"):
    """The listener's half of the password exchange, and the room that salts the password."""

    room: Room
    pake: Short


class Proof(_Message, frozen=True, tag="proof"):
    """The dialler's half, and its proof that it knows the password."""

    pake: Short
    confirmation: Short


class Welcome(_Message, frozen=True, tag="welcome"):
    """The listener's yes, with its own proof of the password if there was an exchange."""

    room: Room
    confirmation: Short


class Denied(_Message, frozen=True, tag="denied"):
    """A refusal, after which the link is closed."""

    reason: Denial


class Position(Struct, frozen=True, array_like=True):
    """How far a node is in a game.

    Attributes:
        seating: the id that entries now name: the game's, or that of its last seating.
        head: the parent of the open ``step``.
        entered: the seats whose entry for that step is in.
        stopped: a conviction has stopped the log.
    """

    game: Bytes32
    seating: Bytes32
    step: Count
    head: Bytes32
    entered: tuple[Count, ...]
    stopped: bool
    won: bool


class Have(_Message, frozen=True, tag="have"):
    """The sender's position, so that the receiver sends whatever it lacks."""

    position: Position


class Entries(_Message, frozen=True, tag="entries"):
    """Entries under one seating. With ``more``, the sender waits for a `Have` to send the rest."""

    seating: Bytes32
    entries: tuple[bytes, ...]
    more: bool


class Fetch(_Message, frozen=True, tag="fetch"):
    """A request for a game's log, from its record ``start`` on. The charter is record 0."""

    request: Count
    game: Bytes32
    start: Count


class LogPart(_Message, frozen=True, tag="log"):
    """The answer to a `Fetch`. With ``more``, the log goes on."""

    request: Count
    start: Count
    records: tuple[bytes, ...]
    more: bool


class Certificate(_Message, frozen=True, tag="certificate"):
    """Every consent to a proposal, for a neighbour that is still held by it."""

    consents: Consents


class Note(_Message, frozen=True, tag="note"):
    """A `Presence` or a `Chat`, signed by its author so that any node can pass it on."""

    key: Bytes32
    body: Annotated[bytes, Meta(max_length=MAX_NOTE)]
    signature: Short


class _Draft(Struct, frozen=True, array_like=True):
    """Base of what people are asked about: a proposal, but for its nonces and its head.

    ``after`` is the id of the seating that it would end, and is empty for a table's first game.
    """

    after: Short

    @property
    def id(self) -> bytes:
        return digest("draft", encode(self))


class Setup(_Draft, frozen=True, tag="setup"):
    """The draft of a new game, as a lobby's host sets it up.

    ``starts_at`` is the number of seats at which it starts by itself, if any. ``lock`` numbers the
    password, with 0 for none.
    """

    charter: Charter2
    starts_at: Count | None = None
    lock: Count = 0

    @property
    def players(self) -> tuple[Player, ...]:
        return self.charter.players


Source: TypeAlias = Count | Literal["highest", "lowest"]
"""The seat that another continues or, for a new seat, which standing in play it starts with."""


class Change(_Draft, frozen=True, tag="change"):
    """The draft of a change of seats, made ``at_once`` or else at the next deal.

    Where no seating is possible, it ``carries`` the totals into a new log.
    """

    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_SEATS)]
    sources: Annotated[tuple[Source, ...], Meta(max_length=MAX_SEATS)]
    at_once: bool = True
    carries: bool = False


Draft: TypeAlias = Setup | Change


class Signature(Struct, frozen=True, array_like=True):
    """The proposal that holds a node, encoded, with its id and that node's consents to it."""

    id: Bytes32
    proposal: bytes
    consents: Consents


class CompanionStatus(Struct, frozen=True, array_like=True):
    """What a node tells of someone who shares its keyboard, as `PeerStatus` does of its first.

    ``signature`` is theirs, and lets that node speak for them at this table.
    """

    key: Bytes32
    signature: Short
    name: Name
    wish: Wish
    seated: bool
    stepped_away: bool


class PeerStatus(Struct, frozen=True, array_like=True):
    """What a node tells the whole table of itself. The first four fields are its first person's.

    Attributes:
        seated: it signs for a seat of the game at its ``position``.
        stepped_away: a character plays its person's hand.
        in_touch: the people of the game that it has a link to and has heard lately, by any way.
        draft: the one that it shows as a host, or that its person ``agrees`` to.
        refuses: the id of a draft that its person has turned down.
        frozen: it signs no more entries, and is ready to sign a proposal.
        nonce: what the next proposal must hold for it.
        signed: the proposal that holds it.
        rejects: the id of a proposal that it may not sign.
        gives_way: it has been away, and hosts a lobby only if nobody who stayed can.
        leaving: it is stopping now.
    """

    name: Name = ""
    wish: Wish = "watch"
    seated: bool = False
    stepped_away: bool = False
    position: Position | None = None
    in_touch: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_SEATS)] = ()
    draft: Draft | None = None
    agrees: bool = False
    refuses: Short = b""
    frozen: bool = False
    nonce: Short = b""
    signed: Signature | None = None
    rejects: Short = b""
    gives_way: bool = False
    companions: Annotated[tuple[CompanionStatus, ...], Meta(max_length=MAX_COMPANIONS)] = ()
    leaving: bool = False


class Presence(_Message, frozen=True, tag="presence"):
    """A node's sign of life, with where it listens and its status.

    ``boot`` is drawn each time that a node starts. ``heard`` repeats the boots of the others, which
    proves to each of them that this presence was made after it started.
    """

    boot: Boot
    number: Count
    heard: tuple[Boot, ...]
    addresses: Annotated[tuple[tuple[Name, Port], ...], Meta(max_length=MAX_ADDRESSES)]
    status: PeerStatus


class Chat(_Message, frozen=True, tag="chat"):
    """A line of chat. ``boot`` and ``number`` are as in `Presence`."""

    boot: Boot
    number: Count
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


AdmissionMessage: TypeAlias = Knock | Challenge | Proof | Welcome | Denied
Message: TypeAlias = AdmissionMessage | Have | Entries | Fetch | LogPart | Certificate | Note


def read_message(data: bytes) -> Message:
    """Raises DecodeError."""
    message: Message = decode(data, Message)
    return message


def read_note(body: bytes) -> Presence | Chat:
    """Raises DecodeError."""
    said: Presence | Chat = decode(body, Presence | Chat)
    return said
