"""What each card of Le Huit costs, what it makes the next player draw, and what it goes on."""

from .._rules.cards import PACK, SUITS, Card

ACE, TWO, EIGHT, JACK = 1, 2, 8, 11


def points(card: Card) -> int:
    """What a card left in hand costs."""
    return 50 if card.rank == EIGHT else min(card.rank, 10)


def penalty(card: Card) -> int:
    """How many cards it makes the next player draw."""
    if card.rank != TWO:
        return 0
    return 4 if card.suit == "S" else 2


TWOS = frozenset(card for card in PACK if card.rank == TWO)
# The playable cards, by the suit asked and then by the top card's rank.
GOES_ON: dict[str, list[frozenset[Card]]] = {
    suit: [
        frozenset(card for card in PACK if card.suit == suit or card.rank in (rank, EIGHT))
        for rank in range(14)
    ]
    for suit in SUITS
}
