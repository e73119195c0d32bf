"""The state of a game of Rami, which applies its rules, and the game's definition."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec.structs import replace

from .._rules.cards import JOKER, PACK, Card, Faces, Slot
from .._rules.events import Drew, Emit, Ended, RoundDealt, Scored
from .._rules.game import Game, Option, Refusal, Rules, Standing, State
from .._rules.hands import (
    MAX_TURNS,
    add_to_hand,
    first_deal,
    lowest_seats,
    remove_from_hand,
    with_item,
)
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
from ._card_values import points
from ._melds import Meld, addition_refusal, additions, meld_refusal, new_melds, swap_refusal
from ._moves import (
    Add,
    BoughtBack,
    BuyBack,
    Decline,
    Discard,
    Discarded,
    Draw,
    Eliminated,
    Laid,
    Lay,
    RamiRule,
    Swap,
    Swapped,
    Take,
    Took,
)

_HAND_SIZE = 7
_TWO_PACKS_FROM = 6


class RamiState(State, frozen=True, kw_only=True):
    """The public state of a game of Rami.

    ``playing`` lists the seats still in, and ``buybacks`` how many each has left. ``melded``
    holds those that have made their first deposit; ``deposited`` and ``taken`` (the upcard) are
    about this turn. In the ``buyback`` phase, ``comeback`` is the total that is on offer.
    Each pack has so many ``jokers``.
    """

    jokers: int
    target: int
    playing: tuple[int, ...]
    buybacks: tuple[int, ...]
    phase: Literal["deal", "take", "meld", "buyback"] = "deal"
    dealer: int | None = None
    turn: int = 0
    stock: tuple[Slot, ...] = ()
    pile: tuple[Card, ...] = ()
    melds: tuple[Meld, ...] = ()
    melded: frozenset[int] = frozenset()
    deposited: bool = False
    taken: Card | None = None
    turns: int = 0
    comeback: int = 0
    _pile_slots: tuple[Slot, ...] = ()
    _taken_slot: Slot | None = None
    _joker_slots: tuple[Slot | None, ...] = ()  # The slot of each meld's joker, if it has one.
    _bust: tuple[int, ...] = ()

    @property
    def packs(self) -> int:
        """How many packs are shuffled together. The seats that are out count too."""
        return 2 if len(self.hands) >= _TWO_PACKS_FROM else 1

    def seat_after(self, seat: int) -> int:
        """The next seat that is still in."""
        return next((other for other in self.playing if other > seat), self.playing[0])

    def standing(self, seat: int) -> Standing | None:
        if seat not in self.playing:
            return None
        if self.totals[seat] >= self.target:  # A buy-back still on offer counts as taken.
            return Standing(self.comeback, (self.buybacks[seat] - 1,))
        return Standing(self.totals[seat], (self.buybacks[seat],))

    # What a seat may do

    def moves(self, seat: int, hand: Sequence[Card]) -> Sequence[Move]:
        if self.phase == "buyback":
            return (BuyBack(), Decline())
        if self.phase == "take":
            return (Draw(), Take())
        moves: list[Move] = [] if self.deposited else [*map(Lay, new_melds(hand))]
        if seat in self.melded:
            for number, meld in enumerate(self.melds):
                if not self.deposited:
                    moves += [Add(number, cards, below) for cards, below in additions(meld, hand)]
                if (card := meld.joker_for) and card in hand:
                    moves.append(Swap(number, card))
        return moves + [Discard(c) for c in dict.fromkeys(hand) if not self._just_taken(c, hand)]

    def check(self, seat: int, move: Move, hand: Sequence[Card | None]) -> Refusal | None:
        rule = self._broken_rule(seat, move, hand)
        return Refusal(rule) if rule else None

    def _broken_rule(
        self, seat: int, move: Move, hand: Sequence[Card | None]
    ) -> RamiRule | Literal["unknown-move"] | None:
        match move:
            case BuyBack() | Decline():
                return None if self.phase == "buyback" else "no-buyback-now"
            case _ if self.phase == "buyback":
                return "buyback-or-decline"
            case Draw() | Take():
                return None if self.phase == "take" else "already-taken"
            case _ if self.phase == "take":
                return "take-first"
            case Discard(card):
                return "upcard-just-taken" if self._just_taken(card, hand) else None
            case Lay() | Add() if self.deposited:
                return "one-deposit"
            case Lay(cards):
                return meld_refusal(cards)
            case Add() | Swap() if seat not in self.melded:
                return "new-meld-first"
            case Add(number) | Swap(number) if not 0 <= number < len(self.melds):
                return "no-such-meld"
            case Add(number, cards, below):
                return addition_refusal(self.melds[number], cards, below)
            case Swap(number, card):
                return swap_refusal(self.melds[number], card)
        return "unknown-move"

    def _just_taken(self, card: Card, hand: Sequence[Card | None]) -> bool:
        """Whether that card is surely the upcard just taken, rather than its twin."""
        if card != self.taken or len(hand) == 1:
            return False
        has_twin = self.packs > 1 or (card == JOKER and self.jokers > 1)
        return hand.count(card) == 1 and not (has_twin and None in hand)

    # What follows from an answer

    def after(self, answer: Answer, emit: Emit) -> Self:
        match answer:
            case Chosen(choices) if self.phase == "buyback":
                return self._buy_back(choices, emit)
            case Chosen(choices):
                return self._move(choices[0], emit)
            case Dealt(shown) if self.phase == "deal":
                return self._first_turn(shown[0], emit)
            case Dealt():
                emit(Drew(self.turn, self.stock[0]))
                hands = add_to_hand(self.hands, self.turn, self.stock[:1])
                return replace(self, need=Choose((self.turn,)), hands=hands, stock=self.stock[1:])
            case Shuffled(slots):
                need, stock = first_deal(slots, self.playing, _HAND_SIZE, show=1)
                return replace(self, need=need, stock=stock)
            case Begun(lot):
                return self._new_round(lot)
            case Opened(faces):
                return self._score(faces, emit)

    def _new_round(self, lot: int) -> Self:
        by_lot = self.playing[lot % len(self.playing)]
        return type(self)(
            need=Shuffle((PACK + (JOKER,) * self.jokers) * self.packs),
            hands=((),) * len(self.hands),
            totals=self.totals,
            jokers=self.jokers,
            target=self.target,
            playing=self.playing,
            buybacks=self.buybacks,
            dealer=by_lot if self.dealer is None else self.seat_after(self.dealer),
        )

    def _first_turn(self, upcard: Card, emit: Emit) -> Self:
        assert isinstance(self.need, Deal)
        assert self.dealer is not None
        given = tuple(map(dict(self.need.give).get, range(len(self.hands))))
        emit(RoundDealt(self.dealer, given, upcard, self.stock))
        hands = tuple(hand or () for hand in given)
        dealt = replace(self, hands=hands, pile=(upcard,), _pile_slots=self.need.show)
        return dealt._turn_to(self.seat_after(self.dealer))

    def _turn_to(self, seat: int) -> Self:
        return replace(
            self,
            need=Choose((seat,)),
            phase="take",
            turn=seat,
            deposited=False,
            taken=None,
            _taken_slot=None,
        )

    def _move(self, choice: Choice, emit: Emit) -> Self:
        seat, slots = choice.seat, choice.slots
        match choice.move:
            case Draw():
                return replace(self, need=Deal(((seat, self.stock[:1]),)), phase="meld")
            case Take():
                emit(Took(seat, self.pile[-1]))
                return replace(
                    self,
                    phase="meld",
                    hands=add_to_hand(self.hands, seat, self._pile_slots[-1:]),
                    taken=self.pile[-1],
                    pile=self.pile[:-1],
                    _taken_slot=self._pile_slots[-1],
                    _pile_slots=self._pile_slots[:-1],
                )
            case Lay(cards):
                return self._deposit(len(self.melds), Meld(seat, cards), choice, emit)
            case Add(number, cards, below):
                meld = self.melds[number]
                return self._deposit(
                    number, Meld(meld.owner, meld.extended(cards, below)), choice, emit
                )
            case Swap(number, card):
                return self._swap(number, card, slots, emit)
        return self._discard(choice.move.shown()[0], slots, emit)

    def _deposit(self, number: int, meld: Meld, choice: Choice, emit: Emit) -> Self:
        emit(Laid(self.turn, number, meld.cards))
        laid = dict(zip(choice.move.shown(), choice.slots, strict=True))
        joker_before = self._joker_slots[number] if number < len(self.melds) else None
        hands = remove_from_hand(self.hands, self.turn, choice.slots)
        return replace(
            self,
            need=self.need if hands[self.turn] else Open(),
            hands=hands,
            melds=with_item(self.melds, number, meld),
            melded=self.melded | {self.turn},
            deposited=True,
            taken=None if self.taken in laid else self.taken,
            _joker_slots=with_item(self._joker_slots, number, laid.get(JOKER, joker_before)),
        )

    def _swap(self, number: int, card: Card, slots: tuple[Slot, ...], emit: Emit) -> Self:
        emit(Swapped(self.turn, number, card))
        meld, joker = self.melds[number], self._joker_slots[number]
        assert joker is not None
        cards = with_item(meld.cards, meld.cards.index(JOKER), card)
        taken = None if self.taken == card else self.taken
        return replace(
            self,
            hands=add_to_hand(remove_from_hand(self.hands, self.turn, slots), self.turn, (joker,)),
            melds=with_item(self.melds, number, Meld(meld.owner, cards)),
            # A joker that was taken as the upcard, laid and swapped back still cannot be discarded.
            taken=JOKER if joker == self._taken_slot else taken,
            _joker_slots=with_item(self._joker_slots, number, None),
        )

    def _discard(self, card: Card, slots: tuple[Slot, ...], emit: Emit) -> Self:
        emit(Discarded(self.turn, card))
        state = replace(
            self,
            hands=remove_from_hand(self.hands, self.turn, slots),
            pile=(*self.pile, card),
            turns=self.turns + 1,
            _pile_slots=self._pile_slots + slots,
        )
        if not state.hands[self.turn] or not self.stock or state.turns == MAX_TURNS:
            return replace(state, need=Open())
        return state._turn_to(self.seat_after(self.turn))

    def _score(self, faces: Faces, emit: Emit) -> Self:
        hands = {seat: tuple(faces[slot] for slot in self.hands[seat]) for seat in self.playing}
        counted = {seat: sum(map(points, hand)) for seat, hand in hands.items()}
        reached = {seat: self.totals[seat] + counted[seat] for seat in self.playing}
        seats = range(len(self.hands))
        emit(
            Scored(
                points=tuple(map(counted.get, seats)),
                totals=tuple(map(reached.get, seats)),
                hands=tuple(map(hands.get, seats)),
            )
        )
        bust = tuple(seat for seat in self.playing if reached[seat] >= self.target)
        safe = [total for total in reached.values() if total < self.target]
        state = replace(
            self,
            totals=tuple(reached.get(seat, self.totals[seat]) for seat in seats),
            comeback=max(safe or [self.totals[seat] for seat in self.playing]),
            _bust=bust,
        )._eliminate([seat for seat in bust if not self.buybacks[seat]], emit)
        if offered := tuple(seat for seat in bust if self.buybacks[seat]):
            return replace(state, need=Choose(offered), phase="buyback")
        return state._next_round_or_end(emit)

    def _buy_back(self, choices: Sequence[Choice], emit: Emit) -> Self:
        state = self
        for choice in choices:
            seat = choice.seat
            if isinstance(choice.move, Decline):
                state = state._eliminate([seat], emit)
            else:
                emit(BoughtBack(seat, self.comeback))
                state = replace(
                    state,
                    totals=with_item(state.totals, seat, self.comeback),
                    buybacks=with_item(state.buybacks, seat, self.buybacks[seat] - 1),
                )
        return state._next_round_or_end(emit)

    def _eliminate(self, seats: Iterable[int], emit: Emit) -> Self:
        playing = list(self.playing)
        for seat in seats:
            emit(Eliminated(seat))
            playing.remove(seat)
        return replace(self, playing=tuple(playing))

    def _next_round_or_end(self, emit: Emit) -> Self:
        if len(self.playing) > 1:
            return replace(self, need=NewRound(self.playing))
        winners = self.playing or lowest_seats(self.totals, self._bust)
        emit(Ended(winners))
        return replace(self, need=Over(winners))


def _start(rules: Rules, standings: Sequence[Standing]) -> RamiState:
    target, most = int(rules["target"]), int(rules["buybacks"])
    for standing in standings:
        known_counts = standing.counts in [(), *((left,) for left in range(most + 1))]
        if not known_counts or not 0 <= standing.total < target:
            raise ValueError("a game of Rami cannot go on from these standings")
    seats = tuple(range(len(standings)))
    return RamiState(
        need=NewRound(seats),
        hands=((),) * len(seats),
        totals=tuple(standing.total for standing in standings),
        jokers=int(rules["jokers"]),
        target=target,
        playing=seats,
        buybacks=tuple(standing.counts[0] if standing.counts else most for standing in standings),
    )


RAMI = Game(
    name="rami",
    revision=1,
    seats=range(2, 9),
    moves=(Draw, Take, Lay, Add, Swap, Discard, BuyBack, Decline),
    start=_start,
    can_be_cut=True,
    options=(
        Option("jokers", 1, range(1, 3)),
        Option("buybacks", 3, range(4)),
        Option("target", 100, range(1, 1001)),
    ),
)
