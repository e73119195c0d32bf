"""Two games whose rounds cost little, so that an evening's time goes to its agreements.

Each round one seat takes a point. `race` deals no card, and ends when someone reaches the target.
`knockout` deals one each and can be cut, so its rounds last for three calls. Whoever reaches its
target may buy back once, or is out.
"""

from msgspec.structs import replace

from tablee_protocol import (
    PACK,
    Begun,
    Choose,
    Chosen,
    Deal,
    Dealt,
    Game,
    Move,
    NewRound,
    Open,
    Opened,
    Option,
    Over,
    Shuffle,
    Shuffled,
    Standing,
    State,
)


class Call(Move, frozen=True, tag="call"):
    number: int


class Tiny(State, frozen=True, kw_only=True):
    target: int
    knocks_out: bool
    bought: tuple[int, ...]
    out: frozenset[int] = frozenset()
    luck: int = 0
    calls_left: int = 0
    is_buying: bool = False

    @property
    def seats(self):
        return tuple(seat for seat in range(len(self.totals)) if seat not in self.out)

    def _drawn(self):
        return self.seats[self.luck % len(self.seats)]

    def after(self, answer, emit):
        match answer:
            case Begun(lot):
                state = replace(self, luck=lot % 60, calls_left=3 if self.knocks_out else 1)
                deck = PACK[: len(self.seats)]
                need = Shuffle(deck) if self.knocks_out else Choose((state._drawn(),))
                return replace(state, need=need)
            case Shuffled(slots):
                give = {seat: (slot,) for seat, slot in zip(self.seats, slots, strict=True)}
                hands = tuple(give.get(seat, ()) for seat in range(len(self.hands)))
                return replace(self, hands=hands, need=Deal(tuple(give.items())))
            case Dealt():
                return replace(self, need=Choose((self._drawn(),)))
            case Chosen((choice,)) if self.is_buying:
                return self._buy_back(choice.seat) if choice.move.number else self._out(choice.seat)
            case Chosen((choice,)):
                luck, calls_left = self.luck + choice.move.number, self.calls_left - 1
                state = replace(self, luck=luck, calls_left=calls_left)
                return replace(state, need=Choose((state._drawn(),)) if calls_left else Open())
            case Opened():
                return self._score(self._drawn())

    def _score(self, seat):
        state = replace(self, totals=_plus(self.totals, seat, 1), hands=((),) * len(self.hands))
        if state.totals[seat] < self.target:
            return state._next_round()
        if not self.knocks_out:
            return replace(state, need=Over((seat,)))
        if self.bought[seat]:
            return state._out(seat)
        return replace(state, is_buying=True, need=Choose((seat,)))

    def _buy_back(self, seat):
        totals, bought = _plus(self.totals, seat, -1), _plus(self.bought, seat, 1)
        return replace(self, totals=totals, bought=bought)._next_round()

    def _out(self, seat):
        return replace(self, out=self.out | {seat})._next_round()

    def _next_round(self):
        need = NewRound(self.seats) if len(self.seats) > 1 else Over(self.seats)
        return replace(self, need=need, is_buying=False)

    def moves(self, seat, hand):
        return [Call(0), Call(1)]

    def check(self, seat, move, hand):
        return None

    def standing(self, seat):
        if seat in self.out:
            return None
        if self.totals[seat] >= self.target and self.is_buying:
            return Standing(self.target - 1, (1,))
        return Standing(self.totals[seat], (self.bought[seat],))


def _plus(numbers, seat, more):
    return tuple(number + more * (place == seat) for place, number in enumerate(numbers))


def _game(name, targets, *, knocks_out):
    def start(rules, standings):
        return Tiny(
            need=NewRound(tuple(range(len(standings)))),
            hands=((),) * len(standings),
            totals=tuple(standing.total for standing in standings),
            bought=tuple(sum(standing.counts) for standing in standings),
            target=rules["target"],
            knocks_out=knocks_out,
        )

    options = (Option("target", targets[0], targets),)
    return Game(
        name=name,
        revision=1,
        seats=range(2, 7),
        moves=(Call,),
        start=start,
        options=options,
        can_be_cut=knocks_out,
    )


RACE = _game("race", (1, 2, 3, 4), knocks_out=False)
KNOCKOUT = _game("knockout", (1, 2), knocks_out=True)
