"""Why a move is worth making, in terms that a player can check against the table."""

from typing import Literal, TypeAlias

from tablee_protocol import JOKER, Move, View, rami

from .._bits import BIT, bag, mask
from ._melding import near, plan
from ._styles import openings

HintReason: TypeAlias = Literal[
    "go-out",
    "best-odds",
    "take-joker",
    "take-fits",
    "take-promising",
    "take-cheap",
    "try-stock",
    "first-meld",
    "lighten",
    "win-joker",
    "hold-back",
    "useless-card",
    "costly-card",
    "least-useful",
    "buy-back",
]


def explain(view: View[rami.RamiState], move: Move) -> HintReason:
    """The most telling thing that is true of the move."""
    state, hand = view.state, mask(view.hand)
    match move:
        case rami.Take():
            upcard = state.pile[-1]
            if upcard == JOKER:
                return "take-joker"
            loose = plan(bag((*view.hand, upcard)), openings(state.melds)).loose
            if not loose.faces & BIT[upcard]:
                return "take-fits"
            if near(hand & ~BIT[upcard]) & BIT[upcard]:
                return "take-promising"
            return "take-cheap" if rami.points(upcard) <= 5 else "best-odds"
        case rami.Draw():
            return "try-stock"
        case rami.Swap():
            return "win-joker"
        case rami.Lay(cards) | rami.Add(cards=cards):
            if len(view.hand) - len(cards) <= 1:
                return "go-out"
            return "lighten" if view.seat in state.melded else "first-meld"
        case rami.Discard(card):
            if len(view.hand) == 1:
                return "go-out"
            if any(isinstance(other, rami.Lay | rami.Add) for other in view.moves):
                return "hold-back"
            if card != JOKER and not near(hand & ~BIT[card]) & BIT[card]:
                return "useless-card"
            return "costly-card" if rami.points(card) >= 8 else "least-useful"
    return "buy-back"
