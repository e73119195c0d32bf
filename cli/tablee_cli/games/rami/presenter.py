"""Rami, as a player reads it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tablee_node.character_policy import Traits
from tablee_protocol import JOKER, Card, Event, Move, RoundDealt, Scored, View
from tablee_protocol.rami import (
    Add,
    BoughtBack,
    Discarded,
    Eliminated,
    Laid,
    Meld,
    RamiState,
    Swapped,
    Took,
    points,
)

from .._extras import Feat, Moment
from .._gestures import Gesture
from .._presenter import Board, Spread
from .._shedding import SheddingExtras, SheddingPresenter
from .._wording import Wording
from .moves import VERBS, meld_of, meld_text, resulting_meld

_LOW_STOCK = 4


def _before(laid: Laid, earlier: Sequence[Event]) -> set[Card]:
    """What the meld held before this deposit."""
    held: set[Card] = set()
    for event in reversed(earlier):
        if isinstance(event, RoundDealt):
            break
        if isinstance(event, Swapped) and event.meld == laid.meld:
            held.add(event.card)
        elif isinstance(event, Laid) and event.meld == laid.meld:
            return held | (set(event.cards) - {JOKER} if held else set(event.cards))
    return held


def _added(laid: Laid, earlier: Sequence[Event]) -> tuple[Card, ...]:
    before = _before(laid, earlier)
    return tuple(card for card in laid.cards if card not in before)


class RamiPresenter(SheddingPresenter[RamiState]):
    """Rami's table, events and moves in words."""

    def board(self, words: Wording, state: RamiState) -> Board:
        seat, alert = words.seat, ""
        if state.phase != "deal" and len(state.stock) < _LOW_STOCK:
            alert = words.text("board.low_stock" if state.stock else "board.last_cards")
        playing = seat is not None and state.standing(seat) is not None
        left = state.buybacks[seat or 0]
        return Board(
            alarming_hand=1,
            to_play=(state.turn,) if any(state.hands) else (),
            stock=len(state.stock),
            top_label=words.text("top"),
            top=state.pile[-1] if state.pile else None,
            alert=alert,
            corner=words.text("board.buybacks", n=left) if playing else "",
            spreads=tuple(
                Spread(
                    f"#{number}",
                    meld_text(words, meld.cards, meld.cards),
                    meld.owner,
                    meld.cards,
                    meld_text(words, [JOKER], meld.cards) if meld.joker_for else "",
                )
                for number, meld in enumerate(state.melds, 1)
            ),
        )

    def sentence(self, words: Wording, event: Event, earlier: Sequence[Event]) -> str:
        match event:
            case Took(seat, card):
                return words.says("told.took", seat, card=words.the(card))
            case Laid(seat, meld, cards):
                added = _added(event, earlier)
                key = "told.added" if len(added) < len(cards) else "told.laid"
                return words.says(key, seat, cards=meld_text(words, added, cards), meld=meld + 1)
            case Swapped(seat, meld, card):
                return words.says("told.swapped", seat, card=words.the(card), meld=meld + 1)
            case Discarded(seat, card):
                return words.says("told.discarded", seat, card=words.the(card))
            case BoughtBack(seat, total):
                return words.says("told.bought", seat, total=total)
            case Eliminated(seat):
                return words.says("told.out", seat)
        raise ValueError(f"not an event of Rami: {event!r}")

    def brief(self, words: Wording, event: Event) -> tuple[int, str] | None:
        match event:
            case Took(seat, card):
                return seat, words.text("brief.took", card=words.card(card))
            case Laid(seat, meld):
                return seat, words.text("brief.laid", meld=meld + 1)
            case Swapped(seat):
                return seat, words.text("brief.swapped")
            case Discarded(seat, card):
                return seat, words.text("brief.discarded", card=words.card(card))
        return None

    def question(self, words: Wording, view: View[RamiState]) -> str:
        state = view.state
        key = "discard" if state.phase == "meld" and state.deposited else state.phase
        return words.text(f"ask.{key}", total=state.comeback, n=state.buybacks[view.seat])

    def label(self, words: Wording, view: View[RamiState], move: Move) -> str:
        placed_joker = isinstance(move, Add) and JOKER in move.cards
        return self._text(words, view, move, "button", "add_as" if placed_joker else None)

    def describe(self, words: Wording, view: View[RamiState], move: Move) -> str:
        return self._text(words, view, move, "move")

    def _text(
        self, words: Wording, view: View[RamiState], move: Move, part: str, key: str | None = None
    ) -> str:
        state = view.state
        card = (move.shown() or state.pile[-1:] or (JOKER,))[0]
        return words.text(
            f"{part}.{key or VERBS[type(move)]}",
            card=words.the(card),
            cards=meld_text(words, move.shown(), resulting_meld(state, move)),
            meld=(meld_of(move) or 0) + 1,
            total=state.comeback,
        )


class RamiExtras(SheddingExtras[RamiState]):
    """The count of the hand, the buy-backs, and what the characters remark on."""

    def gestures(
        self,
        words: Wording,
        state: RamiState,
        events: Sequence[Event],
        index: int,
        gesture: Gesture,
    ) -> Sequence[Gesture]:
        match event := events[index]:
            case Took(_, card):
                gesture = replace(gesture, card=None, taken=card, caption=gesture.note)
            case Swapped(_, meld, card):
                gesture = replace(
                    gesture, card=None, spread=meld, added=(card,), caption=gesture.note
                )
            case Laid(_, meld, cards):
                gesture = replace(gesture, spread=meld, added=_added(event, events[:index]))
                if len(gesture.added) < len(cards):
                    added = meld_text(words, gesture.added, cards)
                    note = words.text("brief.added", cards=added, meld=meld + 1)
                    gesture = replace(
                        gesture, note=note, caption=words.text("picture.added", meld=meld + 1)
                    )
        return [gesture]

    def feats(self, words: Wording, event: Event) -> Iterator[Feat]:
        yield from super().feats(words, event)
        match event:
            case Laid(seat, _, cards) if Meld(seat, cards).is_run:
                yield Feat("picture.longest_run", seat, len(cards), meld_text(words, cards, cards))
            case Swapped(seat):
                yield Feat("picture.jokers", seat, 1, adds_up=True)

    def why_stopped(self, words: Wording, state: RamiState, scored: Scored) -> str:
        nobody_out = () not in scored.hands
        return words.text("board.exhausted") if nobody_out and not state.stock else ""

    def hand_note(self, words: Wording, hand: Sequence[Card]) -> str:
        return words.text("board.in_hand", n=sum(map(points, hand)))

    def counters(self, words: Wording, state: RamiState) -> tuple[str, Sequence[int]]:
        return words.text("board.column"), state.buybacks

    def moments(
        self, history: Sequence[Event], index: int, traits: Sequence[Traits]
    ) -> Iterator[tuple[int, Moment]]:
        match history[index]:
            case Laid(seat):
                yield seat, "meld"
            case Swapped(seat):
                yield seat, "joker"
            case BoughtBack(seat):
                yield seat, "bust"
            case _:
                yield from super().moments(history, index, traits)
