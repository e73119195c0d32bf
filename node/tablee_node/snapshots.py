"""All that a console may show, as immutable values. Times are those of `time.monotonic`.

Names and chat come from other people. They hold no control character, but are not trusted.
"""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import Charter, Conviction, Event, Faces, Game, Rules, State, View

from .intents import Address


class Listing(Struct, frozen=True):
    """A live table on the network. ``room`` tells apart tables that have one name.

    ``open`` means that a guest can sit down; ``compatible``, that this program can talk to it.
    The first of its ``addresses``, of which it has at least one, is the likeliest to answer.
    """

    room: bytes
    name: str
    game: str
    host: str
    players: int
    capacity: int
    open: bool
    started: bool
    locked: bool
    compatible: bool
    key: bytes
    addresses: tuple[Address, ...]


class Searching(Struct, frozen=True):
    """On the way to a table. ``tables`` are those in sight; ``choices``, those to `Pick` from.

    - ``looking``: no table fits yet.
    - ``choose``: several do.
    - ``dialling``: one was found, or its address given, and has not answered yet.
    - ``waiting``: a spectator is in, and the game has not started.
    - ``host-lost``: the lobby's host has gone; the node looks for it again.
    """

    status: Literal["looking", "choose", "dialling", "waiting", "host-lost"]
    target: str | Address | None
    since: float
    tables: tuple[Listing, ...] = ()
    choices: tuple[Listing, ...] = ()


class LobbySeat(Struct, frozen=True):
    name: str
    key: bytes
    ready: bool
    character: str | None


class Lobby(Struct, frozen=True):
    """Seats are in the order of play, the host's first.

    ``addresses`` are the host's, the likeliest first. An ``unlisted`` table is in no menu.
    """

    table: str
    game: Game
    rules: Rules
    seats: tuple[LobbySeat, ...]
    me: int
    locked: bool
    starts_at: int | None
    can_start: bool
    addresses: tuple[Address, ...]
    unlisted: bool = False

    @property
    def hosting(self) -> bool:
        return self.me == 0


class Proposal(Struct, frozen=True):
    """A sequel on offer. Seat numbers are those of the present game.

    ``charter`` is the draft: who would play, and in ``continues`` their totals and who is left
    out. ``matches`` is False if those totals are not the ones that this node counted.
    """

    charter: Charter
    rematch: bool
    agreed: tuple[int, ...]
    awaiting: tuple[int, ...]
    refused: tuple[int, ...]
    matches: bool


class Table(Struct, frozen=True):
    """A game. When a sequel starts, ``id`` changes and ``history`` starts afresh.

    Attributes:
        seat, view: this player's; None for a spectator. The player must move if ``view.moves``.
        faces: the faces of this round that this player knows.
        step_kind, awaiting: as the referee has them. Between rounds the table stays as the last
            one left it. The kind is then ``shuffle``, while the nodes prepare the deck, and
            ``commit`` once ``awaiting`` lists who has not left the score sheet.
        asks_next: the table waits for this player's `NextRound`.
        window_ends: when the node will let a window for calls go by for this player.
        catching_up: the node signs nothing until it has heard where the other seats are.
        silent: since when each silent seat, or the node that runs it, has not been heard.
        gone_on: the silent seats that are not coming back, having gone on to another game.
        quitters: the silent seats whose node has just said goodbye.
        leavers: who a sequel would leave out: silent seats, a cheat, a seat that has kept the
            table waiting for two minutes, and their characters.
        can_propose: `ProposeSequel` is possible; ``needs_stand_in``, only with a stand-in.
        needed_for: why the others would be stopped if this node left now.
        settled: the game has ended, and the other players and every linked neighbour know.
        way_back: where the people whose silence stops the game could reach this node.
        other_version: the silent people at whose address another version now answers.
        lacking_end: the people who have not said that they hold the end of the game.
    """

    charter: Charter
    game: Game
    id: bytes
    head: bytes
    step: int
    rounds: int
    state: State
    history: tuple[Event, ...]
    faces: Faces
    seat: int | None
    view: View[State] | None
    step_kind: str | None
    awaiting: tuple[int, ...]
    winners: tuple[int, ...] | None
    conviction: Conviction | None
    asks_next: bool
    window_ends: float | None
    catching_up: bool
    silent: Mapping[int, float]
    leavers: tuple[int, ...]
    can_propose: bool
    needs_stand_in: bool
    proposal: Proposal | None
    needed_for: Literal["playing", "characters", "relay"] | None
    settled: bool
    way_back: Address | None
    other_version: tuple[int, ...] = ()
    lacking_end: tuple[int, ...] = ()
    gone_on: tuple[int, ...] = ()
    quitters: tuple[int, ...] = ()


class ChatLine(Struct, frozen=True):
    """``number`` counts up, so that a console can tell which lines it has shown."""

    number: int
    name: str
    text: str


Stage: TypeAlias = Searching | Lobby | Table


class Snapshot(Struct, frozen=True):
    stage: Stage
    chat: tuple[ChatLine, ...]
