"""What the screens of one running node share."""

from collections.abc import Callable
from dataclasses import dataclass

from tablee_node.commands import Command
from tablee_node.snapshots import Stage

from .._ui.feed import Feed
from .._ui.screen import Navigator


@dataclass
class Sitting:
    """A player's link to their node, and what outlasts each of its screens.

    Attributes:
        stage: the node's latest, or None before its first snapshot.
        by_rank: how the hand is sorted.
        hurried: the player is out, and has let the characters finish with no pause.
    """

    shell: Navigator
    feed: Feed
    send: Callable[[Command], None]
    log: Callable[[], bytes]
    solo: bool
    stage: Stage | None = None
    by_rank: bool = False
    hurried: bool = False

    def ring(self) -> None:
        if self.shell.session.settings.bell:
            self.shell.ring()
