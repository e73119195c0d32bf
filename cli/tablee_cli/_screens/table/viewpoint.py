"""A snapshot of the table, with all that it takes to tell it to this reader."""

from collections.abc import Sequence
from random import Random
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from tablee_node import characters
from tablee_node.names import clean
from tablee_node.snapshots import Onlooker, Table
from tablee_protocol import Move, Player

from ..._text.translator import Translator
from ..._ui.screen import Navigator
from ..._wording.lineup import Lineup
from ..._wording.narration import narrate_from
from ..._wording.verdict import cheat_reason
from ...games import Board, Presenter, Wording
from ...games._plugin import FullPlugin, plugin_of


class Viewpoint(Struct, frozen=True):
    """One table as one reader sees it: the snapshot, its game's plugin, and the words for it.

    ``first`` is the game's first lineup. ``lineup`` is the present one, which ``words`` names: it
    follows from the seatings in the history that is shown. ``addresses_reader`` is false where
    nobody is there to be called "you".
    """

    table: Table
    plugin: FullPlugin
    words: Wording
    first: Lineup
    lineup: Lineup
    addresses_reader: bool = True

    @classmethod
    def of(cls, shell: Navigator, table: Table) -> Self:
        plugin, first = plugin_of(table.game), Lineup.of(table.charter.players)
        lineup = first.after(table.shown.history)
        if table.seat is not None and not shell.session.unattended:
            reader = lineup.players[table.seat].key
            first, lineup = replace(first, reader=reader), replace(lineup, reader=reader)
        t = plugin.translator(shell.t)
        words = Wording(t, faces=table.shown.faces, notation=shell.notation)
        return cls(table, plugin, lineup.worded(words), first, lineup, not shell.session.unattended)

    @property
    def players(self) -> tuple[Player, ...]:
        """Who holds each seat now."""
        return self.lineup.players

    @property
    def in_play(self) -> list[int]:
        """The seats that are not out of the game."""
        state = self.table.shown.state
        return [seat for seat in range(len(self.players)) if state.standing(seat) is not None]

    @property
    def characters_in_play(self) -> list[int]:
        return [seat for seat in self.in_play if self.players[seat].runner is not None]

    @property
    def has_room(self) -> bool:
        """Whether the game could take one more seat."""
        return len(self.in_play) + 1 in self.table.game.seats

    @property
    def waiting(self) -> list[Onlooker]:
        """The others who ask for a seat."""
        return [person for person in self.table.company.onlookers if person.waits]

    @property
    def stand_in(self) -> str | None:
        """The character that is playing the reader's hand."""
        return self.table.own.stand_in if self.table.own else None

    def ranking_key(self, total: int) -> int:
        """Sorts the leader first, and leaves the order alone if the game does not say who leads."""
        return {"lowest": total, "highest": -total, None: 0}[self.presenter.best]

    def spare_character(self) -> str:
        """A character who is not at the table, if one is left."""
        seated = [player.character for player in self.players]
        cast = characters.pick(len(seated), Random(self.table.id))
        return next((name for name in cast if name not in seated), cast[0])

    def name_of(self, player: Player) -> str:
        """The name of someone who may have no seat yet."""
        known = (
            occupant.name for occupant in self.lineup.occupants if occupant.player.key == player.key
        )
        return next(known, clean(player.name))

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
        culprit = self.table.progress.culprit  # The seat may have changed hands since the lie.
        names = (
            occupant.name for occupant in self.lineup.occupants if occupant.player.key == culprit
        )
        name = next(names, self.words.names[found.seat])
        return self.t("table.cheated", name=name, reason=reason)
