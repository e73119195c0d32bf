"""Le Huit in the console: its registration, its presenter, its moves and its texts."""

from pathlib import Path

from tablee_node.characters.huit import HuitPolicy
from tablee_protocol.huit import HUIT

from .._plugin import FullPlugin
from .lesson import LESSON
from .moves import HuitInput
from .presenter import HuitExtras, HuitPresenter

PLUGIN = FullPlugin(
    HUIT,
    HuitPolicy(),
    presenter=HuitPresenter(),
    texts=Path(__file__).parent,
    move_input=HuitInput(),
    extras=HuitExtras(),
    lesson=LESSON,
)
