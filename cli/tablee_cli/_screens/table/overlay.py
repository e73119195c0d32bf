"""How a shared keyboard or a lesson changes the round's screen and the score sheet."""

from collections.abc import Sequence

from tablee_node.snapshots import Table

from ..._ui.focus import Cursor, Focus
from ..._ui.page import Action, Page


class Overlay:
    """What a screen is given to amend what it would do. This one amends nothing."""

    def take(self, table: Table, cursor: Cursor) -> Table:
        """Follow a new snapshot, and return the one that the screen is to show."""
        return table

    def page(self, usual: Page, table: Table, focus: Focus) -> Page:
        return usual

    def commands(self, usual: Sequence[Action]) -> Sequence[Action]:
        return usual

    def busy(self, *, usual: bool) -> bool:
        return usual

    def way_out(self) -> Action | None:
        """During a round, what Esc or an empty line does instead of the usual."""
        return None
