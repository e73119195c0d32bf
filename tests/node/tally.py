"""A game that is quick to deal, for tests of what happens between its rounds."""

from msgspec.structs import replace

from tablee_protocol import (
    PACK,
    Choose,
    Deal,
    Game,
    Move,
    NewRound,
    Open,
    Option,
    Over,
    Shuffle,
    State,
)


class Knock(Move, frozen=True, tag="knock"):
    pass


class Tally(State, frozen=True, kw_only=True):
    """Each round deals one card to each seat, and each knocks in turn. Seat n then scores n + 1."""

    target: int

    def after(self, answer, emit):
        seats, need = tuple(range(len(self.hands))), self.need
        if isinstance(need, NewRound):
            return replace(self, need=Shuffle(PACK[: len(seats) + 1]), hands=((),) * len(seats))
        if isinstance(need, Shuffle):
            hands = tuple((slot,) for slot in answer.slots[: len(seats)])
            return replace(self, need=Deal(tuple(enumerate(hands))), hands=hands)
        if isinstance(need, Deal | Choose):
            turn = need.seats[0] + 1 if isinstance(need, Choose) else 0
            return replace(self, need=Choose((turn,)) if turn in seats else Open())
        totals = tuple(total + seat + 1 for seat, total in enumerate(self.totals))
        over = Over((totals.index(min(totals)),))
        return replace(
            self, totals=totals, need=over if max(totals) >= self.target else NewRound(seats)
        )

    def moves(self, seat, hand):
        return [Knock()]

    def check(self, seat, move, hand):
        return None


def start(rules, standings):
    return Tally(
        need=NewRound(tuple(range(len(standings)))),
        hands=((),) * len(standings),
        totals=tuple(standing.total for standing in standings),
        target=rules["target"],
    )


TALLY = Game(
    name="tally",
    revision=1,
    seats=range(2, 5),
    moves=(Knock,),
    start=start,
    options=(Option("target", 30, range(1, 1000)),),
)
