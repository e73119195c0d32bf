"""What each card of Rami costs."""

from .._rules.cards import JOKER, Card


def points(card: Card) -> int:
    """What a card left in hand costs."""
    return 20 if card == JOKER else min(card.rank, 10)
