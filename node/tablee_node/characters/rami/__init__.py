"""How characters play Rami: their styles, the expert and the reasons for hints."""

from random import Random

from tablee_protocol import Move, View
from tablee_protocol.rami import RamiState

from ...character_policy import Policy, Traits
from . import _styles
from ._hints import HintReason, explain

__all__ = ["HintReason", "RamiPolicy"]


class RamiPolicy(Policy[RamiState]):
    """The way that characters play Rami."""

    def choose(self, traits: Traits, view: View[RamiState], rng: Random) -> Move:
        return _styles.choose(traits, view, rng)

    def best(self, view: View[RamiState], rng: Random) -> Move:
        from . import _expert  # It is slow to load, and the menu has no use for it.

        return _expert.choose(view)

    def reason(self, view: View[RamiState], move: Move) -> HintReason:
        return explain(view, move)
