"""Why a move is worth making, in terms that a player can check against the table."""

from typing import Literal, TypeAlias

from tablee_protocol import Move, View, huit

from ._memory import EIGHT, JACK, TWO, lacking, suits_kept

HintReason: TypeAlias = Literal[
    "go-out",
    "say-carte",
    "catch",
    "nothing-to-play",
    "save-card",
    "only-card",
    "counter",
    "block",
    "play-again",
    "attack",
    "reverse",
    "lacks-suit",
    "shed-eight",
    "long-suit",
    "keep-eight",
    "shed-points",
    "best-odds",
]


def explain(view: View[huit.HuitState], move: Move) -> HintReason:
    """The most telling thing that is true of the move."""
    match move:
        case huit.Play():
            return _play_reason(view, move)
        case huit.Carte():
            return "say-carte"
        case huit.Catch():
            return "catch"
    return "nothing-to-play" if len(view.moves) == 1 else "save-card"


def _play_reason(view: View[huit.HuitState], play: huit.Play) -> HintReason:
    state, card = view.state, play.card
    playable = {move.card for move in view.moves if isinstance(move, huit.Play)}
    if len(view.hand) == 1:
        return "go-out"
    if state.phase == "counter":
        return "counter"
    if len(playable) == 1 and card.rank != EIGHT:
        return "only-card"
    if card.rank in (TWO, JACK):
        if len(state.hands[state.next_seat()]) <= 2:
            return "block"
        return "play-again" if len(state.hands) == 2 and card.rank == JACK else "attack"
    if card in state.variants.reversers and len(state.hands) > 2:
        return "reverse"
    suit = play.suit or card.suit
    if suit in lacking(view.history, state.next_seat()):
        return "lacks-suit"
    kept = suits_kept(view.hand, card)
    if card.rank == EIGHT and any(other.rank != EIGHT for other in playable):
        return "shed-eight"
    if kept and kept.count(suit) == max(map(kept.count, kept)):
        return "long-suit"
    if card.rank != EIGHT and any(other.rank == EIGHT for other in playable):
        return "keep-eight"
    costliest = huit.points(card) == max(map(huit.points, playable))
    return "shed-points" if costliest and huit.points(card) >= 7 else "best-odds"
