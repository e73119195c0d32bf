"""What a package may add to a bare `tablee_protocol.Game`: docs/games.md is the walk-through.

The names of ``__all__`` are public. Le Huit and Rami, in the folders beside, are registered in the
same way, but also use the private modules.
"""

from tablee_node.character_policy import Policy, Traits

from ._plugin import Plugin
from ._presenter import Board, Presenter, Spread
from ._wording import Wording

__all__ = ["Board", "Plugin", "Policy", "Presenter", "Spread", "Traits", "Wording"]
