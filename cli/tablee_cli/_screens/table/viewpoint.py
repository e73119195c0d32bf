"""A snapshot of the table, with all that it takes to tell it to this reader."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from tablee_node.snapshots import Table
from tablee_protocol import Move, Player

from ..._text.translator import Translator
from ..._ui.screen import Navigator
from ..._wording.verdict import cheat_reason
from ...games import Board, Presenter, Wording
from ...games._lineup import Lineup
from ...games._narration import narrate_from
from ...games._plugin import FullPlugin, plugin_of


class Viewpoint(Struct, frozen=True):
    """One table as one reader sees it: the snapshot, its game's plugin, and the words for it.

    ``first`` is the game's first lineup. ``lineup`` is the present one, which ``words`` names: it
    follows from the seatings in the history that is shown.
    """

    table: Table
    plugin: FullPlugin
    words: Wording
    first: Lineup
    lineup: Lineup

    @classmethod
    def of(cls, shell: Navigator, table: Table) -> Self:
        plugin, first = plugin_of(table.game), Lineup.of(table.charter.players)
        lineup = first.after(table.shown.history)
        if table.seat is not None and not shell.session.unattended:
            reader = lineup.players[table.seat].key
            first, lineup = replace(first, reader=reader), replace(lineup, reader=reader)
        t = plugin.translator(shell.t)
        words = Wording(t, faces=table.shown.faces, notation=shell.notation)
        return cls(table, plugin, lineup.worded(words), first, lineup)

    @property
    def players(self) -> tuple[Player, ...]:
        """Who holds each seat now."""
        return self.lineup.players

    def lineup_at(self, place: int) -> Lineup:
        """The lineup just before that event of the history."""
        return self.first.after(self.table.shown.history[:place])

    def narrate(self, first: int, start: int, end: int | None = None) -> list[str]:
        """Tell ``history[start:end]``. The events from ``first`` on give the context."""
        events = self.table.shown.history[first:end]
        lineup = self.lineup_at(first)
        return narrate_from(lineup, self.presenter, self.words, events, start - first)

    @property
    def t(self) -> Translator:
        return self.words.t

    @property
    def presenter(self) -> Presenter[Any]:
        return self.plugin.presenter

    @property
    def board(self) -> Board:
        return self.presenter.board(self.words, self.table.shown.state)

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.table.charter.table, self.plugin.title(self.t))))

    @property
    def moves(self) -> Sequence[Move]:
        """Those that the reader is asked to choose among."""
        return self.table.view.moves if self.table.view else ()

    @property
    def buttons_keys(self) -> str:
        """The line of keys under ordinary buttons. A spectator cannot talk."""
        return self.t("console.keys.spectator" if self.table.seat is None else "console.keys.sheet")

    def names(self, seats: Sequence[int]) -> str:
        """For the middle of a sentence, the reader last."""
        others = [self.words.names[seat] for seat in seats if seat != self.table.seat]
        return self.t.join([*others, self.t("table.you")] if self.table.seat in seats else others)

    def people(self, seats: Sequence[int]) -> list[int]:
        """Those of the seats that are not characters."""
        return [seat for seat in seats if self.players[seat].runner is None]

    def waiting_for(self, seats: Sequence[int]) -> str:
        if [*seats] == [self.table.seat]:
            return self.t("table.awaiting_you")
        return self.t("table.awaiting", names=self.names(seats))

    def conviction(self) -> str:
        found = self.table.progress.conviction
        assert found
        reason = cheat_reason(self.t, found.reason)
        return self.t("table.cheated", name=self.words.names[found.seat], reason=reason)
