"""The numbers, or features, by which the expert's network judges a move at Le Huit.

Sets of cards are as in `_bits`. This is plain integer code, which scripts/tuning compiles too.
The weights depend on the order and the scale of every feature. Counts of unseen cards are for
each pack, so that two packs stay on the scale of one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .._bits import (
    ACES,
    SUIT,
    Bag,
    all_pips,
    count,
    less,
    paired,
    pips_among,
    same_rank,
    same_suit,
    size,
)

TWOS, EIGHTS, JACKS = ACES << 1, ACES << 7, ACES << 10
SPADE_TWO = 1 << 1
ATTACKS = TWOS | JACKS


class HuitOpponent(NamedTuple):
    """What can be told of an opponent.

    ``cards`` holds, for each card in that hand, the set of cards that it may be. The ``twins`` are
    unseen twice, and so twice as likely. ``named_suit`` is the suit that the opponent's last 8
    asked for.
    """

    cards: Sequence[int]
    twins: int
    named_suit: int
    total: int


class TableRules(NamedTuple):
    """The numbers of seats and packs, and the variants, which stay the same for a whole game."""

    seats: int
    packs: int
    draw_until: bool
    stack: bool
    must_play: bool
    reversers: int
    target: int


class HuitKnowledge(NamedTuple):
    """What a seat knows when it must move.

    Attributes:
        unseen: the cards that are neither in its hand nor on the pile.
        owed: how many cards it must draw unless it counters.
        drawn: it has drawn in this turn.
        fewest_cards, lowest_total, highest_total: among all of its opponents.
    """

    rules: TableRules
    hand: Bag
    total: int
    unseen: Bag
    top: int
    suit: int
    stock: int
    owed: int
    drawn: bool
    next_player: HuitOpponent
    after_next: HuitOpponent
    previous: HuitOpponent
    fewest_cards: int
    lowest_total: int
    highest_total: int


def playable_on(top: int, suit: int) -> int:
    """The cards that can be played."""
    return suit | same_rank(top) | EIGHTS


def hand_points(cards: Bag) -> int:
    return all_pips(cards) + 42 * count(cards, EIGHTS)


def chance_to_hold(opponent: HuitOpponent, cards: int) -> float:
    """The chance that the opponent holds one of these, taking its cards as independent."""
    none = 1.0
    for possible in opponent.cards:
        twins = possible & opponent.twins
        hits = (possible & cards).bit_count() + (twins & cards).bit_count()
        none *= 1 - hits / (possible.bit_count() + twins.bit_count())
    return 1 - none


def cards_left_after_attacks(hand: int, playable: int) -> int:
    """With two players: the fewest cards left once every 2 and jack that can follow is played."""
    fewest_cards = hand.bit_count()
    paths = [(hand, playable)]
    while len(paths) and fewest_cards:
        held, allowed = paths.pop()
        if held & allowed:
            fewest_cards = min(fewest_cards, held.bit_count() - 1)
        attacks = held & allowed & ATTACKS
        while attacks:
            card = attacks & -attacks
            attacks ^= card
            paths.append((held ^ card, playable_on(card, same_suit(card))))
    return fewest_cards


def features(known: HuitKnowledge, card: int, suit: int) -> list[float]:
    """The features of playing the card and asking for the suit. No card means a draw or a pass."""
    rest = less(known.hand, card)
    return (
        _game_features(known, rest)
        + _hand_features(known, rest, card, suit)
        + _reply_features(known, rest, card, suit)
    )


def _game_features(known: HuitKnowledge, rest: Bag) -> list[float]:
    """The rules, the stock and the totals. ``rest`` is the hand that the move would leave."""
    rules, points_left = known.rules, known.rules.target - known.total
    return [
        min(rules.seats, 6) / 4,  # The network was tuned at tables of up to six.
        rules.seats == 2,
        rules.draw_until,
        rules.stack,
        rules.must_play,
        min(known.stock, 20) / 20,
        known.owed / 4,
        known.drawn,
        1 / known.fewest_cards,  # How near an opponent is to going out.
        min(points_left, 100) / 100,
        min(rules.target - known.highest_total, 100) / 100,  # How near the game's end is.
        # The lead over the best opponent.
        max(-1.0, min(1.0, (known.lowest_total - known.total) / 80)),
        # How far the next player is behind the best opponent.
        max(-1.0, min(1.0, (known.next_player.total - known.lowest_total) / 80)),
        # The share of the points left that this hand would cost.
        min(hand_points(rest) / points_left, 1.5),
    ]


def _hand_features(known: HuitKnowledge, rest: Bag, card: int, suit: int) -> list[float]:
    """The card played, and the hand that it leaves. ``plain`` cards are those other than 8s."""
    plain, held = rest.faces & ~EIGHTS, size(rest)
    eights, attacks = count(rest, EIGHTS), rest.faces & ATTACKS
    longest_suit, in_lacked_suits = 0, 0.0
    for shift in range(0, 64, 16):
        length = count(rest, plain & SUIT << shift)
        longest_suit = max(longest_suit, length)
        if length:
            in_lacked_suits += length * (
                1 - chance_to_hold(known.next_player, SUIT << shift & ~EIGHTS)
            )
    return [
        card == 0,  # A draw or a pass.
        card & EIGHTS != 0,
        card & TWOS != 0,
        card == SPADE_TWO,
        card & JACKS != 0,
        card & known.rules.reversers != 0,
        suit != known.suit,  # The move changes the suit.
        min(held, 16) / 8,
        1 / max(held, 1),
        held == 2,
        min(pips_among(rest, plain), 100) / 40,  # The points in hand, 8s aside.
        eights,
        eights > 0,
        1 / (1 + count(rest, plain & ~ATTACKS)),  # How few ordinary cards are left.
        count(rest, TWOS),
        rest.faces & SPADE_TWO != 0,
        count(rest, JACKS),
        count(rest, known.rules.reversers),
        (same_suit(plain) & ACES).bit_count() / 4,  # How many suits are left.
        min(longest_suit, 6) / 4,
        # The cards that can change suit by their rank.
        min(count(rest, plain & paired(plain)), 8) / 4,
        # The ordinary cards that could follow one's own attack.
        count(rest, plain & ~ATTACKS & same_suit(attacks)) / 4,
        min(count(rest, plain & suit), 6) / 3,  # The cards left in the suit asked.
        plain & suit != 0,
        count(rest, attacks & suit),
        count(rest, plain & same_rank(card)),  # The cards left of the rank played.
        # The share of the hand in suits that the next player lacks.
        in_lacked_suits / max(held - eights, 1),
    ]


def _reply_features(known: HuitKnowledge, rest: Bag, card: int, suit: int) -> list[float]:
    """What the others can do in reply. The ``follower`` is whoever would play next."""
    two_players = known.rules.seats == 2
    follower, other = known.next_player, known.previous
    if card & ATTACKS:
        follower = known.after_next
    elif card & known.rules.reversers:
        follower, other = known.previous, known.next_player
    plays_again = two_players and card & ATTACKS != 0
    playable = playable_on(card or known.top, suit)
    plain, unseen = rest.faces & ~EIGHTS, known.unseen.faces & ~EIGHTS
    answerable = same_suit(plain) | same_rank(plain)
    replies = 0
    for possible in follower.cards:
        replies |= possible & playable & unseen
    can_play = chance_to_hold(follower, playable)
    left_after_attacks = (
        cards_left_after_attacks(rest.faces, playable) if plays_again else size(rest)
    )
    return [
        plays_again,
        plays_again and rest.faces & playable == 0,  # No card can follow the attack.
        plays_again and plain & playable == 0,  # At most an 8 can follow it.
        min(left_after_attacks, 16) / 8,
        left_after_attacks == 0,
        left_after_attacks == 1,
        1 / len(known.next_player.cards),
        min(len(known.next_player.cards), 16) / 8,
        1 / len(follower.cards),
        1 / len(other.cards),
        can_play,
        # The follower may go out at once.
        can_play * (len(follower.cards) == 1 and not plays_again),
        chance_to_hold(follower, suit & unseen),  # The follower has the suit.
        # The follower can change the suit by rank.
        chance_to_hold(follower, playable & unseen & ~suit),
        chance_to_hold(follower, EIGHTS),
        chance_to_hold(follower, playable & TWOS),
        chance_to_hold(follower, playable & JACKS),
        chance_to_hold(known.next_player, TWOS),  # The next player can counter a 2.
        chance_to_hold(known.next_player, playable & SPADE_TWO),
        chance_to_hold(known.after_next, suit & unseen),
        chance_to_hold(other, suit & unseen),
        chance_to_hold(other, playable & ATTACKS),  # The other neighbour can attack.
        follower.named_suit == suit,
        other.named_suit == suit,
        # How much of the suit is unseen.
        count(known.unseen, unseen & suit) / (8 * known.rules.packs),
        count(known.unseen, EIGHTS) / (4 * known.rules.packs),
        # The share of the unseen cards that this hand can follow.
        count(known.unseen, unseen & answerable) / max(count(known.unseen, unseen), 1),
        # The same, among the follower's possible replies.
        count(known.unseen, replies & answerable) / max(count(known.unseen, replies), 1),
    ]
