"""A screen's content, as values that know nothing of the terminal."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

from tablee_protocol import Card

from ..games import Board, Wording
from ..games._gestures import Demand, Gesture
from ..games._move_input import Pile
from .focus import Focus, OnRow

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")

PLACES = 3  # On a podium.

Tone: TypeAlias = Literal["", "dim", "strong", "good", "bad", "accent", "chat"]
SeatMark: TypeAlias = Literal["", "turn", "silent", "out"]
Medium: TypeAlias = Literal["drawn", "printed", "attended", "piped"]
"""A page is ``drawn`` whole or ``printed`` line by line; ``attended`` by a person, or ``piped``."""


class Face(Struct, frozen=True):
    """What stands for a player: a character's portrait, or else a badge made from their key."""

    key: bytes = b""
    character: str | None = None


class Speech(Struct, frozen=True):
    """What somebody said, for a bubble beside their seat."""

    name: str
    text: str


class Text(Struct, frozen=True):
    """A paragraph; with no text, a blank line. A line of the history may report a ``speech``."""

    text: str = ""
    tone: Tone = ""
    speech: Speech | None = None


class Heading(Struct, frozen=True):
    """The title of the items that follow."""

    text: str


class Grid(Struct, frozen=True):
    """A table, whose first column names a row. ``gauges`` gives the first rows a bar, 0 to 1.

    ``faces``, if there are any, stand before the rows' names.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    mine: int | None = None
    gauges: Sequence[float] = ()
    gauge_title: str = ""
    faces: Sequence[Face] = ()


class Action(Struct, frozen=True):
    """A button or a row, which can always be typed too: by its label, or by a ``word``.

    Attributes:
        run: None when it is only shown.
        word: a key of the catalogue's ``console.word``.
        about: what it does, shown while it has the focus.
        value, step: an option's value, and how the arrows change it.
        enter: takes what was typed after the label or the word.
        keys: the keys that press it, on an empty prompt.
        typed: how a move is typed, where numbers are ranks and cannot stand for buttons.
        place: keeps the focus on it while its label changes.
        face: stands before a row's label.
        short_label: stands for the label where the buttons do not all fit.
        deliberate: an empty line that may be a key pressed twice must not do it.
    """

    label: str
    run: Callable[[], object] | None = None
    word: str = ""
    about: str = ""
    detail: str = ""
    value: str = ""
    step: Callable[[int], object] | None = None
    enter: Callable[[str], object] | None = None
    keys: tuple[str, ...] = ()
    typed: str = ""
    place: Focus | None = None
    urgent: bool = False
    face: Face | None = None
    short_label: str = ""
    deliberate: bool = False

    @property
    def focus(self) -> Focus:
        """The focus that rests on this action."""
        return self.place or OnRow(self.label)


class CardGroup(Struct, frozen=True):
    """Cards that lie together, over a caption. None is a card that lies face down."""

    cards: Sequence[Card | None]
    caption: str = ""


class CardRow(Struct, frozen=True):
    """Groups of cards side by side, such as the melds that a rule speaks of."""

    words: Wording
    groups: Sequence[CardGroup]

    def lines(self) -> list[str]:
        """The same, in words."""
        told = ((group.caption, self.words.cards(group.cards)) for group in self.groups)
        return [
            self.words.t("plain.pair", key=caption, value=cards) if caption else cards
            for caption, cards in told
        ]


class Banner(Struct, frozen=True):
    """The program's name in large letters, over a ``motto``."""

    motto: str = ""


class Guest(Struct, frozen=True):
    """Someone in a picture. A ``lit`` one stands out: they are ready, or chosen, or have won."""

    name: str
    face: Face
    note: str = ""
    lit: bool = False


class Gathering(Struct, frozen=True):
    """A table with no cards dealt: who sits at it, and how many chairs are ``free``."""

    guests: Sequence[Guest]
    free: int = 0


class Showdown(Struct, frozen=True):
    """The end of a round: its last card, and the hands turned up."""

    cards: CardRow


class Podium(Struct, frozen=True):
    """The first three with their ranks. At a game's end, the evening's tally and highlights."""

    headline: str
    places: Sequence[tuple[int, Guest]]
    tally: str = ""
    highlights: Sequence[str] = ()


Picture: TypeAlias = Banner | Gathering | Showdown | Podium | CardRow
"""It takes the rows that a page can spare. The first three say nothing alone, and may get none."""

Item: TypeAlias = Text | Heading | Grid | Action | Picture


class Only(Struct, Generic[T_co], frozen=True):
    """Content that belongs to one medium. A screen offers it, and other media leave it out."""

    medium: Medium
    content: T_co


def only(medium: Medium, *content: T) -> list[Only[T]]:
    return [Only(medium, each) for each in content]


def in_any_medium(each: T | Only[T]) -> T:
    return each.content if isinstance(each, Only) else each


def in_media(content: Iterable[T | Only[T]], media: Collection[Medium]) -> list[T]:
    kept = (each for each in content if not isinstance(each, Only) or each.medium in media)
    return [in_any_medium(each) for each in kept]


Body: TypeAlias = Sequence[Item | Only[Item]]


class Tab(Struct, frozen=True):
    """One page of something to read."""

    title: str
    body: Body


class SeatRow(Struct, frozen=True):
    """A player at the table. ``note`` is their last turn, in which they may have suffered.

    Their ``hand`` is known only in a replay.
    """

    number: int
    name: str
    face: Face
    cards: int
    total: int
    note: str
    status: SeatMark
    has_suffered: bool = False
    hand: Sequence[Card | None] | None = None


class HandCard(Struct, frozen=True):
    """A card of the reader's hand, and how it stands out."""

    card: Card
    raised: bool
    fresh: bool
    faded: bool
    pointed: bool
    click: Callable[[], object]


class Scene(Struct, frozen=True):
    """A round in progress.

    Attributes:
        onlooker: the reader has no hand, so its rows go to the history.
        note: stands at the end of the banner.
        marked: the spreads that the raised cards fit.
        spellings: gives how each legal move is typed. There may be hundreds, so it is called
            only where they are printed.
        latest: in a replay, what has just happened.
        gestures, recent, trail: the whole round, what has happened since the reader last moved, and
            the same with one gesture for each picture.
        tally, watchers: who has won a game this evening, and who has no seat.
    """

    words: Wording
    seats: Sequence[SeatRow]
    board: Board
    banner: str = ""
    my_turn: bool = False
    onlooker: bool = False
    hand: Sequence[HandCard] = ()
    note: str = ""
    marked: frozenset[int] = frozenset()
    spellings: Callable[[], Sequence[str]] = tuple
    pile_clicks: Mapping[Pile, Callable[[], object]] = {}
    latest: Sequence[str] = ()
    demand: Demand | None = None
    gestures: Sequence[Gesture] = ()
    recent: Sequence[Gesture] = ()
    trail: Sequence[Gesture] = ()
    tally: Sequence[Guest] = ()
    watchers: Sequence[Guest] = ()

    @property
    def open_hands(self) -> list[tuple[str, Sequence[Card | None]]]:
        """In a replay, the name and the cards of each player who is still in."""
        return [(seat.name, seat.hand) for seat in self.seats if seat.hand is not None]


class Page(Struct, frozen=True):
    """All that a screen shows and offers at one instant.

    Attributes:
        name: changes when plain mode should print the page anew.
        emblem: stands for the title, where suits can be drawn.
        calling: what the screen underneath wants known, where this page hides it.
        spare: what the body can do without where it does not fit, the first to go first.
        feed: the history, to show under the body.
        buttons: a None among them keeps a column free.
        columns: the buttons are a move's, and keep their columns.
        status: what Enter will do, unless the focused action says so.
        summary: printed after the page, since a printed page has no focus to say it.
        ticks: the page shows a time. ``since`` starts a clock in its corner.
        asks: the label of a line to fill in, which may be ``secret``.
        coach, coach_title: a lesson's advice, or the goal. Nothing on the page stands out more.
        coach_keys: the keys that follow that advice, where there are keys to press.
    """

    name: str
    title: str
    corner: str = ""
    body: Body = ()
    scene: Scene | None = None
    feed: Sequence[Text] | None = None
    buttons: Sequence[Action | None] = ()
    columns: bool = False
    status: str = ""
    summary: str = ""
    keys: str = ""
    ticks: bool = False
    since: float | None = None
    asks: str = ""
    secret: bool = False
    coach: str = ""
    coach_title: str = ""
    coach_keys: str = ""
    emblem: str = ""
    spare: Sequence[Item] = ()
    calling: str = ""

    @property
    def items(self) -> list[Item]:
        """The body, less anything that has not been chosen for a medium."""
        return in_media(self.body, ())

    @property
    def actions(self) -> list[Action]:
        """Whatever can be chosen, in reading order."""
        return [a for a in (*self.body, *self.buttons) if isinstance(a, Action) and a.run]
