"""How a game's table, events and moves are shown. The defaults suit any game."""

from collections.abc import Collection, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from tablee_protocol import Card, Choose, Event, Move, Scored, State, View

from . import _fields as fields
from ._wording import Wording

S = TypeVar("S", bound=State)

_MOST_NUMBERS = 8  # A longer list of numbers is probably one of slots, which say nothing.


class Spread(Struct, frozen=True):
    """Something that lies on the table, already in words, such as a meld or a trick.

    If it has ``cards``, they are drawn in place of its text where there is room, over a ``note``.
    """

    label: str
    text: str
    owner: int | None = None
    cards: tuple[Card, ...] = ()
    note: str = ""


class Board(Struct, frozen=True, kw_only=True):
    """The public side of the table. What a game does not give is not drawn.

    Attributes:
        to_play: the seats that are marked as having the turn.
        stock: how many cards are left to draw.
        top_label, top: the name of a face-up pile, and the card on it.
        demand, alert: what must be played, and a warning; both stand by the piles.
        corner: a few words for the title bar.
        direction: 1 or -1, in a game where the order of play can turn round.
        spreads: what lies on the table.
        alarming_hand: the number of cards at which a player's count turns red.
    """

    to_play: tuple[int, ...] = ()
    stock: int | None = None
    top_label: str = ""
    top: Card | None = None
    demand: str = ""
    alert: str = ""
    corner: str = ""
    direction: int = 0
    spreads: tuple[Spread, ...] | None = None
    alarming_hand: int | None = None


class Presenter(Generic[S]):
    """A game in words. Override any part: the others tell things from their tags and fields.

    ``best`` says which total leads, so that score sheets can be sorted.
    """

    best: ClassVar[Literal["lowest", "highest"] | None] = None

    def board(self, words: Wording, state: S) -> Board:
        """The table as everyone sees it."""
        own = {k: v for k, v in asdict(state).items() if k not in State.__struct_fields__}
        stock = own.get("stock")
        drawn_as_pile = isinstance(stock, tuple) and not fields.holds_cards(stock)
        spreads = [
            Spread(fields.readable(name), text, cards=fields.plain_cards(value))
            for name, value in own.items()
            if not (name == "stock" and drawn_as_pile) and (text := _fact(words, name, value))
        ]
        return Board(
            to_play=state.need.seats if isinstance(state.need, Choose) else (),
            stock=len(stock) if isinstance(stock, tuple) and drawn_as_pile else None,
            spreads=tuple(spreads),
        )

    def sentence(self, words: Wording, event: Event, earlier: Sequence[Event]) -> str:
        """One of the game's own events, for the history; ``earlier`` are those of its round."""
        if brief := Presenter.brief(self, words, event):
            return words.text("tablee.own_event", name=words.name(brief[0]), what=brief[1])
        text = fields.told(words, event)
        return f"{text[:1].upper()}{text[1:]}."

    def brief(self, words: Wording, event: Event) -> tuple[int, str] | None:
        """The seat that one of the game's own events is about, and a word or two for it."""
        seat = fields.subject_of(words, event)
        return None if seat is None else (seat, fields.told(words, event, skip=["seat"]))

    def round_result(self, words: Wording, scored: Scored) -> str:
        """How a round ended, in a sentence. Everyone's points follow it."""
        return words.text("tablee.round_over")

    def question(self, words: Wording, view: View[S]) -> str:
        """What the player is asked to do, to follow "YOUR TURN"."""
        return words.text("tablee.question")

    def label(self, words: Wording, view: View[S], move: Move) -> str:
        """A move's button."""
        return fields.told(words, move)

    def describe(self, words: Wording, view: View[S], move: Move) -> str:
        """What a move does, to follow "Enter:"."""
        return self.label(words, view, move)


def _fact(words: Wording, name: str, value: object) -> str:
    if isinstance(value, bool):
        return words.text("tablee.yes") if value else ""
    if _size(value) > _MOST_NUMBERS and not fields.holds_cards(value):
        return ""
    return fields.value_text(words, name, value)


def _size(value: object) -> int:
    if isinstance(value, Collection) and not isinstance(value, str):
        return sum(map(_size, value))
    return 1
