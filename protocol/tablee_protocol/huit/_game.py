"""The state of a game of Le Huit, which applies its rules, and the game's definition."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec.structs import replace

from .._rules.cards import PACK, SUITS, Card, Faces, Slot
from .._rules.events import Drew, Emit, Ended, Reshuffled, RoundDealt, Scored
from .._rules.game import Game, Option, Refusal, Rules, Standing, State
from .._rules.hands import MAX_TURNS, add_to_hand, first_deal, lowest_seats, remove_from_hand
from .._rules.needs import (
    Answer,
    Begun,
    Choice,
    Choose,
    Chosen,
    Deal,
    Dealt,
    Move,
    NewRound,
    Open,
    Opened,
    Over,
    Shuffle,
    Shuffled,
)
from ._card_values import ACE, EIGHT, GOES_ON, JACK, TWO, TWOS, penalty, points
from ._moves import (
    LAST_PLAYS,
    PLAYS,
    PLAYS_WITH_CARTE,
    Carte,
    Catch,
    Caught,
    Draw,
    HuitRule,
    Pass,
    Passed,
    Play,
    Played,
    SaidCarte,
    Silence,
    Variants,
)

_SEATS = range(2, 9)
_TWO_PACKS_FROM = 7
_HAND_SIZE = 8
_CAUGHT_PENALTY = 2
# Built once, since every turn needs one.
_CHOICE_BY_SEAT = [Choose((seat,)) for seat in range(_SEATS.stop)]


class HuitState(State, frozen=True, kw_only=True):
    """The public state of a game of Le Huit.

    ``turn`` is the seat that plays or draws, and in the ``window`` phase the one that did not
    say « Carte ! ». ``owed`` counts the cards that it has yet to draw.
    """

    variants: Variants
    phase: Literal["deal", "turn", "drawn", "counter", "window", "penalty", "caught"] = "deal"
    dealer: int | None = None
    turn: int = 0
    direction: int = 1
    stock: tuple[Slot, ...] = ()
    pile: tuple[Card, ...] = ()
    suit: str = ""
    owed: int = 0
    turns: int = 0
    # The penalty that was pending when the last card was played. It is kept apart from ``owed``,
    # because a catch may use that field before the card takes effect.
    _stacked: int = 0

    @property
    def packs(self) -> int:
        """How many packs are shuffled together."""
        return 2 if len(self.hands) >= _TWO_PACKS_FROM else 1

    def playable(self, card: Card) -> bool:
        """Whether the card goes on the pile in an ordinary turn."""
        return card in GOES_ON[self.suit][self.pile[-1].rank]

    def next_seat(self, steps: int = 1) -> int:
        """The seat that comes so many places after the one whose turn it is."""
        return (self.turn + steps * self.direction) % len(self.hands)

    # What a seat may do

    def moves(self, seat: int, hand: Sequence[Card]) -> Sequence[Move]:
        if self.phase == "window":
            return (Carte() if seat == self.turn else Catch(), Silence())
        if self.phase == "counter":
            return [*self._plays(hand, TWOS, len(hand)), Draw()]
        drawn, playable = self.phase == "drawn", GOES_ON[self.suit][self.pile[-1].rank]
        moves = self._plays(hand[-1:] if drawn else hand, playable, len(hand))
        if drawn:
            goes_on = self.variants.draw_until and not moves and self._can_draw()
            moves.append(Draw() if goes_on else Pass())
        elif not moves or not self.variants.must_play:
            moves.append(Draw() if self._can_draw() else Pass())
        return moves

    def _plays(self, cards: Sequence[Card], playable: frozenset[Card], held: int) -> list[Move]:
        may_call = held == 2 and self.variants.carte
        ways = LAST_PLAYS if held == 1 else PLAYS_WITH_CARTE if may_call else PLAYS
        plays: list[Move] = []
        for card in dict.fromkeys(cards):  # Twins make the same moves.
            if card in playable:
                plays += ways[card]
        return plays

    def _can_draw(self) -> bool:
        return bool(self.stock) or len(self.pile) > 1

    def check(self, seat: int, move: Move, hand: Sequence[Card | None]) -> Refusal | None:
        if self.phase == "window":
            rule = self._check_call(seat, move)
        elif type(move) is Play:
            rule = self._check_play(move, hand)
        elif type(move) is Draw:
            rule = self._check_draw(hand)
        elif type(move) is Pass:
            rule = self._check_pass(hand)
        else:
            rule = "carte-not-now" if isinstance(move, Carte) else "nobody-to-catch"
        return Refusal(rule) if rule else None

    def _check_call(self, seat: int, move: Move) -> HuitRule | None:
        match move:
            case Silence():
                return None
            case Carte():
                return None if seat == self.turn else "carte-not-now"
            case Catch():
                return "nobody-to-catch" if seat == self.turn else None
        return "not-your-turn"

    def _check_play(self, play: Play, hand: Sequence[Card | None]) -> HuitRule | None:
        if self.phase == "counter":
            if play.card.rank != TWO:
                return "counter-or-draw"
        elif self.phase == "drawn" and hand[-1] != play.card:
            return "only-drawn-card"
        elif not self.playable(play.card):
            return "no-match"
        if play.card.rank == EIGHT and len(hand) > 1:
            if play.suit not in SUITS:
                return "name-a-suit"
        elif play.suit is not None:
            return "no-suit-to-name"
        if play.carte and not (self.variants.carte and len(hand) == 2):
            return "carte-not-now"
        return None

    def _check_draw(self, hand: Sequence[Card | None]) -> HuitRule | None:
        if self.phase == "counter":
            return None
        if self.phase == "drawn":
            if not self.variants.draw_until or self._any_playable(hand[-1:]):
                return "already-drawn"
        elif self.variants.must_play and self._any_playable(hand):
            return "must-play"
        return None if self._can_draw() else "nothing-to-draw"

    def _check_pass(self, hand: Sequence[Card | None]) -> HuitRule | None:
        if self.phase == "counter":
            return "counter-or-draw"
        if self.phase == "drawn":
            last = hand[-1]
            unplayable = last is not None and not self.playable(last)
            goes_on = self.variants.draw_until and unplayable and self._can_draw()
            return "keep-drawing" if goes_on else None
        if self.variants.must_play and self._any_playable(hand):
            return "must-play"
        return "draw-first" if self._can_draw() else None

    def _any_playable(self, cards: Sequence[Card | None]) -> bool:
        return not GOES_ON[self.suit][self.pile[-1].rank].isdisjoint(cards)

    # What follows from an answer

    def after(self, answer: Answer, emit: Emit) -> Self:
        # Nearly every answer is Chosen or Dealt, and `type` tests them faster than `match` would.
        if type(answer) is Chosen:
            if self.phase == "window":
                return self._close_window(answer.choices, emit)
            return self._move(answer.choices[0], emit)
        if type(answer) is Dealt and self.phase != "deal":
            return self._take_dealt_cards(emit)
        match answer:
            case Dealt(shown):
                return self._first_turn(shown[0], emit)
            case Shuffled(slots) if self.phase == "deal":
                need, stock = first_deal(slots, range(len(self.hands)), _HAND_SIZE, show=1)
                return replace(self, need=need, stock=stock)
            case Shuffled(slots):
                emit(Reshuffled(slots))
                return replace(self, stock=slots, pile=self.pile[-1:])._draw()
            case Begun(lot):
                return self._new_round(lot)
            case Opened(faces):
                return self._score(faces, emit)
        raise TypeError(answer)

    def _new_round(self, lot: int) -> Self:
        seats = len(self.hands)
        return type(self)(
            need=Shuffle(PACK * self.packs),
            hands=((),) * seats,
            totals=self.totals,
            variants=self.variants,
            dealer=(lot if self.dealer is None else self.dealer + 1) % seats,
        )

    def _first_turn(self, upcard: Card, emit: Emit) -> Self:
        assert isinstance(self.need, Deal)
        assert self.dealer is not None
        hands = tuple(slots for _, slots in self.need.give)
        emit(RoundDealt(self.dealer, hands, upcard, self.stock))
        dealt = replace(self, hands=hands, pile=(upcard,), suit=upcard.suit, turn=self.dealer)
        return dealt._turn_to(dealt.next_seat())

    def _turn_to(self, seat: int) -> Self:
        return replace(self, need=_CHOICE_BY_SEAT[seat], phase="turn", turn=seat, owed=0)

    def _move(self, choice: Choice, emit: Emit) -> Self:
        move = choice.move
        if type(move) is Play:
            return self._play(move, choice.slots, emit)
        if type(move) is Draw:
            if self.phase == "counter":
                return replace(self, phase="penalty")._draw()
            return replace(self, phase="drawn", owed=1)._draw()
        emit(Passed(self.turn))
        state = replace(self, turns=self.turns + 1)
        if state.turns == MAX_TURNS:
            return replace(state, need=Open())
        return state._turn_to(self.next_seat())

    def _play(self, play: Play, slots: tuple[Slot, ...], emit: Emit) -> Self:
        suit = play.suit or play.card.suit
        emit(Played(self.turn, play.card, suit, play.carte))
        state = replace(
            self,
            hands=remove_from_hand(self.hands, self.turn, slots),
            pile=(*self.pile, play.card),
            suit=suit,
            turns=self.turns + 1,
            owed=0,
            _stacked=self.owed,
        )
        left = len(state.hands[self.turn])
        if left and state.turns == MAX_TURNS:
            return replace(state, need=Open())
        if left == 1 and self.variants.carte and not play.carte:
            everyone = tuple(range(len(self.hands)))
            return replace(state, need=Choose(everyone, silence=Silence()), phase="window")
        return state._take_effect()

    def _close_window(self, choices: Sequence[Choice], emit: Emit) -> Self:
        catchers = [choice.seat for choice in choices if isinstance(choice.move, Catch)]
        if isinstance(choices[self.turn].move, Carte):
            emit(SaidCarte(self.turn))
        elif catchers:
            emit(Caught(catchers[0], self.turn))
            return replace(self, phase="caught", owed=_CAUGHT_PENALTY)._draw()
        return self._take_effect()

    def _take_effect(self) -> Self:
        card, gone_out = self.pile[-1], not self.hands[self.turn]
        if card.rank == TWO:
            victim = replace(self, turn=self.next_seat(), owed=self._stacked + penalty(card))
            if self.variants.stack and not gone_out:
                return replace(victim, need=_CHOICE_BY_SEAT[victim.turn], phase="counter")
            return replace(victim, phase="penalty")._draw()
        if gone_out:
            return replace(self, need=Open())
        if card in self.variants.reversers and len(self.hands) > 2:
            return replace(self, direction=-self.direction)._turn_to(self.next_seat(-1))
        return self._turn_to(self.next_seat(2 if card.rank == JACK else 1))

    def _draw(self) -> Self:
        """Draw what is owed, reshuffling when a draw needs it, then go on."""
        if self.owed and self.stock:
            return replace(self, need=Deal(((self.turn, self.stock[: self.owed]),)))
        if self.owed and self._can_draw():
            return replace(self, need=Shuffle(self.pile[:-1]))
        if self.phase == "drawn":
            return replace(self, need=_CHOICE_BY_SEAT[self.turn])
        if self.phase == "caught":
            return replace(self, owed=0)._take_effect()
        if not all(self.hands):
            return replace(self, need=Open(), owed=0)
        return self._turn_to(self.next_seat())

    def _take_dealt_cards(self, emit: Emit) -> Self:
        slots = self.stock[: self.owed]
        why: Literal["turn", "penalty", "caught"] = (
            self.phase if self.phase == "penalty" or self.phase == "caught" else "turn"
        )
        for slot in slots:
            emit(Drew(self.turn, slot, why))
        hands, count = add_to_hand(self.hands, self.turn, slots), len(slots)
        return replace(self, hands=hands, stock=self.stock[count:], owed=self.owed - count)._draw()

    def _score(self, faces: Faces, emit: Emit) -> Self:
        hands = tuple(tuple(faces[slot] for slot in hand) for hand in self.hands)
        counted = tuple(sum(map(points, hand)) for hand in hands)
        totals = tuple(map(sum, zip(self.totals, counted, strict=True)))
        emit(Scored(counted, totals, hands))
        seats = tuple(range(len(hands)))
        if max(totals) < self.variants.target:
            return replace(self, need=NewRound(seats), totals=totals)
        winners = lowest_seats(totals, seats)
        emit(Ended(winners))
        return replace(self, need=Over(winners), totals=totals)


_REVERSERS: dict[int | str, frozenset[Card]] = {
    "none": frozenset(),
    "ace": frozenset(Card.of(ACE, suit) for suit in SUITS),
    "spade-ace": frozenset({Card.of(ACE, "S")}),
}


def _start(rules: Rules, standings: Sequence[Standing]) -> HuitState:
    variants = Variants(
        draw_until=rules["draw"] == "until",
        stack=rules["stack"] == "on",
        reversers=_REVERSERS[rules["reverse"]],
        carte=rules["carte"] == "on",
        must_play=rules["must_play"] == "on",
        target=int(rules["target"]),
    )
    if any(s.counts or not 0 <= s.total < variants.target for s in standings):
        raise ValueError("a game of Le Huit cannot go on from these standings")
    return HuitState(
        need=NewRound(tuple(range(len(standings)))),
        hands=((),) * len(standings),
        totals=tuple(standing.total for standing in standings),
        variants=variants,
    )


HUIT = Game(
    name="huit",
    revision=1,
    seats=_SEATS,
    moves=(Play, Draw, Pass, Carte, Catch, Silence),
    start=_start,
    can_be_cut=True,
    options=(
        Option("draw", "one", ("one", "until")),
        Option("stack", "off", ("off", "on")),
        Option("reverse", "none", ("none", "ace", "spade-ace")),
        Option("carte", "on", ("on", "off")),
        Option("must_play", "on", ("on", "off")),
        Option("target", 100, range(1, 1001)),
    ),
)
