"""A game's events as sentences: those that all games share, and through its presenter its own."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from tablee_node.names import clean
from tablee_protocol import (
    Drew,
    Ended,
    Event,
    Faces,
    Reseated,
    Reshuffled,
    RoundDealt,
    Scored,
    State,
)

from .._text.translator import Translator
from ..games._extras import Extras
from ..games._fields import card_of, readable
from ..games._gestures import Gesture
from ..games._presenter import Presenter
from ..games._wording import Wording
from .lineup import Lineup
from .seatings import tell_seating

_SHARED = (RoundDealt, Drew, Reshuffled, Scored, Ended)


def refusal_text(t: Translator, rule: str) -> str:
    """The rule that a `Refusal` names, in a sentence. ``t`` is the game's translator."""
    return t.get(f"game.refusal.{rule}") or t(
        "game.tablee.unworded_rule", rule=readable(clean(rule))
    )


def narrate(
    presenter: Presenter[Any], words: Wording, events: Sequence[Event], start: int = 0
) -> list[str]:
    """Tell ``events[start:]``, which hold no seating; those before give the context.

    A run of draws is one line.
    """
    return [_tell(presenter, words, events, *bounds) for bounds in _groups(events, start)]


def narrate_from(
    lineup: Lineup,
    presenter: Presenter[Any],
    words: Wording,
    events: Sequence[Event],
    start: int = 0,
) -> list[str]:
    """`narrate` through seatings, each event under the names of its time.

    ``lineup`` is the one before ``events[0]``.
    """
    told: list[str] = []
    for seated, first, end in lineup.stretches(events):
        known = replace(words, faces=_faces_before(events[end:], words.faces))
        told += narrate(presenter, seated.worded(known), events[:end], max(first, start))
        if start <= end < len(events) and isinstance(seating := events[end], Reseated):
            told.append(tell_seating(words, seated, seating))
    return told


def _faces_before(events: Sequence[Event], faces: Faces) -> Faces:
    """The faces that were the same before these events: a cut puts other cards under its slots."""
    cuts = (event.cut for event in events if isinstance(event, Reseated) and event.cut)
    replaced = {slot for cut in cuts for slot in cut.replaced}
    return {slot: card for slot, card in faces.items() if slot not in replaced}


def round_gestures(
    presenter: Presenter[Any],
    extras: Extras[Any],
    words: Wording,
    state: State,
    events: Sequence[Event],
) -> list[Gesture]:
    """A round's events since any seating, for the felt. ``state`` is the one after them."""
    gestures: list[Gesture] = []
    seatings = [place for place, event in enumerate(events) if isinstance(event, Reseated)]
    for first, last in _groups(events, max(seatings, default=-1) + 1):
        event, count = events[first], last - first
        if isinstance(event, Drew):
            note, caption = words.text("tablee.brief_drew", n=count), words.t("felt.drew", n=count)
            gestures.append(
                Gesture(event.seat, note, caption, drawn=count, is_suffered=event.why != "turn")
            )
        elif not isinstance(event, _SHARED) and (brief := presenter.brief(words, event)):
            card = card_of(event)
            gesture = Gesture(*brief, caption="" if card else brief[1], card=card)
            gestures += extras.gestures(words, state, events, first, gesture)
    return gestures


def game_result(words: Wording, winners: Sequence[int]) -> str:
    if len(winners) == 1:
        return words.says("tablee.won", winners[0])
    names = words.t.join([words.names[seat] for seat in winners])
    return words.text("tablee.shared", names=names) if winners else words.text("tablee.nobody_won")


def _groups(events: Sequence[Event], start: int) -> Iterator[tuple[int, int]]:
    """The bounds of each event, or of each seat's run of draws."""
    while start < len(events):
        event, end = events[start], start + 1
        while isinstance(event, Drew) and end < len(events):
            following = events[end]
            if not isinstance(following, Drew) or following.seat != event.seat:
                break
            end += 1
        yield start, end
        start = end


def _tell(
    presenter: Presenter[Any], words: Wording, events: Sequence[Event], first: int, last: int
) -> str:
    match event := events[first]:
        case RoundDealt(dealer, _, upcard):
            dealt = words.says("tablee.dealt", dealer)
            return (
                f"{dealt} {words.text('tablee.upcard', card=words.the(upcard))}"
                if upcard
                else dealt
            )
        case Drew(seat, why=why):
            slots = [drew.slot for drew in events[first:last] if isinstance(drew, Drew)]
            known = [words.faces[slot] for slot in slots if slot in words.faces]
            if len(known) < len(slots) or words.seat not in (None, seat):
                cards = words.text("tablee.some_cards", n=len(slots))
            elif len(known) == 1:
                cards = words.the(known[0])
            else:
                cards = words.text("tablee.these_cards", n=len(known), cards=words.cards(known))
            own = f"tablee.drew_{why}"  # A game may have its own words for a reason to draw.
            key = own if words.t.has(f"game.{own}") else "tablee.drew"
            return words.says(key, seat, cards=cards)
        case Reshuffled(stock):
            return words.text("tablee.reshuffled", n=len(stock))
        case Scored(points, totals):
            scores = ", ".join(
                words.text(
                    "tablee.score", name=words.name(seat), points=f"{won:+}", total=totals[seat]
                )
                for seat, won in enumerate(points)
                if won is not None
            )
            result = presenter.round_result(words, event)
            return f"{result} {words.text('tablee.points', scores=scores)}"
        case Ended(winners):
            return game_result(words, winners)
    return presenter.sentence(words, event, events[:first])
