"""A character for Le Huit: `tablee arena --bots examples.thrifty:thrifty,gaston --games 400`."""

from random import Random

from tablee_protocol import Move, View
from tablee_protocol.huit import HuitState, Play, points


def thrifty(view: View[HuitState], rng: Random) -> Move:
    """Sheds its costliest card, but saves its 8s, and stays in the suit that it holds most."""
    plays = [move for move in view.moves if isinstance(move, Play)]
    if not plays:
        return view.moves[0]  # Draw, pass, or call in the « Carte ! » window.

    def worth(play: Play) -> tuple[bool, int, bool, float]:
        suit = play.suit or play.card.suit
        length = sum(card.suit == suit for card in view.hand)
        return play.card.rank != 8, points(play.card) + 3 * length, play.carte, rng.random()

    return max(plays, key=worth)
