"""A game with none of the usual habits: it emits no event, and its needs follow a script."""

from functools import partial

from msgspec.structs import replace

from tablee_protocol import (
    PACK,
    Choose,
    Deal,
    Game,
    Move,
    NewRound,
    Open,
    Opened,
    Option,
    Over,
    Shuffle,
    Shuffled,
    State,
)

SCRIPTS = {
    "usual": "round shuffle deal move open " * 2,
    "no move": "round shuffle deal open " * 3,
    "no deal": "round move open " * 2,
    "empty": "round open " * 3,
    "calls": "call round call open call round call open call",
    "first seat": "round shuffle give move open " * 2,
    "no round": "move",
}


class Nod(Move, frozen=True, tag="nod"):
    pass


class Scripted(State, frozen=True, kw_only=True):
    script: tuple[str, ...]

    def after(self, answer, emit):
        seats, (word, *rest) = tuple(range(len(self.hands))), self.script
        slots = answer.slots if isinstance(answer, Shuffled) else ()
        give = tuple((seat, (slot,)) for seat, slot in zip(seats, slots, strict=False))
        need = {
            "round": NewRound(seats),
            "shuffle": Shuffle(PACK[: len(seats) + 1]),
            "deal": Deal(give),
            "give": Deal(give[:1]),
            "move": Choose(seats),
            "call": Choose(seats, silence=Nod()),
            "open": Open(),
            "over": Over(seats),
        }[word]
        totals = tuple(total + isinstance(answer, Opened) for total in self.totals)
        return replace(self, need=need, totals=totals, script=tuple(rest))

    def moves(self, seat, hand):
        return [Nod()]

    def check(self, seat, move, hand):
        return None


def start(rules, standings):
    script = (*SCRIPTS[rules["script"]].split(), "over")
    seats = len(standings)
    return Scripted(need=Open(), hands=((),) * seats, totals=(0,) * seats, script=script).after(
        None, None
    )


revision = partial(
    Game,
    name="bare",
    seats=range(1, 100),
    moves=(Nod,),
    start=start,
    options=(Option("script", "usual", tuple(SCRIPTS)),),
)
FIRST, SECOND = revision(revision=1), revision(revision=2)
BOTH = [FIRST, SECOND]
