"""The steps that each game asks for, from docs/specification.md.

Legality is `replay`'s job. Only one rule of each game is judged here, to follow a conviction at an
opening: `must-play` and `upcard-just-taken`.
"""

from contextlib import suppress
from typing import ClassVar

from tests.protocol.replay import RANKS, rank_of

from .stranger_rounds import Round, VoidError

PACK = [rank + suit for suit in "SHDC" for rank in RANKS]


class Game:
    def __init__(self, log, rules, sequel):
        self.log, self.rules, self.rounds, self.winners = log, rules, 0, None
        self.seatings, self.asked, seats = [], [], len(log.players)
        self.start(*(sequel[2:4] if sequel else ([0] * seats, [[]] * seats)))

    def start(self, totals, counts):
        self.totals, self.counts = list(totals), list(counts)
        self.playing, self.dealer, self.round = list(range(len(totals))), None, None

    def in_play(self):
        """The seats that are not out. Those ``asked`` to buy back are among them."""
        return self.playing + self.asked

    def can_start(self, totals, counts):
        return (
            len(totals) in self.seats
            and all(0 <= total < self.rules["target"] for total in totals)
            and all(each in self.lawful_counts() for each in counts)
        )

    def suits_the_charter(self):
        return (
            list(self.rules) == list(self.options)
            and all(self.rules[key] in values for key, values in self.options.items())
            and self.can_start(self.totals, self.counts)
        )

    def lowest(self, seats):
        return [seat for seat in seats if self.totals[seat] == min(self.totals[s] for s in seats)]

    def after(self, seat, way=1):
        later = [other for other in self.playing[::way] if other * way > seat * way]
        return (later or self.playing[::way])[0]

    def play_round(self, pack, size):
        last_dealer, scored = self.dealer, self.rounds
        while self.rounds == scored:
            self.dealer = last_dealer
            with suppress(VoidError):
                self.try_round(pack, size)

    def try_round(self, pack, size):
        self.round = Round(self.log, self.playing)
        lot = self.round.make_key()
        by_lot = self.playing[lot % len(self.playing)]
        self.dealer = by_lot if self.dealer is None else self.after(self.dealer)
        self.stock = self.round.shuffle(pack)
        self.hands = {seat: [self.stock.pop(0) for _ in range(size)] for seat in self.playing}
        self.pile = [self.stock.pop(0)]
        given = {slot: seat for seat, hand in self.hands.items() for slot in hand}
        self.round.deal(given | {self.pile[0]: None})
        self.turns()
        self.round.open()
        self.rounds += 1
        for seat, hand in self.hands.items():
            self.totals[seat] += sum(self.worth(self.round.faces[slot]) for slot in hand)

    def draw(self, seat, owed):
        while owed and (self.stock or self.pile[1:]):
            if not self.stock:
                self.stock = self.round.shuffle([self.round.faces[slot] for slot in self.pile[:-1]])
                del self.pile[:-1]
            drawn, self.stock = self.stock[:owed], self.stock[owed:]
            self.round.deal(dict.fromkeys(drawn, seat))
            self.hands[seat] += drawn
            owed -= len(drawn)

    def move(self, seat, *situation):
        """The seat's move. ``situation`` is what the game's `breaks` needs to judge it."""
        hand = [*self.hands[seat]]

        def refusal(move, slots, faces):
            name, *details = move
            shown = {"play": details[:1], "discard": details, "swap": details[1:]}.get(name, [])
            if name in ("lay", "add"):
                shown = details[name == "add"]
            if len(set(slots) & set(hand)) < len(slots) or [faces[s] for s in slots] != shown:
                return "not-held"
            others = [faces.get(slot) for slot in hand if slot not in slots]
            return self.breaks(name, shown, others, *situation)

        (((name, *details), slots),) = self.round.choose([seat], refusal)
        for slot in slots:
            self.hands[seat].remove(slot)
        return name, details, slots


class Huit(Game):
    seats = range(2, 9)
    options: ClassVar = {
        "draw": ("one", "until"),
        "stack": ("off", "on"),
        "reverse": ("none", "ace", "spade-ace"),
        "carte": ("on", "off"),
        "must_play": ("on", "off"),
        "target": range(1, 1001),
    }

    def lawful_counts(self):
        return [[]]

    def worth(self, card):
        return 50 if rank_of(card) == 8 else min(rank_of(card), 10)

    def run(self):
        while max(self.totals) < self.rules["target"]:
            self.play_round(PACK * (2 if len(self.totals) >= 7 else 1), 8)
        self.winners = self.lowest(self.playing)

    def breaks(self, name, shown, others, starts_turn, suit, top):
        """``others`` are the faces of the cards that stay in hand, with None for a hidden one."""
        ranks = (8, rank_of(top))
        could_play = any(c[-1] == suit or rank_of(c) in ranks for c in filter(None, others))
        obliged = starts_turn and could_play and self.rules["must_play"] == "on"
        return "must-play" if obliged and name != "play" else None

    def turns(self):
        seat, way, owed, turns = self.after(self.dealer), 1, 0, 0
        suit, drawer = self.round.faces[self.pile[0]][-1], None
        while turns < 500:
            top = self.round.faces[self.pile[-1]]
            name, details, slots = self.move(seat, not owed and seat != drawer, suit, top)
            drawer = seat if name == "draw" and not owed else None
            if name == "draw":
                self.draw(seat, owed or 1)
                seat, owed = self.after(seat, way) if owed else seat, 0
                continue
            turns += 1
            if name == "play":
                (card, named, said), left = details, len(self.hands[seat])
                suit = named or card[-1]
                self.pile += slots
                owed += 4 if card == "2S" else 2 * (card[0] == "2")
                if not left:
                    return self.draw(self.after(seat, way), owed)
                if turns == 500:
                    return None
                if left == 1 and self.rules["carte"] == "on" and not said:
                    calls = [move for move, _ in self.round.choose(self.playing)]
                    self.draw(seat, 2 * (["catch"] in calls and ["carte"] not in calls))
                if self.rules["reverse"] in (
                    card[0] == "A" and "ace",
                    card == "AS" and "spade-ace",
                ):
                    way = -way
                if card[0] == "J" or (owed and self.rules["stack"] == "off"):
                    seat = self.after(seat, way)
                    self.draw(seat, owed)
                    owed = 0
            seat = self.after(seat, way)
        return None


class Rami(Game):
    seats = range(2, 9)
    options: ClassVar = {"jokers": (1, 2), "buybacks": range(4), "target": range(1, 1001)}

    def lawful_counts(self):
        return [[], *([left] for left in range(self.rules["buybacks"] + 1))]

    def worth(self, card):
        return 20 if card == "JOKER" else min(rank_of(card), 10)

    def pack(self):
        return (PACK + ["JOKER"] * self.rules["jokers"]) * (2 if len(self.totals) >= 6 else 1)

    def run(self):
        target = self.rules["target"]
        left = [counts[0] if counts else self.rules["buybacks"] for counts in self.counts]
        while len(self.playing) > 1:
            before = max(self.totals[seat] for seat in self.playing)
            self.play_round(self.pack(), 7)
            bust = [seat for seat in self.playing if self.totals[seat] >= target]
            self.playing = [seat for seat in self.playing if seat not in bust]
            comeback = max((self.totals[seat] for seat in self.playing), default=before)
            self.asked = [seat for seat in bust if left[seat]]
            answers = self.round.choose(self.asked) if self.asked else []
            for seat, (move, _) in zip(self.asked, answers, strict=True):
                if move == ["buyback"]:
                    self.totals[seat], left[seat] = comeback, left[seat] - 1
                    self.counts[seat] = [left[seat]]
                    self.playing = sorted([*self.playing, seat])
            self.asked = []
        self.winners = self.playing or self.lowest(bust)

    def breaks(self, name, shown, others, taken):
        has_a_twin = self.pack().count(taken) > 1
        may_hold_the_twin = taken in others or (has_a_twin and None in others)
        returned = name == "discard" and shown == [taken] and others and not may_hold_the_twin
        return "upcard-just-taken" if returned else None

    def turns(self):
        seat, turns, melds, upcard, taken = self.after(self.dealer), 0, [], None, None
        while all(self.hands.values()):
            name, details, slots = self.move(seat, taken)
            if taken in [self.round.faces[slot] for slot in slots]:
                taken = None
            if name == "draw":
                self.draw(seat, 1)
            elif name == "take":
                upcard = self.pile.pop()
                self.hands[seat].append(upcard)
                taken = self.round.faces[upcard]
            elif name == "lay":
                melds.append([*slots])
            elif name == "add":
                melds[details[0]] += slots
            elif name == "swap":
                (joker,) = (slot for slot in melds[details[0]] if self.round.faces[slot] == "JOKER")
                melds[details[0]].remove(joker)
                self.hands[seat].append(joker)
                taken = "JOKER" if joker == upcard else taken
            else:
                self.pile += slots
                seat, turns, upcard, taken = self.after(seat), turns + 1, None, None
                if not self.stock or turns == 500:
                    return


GAMES = {"huit": Huit, "rami": Rami}
