"""One round of the report: its deal, its moves and its count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tablee_protocol import JOKER, Card, Event, Reseated, RoundDealt, Scored

from .._wording.lineup import Lineup
from .._wording.narration import narrate
from .._wording.seatings import dated_seatings, tell_seating
from ..games import Presenter
from ..games._wording import Wording, in_order, turned_up
from .markup import Content, Html, joined, tag
from .scores import RoundScore

# Stand-ins for the names while a sentence is cut up: a name that looks like a card is not one.
_FIRST_STAND_IN = 0xE000
_PIECES = re.compile(r"([\ue000-\ue0ff]|(?:10|[2-9A-Z])?[♠♥♦♣])")


def seat_class(column: int) -> str:
    """The style sheet has eight colours, and a game with more players uses them again."""
    return f"seat{column % 8}"


def name_tag(column: int, name: str) -> Html:
    return tag(f"bdi.who.{seat_class(column)}", name)


def _seats(lineup: Lineup) -> list[Html]:
    """Each seat's name, in its holder's colour."""
    return list(map(name_tag, lineup.columns, lineup.names))


def _masked(words: Wording, lineup: Lineup) -> Wording:
    stand_ins = [chr(_FIRST_STAND_IN + seat) for seat in range(len(lineup.players))]
    return replace(words, names=stand_ins)


def _card(words: Wording, card: Card | None) -> Html:
    name = replace(words, notation="words").card(card)
    if card is None:
        return tag("span.card.unseen", tag("b", "?"), "?", title=name)
    colour = "joker" if card == JOKER else "red" if card.suit in "HD" else "black"
    pip = "★" if card == JOKER else words.pip(card.suit)
    return tag(f"span.card.{colour}", tag("b", words.rank(card)), pip, title=name)


def _cards(words: Wording, label: Content, cards: Iterable[Card | None], note: str = "") -> Html:
    hand = tag("dd", (_card(words, card) for card in cards), note and tag("span.note", note))
    return tag("div", tag("dt", label), hand)


def _sentence(text: str, names: Sequence[Html]) -> Iterator[Content]:
    for place, piece in enumerate(_PIECES.split(text)):
        if place % 2 == 0:
            yield piece
        elif (seat := ord(piece[0]) - _FIRST_STAND_IN) in range(len(names)):
            yield names[seat]
        else:
            yield tag("b.red" if piece[-1] in "♥♦" else "b", piece)


def _deal(words: Wording, names: Sequence[Html], dealt: RoundDealt) -> Iterator[Html]:
    t, faces = words.t, words.faces
    for seat, hand in enumerate(dealt.hands):
        if hand is not None:
            yield _cards(words, names[seat], turned_up(hand, faces))
    if dealt.upcard:
        yield _cards(words, t("report.upcard"), [dealt.upcard])


def _deal_notes(words: Wording, dealt: RoundDealt) -> Iterator[Html]:
    t, faces = words.t, words.faces
    if stock := words.cards(map(faces.get, dealt.stock)):
        yield tag("p.note", _sentence(t("report.stock", cards=stock), ()))
    if any(slot not in faces for slots in (*dealt.hands, dealt.stock) for slot in slots or ()):
        yield tag("p.note", t("report.unseen"))


def _count(words: Wording, names: Sequence[Html], scored: Scored) -> Iterator[Html]:
    for seat, hand in enumerate(scored.hands):
        if hand is not None:
            note = words.t(
                "report.counted", points=f"{scored.points[seat] or 0:+}", total=scored.totals[seat]
            )
            yield _cards(words, names[seat], in_order(hand), note)


def _moves(presenter: Presenter[Any], words: Wording, score: RoundScore) -> Iterator[Html]:
    """The round's events, but for the seatings that came before it."""
    events, has_begun = score.events, False
    for lineup, first, end in score.lineup.stretches(events):
        names, has_begun = _seats(lineup), has_begun or first < end
        known = replace(_masked(words, lineup), faces=score.faces_at(first))
        for sentence in narrate(presenter, known, events[:end], first):
            yield tag("li", _sentence(sentence, names))
        if has_begun and end < len(events) and isinstance(seating := events[end], Reseated):
            yield tag("li", tell_seating(words, lineup, seating))


def seating_notes(words: Wording, lineup: Lineup, events: Iterable[Event]) -> Html:
    """The seatings with which these events begin."""
    leading = takewhile(lambda event: isinstance(event, Reseated), events)
    seatings = [event for event in leading if isinstance(event, Reseated)]
    return joined(tag("p.seating", text) for text in dated_seatings(words, lineup, seatings))


def _section(heading: str, *content: Content) -> Content:
    return [tag("h3", heading), *content]


def round_section(
    presenter: Presenter[Any], words: Wording, number: int, score: RoundScore
) -> Html:
    """A game that tells no deal, no move or no score has no such section."""
    t = words.t
    counted = score.lineup_at(score.scored) if score.scored else score.lineup
    result = presenter.round_result(_masked(words, counted), score.scored) if score.scored else ""
    title = joined(
        tag("b", t("report.round", number=number)), tag("span", _sentence(result, _seats(counted)))
    )
    parts: list[Content] = []
    if dealt := next((event for event in score.events if isinstance(event, RoundDealt)), None):
        words = replace(words, faces=score.faces_at(score.events.index(dealt)))
        hands = _deal(words, _seats(score.lineup_at(dealt)), dealt)
        parts.append(_section(t("report.deal"), tag("dl.hands", hands), _deal_notes(words, dealt)))
    if moves := list(_moves(presenter, words, score)):
        parts.append(_section(t("report.moves"), tag("ol.moves", moves)))
    if score.scored:
        hands = _count(words, _seats(counted), score.scored)
        parts.append(_section(t("report.count"), tag("dl.hands", hands)))
    opened = {"open": ""} if number == 1 else {}
    return joined(
        seating_notes(words, score.lineup, score.events),
        tag("details", tag("summary", title), parts, id=f"round-{number}", **opened),
    )
