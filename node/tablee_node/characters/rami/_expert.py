"""The expert at Rami: it follows what the next player takes and leaves, and scores its moves."""

from pathlib import Path

from tablee_protocol import JOKER, Card, Drew, Move, Reseated, RoundDealt, View
from tablee_protocol.rami import Add, BuyBack, Discard, Discarded, Lay, RamiState, Swap, Take, Took

from .._bits import BIT, DECK, Bag, bag, mask, remainder
from .._history import this_round
from .._network import Network
from ._features import (
    ADD,
    DISCARD,
    DRAW,
    LAY,
    SWAP,
    TAKE,
    BustMargins,
    Candidate,
    RamiKnowledge,
    RamiOpponent,
    features,
)
from ._melding import Openings
from ._styles import face_up, going_out, melds_after, openings, picked_up, without

NETWORK = Network(Path(__file__).with_name("weights.json"))


def choose(view: View[RamiState]) -> Move:
    """The move that scores best."""
    if view.state.phase == "buyback":
        return BuyBack()
    if len(view.moves) == 1:
        return view.moves[0]
    if move := going_out(view):
        return move
    known, table = knowledge_of(view), openings(view.state.melds)
    return max(view.moves, key=lambda m: NETWORK.score(features(known, _candidate(view, table, m))))


def knowledge_of(view: View[RamiState]) -> RamiKnowledge:
    """What the seat whose turn it is can tell."""
    state = view.state
    others = [seat for seat in state.playing if seat != view.seat]
    ahead = state.seat_after(view.seat)
    in_hands = [view.faces[s] for hand in state.hands for s in hand if s in view.faces]
    seen = [*in_hands, *face_up(view)]
    unseen = remainder(state.packs, bag(seen))
    jokers = bag([JOKER] * (state.jokers * state.packs - seen.count(JOKER)))
    points_left = [state.target - state.totals[seat] for seat in others]
    return RamiKnowledge(
        seats=len(state.playing),
        packs=state.packs,
        unseen=Bag(unseen.faces | jokers.faces, unseen.twins | jokers.twins),
        stock=len(state.stock),
        turns=state.turns,
        melded=view.seat in state.melded,
        deposited=state.deposited,
        taken=BIT[state.taken] if state.taken else 0,
        next_player=RamiOpponent(
            size=len(state.hands[ahead]),
            melded=ahead in state.melded,
            picked_up=picked_up(view, ahead),
            passed_over=_passed_over(view, ahead),
        ),
        fewest_cards=min(len(state.hands[seat]) for seat in others),
        margins=BustMargins(
            points_left=state.target - state.totals[view.seat],
            least_points_left=min(points_left),
            most_points_left=max(points_left),
            buybacks=state.buybacks[view.seat],
            most_buybacks=max(state.buybacks[seat] for seat in others),
        ),
    )


def _passed_over(view: View[RamiState], seat: int) -> int:
    """The cards that the seat's present holder discarded, or left on the pile."""
    cards = upcard = 0
    for event in this_round(view.history):
        match event:
            case Discarded(card=card) | RoundDealt(upcard=Card() as card):
                upcard = BIT[card]
        if isinstance(event, Discarded | Drew) and event.seat == seat:
            cards |= upcard
        elif isinstance(event, Took) and event.seat == seat:
            cards &= ~upcard
        elif isinstance(event, Reseated) and seat in event.newcomers:
            cards = 0
    return cards & DECK


def _candidate(view: View[RamiState], table: Openings, move: Move) -> Candidate:
    match move:
        case Take():
            upcard = view.state.pile[-1]
            return Candidate(TAKE, BIT[upcard], bag((*view.hand, upcard)), table)
        case Discard(card):
            return Candidate(DISCARD, BIT[card], without(view.hand, (card,)), table)
        case Swap(card=card):
            hand = without((*view.hand, JOKER), (card,))
            return Candidate(SWAP, BIT[card], hand, openings(melds_after(view, move)))
        case Lay(cards) | Add(cards=cards):
            kind, hand = LAY if isinstance(move, Lay) else ADD, without(view.hand, cards)
            return Candidate(kind, mask(cards), hand, openings(melds_after(view, move)))
    return Candidate(DRAW, 0, bag(view.hand), table)
