"""Tricks: a third game, on the public API alone. `python examples/tricks.py` plays and verifies it.

Five cards each, and the next one is turned up for trumps. Follow suit if you can. The highest
trump takes the trick, or else the highest card of the suit led; the ace is low. A trick is a point.
"""

import secrets
from collections.abc import Sequence
from random import Random
from typing import Self

from msgspec.structs import replace

import tablee_protocol as tp

HAND_SIZE = 5


class Play(tp.Move, frozen=True, tag="play"):
    card: tp.Card

    def shown(self) -> tuple[tp.Card, ...]:
        return (self.card,)


class Played(tp.Event, frozen=True, tag="play"):
    seat: int
    card: tp.Card


class TricksState(tp.State, frozen=True, kw_only=True):
    target: int
    dealer: int | None = None
    trumps: str = ""
    stock: tuple[tp.Slot, ...] = ()
    trick: tuple[Played, ...] = ()
    takers: tuple[int, ...] = ()

    def moves(self, seat: int, hand: Sequence[tp.Card]) -> Sequence[tp.Move]:
        return [Play(card) for card in hand if not self.check(seat, Play(card), hand)]

    def check(self, seat: int, move: tp.Move, hand: Sequence[tp.Card | None]) -> tp.Refusal | None:
        # During play the other cards are None, so a revoke passes; the opening catches it.
        (card,) = move.shown()
        led = self.trick[0].card.suit if self.trick else card.suit
        if card.suit != led and any(held and held.suit == led for held in hand):
            return tp.Refusal("follow-suit")
        return None

    def after(self, answer: tp.Answer, emit: tp.Emit) -> Self:
        seats = range(len(self.hands))
        match answer:
            case tp.Begun(lot):
                dealer = (lot if self.dealer is None else self.dealer + 1) % len(seats)
                return replace(self, need=tp.Shuffle(tp.PACK), dealer=dealer, takers=())
            case tp.Shuffled(slots):
                upcard, *rest = slots
                hands = tuple(tuple(rest[s * HAND_SIZE : (s + 1) * HAND_SIZE]) for s in seats)
                need = tp.Deal(give=tuple(enumerate(hands)), show=(upcard,))
                stock = tuple(rest[len(seats) * HAND_SIZE :])
                return replace(self, need=need, hands=hands, stock=stock)
            case tp.Dealt(shown):
                assert self.dealer is not None
                emit(tp.RoundDealt(self.dealer, self.hands, shown[0], self.stock))
                first = (self.dealer + 1) % len(seats)
                return replace(self, need=tp.Choose((first,)), trumps=shown[0].suit)
            case tp.Chosen(choices):
                return self._play(choices[0], emit)
            case tp.Opened():
                return self._score(emit)

    def _play(self, choice: tp.Choice, emit: tp.Emit) -> Self:
        emit(played := Played(choice.seat, *choice.move.shown()))
        hands = tuple(tuple(s for s in hand if s not in choice.slots) for hand in self.hands)
        trick = (*self.trick, played)
        if len(trick) < len(hands):
            following = (choice.seat + 1) % len(hands)
            return replace(self, need=tp.Choose((following,)), hands=hands, trick=trick)
        led = trick[0].card.suit
        best = max(
            trick, key=lambda p: (p.card.suit == self.trumps, p.card.suit == led, p.card.rank)
        )
        need = tp.Choose((best.seat,)) if hands[0] else tp.Open()
        return replace(self, need=need, hands=hands, trick=(), takers=(*self.takers, best.seat))

    def _score(self, emit: tp.Emit) -> Self:
        seats = tuple(range(len(self.hands)))
        points = tuple(map(self.takers.count, seats))
        totals = tuple(self.totals[seat] + points[seat] for seat in seats)
        emit(tp.Scored(points, totals, hands=((),) * len(seats)))
        if max(totals) < self.target:
            return replace(self, need=tp.NewRound(seats), totals=totals)
        winners = tuple(seat for seat in seats if totals[seat] == max(totals))
        emit(tp.Ended(winners))
        return replace(self, need=tp.Over(winners), totals=totals)


def start(rules: tp.Rules, standings: Sequence[tp.Standing]) -> TricksState:
    return TricksState(
        need=tp.NewRound(tuple(range(len(standings)))),
        hands=((),) * len(standings),
        totals=tuple(standing.total for standing in standings),
        target=int(rules["target"]),
    )


TRICKS = tp.Game(
    name="tricks",
    revision=1,
    seats=range(2, 5),
    moves=(Play,),
    start=start,
    options=(tp.Option("target", 5, range(1, 51)),),
)


def play_secretly(names: Sequence[str]) -> bytes:
    """A game at random between seats that each run their own referee. Returns its log."""
    keys = [tp.SigningKey(secrets.token_bytes(32)) for _ in names]
    players = tuple(
        tp.Player(name, key.public, secrets.token_bytes(32))
        for name, key in zip(names, keys, strict=True)
    )
    charter = tp.Charter(
        game=TRICKS.name, revision=TRICKS.revision, rules=TRICKS.settle(), players=players
    )
    referees = [tp.Referee(charter, [TRICKS]) for _ in names]
    seats = [
        tp.Seat(referee, key, secrets.token_bytes(32))
        for referee, key in zip(referees, keys, strict=True)
    ]
    log, rng = referees[0].log_start, Random()
    while awaiting := referees[0].awaiting:
        seat = seats[awaiting[0]]
        entry = seat.owed() or seat.play(rng.choice(seat.view().moves))
        rulings = [referee.add(entry) for referee in referees]
        log += rulings[0].log
    return log


if __name__ == "__main__":
    verdict = tp.verify(play_secretly(["Léa", "Max", "Zoé"]), [TRICKS])
    print(verdict.kind, verdict.totals)
