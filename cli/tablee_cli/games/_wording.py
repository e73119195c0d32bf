"""How cards, players and a game's own texts are worded for one reader."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from msgspec import Struct

from tablee_protocol import JOKER, SUITS, Card, Faces, Slot

from .._text.translator import Translator
from .._text.typography import NO_BREAK

Notation: TypeAlias = Literal["symbols", "letters", "words"]
SYMBOLS: dict[str, str] = dict(zip(SUITS, "♠♥♦♣", strict=True))
_ARTICLES = {1: "ace", 8: "eight", 12: "queen"}


class Wording(Struct, frozen=True):
    """The words for one reader, in their language and in the notation that their terminal has.

    The notations write the same card as ``Q♠``, ``Qs`` and ``queen of spades``. ``seat`` is the
    reader's, who is addressed as "you", and ``faces`` are the cards that they know.

    Only `text`, `says`, `name`, `card`, `cards`, `the` and `suit` are public.
    """

    t: Translator
    names: Sequence[str] = ()
    seat: int | None = None
    faces: Faces = {}
    notation: Notation = "symbols"

    def text(self, key: str, /, **values: object) -> str:
        """One of the game's texts, filled in."""
        return self.t(f"game.{key}", **values)

    def says(self, key: str, seat: int, /, **values: object) -> str:
        """The text whose subject, ``{name}``, is that seat. ``KEY_you`` is the reader's own."""
        if seat == self.seat and self.t.has(f"game.{key}_you"):
            return self.text(f"{key}_you", **values)
        return self.text(key, name=self.names[seat], **values)

    def name(self, seat: int) -> str:
        """The seat's name, or "You"."""
        return self.text("tablee.you") if seat == self.seat else self.names[seat]

    def rank(self, card: Card) -> str:
        """What is printed in the card's corner."""
        return "JK" if card == JOKER else self.t("cards.letters").split()[card.rank - 1]

    def rank_name(self, card: Card) -> str:
        return self.t("cards.ranks").split()[card.rank - 1]

    def suit_name(self, suit: str) -> str:
        return self.t(f"cards.suit.{suit}")

    def pip(self, suit: str) -> str:
        """The suit, as short as the notation allows."""
        if self.notation == "words":
            return self.suit_name(suit)
        return SYMBOLS[suit] if self.notation == "symbols" else self.t(f"cards.typed.{suit}")

    def suit(self, suit: str) -> str:
        """The suit's name, after its symbol where there are symbols."""
        name = self.suit_name(suit)
        return f"{SYMBOLS[suit]} {name}" if self.notation == "symbols" else name

    def card(self, card: Card | None) -> str:
        """None is a card that nobody has seen."""
        if card is None:
            return self.t("cards.unseen", n=1) if self.notation == "words" else "??"
        if card == JOKER:
            return self.t("cards.joker") if self.notation == "words" else self.rank(card)
        if self.notation == "words":
            return self.t("cards.name", rank=self.rank_name(card), suit=self.suit_name(card.suit))
        return self.rank(card) + self.pip(card.suit)

    def cards(self, cards: Iterable[Card | None]) -> str:
        """In words, a run of cards that nobody has seen is told by its length."""
        names: list[str] = []
        for card, run in groupby(cards):
            count = len(list(run))
            if card is None and self.notation == "words":
                names.append(self.t("cards.unseen", n=count))
            else:
                names += [self.card(card)] * count
        return self.listed(names)

    def listed(self, names: Iterable[str]) -> str:
        """Cards that are already in words, as a list."""
        return (", " if self.notation == "words" else " ").join(names)

    def the(self, card: Card) -> str:
        """The card with its article, for a sentence."""
        name = self.t("cards.joker") if card == JOKER else self.card(card)
        return self.t(f"cards.the.{_ARTICLES.get(card.rank, 'any')}", card=name)

    def any_of_rank(self, card: Card) -> str:
        """``a queen``."""
        return self.t(f"cards.a.{_ARTICLES.get(card.rank, 'any')}", card=self.rank_name(card))


def on_one_line(words: Wording, cards: Iterable[Card]) -> str:
    """The cards as a list that no line's end cuts, unless they are spelt out."""
    listed = words.cards(cards)
    return listed if words.notation == "words" else listed.replace(" ", NO_BREAK)


def turned_up(hand: Sequence[Slot], faces: Faces) -> list[Card | None]:
    """A hand in order, with None for each card that nobody saw."""
    seen = in_order(faces[slot] for slot in hand if slot in faces)
    return [*seen, *[None] * (len(hand) - len(seen))]


def in_order(cards: Iterable[Card], by_rank: bool = False) -> list[Card]:
    """Sorted as a hand is held, colours alternating and jokers last."""

    def place(card: Card) -> tuple[int, ...]:
        suit = "SHCD".find(card.suit)
        return (card == JOKER, *((card.rank, suit) if by_rank else (suit, card.rank)))

    return sorted(cards, key=place)
