"""What a player can do when they have no move: wait for someone, go on without them, or look on."""

from functools import partial
from random import Random

from tablee_node import characters
from tablee_node.commands import ProposeSequel, SetPace

from ..._ui.page import Action
from ..leaving import leave_button
from ..sitting import Sitting
from .viewpoint import Viewpoint

# The longest name that fits on two buttons of a pause in 80 columns, and on one.
_NAME_TWICE, _NAME_ONCE = 7, 14


def way_back(at: Viewpoint) -> str:
    """The address at which a player whom the table waits for can reach this one."""
    table, company = at.table, at.table.company
    awaited = any(company.absent[seat].cause != "gone-on" for seat in company.holding_up)
    return str(company.way_back) if awaited and company.way_back and table.own else ""


class PausePanel:
    """The buttons and advice of a table that someone holds up, or that the player is out of."""

    def __init__(self, sitting: Sitting, at: Viewpoint) -> None:
        self._sitting, self._at, self._table, self._t = sitting, at, at.table, at.t

    def own_address(self) -> str:
        """For a returning player who cannot find the table. It may change during the pause."""
        address = way_back(self._at)
        return self._t("table.pause.address", address=address) if address else ""

    def buttons(self) -> list[Action]:
        """While someone holds up the game; waiting comes first, so a stray Enter does no harm."""
        sitting = self._sitting
        if not (advice := self._advice()):
            return []
        wait = Action(
            self._t("table.pause.wait"), partial(sitting.shell.inform, advice), "wait", advice
        )
        if self._table.seat is None:
            return [wait, leave_button(sitting)]
        return [wait, *self.sequel_buttons(), leave_button(sitting, "table.pause.later")]

    def _advice(self) -> str:
        at, table, t = self._at, self._table, self._t
        company, sequel = table.company, table.sequel
        keys = {"gone-on": "for_good", "other-version": "other_version", "offline": "offline"}
        for cause, key in keys.items():
            if seats := [
                seat for seat in company.holding_up if company.absent[seat].cause == cause
            ]:
                return t(f"table.pause.{key}", names=at.names(seats))
        if company.holding_up:
            return t("table.pause.advice", names=at.names(company.holding_up))
        waiting = not table.progress.is_over and table.seat not in table.progress.awaiting
        if waiting and sequel.can_propose and sequel.leavers:
            return t(
                "table.pause.slow", names=at.names(at.people(sequel.leavers) or sequel.leavers)
            )
        return ""

    def stand_in(self) -> str:
        """A character who is not at the table, if one is left."""
        seated = [player.character for player in self._table.charter.players]
        cast = characters.pick(len(seated), Random(self._table.id))
        return next((name for name in cast if name not in seated), cast[0])

    def sequel_buttons(self) -> list[Action]:
        """Ways to go on without those who have left or cheated."""
        at, sequel, t, send = self._at, self._table.sequel, self._t, self._sitting.send
        if not sequel.can_propose or not sequel.leavers:
            return []
        names = at.names(sequel.leavers)
        short = at.names(at.people(sequel.leavers) or sequel.leavers)
        short = short if len(short) <= _NAME_ONCE else short[: _NAME_ONCE - 1] + "…"
        again = short if sequel.needs_stand_in or len(short) <= _NAME_TWICE else ""
        without = Action(
            t("table.sequel.without", name=short),
            partial(send, ProposeSequel()),
            "without",
            t("table.sequel.without_about", names=names),
        )
        replaced = Action(
            t("table.sequel.replace", name=again).strip(),
            partial(send, ProposeSequel(self.stand_in())),
            "replace",
            t("table.sequel.replace_about", names=names),
        )
        return [replaced] if sequel.needs_stand_in else [without, replaced]

    def onlooker_button(self) -> Action | None:
        """For a player who is out of the game: watch it, or have the characters finish it."""
        table, t, sitting = self._table, self._t, self._sitting
        if table.seat is None or table.shown.state.standing(table.seat) is not None:
            return None
        players = enumerate(table.charter.players)
        alone = all(player.runner == table.seat for seat, player in players if seat != table.seat)
        if alone and not sitting.hurried:
            return Action(t("table.out.finish"), self._hurry, "finish", t("table.out.finish_about"))
        about = t("table.out.about")
        return Action(t("table.out.watch"), partial(sitting.shell.inform, about), "wait", about)

    def _hurry(self) -> None:
        self._sitting.hurried = True
        self._sitting.send(SetPace(0))
