"""The round's screen and the score sheet, with a teacher on them."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablee_node.snapshots import Table
from tablee_protocol import Move

from ..._ui.focus import Cursor, Focus, Spot
from ..._ui.page import Action, Page, Text, in_any_medium
from ..._ui.screen import Navigator, command
from ...games._lesson import TEACHER, Lesson
from ...games._wording import on_one_line
from ..sitting import Sitting
from ..table.move_picker import MovePicker
from ..table.overlay import Overlay
from ..table.round_screen import RoundScreen
from ..table.score_screen import ScoreScreen
from ..table.viewpoint import Viewpoint
from .practice_table import PracticeTable

_NOT_IN_A_LESSON = ("quit", "seats", "away", "leave")


def _lesson_commands(shell: Navigator, usual: Sequence[Action]) -> list[Action]:
    """There is no seat to give away, and nothing to ask before leaving."""
    kept = (action for action in usual if action.word not in _NOT_IN_A_LESSON)
    return [command(shell.t, "quit", shell.leave), *kept]


def _heading(at: Viewpoint, lesson: Lesson, idea: str) -> str:
    """Exercises that share a title are one idea, and the count is the last."""
    ideas = [*(exercise.idea for exercise in lesson.exercises), "count"]
    titles = [*dict.fromkeys(at.t(f"game.lesson.{each}.title") for each in ideas)]
    title = at.t(f"game.lesson.{idea}.title")
    return at.t("lesson.heading", n=titles.index(title) + 1, total=len(titles), title=title)


def _advice(at: Viewpoint, idea: str, part: str, move: Move | None = None) -> str:
    """One of the lesson's texts, with its cards in this reader's notation."""
    words, shown, top = at.words, move.shown() if move else (), at.board.top
    return at.t.get(
        f"game.lesson.{idea}.{part}",
        name=words.names[TEACHER],
        card=words.the(shown[0]) if shown else "",
        cards=on_one_line(words, shown),
        top=words.the(top) if top else "",
        n=at.table.shown.state.totals[TEACHER],
    )


class _GuidedPicker(MovePicker):
    """A picker that rests on the lesson's move, and answers any other with a word of help."""

    def __init__(
        self, sitting: Sitting, cursor: Cursor, at: Viewpoint, practice: PracticeTable
    ) -> None:
        super().__init__(sitting, cursor, at)
        self._practice = practice

    @property
    def _wanted(self) -> list[Move]:
        return self._practice.wanted(self._at.table)

    def rest(self) -> None:
        view, move = self._at.table.view, self._wanted[0]
        assert view
        self.hand.choices, self.hand.raised, self._cursor.focus = (), set(), Spot.DEFAULT
        if move.shown():
            self.hand.point_at(move.shown()[:1])
        else:
            self.suggest(view, move)

    def play(self, move: Move) -> None:
        at, view, wanted = self._at, self._at.table.view, self._wanted
        if not (view and wanted) or self._as_made(move) in wanted:
            super().play(move)
            return
        slip = _advice(at, self._practice.exercise(at.table).idea, "slip", wanted[0])
        what = at.presenter.describe(at.words, view, wanted[0])
        self._shell.inform(slip or at.t("lesson.slip", move=what))
        self.rest()

    def spellings(self) -> Sequence[str]:
        view, words = self._at.table.view, self._at.words
        if view is None or self.has_answered or self.hand.choices:
            return super().spellings()
        return [self._input.spelling(words, view, move) for move in self._wanted]

    def ask_hint(self) -> None:
        at, view = self._at, self._at.table.view
        if not (view and self._wanted):
            super().ask_hint()
            return
        move = self._wanted[0]
        what = at.presenter.describe(at.words, view, move)
        self._sitting.feed.add(Text(at.t("table.hint", move=what, reason="").strip(), "accent"))
        self.suggest(view, move)


class _CoachedRound(Overlay):
    """A lesson's round: each question comes with one idea, which stays until it is tried."""

    def __init__(self, shell: Navigator, practice: PracticeTable) -> None:
        self._shell, self._practice = shell, practice

    def page(self, usual: Page, table: Table, focus: Focus) -> Page:
        at, idea = Viewpoint.of(self._shell, table), self._practice.exercise(table).idea
        coach, keys = at.t("lesson.watch", name=at.words.names[TEACHER]), ""
        if table.shown.is_over:
            coach = at.t("lesson.won")
        elif wanted := self._practice.wanted(table):
            coach, keys = (_advice(at, idea, part, wanted[0]) for part in ("text", "keys"))
        return replace(
            usual,
            name=f"lesson {table.id.hex()}",
            corner=at.t("lesson.corner"),
            coach=coach,
            coach_title=_heading(at, self._practice.lesson, idea),
            coach_keys=keys,
        )

    def commands(self, usual: Sequence[Action]) -> Sequence[Action]:
        return _lesson_commands(self._shell, usual)


class _CoachedSheet(Overlay):
    """A lesson's count, with the ``ways_on`` from it."""

    def __init__(self, shell: Navigator, lesson: Lesson, ways_on: Sequence[Action]) -> None:
        self._shell, self._lesson, self._ways_on = shell, lesson, ways_on

    def busy(self, *, usual: bool) -> bool:
        return False

    def page(self, usual: Page, table: Table, focus: Focus) -> Page:
        at = Viewpoint.of(self._shell, table)
        # Nothing was dealt in secret, so nothing has been verified, and no deal follows.
        untrue = (at.t("table.verified"), at.t("table.shuffling"))

        def is_true(item: object) -> bool:
            return not (isinstance(item, Text) and item.text in untrue)

        return replace(
            usual,
            corner=at.t("lesson.done"),
            body=[item for item in usual.body if is_true(in_any_medium(item))],
            buttons=self._ways_on,
            keys=at.t("console.keys.buttons"),
            coach=_advice(at, "count", "text"),
            coach_title=_heading(at, self._lesson, "count"),
        )

    def commands(self, usual: Sequence[Action]) -> Sequence[Action]:
        return _lesson_commands(self._shell, usual)


def lesson_round(sitting: Sitting, practice: PracticeTable) -> RoundScreen:
    overlay = _CoachedRound(sitting.shell, practice)
    return RoundScreen(
        sitting, practice.stage(), overlay, partial(_GuidedPicker, practice=practice)
    )


def lesson_sheet(
    sitting: Sitting, table: Table, lesson: Lesson, ways_on: Sequence[Action]
) -> ScoreScreen:
    return ScoreScreen(sitting, table, _CoachedSheet(sitting.shell, lesson, ways_on))
