"""Playing cards, and the slots that stand for them while their faces are hidden."""

from collections.abc import Mapping
from typing import Literal, NoReturn, TypeAlias

Suit: TypeAlias = Literal["S", "H", "D", "C"]
SUITS: tuple[Suit, ...] = ("S", "H", "D", "C")
_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


class Card(str):
    """A face, such as ``Card("10H")`` or ``Card("JOKER")``; it is that string too.

    ``rank`` goes from 1 (ace) to 13 (king). The joker has rank 0 and an empty ``suit``.
    """

    __slots__ = ("rank", "suit")
    rank: int
    suit: str

    def __new__(cls, name: str) -> "Card":
        try:
            return _BY_NAME[name]
        except (KeyError, TypeError):
            raise ValueError(f"{name!r} is not a card; write AS, 10H, QD or JOKER") from None

    @staticmethod
    def of(rank: int, suit: str) -> "Card":
        """The card of that rank (1 to 13) and suit."""
        if not 1 <= rank <= len(_RANKS):
            raise ValueError(f"{rank!r} is not a rank; ranks go from 1 to 13")
        return Card(_RANKS[rank - 1] + suit)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a card cannot be changed: every game in the process shares it")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __reduce__(self) -> tuple[type["Card"], tuple[str]]:
        return Card, (str(self),)


def _make_card(name: str, rank: int, suit: str) -> Card:
    card = str.__new__(Card, name)
    str.__setattr__(card, "rank", rank)
    str.__setattr__(card, "suit", suit)
    return card


PACK: tuple[Card, ...] = tuple(
    _make_card(name + suit, rank, suit) for suit in SUITS for rank, name in enumerate(_RANKS, 1)
)
JOKER: Card = _make_card("JOKER", 0, "")
_BY_NAME: dict[str, Card] = {card: card for card in (*PACK, JOKER)}

Slot: TypeAlias = int
"""A place in a shuffled deck. Each shuffle makes fresh slots, numbered on through the game."""

Faces: TypeAlias = Mapping[Slot, Card]
