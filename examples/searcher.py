"""A character that searches: `tablee arena --bots examples.searcher:searcher,random`."""

from collections import Counter
from random import Random

from tablee_protocol import Move, OpenTable, View
from tablee_protocol.huit import HUIT, HuitState


def searcher(view: View[HuitState], rng: Random, deals: int = 10) -> Move:
    """Tries each move on deals that fit what it has seen, and makes the one that does best."""
    if len(view.moves) == 1 or view.state.phase == "window":
        return view.moves[0]  # In the « Carte ! » window, that is to call or to catch.
    gain: Counter[Move] = Counter()
    for _ in range(deals):
        guess = OpenTable.from_view(HUIT, view, rng)
        for move in view.moves:
            table = guess.copy(rng)
            table.play({view.seat: move})
            while table.awaiting and table.state.totals == view.state.totals:
                table.play({seat: rng.choice(table.view(seat).moves) for seat in table.awaiting})
            totals = table.state.totals
            gain[move] += sum(totals) - len(totals) * totals[view.seat]
    return max(view.moves, key=lambda move: gain[move])
