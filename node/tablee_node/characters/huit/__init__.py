"""How characters play Le Huit: their styles, their memory, the expert and the reasons for hints."""

from random import Random

from tablee_protocol import Move, View
from tablee_protocol.huit import HuitState

from ...policy import Policy, Traits
from . import _expert, _styles
from ._hints import Reason, explain
from ._memory import grudge

__all__ = ["HuitPolicy", "Reason", "grudge"]


class HuitPolicy(Policy[HuitState]):
    """The way that characters play Le Huit."""

    def choose(self, traits: Traits, view: View[HuitState], rng: Random) -> Move:
        return _styles.choose(traits, view, rng)

    def best(self, view: View[HuitState], rng: Random) -> Move:
        return _expert.choose(view, rng)

    def reason(self, view: View[HuitState], move: Move) -> Reason:
        return explain(view, move)
