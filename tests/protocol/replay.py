"""Replays exported events from the rule sheets alone: it imports nothing of the library."""

from collections import Counter, deque

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
PACK = [rank + suit for rank in RANKS for suit in "SHDC"]
KEYS = {
    "game": "game rules seats totals",
    "round": "dealer hands upcard stock",
    "draw": "seat card why",
    "play": "seat card suit carte",
    "pass": "seat",
    "carte": "seat",
    "catch": "seat target",
    "reshuffle": "stock",
    "take": "seat card",
    "lay": "seat meld cards",
    "swap": "seat meld card",
    "discard": "seat card",
    "score": "points totals",
    "buyback": "seat total",
    "out": "seat",
    "end": "winners",
}


def replay(events):
    """Fails on the first event that the rules could not have given. Returns the winners."""
    for event in events:
        assert list(event) == ["event", *KEYS[event["event"]].split()]
    return {"huit": Huit, "rami": Rami}[events[0]["game"]](events).run()


class Replay:
    def __init__(self, events):
        self.events = deque(events)
        game = self.expect("game")
        self.rules, self.totals = game["rules"], list(game["totals"])
        self.seats = list(range(len(game["seats"])))
        self.playing, self.dealer = list(self.seats), None
        self.packs = 2 if len(self.seats) >= self.two_packs_from else 1

    def comes(self, kind):
        return bool(self.events) and self.events[0]["event"] == kind

    def expect(self, kind, **fields):
        event = self.events.popleft()
        assert event == event | fields | {"event": kind}
        return event

    def after(self, seat, direction=1):
        return next(
            (s for s in self.playing[::direction] if s * direction > seat * direction),
            self.playing[::direction][0],
        )

    def run(self):
        """Returns None if the events stop between two rounds."""
        while self.events:
            self.deal()
            self.play_round()
            if winners := self.settle():
                self.expect("end", winners=winners)
                assert not self.events
                return winners
        return None

    def deal(self):
        deal = self.expect("round")
        assert self.dealer is None or deal["dealer"] == self.after(self.dealer)
        self.dealer, self.stock, self.pile = deal["dealer"], list(deal["stock"]), [deal["upcard"]]
        self.hands = {s: list(hand) for s, hand in enumerate(deal["hands"]) if hand is not None}
        assert {s: len(h) for s, h in self.hands.items()} == dict.fromkeys(self.playing, self.size)
        dealt = Counter(
            card for cards in (*self.hands.values(), self.stock, self.pile) for card in cards
        )
        assert dealt == Counter((PACK + ["JOKER"] * self.rules.get("jokers", 0)) * self.packs)

    def score(self):
        points = {seat: sum(map(self.worth, hand)) for seat, hand in self.hands.items()}
        for seat in points:
            self.totals[seat] += points[seat]
        totals = [self.totals[seat] if seat in points else None for seat in self.seats]
        self.expect("score", points=list(map(points.get, self.seats)), totals=totals)

    def lowest(self, seats):
        return [seat for seat in seats if self.totals[seat] == min(self.totals[s] for s in seats)]


def rank_of(card):
    return RANKS.index(card[:-1]) + 1


class Huit(Replay):
    size, two_packs_from = 8, 7

    def worth(self, card):
        return 50 if rank_of(card) == 8 else min(rank_of(card), 10)

    def fits(self, card):
        return card[-1] == self.suit or rank_of(card) in (8, rank_of(self.pile[-1]))

    def can_draw(self):
        return bool(self.stock or self.pile[1:])

    def draw(self, seat, count, why):
        for _ in range(count):
            if not self.can_draw():
                return
            if not self.stock:
                self.stock = list(self.expect("reshuffle")["stock"])
                assert sorted(self.stock) == sorted(self.pile[:-1])
                del self.pile[:-1]
            self.hands[seat].append(self.stock.pop(0))
            self.expect("draw", seat=seat, card=self.hands[seat][-1], why=why)

    def may_play(self, seat):
        """Goes through an ordinary turn's draws, and returns the cards that may then be played."""
        hand = self.hands[seat]
        if self.comes("play"):
            return [*filter(self.fits, hand)]
        assert self.rules["must_play"] == "off" or not any(map(self.fits, hand))
        if not self.can_draw():
            return []
        self.draw(seat, 1, "turn")
        while self.rules["draw"] == "until" and not self.fits(hand[-1]) and self.can_draw():
            self.draw(seat, 1, "turn")
        return [*filter(self.fits, hand[-1:])]

    def play(self, seat, allowed):
        event, hand = self.expect("play", seat=seat), self.hands[seat]
        card, self.suit = event["card"], event["suit"]
        assert card in allowed
        hand.remove(card)
        self.pile.append(card)
        assert self.suit in ("SHDC" if rank_of(card) == 8 and hand else card[-1])
        must_call = len(hand) == 1 and self.rules["carte"] == "on"
        assert must_call or event["carte"] is False
        return card, must_call and not event["carte"]

    def window(self, seat):
        if self.comes("carte"):
            self.expect("carte", seat=seat)
        elif self.comes("catch"):
            assert self.expect("catch", target=seat)["seat"] != seat
            self.draw(seat, 2, "caught")

    def play_round(self):
        self.suit, seat, way, owed = self.pile[0][-1], self.after(self.dealer), 1, 0
        for turn in range(1, 501):
            counters = self.rules["stack"] == "on" and self.comes("play")
            if owed and not (counters and self.events[0]["seat"] == seat):
                self.draw(seat, owed, "penalty")
                seat, owed = self.after(seat, way), 0
            allowed = [c for c in self.hands[seat] if c[0] == "2"] if owed else self.may_play(seat)
            if not self.comes("play"):
                self.expect("pass", seat=seat)
                seat = self.after(seat, way)
                continue
            card, forgot = self.play(seat, allowed)
            owed += {"2S": 4}.get(card, 2 if card[0] == "2" else 0)
            if not self.hands[seat]:
                return self.draw(self.after(seat, way), owed, "penalty")
            if forgot and turn < 500:
                self.window(seat)
            reverse = self.rules["reverse"]
            if (card[0], reverse) == ("A", "ace") or (card, reverse) == ("AS", "spade-ace"):
                way = -way
            seat = self.after(self.after(seat, way) if card[0] == "J" else seat, way)
        return None

    def settle(self):
        self.score()
        return self.lowest(self.seats) if max(self.totals) >= self.rules["target"] else None


def runs_like(meld):
    """The real runs that these cards, in this order, can stand for."""
    runs = (
        [r + suit for r in RANKS[low : low + len(meld)]]
        for suit in "SHDC"
        for low in range(14 - len(meld))
    )
    return [run for run in runs if all(c in (r, "JOKER") for c, r in zip(meld, run, strict=True))]


def is_meld(meld):
    is_set = len(meld) <= 4 and len({card[:-1] for card in meld if card != "JOKER"}) == 1
    is_set = is_set and len(set(meld)) == len(meld)
    return len(meld) >= 3 and meld.count("JOKER") <= 1 and bool(is_set or runs_like(meld))


class Rami(Replay):
    size, two_packs_from = 7, 6

    def __init__(self, events):
        super().__init__(events)
        self.buybacks = [self.rules["buybacks"]] * len(self.seats)

    def worth(self, card):
        return 20 if card == "JOKER" else min(rank_of(card), 10)

    def lay(self, seat):
        event = self.expect("lay", seat=seat)
        number, meld = event["meld"], list(event["cards"])
        assert is_meld(meld)
        if number == len(self.melds):
            self.melds.append([])
        old = self.melds[number]
        if old:
            assert seat in self.melded
            assert len(meld) - len(old) in (1, 2)
            ends = meld[: len(old)], meld[-len(old) :]
            assert old in ends if runs_like(old) else Counter(old) < Counter(meld)
        for card in (Counter(meld) - Counter(old)).elements():
            self.hands[seat].remove(card)
        self.melds[number] = meld
        self.melded.add(seat)

    def swap(self, seat):
        event = self.expect("swap", seat=seat)
        meld, hand = self.melds[event["meld"]], self.hands[seat]
        assert seat in self.melded
        assert event["card"] == runs_like(meld)[0][meld.index("JOKER")]
        hand[hand.index(event["card"])] = "JOKER"
        meld[meld.index("JOKER")] = event["card"]

    def play_round(self):
        self.melds, self.melded, seat = [], set(), self.dealer
        for _ in range(500):
            seat = self.after(seat)
            hand, deposits, took = self.hands[seat], 0, self.comes("take")
            hand.append(card := self.pile.pop() if took else self.stock.pop(0))
            self.expect("take" if took else "draw", seat=seat, card=card)
            while self.comes("lay") or self.comes("swap"):
                deposits += self.comes("lay")
                (self.lay if self.comes("lay") else self.swap)(seat)
            assert deposits <= 1
            if not hand:
                return
            self.pile.append(self.expect("discard", seat=seat)["card"])
            hand.remove(self.pile[-1])
            twins = self.packs == 2 or (card == "JOKER" and self.rules["jokers"] == 2)
            assert not (took and hand and self.pile[-1] == card and not twins)
            if not hand or not self.stock:
                return

    def settle(self):
        before = max(self.totals[seat] for seat in self.playing)
        self.score()
        bust = [seat for seat in self.playing if self.totals[seat] >= self.rules["target"]]
        safe = [self.totals[seat] for seat in self.playing if seat not in bust]
        comeback = max(safe, default=before)
        for seat in sorted(bust, key=lambda seat: self.buybacks[seat] > 0):
            if self.buybacks[seat] and self.comes("buyback"):
                self.expect("buyback", seat=seat, total=comeback)
                self.totals[seat] = comeback
                self.buybacks[seat] -= 1
            else:
                self.expect("out", seat=seat)
                self.playing.remove(seat)
        return None if len(self.playing) > 1 else self.playing or self.lowest(bust)
