"""One round of the report: its deal, its moves and its count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from tablee_protocol import JOKER, Card, Event, Round, RoundDealt, Scored

from ..games import Presenter
from ..games._narration import narrate
from ..games._wording import Wording, in_order
from .markup import Content, Html, joined, tag

# Stand-ins for the names while a sentence is cut up: a name that looks like a card is not one.
_FIRST_STAND_IN = 0xE000
_PIECES = re.compile(r"([\ue000-\ue0ff]|(?:10|[2-9A-Z])?[♠♥♦♣])")


class RoundScore(Struct, frozen=True):
    """A round's events and its score, if it has one; ``settled`` are the totals that it left."""

    opened: Round
    events: tuple[Event, ...]
    scored: Scored | None
    settled: tuple[int, ...]

    @classmethod
    def of(cls, opened: Round) -> Self:
        events = tuple(event for frame in opened.frames for event in frame.events)
        scored = next((event for event in events if isinstance(event, Scored)), None)
        return cls(opened, events, scored, opened.frames[-1].state.totals)

    @property
    def totals(self) -> Sequence[int | None]:
        """As they were counted, before any buy-back. None for a seat that was out."""
        return self.scored.totals if self.scored else self.settled


def seat_class(seat: int) -> str:
    """The style sheet has six colours, and a larger table uses them again."""
    return f"seat{seat % 6}"


def who(seat: int, name: str) -> Html:
    return tag(f"bdi.who.{seat_class(seat)}", name)


def _card(words: Wording, card: Card) -> Html:
    colour = "joker" if card == JOKER else "red" if card.suit in "HD" else "black"
    pip = "★" if card == JOKER else words.pip(card.suit)
    name = replace(words, notation="words").card(card)
    return tag(f"span.card.{colour}", tag("b", words.rank(card)), pip, title=name)


def _cards(words: Wording, label: Content, cards: Iterable[Card], note: str = "") -> Html:
    hand = tag("dd", (_card(words, card) for card in cards), note and tag("span.note", note))
    return tag("div", tag("dt", label), hand)


def _sentence(text: str, names: Sequence[str]) -> Iterator[Content]:
    for place, piece in enumerate(_PIECES.split(text)):
        if place % 2 == 0:
            yield piece
        elif (seat := ord(piece[0]) - _FIRST_STAND_IN) in range(len(names)):
            yield who(seat, names[seat])
        else:
            yield tag("b.red" if piece[-1] in "♥♦" else "b", piece)


def _deal(words: Wording, dealt: RoundDealt) -> Iterator[Html]:
    t, faces = words.t, words.faces
    for seat, hand in enumerate(dealt.hands):
        if hand is not None:
            yield _cards(
                words, who(seat, words.names[seat]), in_order(faces[slot] for slot in hand)
            )
    if dealt.upcard:
        yield _cards(words, t("report.upcard"), [dealt.upcard])


def _count(words: Wording, scored: Scored) -> Iterator[Html]:
    for seat, hand in enumerate(scored.hands):
        if hand is not None:
            note = words.t(
                "report.counted", points=f"{scored.points[seat] or 0:+}", total=scored.totals[seat]
            )
            yield _cards(words, who(seat, words.names[seat]), in_order(hand), note)


def _section(heading: str, *content: Content) -> Content:
    return [tag("h3", heading), *content]


def round_section(
    presenter: Presenter[Any], words: Wording, number: int, score: RoundScore
) -> Html:
    """A game that tells no deal, no move or no score has no such section."""
    t, words = words.t, replace(words, faces=score.opened.faces)
    masked = replace(words, names=[chr(_FIRST_STAND_IN + seat) for seat in range(len(words.names))])
    result = presenter.round_result(masked, score.scored) if score.scored else ""
    title = joined(
        tag("b", t("report.round", number=number)), tag("span", _sentence(result, words.names))
    )
    parts: list[Content] = []
    if dealt := next((event for event in score.events if isinstance(event, RoundDealt)), None):
        stock = words.cards(words.faces[slot] for slot in dealt.stock)
        note = stock and tag("p.note", _sentence(t("report.stock", cards=stock), ()))
        parts.append(_section(t("report.deal"), tag("dl.hands", _deal(words, dealt)), note))
    if told := narrate(presenter, masked, score.events):
        moves = (tag("li", _sentence(sentence, words.names)) for sentence in told)
        parts.append(_section(t("report.moves"), tag("ol.moves", moves)))
    if score.scored:
        parts.append(_section(t("report.count"), tag("dl.hands", _count(words, score.scored))))
    opened = {"open": ""} if number == 1 else {}
    return tag("details", tag("summary", title), parts, id=f"round-{number}", **opened)
