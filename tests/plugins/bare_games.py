"""Games written on `tablee_protocol` alone, which share none of the habits of Le Huit and Rami.

In Bazaar five or seven seats all move at once. The highest total wins, points can be negative, no
card is turned up, a move may take no card or two, and it emits none of the library's events.
Ladder is for one player, who holds no card, and it emits no event at all.
"""

from itertools import combinations

from msgspec.structs import replace

import tablee_protocol as tp


class Bid(tp.Move, frozen=True, tag="bid"):
    coins: int


class Sell(tp.Move, frozen=True, tag="sell"):
    cards: tuple[tp.Card, ...]

    def shown(self):
        return self.cards


class Sold(tp.Event, frozen=True, tag="sold"):
    seat: int
    cards: tuple[tp.Card, ...]


class BidsClosed(tp.Event, frozen=True, tag="bids_closed"):
    coins: tuple[int, ...]


class BazaarState(tp.State, frozen=True, kw_only=True):
    markets_left: int
    bids: tuple[int, ...] = ()
    stall: tuple[Sold, ...] = ()

    def moves(self, seat, hand):
        if not self.bids:
            return [Bid(coins) for coins in range(3)]
        return [Sell(cards) for size in (1, 2) for cards in combinations(hand, size)]

    def check(self, seat, move, hand):
        if isinstance(move, Bid):
            return None if not self.bids and 0 <= move.coins < 3 else tp.Refusal("no-such-bid")
        return None if self.bids and len(move.cards) in (1, 2) else tp.Refusal("sell-one-or-two")

    def after(self, answer, emit):
        seats = tuple(range(len(self.hands)))
        match answer:
            case tp.Begun():
                return replace(self, need=tp.Shuffle(tp.PACK[:21]), bids=(), stall=())
            case tp.Shuffled(slots):
                hands = tuple(slots[3 * seat : 3 * seat + 3] for seat in seats)
                return replace(self, need=tp.Deal(give=tuple(enumerate(hands))), hands=hands)
            case tp.Dealt():
                return replace(self, need=tp.Choose(seats))
            case tp.Chosen(choices) if not self.bids:
                emit(closed := BidsClosed(tuple(choice.move.coins for choice in choices)))
                return replace(self, bids=closed.coins)
            case tp.Chosen(choices):
                stall = tuple(Sold(choice.seat, choice.move.cards) for choice in choices)
                for sold in stall:
                    emit(sold)
                hands = tuple(
                    tuple(slot for slot in self.hands[choice.seat] if slot not in choice.slots)
                    for choice in choices
                )
                return replace(self, need=tp.Open(), stall=stall, hands=hands)
        gains = [sum(c.rank for c in sold.cards) - 9 * self.bids[sold.seat] for sold in self.stall]
        totals = tuple(map(sum, zip(self.totals, gains, strict=True)))
        best = tuple(seat for seat in seats if totals[seat] == max(totals))
        need = tp.NewRound(seats) if self.markets_left > 1 else tp.Over(best)
        return replace(self, need=need, totals=totals, markets_left=self.markets_left - 1)


def _first(kind, standings, **fields):
    seats = tuple(range(len(standings)))
    totals = tuple(standing.total for standing in standings)
    return kind(need=tp.NewRound(seats), hands=((),) * len(seats), totals=totals, **fields)


BAZAAR = tp.Game(
    name="bazaar",
    revision=1,
    seats=range(5, 8, 2),
    moves=(Bid, Sell),
    start=lambda rules, standings: _first(BazaarState, standings, markets_left=rules["markets"]),
    options=(tp.Option("markets", 2, (1, 2, 5)),),
)
BAZAAR_2 = replace(BAZAAR, revision=2, options=(tp.Option("markets", 1, (1, 3)),))
CROWD = replace(BAZAAR, name="crowd", seats=range(10, 11))
REVISIONS = [BAZAAR, BAZAAR_2]


class Guess(tp.Move, frozen=True, tag="guess"):
    higher: bool


class LadderState(tp.State, frozen=True, kw_only=True):
    deck: tuple[tp.Slot, ...] = ()
    seen: tuple[tp.Card, ...] = ()
    higher: bool = False

    def moves(self, seat, hand):
        return [Guess(higher=True), Guess(higher=False)]

    def check(self, seat, move, hand):
        return None

    def after(self, answer, emit):
        match answer:
            case tp.Begun():
                return replace(self, need=tp.Shuffle(tp.PACK[:13]))
            case tp.Shuffled(slots):
                return replace(self, need=tp.Deal(show=slots[:1]), deck=slots[1:])
            case tp.Dealt(shown):
                need = tp.Open() if self.seen else tp.Choose((0,))
                return replace(self, need=need, seen=self.seen + shown)
            case tp.Chosen(choices):
                return replace(
                    self, need=tp.Deal(show=self.deck[:1]), higher=choices[0].move.higher
                )
        right = (self.seen[1].rank > self.seen[0].rank) == self.higher
        return replace(self, need=tp.Over((0,) if right else ()), totals=(int(right),))


LADDER = tp.Game(
    name="ladder",
    revision=1,
    seats=range(1, 2),
    moves=(Guess,),
    start=lambda rules, standings: _first(LadderState, standings),
)
