"""Rami in the console: its registration, its presenter, its moves and its texts."""

from pathlib import Path

from tablee_node.characters.rami import RamiPolicy
from tablee_protocol.rami import RAMI

from .._plugin import FullPlugin
from .lesson import LESSON
from .moves import RamiInput
from .presenter import RamiExtras, RamiPresenter

PLUGIN = FullPlugin(
    RAMI,
    RamiPolicy(),
    presenter=RamiPresenter(),
    texts=Path(__file__).parent,
    move_input=RamiInput(),
    extras=RamiExtras(),
    lesson=LESSON,
)
