"""Drivers for tests: a secretly dealt game in memory, and positions staged on the open dealer."""

import io
from random import Random

from msgspec.structs import replace

from tablee_protocol import (
    JOKER,
    Card,
    Charter,
    Choice,
    Choose,
    IllegalMoveError,
    OpenTable,
    Player,
    Referee,
    Seat,
    SigningKey,
    rami,
    verify,
    wire,
)
from tablee_protocol._log.entry import Body, Entry, sign
from tablee_protocol._log.file import HEADER
from tablee_protocol._referee.referee import progress_of
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI, Meld

GAMES = (HUIT, RAMI)
NAMES = ("Léa", "Max", "Zoé", "Noah", "Inès", "Théo", "Jade", "Émile")


def any_move(view, rng):
    return rng.choice(view.moves)


def eager(view, rng):
    """Sheds as many cards as it can and always buys back, so that rounds are short and busy."""

    def worth(move):
        if isinstance(move, rami.Discard):
            return 0
        return len(move.shown()) + isinstance(move, rami.BuyBack)

    best = max(map(worth, view.moves))
    return rng.choice([move for move in view.moves if worth(move) == best])


class Table:
    """Every seat round one referee, with the real cryptography. One seed gives one log.

    `run` plays honestly; `forge` and `forge_move` sign whatever a dishonest seat likes.
    """

    def __init__(self, game=HUIT, seats=2, rules=None, *, seed=0, character=eager, continues=None):
        self.rng = Random(seed)
        self.game, self.character = game, character
        self.keys = [SigningKey(self.rng.randbytes(32)) for _ in range(seats)]
        self.seeds = [self.rng.randbytes(32) for _ in range(seats)]
        self.charter = Charter(
            game=game.name,
            revision=game.revision,
            rules=game.settle(rules),
            players=tuple(
                Player(name, key.public, self.rng.randbytes(32))
                for name, key in zip(NAMES, self.keys, strict=False)
            ),
            continues=continues,
        )
        self.rounds = []
        self.referee = Referee(self.charter, [game], on_round=self.rounds.append)
        self.progress = progress_of(self.referee)
        self.seats = [
            Seat(self.referee, *secrets) for secrets in zip(self.keys, self.seeds, strict=True)
        ]
        self.log = self.referee.log_start
        self.entries = []

    @property
    def turn(self):
        """The first seat that owes an entry."""
        return self.referee.awaiting[0]

    def view(self, seat=None):
        return self.seats[self.turn if seat is None else seat].view()

    def send(self, entry):
        ruling = self.referee.add(entry)
        self.log += ruling.log
        if ruling.status in ("accepted", "evidence"):
            self.entries.append(entry)
        return ruling

    def step(self):
        """The first seat that owes an entry sends an honest one."""
        seat = self.seats[self.turn]
        ruling = self.send(seat.owed() or seat.play(self.character(seat.view(), self.rng)))
        assert ruling.status == "accepted", self.referee.conviction
        return ruling

    def run(self, until=None):
        """Play to the end, or until the condition holds for this table, which it must."""
        while self.referee.awaiting:
            if until and until(self):
                return self
            self.step()
        assert until is None, "the game ended before the condition held"
        return self

    def run_to(self, kind):
        return self.run(lambda table: table.referee.step_kind == kind)

    def context(self, seat):
        return self.progress.context(seat)

    def payload(self, seat):
        """What the seat would honestly publish in this step of the dealing."""
        return self.progress.step.payload(self.context(seat), self.seeds[seat])

    def forge(self, seat, payload, step=None):
        """A properly signed entry, for the open step or an earlier one."""
        step = self.referee.step if step is None else step
        body = Body(self.referee.id, step, self.referee.head_at(step), seat, payload)
        return sign(self.keys[seat], body)

    def forge_move(self, seat, move, slots=None):
        """A signed move, legal or not, with true shares for the slots that it shows."""
        if slots is None:
            view = self.view(seat)
            held = dict(zip(view.hand, view.state.hands[seat], strict=True))
            slots = tuple(held[card] for card in move.shown())
        choice = Choice(seat, move, slots)
        step = self.progress.step
        return self.forge(seat, step.payload_for(self.context(seat), self.seeds[seat], choice))

    def verdict(self, **options):
        return verify(io.BytesIO(self.log), [self.game], **options)


def judged(log, **options):
    return verify(io.BytesIO(log), GAMES, **options)


def records_of(log):
    """The encoded charter, then each entry."""
    return list(wire.read_records(io.BytesIO(log)))


def log_of(records):
    return HEADER + b"".join(map(wire.record, records))


def body_of(entry):
    return Entry.read(entry).body


def cards(text):
    return tuple(map(Card, text.split()))


class Position(OpenTable):
    """A round in progress with these cards, such as ``"8H 2S"``, and seat 0 to move.

    Cards that are not named are out of play. ``fields`` are set on the state as they are.
    """

    def __init__(self, game, hands, pile, stock="", *, rules=None, melds=(), **fields):
        super().__init__(game, len(hands), Random(0), rules)
        unused = dict(self._deck)

        def slots(text):
            found = []
            for card in cards(text):
                found.append(next(slot for slot, face in unused.items() if face == card))
                del unused[found[-1]]
            return tuple(found)

        held, face_up = tuple(map(slots, hands)), slots(pile)
        staged = {"need": Choose((fields.get("turn", 0),)), "turn": 0, "hands": held}
        staged |= {"pile": cards(pile), "stock": slots(stock)}
        if game is HUIT:
            staged["suit"] = cards(pile)[-1].suit
        else:
            laid = [dict(zip(cards(meld), slots(meld), strict=True)) for meld in melds]
            staged["melds"] = tuple(Meld(len(hands) - 1, cards(meld)) for meld in melds)
            staged["_joker_slots"] = tuple(meld.get(JOKER) for meld in laid)
            staged["_pile_slots"] = face_up
            face_up += tuple(slot for meld in laid for slot in meld.values())
        self._match.state = replace(self.state, **(staged | fields))
        self.awaiting = self.state.need.seats
        self._match.history.clear()
        self._match.faces = {slot: self._deck[slot] for slot in face_up}
        self._given = [{slot: self._deck[slot] for slot in hand} for hand in held]
        self._match._undealt = set(self.state.stock)

    def hand(self, seat):
        return " ".join(self.view(seat).hand)

    def offered(self):
        (seat,) = self.awaiting
        return set(self.view(seat).moves)

    def make(self, *moves):
        """Make each move in turn, checking that it was among those listed."""
        for move in moves:
            assert move in self.offered()
            self.play({self.awaiting[0]: move})
        return self

    def refusal(self, move, seat=None):
        """The rule that the move breaks, checking that it is not listed and changes nothing."""
        seat = self.awaiting[0] if seat is None else seat
        before = self.view(seat)
        moves = {other: self.view(other).moves[-1] for other in self.awaiting} | {seat: move}
        try:
            self.play(moves)
        except IllegalMoveError as error:
            assert move not in before.moves
            assert self.view(seat) == before
            return error.refusal.rule
        raise AssertionError(f"{move} was accepted")

    def events(self, kind):
        return [event for event in self.history if isinstance(event, kind)]
