"""What a hand is worth, given the melds on the table. Plain integer code, as in `_bits`."""

from typing import NamedTuple

from .._bits import ACES, DECK, JOKERS, SUIT, Bag, paired, pips, ranks, same_rank


class Openings(NamedTuple):
    """The cards that the table's melds can take.

    They go ``above`` or ``below`` a run, complete ``sets``, or ``free`` a joker. ``wild`` counts
    the melds that have room for a joker.
    """

    above: int
    below: int
    sets: int
    free: int
    wild: int


class Plan(NamedTuple):
    """A way to get rid of a hand: the cards that it leaves ``loose``, and how many deposits."""

    loose: Bag
    melds: int
    additions: int


def with_meld(table: Openings, cards: int, place: int) -> Openings:
    """The openings with one more meld. In a run, ``place`` is the card that a joker stands for."""
    above, below, sets, free, wild = table
    wild_room = 0 if cards & JOKERS else 1
    if ranks(cards).bit_count() > 1:
        run = cards & DECK | place
        up, down = run << 1 & DECK & ~run, run >> 1 & DECK & ~run
        return Openings(above | up, below | down, sets, free | place, wild + wild_room)
    if cards.bit_count() == 3:
        return Openings(above, below, sets | same_rank(cards) & ~cards, free, wild + wild_room)
    return table


def fitting(table: Openings) -> int:
    """The cards that can go on the table at once."""
    return table.above | table.below | table.sets | table.free


def completing(cards: int) -> int:
    """The other cards that make a meld with two of these."""
    cards &= DECK
    up, down = cards << 1, cards >> 1
    return (up & up << 1 | down & down >> 1 | up & down | paired(cards)) & DECK & ~cards


def near(cards: int) -> int:
    """The cards that could share a meld of three with one of these."""
    cards &= DECK
    return (cards << 1 | cards << 2 | cards >> 1 | cards >> 2 | same_rank(cards)) & DECK


def waiting_on(cards: int, wanted: int) -> int:
    """Those of the cards that make a meld with another of them and a wanted card."""
    cards &= DECK
    touching = cards & cards >> 1 & (wanted << 1 | wanted >> 2)
    gapped = cards & cards >> 2 & wanted >> 1
    pairs = cards & paired(cards) & same_rank(wanted)
    return touching | touching << 1 | gapped | gapped << 2 | pairs


def in_runs(cards: int) -> int:
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


def in_sets(cards: int) -> int:
    a, b, c, d = cards, cards >> 16, cards >> 32, cards >> 48
    return cards & ((a & b & (c | d) | c & d & (a | b)) & SUIT) * ACES


def plan(hand: Bag, table: Openings) -> Plan:
    """No meld holds twins, so one card of each face is placed first, then the twins."""
    first = _plan_faces(hand.faces, table)
    if not hand.twins:
        return first
    faces, loose = hand.faces & DECK, first.loose.faces
    # Where a card is in no meld of the hand, it has taken whatever place the table had for it.
    vacant = ~hand.twins | in_runs(faces) | in_sets(faces)
    above, below, sets, free, wild = table
    table = Openings(above & vacant, below & vacant, sets & vacant, free & vacant, wild)
    second = _plan_faces(loose | hand.twins, table)
    left, both_loose = second.loose.faces, loose & hand.twins
    return Plan(
        Bag(left | both_loose, left & both_loose),
        first.melds + second.melds,
        first.additions + second.additions,
    )


def _plan_faces(hand: int, table: Openings) -> Plan:
    """The better of taking runs first and taking sets first; jokers go where they save most."""
    cards, jokers = hand & DECK, (hand & JOKERS).bit_count()
    runs, sets = in_runs(cards), in_sets(cards)
    best = _plan(cards, runs, in_sets(cards & ~runs), jokers, table)
    if runs & sets:
        other = _plan(cards, in_runs(cards & ~sets), sets, jokers, table)
        if _burden(other.loose.faces) < _burden(best.loose.faces):
            return other
    return best


def _burden(loose: int) -> int:
    return 100 * loose.bit_count() + pips(loose)


def _plan(cards: int, runs: int, sets: int, jokers: int, table: Openings) -> Plan:
    melds = (runs & ~(runs << 1)).bit_count() + ranks(sets).bit_count()
    rest = cards & ~runs & ~sets
    for _ in range(jokers):
        best, holes = rest, completing(rest)
        while holes:
            hole = holes & -holes
            holes ^= hole
            left = rest & ~(in_runs(rest | hole) or in_sets(rest | hole))
            if _burden(left & ~_added(left, table)) < _burden(best & ~_added(best, table)):
                best = left
        melds += best != rest
        rest = best
    additions = (rest & (table.above | table.below | table.sets) & ~table.free).bit_count()
    return Plan(Bag(rest & ~_added(rest, table), 0), melds, additions)


def _added(cards: int, table: Openings) -> int:
    """Those that the table takes, alone or behind a neighbour."""
    seconds = (cards & table.above) << 1 | (cards & table.below) >> 1
    return cards & (fitting(table) | seconds)
