"""Rami's melds: runs and sets, and the joker's place in them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, TypeAlias

from msgspec import Struct

from .._rules.cards import JOKER, SUITS, Card

_SET_ORDER = (*SUITS, JOKER.suit)
_KING = 13

MeldRule: TypeAlias = Literal[
    "meld-too-short",
    "one-joker",
    "set-is-full",
    "set-order",
    "not-a-meld",
    "add-one-or-two",
    "does-not-fit",
    "no-joker-there",
    "joker-stays-in-set",
    "not-the-jokers-card",
]
"""Every rule that keeps cards from making a meld, or from joining one."""


class Meld(Struct, frozen=True):
    """Cards on the table: a run from low to high, or a set in suit order with its joker last."""

    owner: int
    cards: tuple[Card, ...]

    @property
    def is_run(self) -> bool:
        """False for a set."""
        return not _same_rank(self.cards)

    @property
    def joker_for(self) -> Card | None:
        """The card that takes the joker back; None in a set, or with no joker."""
        if JOKER not in self.cards or not self.is_run:
            return None
        low, suit = _run_start(self.cards)
        return Card.of(low + self.cards.index(JOKER), suit)

    def extended(self, cards: tuple[Card, ...], below: bool = False) -> tuple[Card, ...]:
        """The meld's cards with these added, whether or not they fit."""
        if self.is_run:
            return cards + self.cards if below else self.cards + cards
        return _in_set_order(self.cards + cards)


def _same_rank(cards: Sequence[Card]) -> bool:
    return len({card.rank for card in cards if card != JOKER}) == 1


def _in_set_order(cards: Sequence[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=lambda card: _SET_ORDER.index(card.suit)))


def _run_start(cards: Sequence[Card]) -> tuple[int, str]:
    """The rank of a run's first place, and its suit."""
    place = 1 if cards[0] == JOKER else 0
    return cards[place].rank - place, cards[place].suit


def meld_refusal(cards: tuple[Card, ...]) -> MeldRule | None:
    """The rule that keeps these cards, in this order, from being a meld."""
    if len(cards) < 3:
        return "meld-too-short"
    if cards.count(JOKER) > 1:
        return "one-joker"
    if _same_rank(cards):
        if len(cards) > len(SUITS):
            return "set-is-full"
        if len(set(cards)) < len(cards):  # A set's cards are of different suits.
            return "not-a-meld"
        return None if cards == _in_set_order(cards) else "set-order"
    low, suit = _run_start(cards)
    in_sequence = all(
        card == JOKER or (card.rank, card.suit) == (rank, suit)
        for rank, card in enumerate(cards, low)
    )
    return None if in_sequence and 1 <= low <= _KING - len(cards) + 1 else "not-a-meld"


def addition_refusal(meld: Meld, cards: tuple[Card, ...], below: bool) -> MeldRule | None:
    """The rule that keeps these cards from being added there."""
    if not 1 <= len(cards) <= 2:
        return "add-one-or-two"
    if below and not meld.is_run:
        return "does-not-fit"
    rule = meld_refusal(meld.extended(cards, below))
    return "does-not-fit" if rule == "not-a-meld" else rule


def swap_refusal(meld: Meld, card: Card) -> MeldRule | None:
    """The rule that keeps this card from taking the joker's place."""
    if JOKER not in meld.cards:
        return "no-joker-there"
    if not meld.is_run:
        return "joker-stays-in-set"
    return None if card == meld.joker_for else "not-the-jokers-card"


def new_melds(hand: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
    """Every meld that the hand can lay, once for each place that a joker can take."""
    joker = JOKER in hand
    by_rank: dict[int, list[Card]] = {}
    by_suit: dict[str, dict[int, Card]] = {}
    for card in _in_set_order([card for card in dict.fromkeys(hand) if card != JOKER]):
        by_rank.setdefault(card.rank, []).append(card)
        by_suit.setdefault(card.suit, {})[card.rank] = card
    for cards in by_rank.values():
        if len(cards) + joker >= 3:
            for size in (3, 4):
                yield from combinations([*cards, JOKER] if joker else cards, size)
    for held in by_suit.values():
        if len(held) + joker >= 3:
            for low in range(1, _KING - 1):
                yield from _runs((), low, held, joker)


def _runs(
    run: tuple[Card, ...], rank: int, held: dict[int, Card], joker: bool
) -> Iterator[tuple[Card, ...]]:
    """Every run that starts with ``run``, whose next place has this rank."""
    if len(run) >= 3:
        yield run
    if rank in held:
        yield from _runs((*run, held[rank]), rank + 1, held, joker)
    if joker and rank <= _KING:
        yield from _runs((*run, JOKER), rank + 1, held, False)


def additions(meld: Meld, hand: Sequence[Card]) -> Iterator[tuple[tuple[Card, ...], bool]]:
    """Every way to add to a meld: the cards from low to high, and whether they go below it."""
    if meld.is_run:
        low, suit = _run_start(meld.cards)
        near = (low - 2, low - 1, low + len(meld.cards), low + len(meld.cards) + 1)
        cards = [
            c for c in dict.fromkeys(hand) if c == JOKER or (c.suit == suit and c.rank in near)
        ]
        groups = [*((c,) for c in cards), *((a, b) for a in cards for b in cards if a != b)]
        tries = [(group, below) for group in groups for below in (True, False)]
    else:
        ranks = (meld.cards[0].rank, JOKER.rank)
        tries = [((card,), False) for card in dict.fromkeys(hand) if card.rank in ranks]
    return (
        (group, below) for group, below in tries if not meld_refusal(meld.extended(group, below))
    )
