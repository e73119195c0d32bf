"""What Tricks brings beside its rules: a presenter, a policy for characters, and its texts."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import tablee_protocol as tp
from tablee_cli.games import Board, Plugin, Policy, Presenter, Spread, Traits, Wording

from .rules import TRICKS, Played, TricksState


class TricksPresenter(Presenter[TricksState]):
    """The trick and the trumps on the table, and a sentence for each card."""

    best = "highest"

    def board(self, words: Wording, state: TricksState) -> Board:
        trick = ", ".join(f"{words.name(p.seat)} {words.card(p.card)}" for p in state.trick)
        taken = ", ".join(
            f"{words.name(seat)} {state.takers.count(seat)}" for seat in dict.fromkeys(state.takers)
        )
        rows = {"trumps": state.trumps and words.suit(state.trumps), "taken": taken, "trick": trick}
        return Board(
            to_play=state.need.seats if isinstance(state.need, tp.Choose) else (),
            spreads=tuple(Spread(words.text(key), text) for key, text in rows.items() if text),
        )

    def sentence(self, words: Wording, event: tp.Event, earlier: Sequence[tp.Event]) -> str:
        assert isinstance(event, Played)
        return words.says("played", event.seat, card=words.the(event.card))

    def brief(self, words: Wording, event: tp.Event) -> tuple[int, str]:
        assert isinstance(event, Played)
        return event.seat, words.card(event.card)

    def question(self, words: Wording, view: tp.View[TricksState]) -> str:
        return words.text("follow" if view.state.trick else "lead")

    def describe(self, words: Wording, view: tp.View[TricksState], move: tp.Move) -> str:
        return words.text("play", card=words.the(move.shown()[0]))


class TricksPolicy(Policy[TricksState]):
    """Takes a trick as cheaply as it can, and otherwise throws its weakest card."""

    def choose(self, traits: Traits, view: tp.View[TricksState], rng: Random) -> tp.Move:
        state = view.state
        moves = sorted(view.moves, key=lambda move: state.strength(move.shown()[0], led=""))
        if not state.trick:
            return moves[-1] if traits.attacks else rng.choice(moves)
        return next((move for move in moves if _takes(state, move)), moves[0])

    def reason(self, view: tp.View[TricksState], move: tp.Move) -> str:
        if not view.state.trick:
            return ""
        return "takes" if _takes(view.state, move) else "weakest"


def _takes(state: TricksState, move: tp.Move) -> bool:
    led = state.trick[0].card.suit
    to_beat = max(state.strength(played.card, led) for played in state.trick)
    return state.strength(move.shown()[0], led) > to_beat


PLUGIN = Plugin(TRICKS, TricksPolicy(), presenter=TricksPresenter(), texts=Path(__file__).parent)
