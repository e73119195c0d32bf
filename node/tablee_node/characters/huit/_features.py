"""Le Huit: an option, told in numbers. Plain integer code, which scripts/tune.py compiles too."""

from collections.abc import Sequence
from typing import NamedTuple

from .._bits import ACES, SUIT, paired, pips, same_rank, same_suit

TWOS, EIGHTS, JACKS = ACES << 1, ACES << 7, ACES << 10
SPADE_TWO = 1 << 1
ATTACKS = TWOS | JACKS


class Rival(NamedTuple):
    """``cards`` holds, for each card in that hand, what it may be; ``named``, its last 8's suit."""

    cards: Sequence[int]
    named: int
    total: int


class House(NamedTuple):
    """What holds for a whole game."""

    seats: int
    draw_until: bool
    stack: bool
    must_play: bool
    reversers: int
    target: int


class Sight(NamedTuple):
    """What a seat knows. ``fewest``, ``lowest`` and ``highest`` are over all its opponents."""

    house: House
    hand: int
    total: int
    unseen: int
    top: int
    suit: int
    stock: int
    owed: int
    drawn: bool
    ahead: Rival
    second: Rival
    behind: Rival
    fewest: int
    lowest: int
    highest: int


def following(top: int, suit: int) -> int:
    """The cards that can be played."""
    return suit | same_rank(top) | EIGHTS


def cost(cards: int) -> int:
    return pips(cards) + 42 * (cards & EIGHTS).bit_count()


def holds(rival: Rival, cards: int) -> float:
    """The chance that the rival holds one of these, taking its cards as independent."""
    none = 1.0
    for possible in rival.cards:
        none *= 1 - (possible & cards).bit_count() / possible.bit_count()
    return 1 - none


def left_after_streak(hand: int, playable: int) -> int:
    """With two players: the fewest cards left once every 2 and jack that can follow is played."""
    fewest = hand.bit_count()
    paths = [(hand, playable)]
    while len(paths) and fewest:
        held, allowed = paths.pop()
        if held & allowed:
            fewest = min(fewest, held.bit_count() - 1)
        attacks = held & allowed & ATTACKS
        while attacks:
            card = attacks & -attacks
            attacks ^= card
            paths.append((held ^ card, following(card, same_suit(card))))
    return fewest


def describe(sight: Sight, card: int, suit: int) -> list[float]:
    """Playing the card and asking for the suit; with no card, drawing or passing."""
    rest = sight.hand & ~card
    return (
        _situation(sight, rest) + _hand(sight, rest, card, suit) + _answers(sight, rest, card, suit)
    )


def _situation(sight: Sight, rest: int) -> list[float]:
    house, room = sight.house, sight.house.target - sight.total
    return [
        house.seats / 4,
        house.seats == 2,
        house.draw_until,
        house.stack,
        house.must_play,
        min(sight.stock, 20) / 20,
        sight.owed / 4,
        sight.drawn,
        1 / sight.fewest,
        min(room, 100) / 100,
        min(house.target - sight.highest, 100) / 100,
        max(-1.0, min(1.0, (sight.lowest - sight.total) / 80)),
        max(-1.0, min(1.0, (sight.ahead.total - sight.lowest) / 80)),
        min(cost(rest) / room, 1.5),
    ]


def _hand(sight: Sight, rest: int, card: int, suit: int) -> list[float]:
    plain, size = rest & ~EIGHTS, rest.bit_count()
    eights, attacks = (rest & EIGHTS).bit_count(), rest & ATTACKS
    longest, lacked = 0, 0.0
    for shift in range(0, 64, 16):
        length = (plain & SUIT << shift).bit_count()
        longest = max(longest, length)
        if length:
            lacked += length * (1 - holds(sight.ahead, SUIT << shift & ~EIGHTS))
    return [
        card == 0,
        card & EIGHTS != 0,
        card & TWOS != 0,
        card == SPADE_TWO,
        card & JACKS != 0,
        card & sight.house.reversers != 0,
        suit != sight.suit,
        min(size, 16) / 8,
        1 / max(size, 1),
        size == 2,
        min(pips(plain), 100) / 40,
        eights,
        eights > 0,
        1 / (1 + (plain & ~ATTACKS).bit_count()),
        (rest & TWOS).bit_count(),
        rest & SPADE_TWO != 0,
        (rest & JACKS).bit_count(),
        (rest & sight.house.reversers).bit_count(),
        (same_suit(plain) & ACES).bit_count() / 4,
        min(longest, 6) / 4,
        min((plain & paired(plain)).bit_count(), 8) / 4,
        (plain & ~ATTACKS & same_suit(attacks)).bit_count() / 4,
        min((plain & suit).bit_count(), 6) / 3,
        plain & suit != 0,
        (attacks & suit).bit_count(),
        (plain & same_rank(card)).bit_count(),
        lacked / max(plain.bit_count(), 1),
    ]


def _answers(sight: Sight, rest: int, card: int, suit: int) -> list[float]:
    """What the others can do about it."""
    duel = sight.house.seats == 2
    follower, other = sight.ahead, sight.behind
    if card & ATTACKS:
        follower = sight.second
    elif card & sight.house.reversers:
        follower, other = sight.behind, sight.ahead
    again = duel and card & ATTACKS != 0
    playable = following(card or sight.top, suit)
    plain, unseen = rest & ~EIGHTS, sight.unseen & ~EIGHTS
    covered = same_suit(plain) | same_rank(plain)
    replies = 0
    for possible in follower.cards:
        replies |= possible & playable & unseen
    can_play = holds(follower, playable)
    streak = left_after_streak(rest, playable) if again else rest.bit_count()
    return [
        again,
        again and rest & playable == 0,
        again and plain & playable == 0,
        min(streak, 16) / 8,
        streak == 0,
        streak == 1,
        1 / len(sight.ahead.cards),
        min(len(sight.ahead.cards), 16) / 8,
        1 / len(follower.cards),
        1 / len(other.cards),
        can_play,
        can_play * (len(follower.cards) == 1 and not again),
        holds(follower, suit & unseen),
        holds(follower, playable & unseen & ~suit),
        holds(follower, EIGHTS),
        holds(follower, playable & TWOS),
        holds(follower, playable & JACKS),
        holds(sight.ahead, TWOS),
        holds(sight.ahead, playable & SPADE_TWO),
        holds(sight.second, suit & unseen),
        holds(other, suit & unseen),
        holds(other, playable & ATTACKS),
        follower.named == suit,
        other.named == suit,
        (unseen & suit).bit_count() / 8,
        (sight.unseen & EIGHTS).bit_count() / 4,
        (unseen & covered).bit_count() / max(unseen.bit_count(), 1),
        (replies & covered).bit_count() / max(replies.bit_count(), 1),
    ]
