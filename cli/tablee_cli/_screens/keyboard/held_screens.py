"""The round and the score sheet, as they are while one person holds a shared keyboard."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import TakeKeyboard
from tablee_node.snapshots import Table

from ..._ui.focus import Spot
from ..._ui.page import Action, Page
from ..sitting import Sitting
from ..table.round_screen import RoundScreen
from ..table.score_screen import ScoreScreen
from ..table.viewpoint import Viewpoint
from .holder import holder_of


class HeldRound(RoundScreen):
    """One person's hand. With nothing to play, all that is left for them to do is to hide it."""

    def __init__(self, sitting: Sitting, table: Table) -> None:
        super().__init__(sitting, table)
        self._only_looks = self._is_hiding = False

    def show(self, stage: Table) -> None:
        holder = holder_of(stage)
        super().show(replace(stage, wish=holder.wish) if holder else stage)
        at = Viewpoint.of(self.shell, stage)
        only_looks = not at.moves and (stage.seat not in at.board.to_play or bool(at.stand_in))
        if only_looks and not self._only_looks:  # The key that drew a card must not hide it too.
            self.cursor.focus = Spot.DEFAULT
            self.cursor.settle()
        self._only_looks = only_looks

    def put_away(self) -> None:
        """The screen is replaced: a hint that is still being worked out must come to nothing."""
        self.show(replace(self.stage, own=None))

    @property
    def busy(self) -> bool:
        is_awaited = self._only_looks and bool(self.stage.keyboard and self.stage.keyboard.wanted)
        return self._is_hiding or (super().busy and not is_awaited)

    def describe(self) -> Page:
        page, t, holder = super().describe(), self.t, holder_of(self.stage)
        if not (holder and page.scene and self.stage.keyboard):
            return page
        page = replace(page, corner=f"{holder.name} · {page.corner}")
        scene, wanted = page.scene, self.stage.keyboard.wanted
        assert scene
        if not self._only_looks:
            banner = " · ".join(filter(None, (holder.name, scene.banner)))
            return replace(page, scene=replace(scene, banner=banner))
        banner = t("keyboard.looks", name=holder.name)
        if wanted:
            banner = t("keyboard.then_pass", name=holder.name, next=wanted.name)
        word, hide = t.word("console.word.hide"), self._hide_button()
        return replace(
            page,
            scene=replace(scene, banner=banner, spellings=partial(list, [word])),
            buttons=[hide, *(() if page.columns else page.buttons)],
            columns=False,
            status="" if self.cursor.focus is not Spot.DEFAULT else hide.about,
            keys=t("keyboard.keys.looking"),
        )

    def _hide_button(self) -> Action:
        t = self.t
        return Action(t("keyboard.hide"), self._hide, "hide", t("keyboard.hide_about"))

    def _hide(self) -> None:
        self._is_hiding = True
        self.sitting.send(TakeKeyboard(None))

    def commands(self) -> Sequence[Action]:
        return [*super().commands(), self._hide_button()]

    def back(self) -> None:
        if self._only_looks:
            self._hide()
        else:
            super().back()

    def on_empty_line(self) -> bool:
        if super().on_empty_line():
            return True
        if self._only_looks:
            self._hide()
        return self._only_looks


class SharedScores(ScoreScreen):
    """A score sheet for several people. No hand is secret any more, so nobody passes anything."""

    _asked_for: object = None

    def show(self, stage: Table) -> None:
        super().show(stage)
        wanted = stage.keyboard.wanted if stage.keyboard else None
        if wanted and (turn := (wanted.key, stage.progress.step)) != self._asked_for:
            self._asked_for = turn
            self.sitting.send(TakeKeyboard(wanted.key))

    def describe(self) -> Page:
        page, holder, view = super().describe(), holder_of(self.stage), self.stage.view
        if not (holder and view and view.moves):
            return page
        asks = self.t("keyboard.answers", name=holder.name)
        return replace(page, name=f"{page.name} {holder.name}", coach=asks)
