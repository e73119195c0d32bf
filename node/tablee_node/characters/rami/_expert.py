"""The expert at Rami: it follows what the next player takes and leaves, and scores its options."""

from pathlib import Path

from tablee_protocol import JOKER, Card, Drew, Move, RoundDealt, View
from tablee_protocol.rami import Add, BuyBack, Discard, Discarded, Lay, RamiState, Swap, Take, Took

from .._bits import BIT, DECK, JOKERS, mask
from .._history import this_round
from .._network import Network
from ._features import (
    ADD,
    DISCARD,
    DRAW,
    LAY,
    SWAP,
    TAKE,
    Option,
    Rival,
    Sight,
    Stakes,
    describe,
)
from ._melding import Openings
from ._styles import face_up, going_out, melds_after, openings, picked_up, without

NETWORK = Network(Path(__file__).with_name("weights.json"))


def choose(view: View[RamiState]) -> Move:
    """The option that scores best."""
    if view.state.phase == "buyback":
        return BuyBack()
    if len(view.moves) == 1:
        return view.moves[0]
    if move := going_out(view):
        return move
    sight, table = look(view), openings(view.state.melds)
    return max(view.moves, key=lambda m: NETWORK.score(describe(sight, _option(view, table, m))))


def look(view: View[RamiState]) -> Sight:
    """What the seat whose turn it is can tell."""
    state = view.state
    others = [seat for seat in state.playing if seat != view.seat]
    ahead = state.seat_after(view.seat)
    in_hands = [view.faces[s] for hand in state.hands for s in hand if s in view.faces]
    on_table = [*state.pile, *(card for meld in state.melds for card in meld.cards)]
    jokers = mask([JOKER] * (state.jokers - (in_hands + on_table).count(JOKER)))
    rooms = [state.target - state.totals[seat] for seat in others]
    return Sight(
        seats=len(state.playing),
        live=DECK & ~face_up(view) & ~mask(in_hands) | jokers & JOKERS,
        stock=len(state.stock),
        turns=state.turns,
        melded=view.seat in state.melded,
        deposited=state.deposited,
        taken=BIT[state.taken] if state.taken else 0,
        ahead=Rival(
            size=len(state.hands[ahead]),
            melded=ahead in state.melded,
            known=picked_up(view, ahead),
            spurned=_spurned(view, ahead),
        ),
        fewest=min(len(state.hands[seat]) for seat in others),
        stakes=Stakes(
            room=state.target - state.totals[view.seat],
            least_room=min(rooms),
            most_room=max(rooms),
            buybacks=state.buybacks[view.seat],
            most_buybacks=max(state.buybacks[seat] for seat in others),
        ),
    )


def _spurned(view: View[RamiState], seat: int) -> int:
    """The cards that the seat discarded, or left on the pile."""
    cards = upcard = 0
    for event in this_round(view.history):
        match event:
            case Discarded(card=card) | RoundDealt(upcard=Card() as card):
                upcard = BIT[card]
        if isinstance(event, Discarded | Drew) and event.seat == seat:
            cards |= upcard
        elif isinstance(event, Took) and event.seat == seat:
            cards &= ~upcard
    return cards & DECK


def _option(view: View[RamiState], table: Openings, move: Move) -> Option:
    match move:
        case Take():
            upcard = view.state.pile[-1]
            return Option(TAKE, BIT[upcard], mask((*view.hand, upcard)), table)
        case Discard(card):
            return Option(DISCARD, BIT[card], without(view.hand, (card,)), table)
        case Swap(card=card):
            hand = without((*view.hand, JOKER), (card,))
            return Option(SWAP, BIT[card], hand, openings(melds_after(view, move)))
        case Lay(cards) | Add(cards=cards):
            kind, hand = LAY if isinstance(move, Lay) else ADD, without(view.hand, cards)
            return Option(kind, mask(cards), hand, openings(melds_after(view, move)))
    return Option(DRAW, 0, mask(view.hand), table)
