"""Le Huit, as a player reads it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tablee_node.character_policy import Traits
from tablee_node.characters.huit import grudge
from tablee_protocol import Choose, Drew, Event, Move, Scored, View
from tablee_protocol.huit import (
    Caught,
    HuitState,
    Passed,
    Play,
    Played,
    SaidCarte,
    penalty,
    points,
)

from .._extras import Feat, Moment
from .._gestures import Demand, Gesture
from .._presenter import Board
from .._shedding import SheddingExtras, SheddingPresenter
from .._wording import Wording
from .moves import VERBS, followers, plays_of

_EIGHT, _JACK = 8, 11


class HuitPresenter(SheddingPresenter[HuitState]):
    """Le Huit's table, events and moves in words."""

    def board(self, words: Wording, state: HuitState) -> Board:
        top = state.pile[-1] if state.pile else None
        demand = top and words.text(
            "board.asked", suit=words.suit(state.suit), rank=words.any_of_rank(top)
        )
        if state.phase == "counter":
            demand = words.text("board.counter")
        return Board(
            alarming_hand=1,
            to_play=(state.turn,) if any(state.hands) else (),
            stock=len(state.stock),
            top_label=words.text("top"),
            top=top,
            demand=demand or "",
            alert=words.text("board.owed", n=state.owed) if state.phase == "counter" else "",
            corner=words.text("board.stack") if state.variants.stack else "",
            direction=state.direction,
        )

    def sentence(self, words: Wording, event: Event, earlier: Sequence[Event]) -> str:
        match event:
            case Played(seat, card, suit, carte):
                key = "told.asked" if card.rank == _EIGHT else "told.played"
                told = words.says(key, seat, card=words.the(card), suit=words.suit(suit))
                return f"{told} {words.text('told.call')}" if carte else told
            case Passed(seat):
                return words.says("told.passed", seat)
            case SaidCarte(seat):
                return words.says("told.late", seat)
            case Caught(seat, target) if target == words.seat:
                return words.text("told.caught_me", name=words.names[seat])
            case Caught(seat, target):
                return words.says("told.caught", seat, target=words.names[target])
        raise ValueError(f"not an event of Le Huit: {event!r}")

    def brief(self, words: Wording, event: Event) -> tuple[int, str] | None:
        match event:
            case Played(seat, card, suit, carte):
                asked = f" → {words.pip(suit)}" if card.rank == _EIGHT else ""
                call = f" {words.text('told.call')}" if carte else ""
                return seat, words.card(card) + asked + call
            case Passed(seat):
                return seat, words.text("brief.passed")
            case SaidCarte(seat):
                return seat, words.text("told.call")
            case Caught(_, target):
                return target, words.text("brief.caught")
        return None

    def question(self, words: Wording, view: View[HuitState]) -> str:
        state = view.state
        if state.phase == "window":
            key = "say" if state.turn == view.seat else "catch"
        elif state.phase == "counter" or plays_of(view, view.hand):
            raised = words.notation != "words"
            key = "spoken" if state.phase == "turn" and not raised else state.phase
        else:
            key = "stuck"
        return words.text(f"ask.{key}", n=state.owed, name=words.names[state.turn])

    def label(self, words: Wording, view: View[HuitState], move: Move) -> str:
        if not isinstance(move, Play):
            return words.text(f"button.{VERBS[move]}")
        if move.suit is None:
            return words.card(move.card)
        return words.text("button.suit", suit=words.suit(move.suit), n=followers(view, move))

    def describe(self, words: Wording, view: View[HuitState], move: Move) -> str:
        state = view.state
        owed = state.owed if state.phase == "counter" else 0
        if not isinstance(move, Play):
            return words.text(f"move.{VERBS[move]}", n=owed or 1)
        card, victim = move.card, words.names[state.next_seat()]
        text = words.text("move.play", card=words.the(card))
        if move.suit:
            text = words.text("move.ask", card=words.the(card), suit=words.suit(move.suit))
        if move.carte:
            text = words.text("move.call", move=text)
        if penalty(card):
            return words.text("move.attacks", move=text, name=victim, n=owed + penalty(card))
        if len(view.hand) > 1 and card.rank == _JACK:
            return words.text("move.skips", move=text, name=victim)
        if len(view.hand) > 1 and card in state.variants.reversers and len(state.hands) > 2:
            return words.text("move.reverses", move=text)
        return text


def _with_effect(
    words: Wording, state: HuitState, played: Played, later: Sequence[Event], gesture: Gesture
) -> list[Gesture]:
    """No event tells of a lost turn or a reversal, so they are worked out from the cards since."""
    card, seats = played.card, len(state.hands)
    if card.rank == _EIGHT:
        return [replace(gesture, caption=words.text("picture.asks", suit=words.pip(played.suit)))]
    if penalty(card):
        return [replace(gesture, caption=f"+{penalty(card)}")]
    reversers = state.variants.reversers if seats > 2 else frozenset()
    if card.rank != _JACK and card not in reversers:
        return [gesture]
    effective = [event.card for event in (played, *later) if isinstance(event, Played)]
    if state.phase in ("window", "caught") or not all(state.hands):
        effective.pop()  # The last card has had no effect yet, or has ended the round.
    if not effective:
        return [gesture]
    if card in reversers:
        return [replace(gesture, caption=words.text("picture.reverses"))]
    direction = state.direction * (-1) ** sum(each in reversers for each in effective)
    lost = words.text("picture.skipped")
    victim = Gesture((played.seat + direction) % seats, lost, lost, is_suffered=True)
    return [replace(gesture, caption=words.text("picture.skips")), victim]


class HuitExtras(SheddingExtras[HuitState]):
    """The lost turns and reversals that no event tells, and what the characters remark on."""

    def effects(self, words: Wording, before: HuitState, after: HuitState) -> list[str]:
        just_played = after.pile[-1:] != before.pile[-1:] or before.phase in ("window", "caught")
        if after.phase != "turn" or not isinstance(after.need, Choose) or not after.turns:
            return []
        if after.direction != before.direction:
            return [words.text("told.reversed")]
        if just_played and after.pile[-1].rank == _JACK and after.turns - before.turns <= 1:
            return [words.says("told.skipped", after.next_seat(-1))]
        return []

    def gestures(
        self,
        words: Wording,
        state: HuitState,
        events: Sequence[Event],
        index: int,
        gesture: Gesture,
    ) -> Sequence[Gesture]:
        match events[index]:
            case Played() as played:
                gesture = replace(gesture, shout=words.text("told.call") if played.carte else "")
                return _with_effect(words, state, played, events[index + 1 :], gesture)
            case SaidCarte():
                return [replace(gesture, caption="", shout=gesture.note)]
            case Caught():
                return [replace(gesture, shout=words.text("button.catch"), is_suffered=True)]
        return [gesture]

    def demand(self, words: Wording, state: HuitState) -> Demand | None:
        if state.phase == "counter":
            detail = words.text("picture.or_draw", n=state.owed)
            return Demand(words.text("picture.counter"), detail, penalty=state.owed)
        if not state.pile:
            return None
        detail = words.text("picture.or", rank=words.any_of_rank(state.pile[-1]))
        return Demand(words.suit_name(state.suit).capitalize(), detail, suit=state.suit)

    def feats(self, words: Wording, event: Event) -> Iterator[Feat]:
        yield from super().feats(words, event)
        if isinstance(event, Caught):
            yield Feat("picture.catches", event.seat, 1, adds_up=True)
        for seat, hand in enumerate(event.hands) if isinstance(event, Scored) else ():
            if eights := [card for card in hand or () if card.rank == _EIGHT]:
                yield Feat(
                    "picture.worst_eight", seat, sum(map(points, eights)), words.cards(eights)
                )

    def moments(
        self, history: Sequence[Event], index: int, traits: Sequence[Traits]
    ) -> Iterator[tuple[int, Moment]]:
        match history[index]:
            case Drew(victim, why="penalty") if isinstance(play := history[index - 1], Played):
                if traits[play.seat].vengeful and grudge(history[:index], play.seat) == victim:
                    yield play.seat, "revenge"
                else:
                    yield play.seat, "attack"
                    yield victim, "hit"
            case Caught(catcher, target):
                yield catcher, "catch"
                yield target, "caught"
            case _:
                yield from super().moments(history, index, traits)
