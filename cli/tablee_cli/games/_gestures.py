"""A round as the felt shows it: small gestures, each by one seat or done to it.

Gestures are made from public events alone. So no picture of them, still or moving, can give away a
hidden card.
"""

from collections.abc import Collection, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import Card

_MOST_NOTED = 3


class Gesture(Struct, frozen=True):
    """One thing that a seat did, or that ``is_suffered`` by it.

    Attributes:
        note: the whole of it in a few words, for the seat.
        caption: what its picture does not show, in a word or two.
        card, taken: the card that went on the face-up pile, or was taken from it.
        drawn: how many came from the stock.
        spread, added: the spread that was laid or changed, and its new cards.
        shout: what is called out.
    """

    seat: int
    note: str
    caption: str = ""
    card: Card | None = None
    taken: Card | None = None
    drawn: int = 0
    spread: int | None = None
    added: tuple[Card, ...] = ()
    shout: str = ""
    is_suffered: bool = False


class Demand(Struct, frozen=True):
    """What must be played, under a large sign: a ``suit``, or the cards of a ``penalty``."""

    headline: str
    detail: str = ""
    suit: str = ""
    penalty: int = 0


def turns(gestures: Sequence[Gesture]) -> list[list[Gesture]]:
    """The gestures in runs of one seat."""
    return [[*run] for _, run in groupby(gestures, key=lambda gesture: gesture.seat)]


def last_turns(gestures: Sequence[Gesture]) -> dict[int, Gesture]:
    """Each seat's latest turn, as one gesture."""
    return {turn[0].seat: _as_one(turn) for turn in turns(gestures)}


def since_turn(
    gestures: Sequence[Gesture], seat: int | None, to_play: Collection[int], seats: int
) -> list[Gesture]:
    """From the last turn that this seat finished. For an onlooker, once round the table."""
    runs = turns(gestures)
    if seat is None:
        first = max(0, len(runs) - seats)
    else:
        finished = runs[:-1] if seat in to_play else runs
        played = [
            place
            for place, run in enumerate(finished)
            if run[0].seat == seat and not all(gesture.is_suffered for gesture in run)
        ]
        first = max(played, default=0)
    return [gesture for run in runs[first:] for gesture in run]


def trail(gestures: Sequence[Gesture]) -> list[Gesture]:
    """One picture for each turn, or for each card where a turn has several."""
    pictures: list[Gesture] = []
    for turn in turns(gestures):
        start = 0
        for end in [place for place, gesture in enumerate(turn) if gesture.card][1:]:
            pictures.append(_as_one(turn[start:end]))
            start = end
        pictures.append(_as_one(turn[start:]))
    return pictures


def _as_one(turn: Sequence[Gesture]) -> Gesture:
    card = next((gesture.card for gesture in reversed(turn) if gesture.card), None)
    if card and len(turn) > 1 and turn[0].drawn == 1 and not turn[0].is_suffered:
        turn = turn[1:]  # An ordinary draw goes without saying, once a card has followed.
    captioned = [gesture for gesture in turn if gesture.caption] or turn
    return replace(
        captioned[-1],
        note=", ".join(gesture.note for gesture in turn[-_MOST_NOTED:]),
        card=card,
        drawn=sum(gesture.drawn for gesture in turn),
    )
