"""The base of the screens that show a running node."""

from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from msgspec.structs import replace

from tablee_node.commands import SetPace
from tablee_node.snapshots import Lobby, Stage, Table

from .._parsing.values import read_pace
from .._ui.help import basics_tab, keys_tabs, rules_tab
from .._ui.page import Action, Only, Tab, only
from .._ui.screen import Screen, command
from .chat import TableTalk
from .leaving import ask_to_leave, at_stake, leave_button
from .sitting import Sitting
from .table.own_seat import OwnSeatPanel
from .table.scores import all_rounds, details, details_button
from .table.seats_screen import seats_command
from .table.viewpoint import Viewpoint

StageT = TypeVar("StageT", bound=Stage | None)


class NodeScreen(Screen, Generic[StageT]):
    """A screen for one kind of stage, with the commands and the help that any table offers."""

    def __init__(self, sitting: Sitting, stage: StageT) -> None:
        super().__init__(sitting.shell)
        self.sitting, self.stage = sitting, stage
        self.talk = TableTalk(sitting) if isinstance(stage, Lobby | Table) else None

    def show(self, stage: StageT) -> None:
        """Take a snapshot's stage: the one that the screen was made for, then each new one."""
        self.stage = stage

    def commands(self) -> Sequence[Action]:
        t, shell, stage = self.t, self.shell, self.stage
        found = [leave_button(self.sitting), *super().commands()]
        if isinstance(stage, Lobby | Table):
            rules = command(t, "rules", lambda: shell.read(rules_tab(t, stage.game)))
            found.append(rules)
        if isinstance(stage, Table):
            pace = command(t, "pace", partial(shell.inform, t("table.pace_how")))
            scores = command(
                t, "scores", lambda: shell.read(all_rounds(Viewpoint.of(shell, stage)))
            )
            found += [scores, replace(pace, enter=self._set_pace)]
            found.append(details_button(shell, Viewpoint.of(shell, stage)))
            if stage.progress.winners is None:
                found += [seats_command(self.sitting), *self._own_seat(stage).actions()]
        return found

    def _own_seat(self, table: Table) -> OwnSeatPanel:
        return OwnSeatPanel(self.sitting, Viewpoint.of(self.shell, table))

    def empty_line(self) -> Action | None:
        """Enter alone takes the hand back from a character."""
        return self._own_seat(self.stage).take_back() if isinstance(self.stage, Table) else None

    def _set_pace(self, text: str) -> None:
        self.sitting.send(SetPace(read_pace(self.t, text)))
        self.shell.inform(self.t("table.pace_set"))

    def help_tabs(self) -> Sequence[Tab | Only[Tab]]:
        """Printed help is kept short: the rules and the scores have commands of their own."""
        t, stage = self.t, self.stage
        if isinstance(stage, Lobby):
            basics, keys = basics_tab(t, stage.game, stage.rules), keys_tabs(t, self.words())
            return [basics, *keys, *only("drawn", rules_tab(t, stage.game))]
        if isinstance(stage, Table):
            at = Viewpoint.of(self.shell, stage)
            return [
                basics_tab(t, stage.game, stage.charter.rules),
                *keys_tabs(at.t, self.words(), at_table=True),
                *only("drawn", rules_tab(t, stage.game), all_rounds(at), details(at)),
            ]
        return super().help_tabs()

    def interrupt(self) -> None:
        stage = self.sitting.stage
        watches = isinstance(stage, Table) and not (stage.progress.is_over or stage.local_seats)
        if self.sitting.is_lesson:
            self.shell.leave()
        elif watches or at_stake(self.sitting):
            ask_to_leave(self.sitting)
        else:
            self.shell.quit()
