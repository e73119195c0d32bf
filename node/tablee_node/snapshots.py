"""All that a console may show, as immutable values. Times are those of `time.monotonic`.

Names and chat come from other people. They hold no control character, but are not trusted.
"""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import (
    Charter,
    Conviction,
    Event,
    Faces,
    Game,
    Move,
    Player,
    Reseated,
    Rules,
    State,
    View,
)

from .errors import NodeError
from .intents import Address, Wish


class Listing(Struct, frozen=True):
    """A live table on the network. ``room`` tells apart tables that have one name.

    ``open`` means that a guest can sit down; ``compatible``, that this program can talk to it
    and has its game; ``lacks_game``, that only the game is missing.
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
    lacks_game: bool = False


SearchStatus: TypeAlias = Literal[
    "looking", "choose", "dialling", "waiting", "host-lost", "offline"
]


class Searching(Struct, frozen=True):
    """On the way to a table. ``tables`` are those in sight; ``choices``, those to `Pick` from.

    - ``looking``: no table fits yet.
    - ``choose``: several do.
    - ``dialling``: one was found, or its address given, and has not answered yet.
    - ``waiting``: a spectator is in, and the game has not started.
    - ``host-lost``: the lobby's host has gone; the node looks for it again.
    - ``offline``: the same, because this computer has lost its network.
    """

    status: SearchStatus
    target: str | Address | None
    since: float
    tables: tuple[Listing, ...] = ()
    choices: tuple[Listing, ...] = ()


class LobbySeat(Struct, frozen=True):
    """A seat in the lobby. ``character`` is a character's label, and None for a person."""

    name: str
    key: bytes
    ready: bool
    character: str | None


class Onlooker(Struct, frozen=True):
    """Someone who is at the table with no seat in play. ``waits`` if they ask for one.

    ``former_seat`` is the seat that they left in this game, if a character now holds it. Someone
    who has ``left_this_round`` cannot sit again before the next deal.
    """

    name: str
    key: bytes
    waits: bool
    former_seat: int | None = None
    left_this_round: bool = False


class LocalPerson(Struct, frozen=True):
    """One of the people at a shared keyboard. ``stand_in`` is as in `OwnSeat`."""

    name: str
    key: bytes
    seat: int | None
    wish: Wish = "seat"
    stand_in: str | None = None


class WindowCall(Struct, frozen=True):
    """A move that can be made in a window for calls, and the seat to which it would be credited."""

    seat: int
    move: Move


class Keyboard(Struct, frozen=True):
    """The people who share this computer, and whose turn it is to look at its screen.

    A `Table` holds the hand of whoever has sent `TakeKeyboard`, as its ``own`` seat, and no other.
    The node hides that hand again when a window for calls opens, and when the round ends. It also
    does once its turn is played or another person here is asked for a move, unless its last move
    brought a card, which its owner must see. While at most one of these people is in play, there is
    nobody to hide a hand from, and it always shows.

    Attributes:
        wanted: the person who must take the keyboard, to make a move.
        calls: in a window for calls, each move that someone here may make, silence aside. One that
            several could make is credited to the first of ``people``.
        asks_next: the table waits for one `NextRound` from all of them.
        catching_up: as in `OwnSeat`.
    """

    people: tuple[LocalPerson, ...]
    wanted: LocalPerson | None = None
    calls: tuple[WindowCall, ...] = ()
    asks_next: bool = False
    catching_up: bool = False

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(person.seat for person in self.people if person.seat is not None)


class Tally(Struct, frozen=True):
    """The games that were won at this table, and who won them, most wins first.

    Each of ``wins`` is a name, a character's label or None, and a number of games.
    """

    games: int = 0
    wins: tuple[tuple[str, str | None, int], ...] = ()


class Lobby(Struct, frozen=True):
    """A table before a game starts. Seats are in the order of play.

    Attributes:
        me: this player's seat, or None if they have none. At a shared ``keyboard`` it is the host's
            if the host is there, and otherwise the first person's.
        host: the seat of whoever sets the game up. After a table's ``is_first`` game, that is the
            first of its people who is still there.
        can_start: the seats suit the game, and everyone but the host is ready.
        addresses: the host's, the likeliest first.
        unlisted: the table is in no menu.
        id: it changes whenever the game, a rule or a seat does.
        wish: what this player has last said that they want.
        apart: as in `Company`.
    """

    table: str
    game: Game
    rules: Rules
    seats: tuple[LobbySeat, ...]
    me: int | None
    locked: bool
    starts_at: int | None
    can_start: bool
    addresses: tuple[Address, ...]
    unlisted: bool = False
    host: int = 0
    is_first: bool = True
    tally: Tally = Tally()
    onlookers: tuple[Onlooker, ...] = ()
    id: bytes = b""
    wish: Wish = "seat"
    keyboard: Keyboard | None = None
    apart: tuple[str, ...] = ()

    @property
    def hosting(self) -> bool:
        return self.me == self.host


class SeatOffer(Struct, frozen=True):
    """A change of seats on offer. Every seat number but ``sources`` is a place in ``players``.

    Attributes:
        id: it tells this offer from any other.
        sources: the present seat that each one continues, or None for a new seat.
        totals: what each would have if the change were made now.
        at_once: the change does not wait for the next deal.
        me: this player's place, or None if the offer does not seat them. A shared keyboard gives
            one answer, so it is the place of the first of its people.
        outcome: the event that a seating made ``at_once`` would be. It says what becomes of the
            round. Without one, a change made at once deals the round again.
    """

    id: bytes
    players: tuple[Player, ...]
    sources: tuple[int | None, ...]
    totals: tuple[int, ...]
    at_once: bool
    me: int | None
    agreed: tuple[int, ...]
    awaiting: tuple[int, ...]
    refused: tuple[int, ...]
    outcome: Reseated | None = None


Activity: TypeAlias = Literal["shuffling", "dealing", "moving", "opening", "reading-scores", "over"]


class Progress(Struct, frozen=True):
    """How far a game's log has come, and what the table is doing about its next step.

    ``awaiting`` are the seats that owe that step. While the ``activity`` is ``reading-scores`` the
    next deck is ready, and they are those who have not left the score sheet.

    A conviction's seat may have changed hands since the lie: ``culprit`` is the key that signed it.
    """

    head: bytes
    step: int
    rounds: int
    activity: Activity
    awaiting: tuple[int, ...]
    winners: tuple[int, ...] | None = None
    conviction: Conviction | None = None
    culprit: bytes | None = None

    @property
    def is_over(self) -> bool:
        """Whether the game is won, or stopped by a cheat."""
        return self.winners is not None or self.conviction is not None


class ShownRound(Struct, frozen=True):
    """The round that players look at. Once over, it stays until the first move of the next.

    Attributes:
        history: every event of the game; this round's begin at ``round_start``.
        faces: the faces of this round that this player knows; at a shared keyboard, public ones.
        is_over: the round has been opened.
    """

    state: State
    history: tuple[Event, ...]
    faces: Faces
    round_start: int = 0
    is_over: bool = False


class OwnSeat(Struct, frozen=True):
    """This player's seat. They must move if ``view.moves`` is not empty.

    Attributes:
        asks_next: the table waits for this player's `NextRound`.
        window_ends: when the node will let a window for calls go by for this player.
        catching_up: the node signs nothing until it has heard where the other seats are.
        stand_in: the character that plays this hand until the player takes it back.
    """

    view: View[State]
    asks_next: bool = False
    window_ends: float | None = None
    catching_up: bool = False
    stand_in: str | None = None


class Absence(Struct, frozen=True):
    """Since when a seat, or the node that runs it, has not been heard, and what is known of why.

    It may have ``quit``, have signed to go on without this node (``gone-on``), or have an
    ``other-version`` answering at its address. When several hold, the cause is the first of
    gone-on, other-version and quit. Failing those, it is ``offline`` if this computer has lost its
    own network.
    """

    since: float
    cause: Literal["silent", "quit", "gone-on", "other-version", "offline"] = "silent"


class Company(Struct, frozen=True):
    """Who is there, and who needs whom.

    Attributes:
        absent: the seats that are not heard.
        holding_up: the people among them whose silence stops the game.
        way_back: where those people could reach this node.
        needed_for: why the others would be stopped if this node left now.
        lacking_end: the people who have not said that they hold the end of the game.
        onlookers: the others who watch, or wait for a seat.
        stepped_away: the people for whom a character is playing.
        settled: the game has ended, and the other players and every linked neighbour know.
        apart: the names of people of this table who have gone on in another game or lobby. Asking
            for a seat with `SetWish` leaves this one for theirs.
    """

    absent: Mapping[int, Absence] = {}
    holding_up: tuple[int, ...] = ()
    way_back: Address | None = None
    needed_for: Literal["playing", "characters", "relay"] | None = None
    lacking_end: tuple[int, ...] = ()
    onlookers: tuple[Onlooker, ...] = ()
    stepped_away: tuple[int, ...] = ()
    settled: bool = False
    apart: tuple[str, ...] = ()


class SeatChoices(Struct, frozen=True):
    """The ways to change who sits.

    Attributes:
        missing: the people whom the table may go on without at once: they are silent, have
            cheated, or have kept it waiting for two minutes.
        going: the people who have said that they leave at the end of the round.
        can_offer: this player may send `OfferSeats`.
        offer: the change on offer.
        keeps_round: the round would go on if each of the ``missing`` had a successor.
        stand_ins: the characters that sit in a person's place, whose seats the table may drop.
    """

    missing: tuple[int, ...] = ()
    going: tuple[int, ...] = ()
    can_offer: bool = False
    offer: SeatOffer | None = None
    keeps_round: bool = False
    stand_ins: tuple[int, ...] = ()


class Table(Struct, frozen=True):
    """A game. Its ``id`` lasts, whoever comes and goes. An onlooker has no ``own`` seat.

    Nor has a shared ``keyboard`` that nobody holds: ``local_seats`` says who sits at this computer.

    Attributes:
        charter: how the game began.
        players: who holds each seat now.
        wish: what this player has last said that they want. At a shared keyboard, it is a seat if
            any of its people wants one.
        lobby: once the game is won, the table's next one.
        left_out: the others went on without this player, who has had no seat since.
        unplayable: why there is no lobby, if its host has chosen what this program lacks.
    """

    charter: Charter
    game: Game
    id: bytes
    players: tuple[Player, ...]
    progress: Progress
    shown: ShownRound
    own: OwnSeat | None = None
    company: Company = Company()
    seats: SeatChoices = SeatChoices()
    wish: Wish = "seat"
    lobby: Lobby | None = None
    unplayable: NodeError | None = None
    tally: Tally = Tally()
    keyboard: Keyboard | None = None
    left_out: bool = False

    @property
    def view(self) -> View[State] | None:
        return self.own.view if self.own else None

    @property
    def seat(self) -> int | None:
        return self.own.view.seat if self.own else None

    @property
    def local_seats(self) -> tuple[int, ...]:
        """The seats of the people at this computer."""
        if self.keyboard:
            return self.keyboard.seats
        return (self.own.view.seat,) if self.own else ()

    @property
    def asks_next(self) -> bool:
        if self.keyboard:
            return self.keyboard.asks_next
        return self.own is not None and self.own.asks_next


class ChatLine(Struct, frozen=True):
    """A line of chat. ``number`` counts up, so that a console can tell which it has shown."""

    number: int
    name: str
    text: str


Stage: TypeAlias = Searching | Lobby | Table


class Snapshot(Struct, frozen=True):
    """All that a node shows at one instant: its stage, and the latest chat."""

    stage: Stage
    chat: tuple[ChatLine, ...]
