"""How characters play Le Huit: their styles, their memory, the expert and the reasons for hints."""

from random import Random

from tablee_protocol import Move, View
from tablee_protocol.huit import HuitState

from ...character_policy import Policy, Traits
from . import _styles
from ._hints import HintReason, explain
from ._memory import grudge

__all__ = ["HintReason", "HuitPolicy", "grudge"]


class HuitPolicy(Policy[HuitState]):
    """The way that characters play Le Huit."""

    def choose(self, traits: Traits, view: View[HuitState], rng: Random) -> Move:
        return _styles.choose(traits, view, rng)

    def best(self, view: View[HuitState], rng: Random) -> Move:
        from . import _expert  # It is slow to load, and the menu has no use for it.

        return _expert.choose(view, rng)

    def reason(self, view: View[HuitState], move: Move) -> HintReason:
        return explain(view, move)
