"""What nodes say to each other on an encrypted link. docs/specification.md describes each."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from tablee_protocol import Charter
from tablee_protocol.wire import MAX_NAME, decode

from ...commands import MAX_CHAT
from ..limits import MAX_ADDRESSES, MAX_SEATS

VERSION = 1

Bytes32: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Short: TypeAlias = Annotated[bytes, Meta(max_length=64)]
Name: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME)]
Count: TypeAlias = Annotated[int, Meta(ge=0)]
Port: TypeAlias = Annotated[int, Meta(ge=0, le=65535)]
Role: TypeAlias = Literal["seat", "watch"]
Denial: TypeAlias = Literal[
    "not-here",
    "table-full",
    "game-started",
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
    """The dialler's first message. ``room`` is empty for any table, ``pake`` for no password."""

    role: Role
    room: Short
    port: Port
    pake: Short


class Challenge(_Message, frozen=True, tag="challenge"):
    """The listener's half of the password exchange."""

    pake: Short


class Proof(_Message, frozen=True, tag="proof"):
    """The dialler's proof that it knows the password."""

    confirmation: Short


class Welcome(_Message, frozen=True, tag="welcome"):
    """The listener's yes, with its own proof of the password if there was an exchange."""

    room: Annotated[bytes, Meta(min_length=16, max_length=16)]
    confirmation: Short


class Denied(_Message, frozen=True, tag="denied"):
    """A refusal, after which the link is closed."""

    reason: Denial


class Sit(_Message, frozen=True, tag="sit"):
    """A guest's request for a seat. ``agrees`` is the `Roster.terms` that it accepts, or 0."""

    name: Name
    nonce: Bytes32
    agrees: Count


class RosterSeat(Struct, frozen=True, array_like=True):
    """One seat of a `Roster`."""

    name: Name
    key: Bytes32
    ready: bool
    character: Name | None


class Roster(_Message, frozen=True, tag="roster"):
    """The lobby, as its host tells it to the guests.

    ``terms`` counts the changes of rules, from 1. ``lock`` numbers the password, with 0 for none.
    """

    table: Name
    game: Name
    revision: int
    rules: dict[Name, int | Name]
    terms: Count
    lock: Count
    starts_at: Count | None
    seats: Annotated[tuple[RosterSeat, ...], Meta(min_length=1, max_length=MAX_SEATS)]


class Founded(_Message, frozen=True, tag="founded"):
    """The charter of the game that the sender is in."""

    charter: Charter


class Position(Struct, frozen=True, array_like=True):
    """How far a node is: the open step, its parent, and the seats whose entry for it is in."""

    game: Bytes32
    step: Count
    head: Bytes32
    held: tuple[Count, ...]
    stopped: bool


class Have(_Message, frozen=True, tag="have"):
    """The sender's position, so that the receiver sends whatever it lacks."""

    position: Position


class Entries(_Message, frozen=True, tag="entries"):
    """Entries of a game. With ``more``, the sender waits for a `Have` before it sends the rest."""

    game: Bytes32
    entries: tuple[bytes, ...]
    more: bool


class Note(_Message, frozen=True, tag="note"):
    """A `Presence` or a `Chat`, signed by its author so that any node can pass it on."""

    key: Bytes32
    body: Annotated[bytes, Meta(max_length=8192)]
    signature: Short


class Wish(Struct, frozen=True, array_like=True):
    """Agreement to a sequel: its charter with blank nonces, and the author's nonce for it."""

    draft: Charter
    nonce: Bytes32


class PeerStatus(Struct, frozen=True, array_like=True):
    """What a node tells the whole table of itself.

    ``in_touch`` lists the seats that it has a link to and has heard lately, by any way.
    """

    position: Position | None = None
    in_touch: tuple[Count, ...] = ()
    wish: Wish | None = None
    refuses: Short = b""
    leaving: bool = False


class Presence(_Message, frozen=True, tag="presence"):
    """A node's sign of life, with where it listens and its status.

    ``boot`` is drawn each time that a node starts. ``heard`` repeats the boots of the others, which
    proves to each of them that this presence was made after it started.
    """

    boot: Short
    number: Count
    heard: tuple[Short, ...]
    addresses: Annotated[tuple[tuple[Name, Port], ...], Meta(max_length=MAX_ADDRESSES)]
    status: PeerStatus


class Chat(_Message, frozen=True, tag="chat"):
    """A line of chat. ``boot`` and ``number`` are as in `Presence`."""

    boot: Short
    number: Count
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


AdmissionMessage: TypeAlias = Knock | Challenge | Proof | Welcome | Denied
Message: TypeAlias = AdmissionMessage | Sit | Roster | Founded | Have | Entries | Note


def read_message(data: bytes) -> Message:
    """Raises DecodeError."""
    message: Message = decode(data, Message)
    return message


def read_note(body: bytes) -> Presence | Chat:
    """Raises DecodeError."""
    said: Presence | Chat = decode(body, Presence | Chat)
    return said
