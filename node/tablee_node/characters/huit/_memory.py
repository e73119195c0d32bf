"""What an attentive player remembers. It is read from the public history, and never stored."""

from collections import Counter
from collections.abc import Sequence

from tablee_protocol import Card, Drew, Event, Reseated, Reshuffled, RoundDealt
from tablee_protocol.huit import Caught, Played

from .._history import this_round

TWO, EIGHT, JACK = 2, 8, 11


def lacking(history: Sequence[Event], seat: int) -> set[str]:
    """The suits that the seat drew on, and has given no sign of holding since."""
    suits: set[str] = set()
    asked = ""
    for event in this_round(history):
        match event:
            case RoundDealt(upcard=Card() as upcard):
                asked = upcard.suit
            case Played():
                asked = event.suit
                if event.seat == seat and event.card.rank == EIGHT:
                    suits.discard(asked)
            case Drew() if event.seat == seat:
                suits = suits | {asked} if event.why == "turn" else set()
            case Reseated() if seat in event.newcomers:
                suits = set()  # Its new holder has new cards.
    return suits


def suits_kept(hand: Sequence[Card], played: Card) -> list[str]:
    """The suit of each card that is left once that one is played, 8s aside."""
    rest = list(hand)
    rest.remove(played)
    return [card.suit for card in rest if card.rank != EIGHT]


def grudge(history: Sequence[Event], seat: int) -> int | None:
    """Who has made the seat draw the most since it sat so, less what it made them draw."""
    debts: Counter[int] = Counter()
    player = catcher = seat
    for event in history:
        if isinstance(event, Played):
            player = event.seat
        elif isinstance(event, Drew) and event.why != "turn":
            cause = player if event.why == "penalty" else catcher
            if event.seat == seat:
                debts[cause] += 1
            elif cause == seat and debts[event.seat]:
                debts[event.seat] -= 1
        elif isinstance(event, Caught):
            catcher = event.seat
        elif isinstance(event, Reseated):
            debts.clear()  # The seats have other numbers, or other holders.
    return next((other for other, debt in debts.most_common(1) if debt), None)


def circling(history: Sequence[Event]) -> bool:
    """Whether the same few cards are going round, drawn and played straight back."""
    cards: list[Card] = []
    reshuffled = False  # Without that, a card that comes again is only a twin.
    for event in reversed(history):
        if isinstance(event, RoundDealt) or len(cards) == 8:
            break
        if isinstance(event, Played):
            cards.append(event.card)
        reshuffled |= isinstance(event, Reshuffled)
    return reshuffled and len(cards) - len(set(cards)) >= 3
