"""The expert at Le Huit: it works out what each hidden card may be, and scores its moves."""

from pathlib import Path
from random import Random

from tablee_protocol import SUITS, Card, Drew, Move, Reseated, Reshuffled, RoundDealt, Slot, View
from tablee_protocol.huit import Carte, Catch, HuitState, Passed, Play, Played

from .._bits import BIT, DECK, SUIT, bag, mask, remainder
from .._history import this_round
from .._network import Network
from ._features import EIGHTS, HuitKnowledge, HuitOpponent, TableRules, features, playable_on
from ._memory import EIGHT, circling
from ._styles import announced, plain_plays

NETWORK = Network(Path(__file__).with_name("weights.json"))
_SUIT_CARDS: dict[str, int] = {suit: SUIT << 16 * index for index, suit in enumerate(SUITS)}


def choose(view: View[HuitState], rng: Random) -> Move:
    """The move that scores best."""
    state = view.state
    if state.phase == "window":
        return Carte() if state.turn == view.seat else Catch()
    plays = [announced(play, view) for play in plain_plays(view)]
    options = [*plays, *(move for move in view.moves if not isinstance(move, Play))]
    if len(options) == 1 or len(view.hand) == 1:
        return options[0]
    if circling(view.history):
        return rng.choice(plays)
    known = knowledge_of(view)

    def worth(move: Move) -> float:
        if not isinstance(move, Play):
            return NETWORK.score(features(known, 0, known.suit))
        suit = _SUIT_CARDS[move.suit or move.card.suit]
        return NETWORK.score(features(known, BIT[move.card], suit))

    return max(options, key=worth)


def knowledge_of(view: View[HuitState]) -> HuitKnowledge:
    """What the seat whose turn it is can tell."""
    state, variants = view.state, view.state.variants
    seats, unseen = len(state.hands), remainder(state.packs, bag((*view.hand, *state.pile)))
    may_be, named = _deduce(view)
    others = [seat for seat in range(seats) if seat != view.seat]

    def opponent(steps: int) -> HuitOpponent:
        seat = state.next_seat(steps)
        # A player who kept a playable card can leave a deduction with nothing in it.
        deduced = (may_be[seat].get(slot, DECK) & unseen.faces for slot in state.hands[seat])
        cards = [faces or unseen.faces for faces in deduced]
        return HuitOpponent(cards, unseen.twins, named[seat], state.totals[seat])

    return HuitKnowledge(
        rules=TableRules(
            seats=seats,
            packs=state.packs,
            draw_until=variants.draw_until,
            stack=variants.stack,
            must_play=variants.must_play,
            reversers=mask(variants.reversers) if seats > 2 else 0,
            target=variants.target,
        ),
        hand=bag(view.hand),
        total=state.totals[view.seat],
        unseen=unseen,
        top=BIT[state.pile[-1]],
        suit=_SUIT_CARDS[state.suit],
        stock=len(state.stock),
        owed=state.owed,
        drawn=state.phase == "drawn",
        next_player=opponent(1),
        after_next=opponent(2 if seats > 2 else 1),
        previous=opponent(-1),
        fewest_cards=min(len(state.hands[seat]) for seat in others),
        lowest_total=min(state.totals[seat] for seat in others),
        highest_total=max(state.totals[seat] for seat in others),
    )


def _deduce(view: View[HuitState]) -> tuple[list[dict[Slot, int]], list[int]]:
    """By seat: what each card that it received may be, and the suit that its last 8 named."""
    may_be: list[dict[Slot, int]] = [{} for _ in view.state.hands]
    named = [0] * len(view.state.hands)
    pile: list[Card] = []
    pool, playable = DECK, 0
    # Where drawing is a choice, a draw is no reason to think that an 8 is missing.
    kept_back = 0 if view.state.variants.must_play else EIGHTS

    def exclude(seat: int, cards: int) -> None:
        may_be[seat] = {slot: possible & ~cards for slot, possible in may_be[seat].items()}

    for event in this_round(view.history):
        match event:
            case Played(seat, card, suit):
                pile.append(card)
                playable = playable_on(BIT[card], _SUIT_CARDS[suit])
                if card.rank == EIGHT:
                    named[seat] = _SUIT_CARDS[suit]
            case Drew(seat, slot, why):
                if why == "turn":
                    exclude(seat, playable & ~kept_back)
                    named[seat] = 0
                may_be[seat][slot] = pool
            case Passed(seat):
                exclude(seat, playable & ~EIGHTS)
            case Reshuffled():
                stock, pile = bag(pile[:-1]), pile[-1:]
                pool = stock.faces
                for seat in range(len(may_be)):
                    exclude(seat, ~remainder(view.state.packs, stock).faces)
            case Reseated():
                for seat in event.newcomers:  # They have new cards.
                    may_be[seat], named[seat] = {}, 0
            case RoundDealt(hands=hands, upcard=Card() as upcard):
                may_be = [dict.fromkeys(hand or (), DECK) for hand in hands]
                pile = [upcard]
                playable = playable_on(BIT[upcard], _SUIT_CARDS[upcard.suit])
    return may_be, named
