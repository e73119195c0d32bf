"""The round and the score sheet, as they are while one person holds a shared keyboard."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.commands import TakeKeyboard
from tablee_node.snapshots import Table

from ..._ui.focus import Cursor, Focus, Spot
from ..._ui.page import Action, Page
from ..sitting import Sitting
from ..table.overlay import Overlay
from ..table.round_screen import RoundScreen
from ..table.score_screen import ScoreScreen
from ..table.viewpoint import Viewpoint
from .holder import holder_of


def held_round(sitting: Sitting, table: Table) -> RoundScreen:
    return RoundScreen(sitting, table, _HeldHand(sitting))


def shared_scores(sitting: Sitting, table: Table) -> ScoreScreen:
    return ScoreScreen(sitting, table, _SharedSheet(sitting))


class _HeldHand(Overlay):
    """One person's hand. With nothing to play, all that is left for them to do is to hide it."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._only_looks = self._is_hiding = self._is_wanted_back = False

    def take(self, table: Table, cursor: Cursor) -> Table:
        at = Viewpoint.of(self._sitting.shell, table)
        only_looks = not at.moves and (table.seat not in at.board.to_play or bool(at.stand_in))
        if only_looks and not self._only_looks:  # The key that drew a card must not hide it too.
            cursor.focus = Spot.DEFAULT
            cursor.settle()
        self._only_looks = only_looks
        self._is_wanted_back = only_looks and bool(table.keyboard and table.keyboard.wanted)
        holder = holder_of(table)
        return replace(table, wish=holder.wish) if holder else table

    def busy(self, *, usual: bool) -> bool:
        return self._is_hiding or (usual and not self._is_wanted_back)

    def page(self, usual: Page, table: Table, focus: Focus) -> Page:
        t, holder = self._sitting.shell.t, holder_of(table)
        if not (holder and usual.scene and table.keyboard):
            return usual
        page = replace(usual, corner=f"{holder.name} · {usual.corner}")
        scene, wanted = usual.scene, table.keyboard.wanted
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
            status="" if focus is not Spot.DEFAULT else hide.about,
            keys=t("keyboard.keys.looking"),
        )

    def _hide_button(self) -> Action:
        t = self._sitting.shell.t
        return Action(t("keyboard.hide"), self._hide, "hide", t("keyboard.hide_about"))

    def _hide(self) -> None:
        self._is_hiding = True
        self._sitting.send(TakeKeyboard(None))

    def commands(self, usual: Sequence[Action]) -> Sequence[Action]:
        return [*usual, self._hide_button()]

    def way_out(self) -> Action | None:
        return self._hide_button() if self._only_looks else None


class _SharedSheet(Overlay):
    """A score sheet for several people. No hand is secret any more, so nobody passes anything."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._asked_for: object = None

    def take(self, table: Table, cursor: Cursor) -> Table:
        wanted = table.keyboard.wanted if table.keyboard else None
        if wanted and (turn := (wanted.key, table.progress.step)) != self._asked_for:
            self._asked_for = turn
            self._sitting.send(TakeKeyboard(wanted.key))
        return table

    def page(self, usual: Page, table: Table, focus: Focus) -> Page:
        holder, view = holder_of(table), table.view
        if not (holder and view and view.moves):
            return usual
        asks = self._sitting.shell.t("keyboard.answers", name=holder.name)
        return replace(usual, name=f"{usual.name} {holder.name}", coach=asks)
