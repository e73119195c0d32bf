"""Stored games: resuming, checking, replaying and reporting."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from tablee_node.home import StoredGame
from tablee_node.home.results import finished_games
from tablee_node.intents import Intent, Resume
from tablee_protocol import Verdict

from ..._errors import CommandError, printable
from ..._files.logs import Checked, check_log, one_seat_each
from ..._report import write_report
from ..._text.translator import Translator
from ..._ui.dialogs import Question
from ..._ui.page import Action, Gathering, Grid, Guest, Item, Page, Tab, Text
from ..._ui.screen import Navigator, Screen, command
from ..._wording.lists import SHORT_ID, game_status, is_open, scores, won_by
from ..._wording.times import ago, date
from ..._wording.verdict import (
    explanation,
    headline,
    last_lineup,
    mark,
    score_rows,
    seat_changes,
    summary,
    verdict_lines,
)
from ...games._plugin import game_title
from ..list_rows import stored_row
from ..table.replay_screen import ReplayScreen
from ..table.scene import face_of

_WIDTH = 78


class PastGames(Screen):
    """The list of stored games, each with its date, its winner, and its players' totals."""

    def __init__(self, shell: Navigator, start: Callable[[Intent], object]) -> None:
        super().__init__(shell)
        self._start, home = start, shell.session.home
        seats = home.games()
        self._finished = finished_games(home.data, seats)
        self._rows = [item for game in one_seat_each(seats) for item in self._listed(game)]

    def _listed(self, game: StoredGame) -> tuple[Item, Item]:
        t, finished = self.t, self._finished.get(game.id)
        result = finished.result if finished and not game.resumable else None
        facts = (
            date(t, game.created),
            game_title(t, game.charter.game) if game.charter.table else "",
            won_by(t, game, result.winners) if result else game_status(t, game),
        )
        row = stored_row(t, game, partial(self._open, game))
        detail = " · ".join(filter(None, facts))
        return replace(row, detail=detail), Text(f"    {scores(t, game)}", "dim")

    def describe(self) -> Page:
        t = self.t
        return Page(
            name="past",
            title=t("menu.past"),
            body=[Text(), *(self._rows or [Text(t("menu.no_games"))])],
            buttons=[self.back_button()],
        )

    def _open(self, game: StoredGame) -> None:
        screen = PastGame(self.shell, game, self._start)
        self.shell.push(screen)
        self.shell.spawn(screen.check())


def _outcome(t: Translator, verdict: Verdict) -> list[Item]:
    """The verdict and the totals, with no key and no head."""
    is_sound = verdict.kind in ("finished", "unfinished")
    found = Text(f"{mark(verdict)} {headline(t, verdict)}", "good" if is_sound else "bad")
    why = [Text(text, "dim" if is_sound else "") for text in explanation(t, verdict)]
    if verdict.charter is None or verdict.totals is None:
        return [found, *why]
    occupants, rows, guests = last_lineup(verdict).occupants, [], []
    for column, total, notes in score_rows(t, verdict):
        occupant = occupants[column]
        rows.append([occupant.name, total, ", ".join(notes.values())])
        guests.append(Guest(occupant.name, face_of(occupant.player), lit="winner" in notes))
    header, faces = [t("verdict.player"), t("verdict.total"), ""], [g.face for g in guests]
    return [
        Gathering(guests),
        *(Text(title, "strong") for title in summary(t, verdict)[:1]),
        Grid(header, rows, faces=faces),
        *map(Text, seat_changes(t, verdict)),
        found,
        *why,
    ]


class PastGame(Screen):
    """One stored game: its verdict, once it has been checked, and what can be done with it."""

    def __init__(
        self, shell: Navigator, game: StoredGame, start: Callable[[Intent], object]
    ) -> None:
        super().__init__(shell)
        self._game, self._start = game, start
        self._checked: Checked | None = None
        self._failure = ""

    @property
    def busy(self) -> bool:
        return not (self._checked or self._failure)

    async def check(self) -> None:
        try:
            self._checked = await asyncio.to_thread(check_log, self.t, self._game.log)
        except CommandError as error:
            self._failure = str(error)
        self.cursor.settle()

    def describe(self) -> Page:
        t, checked, game = self.t, self._checked, self._game
        body: list[Item] = [
            Text(self._failure, "bad") if self._failure else Text(t("menu.checking"))
        ]
        buttons = []
        if is_open(game):
            buttons.append(command(self.t, "resume", self._resume))
        if checked:
            body = _outcome(t, checked.verdict)
            if checked.rounds:
                replay = ReplayScreen(
                    self.shell, game.charter, checked.rounds, then=checked.last_seatings
                )
                buttons.append(command(self.t, "review", partial(self.shell.push, replay)))
                buttons.append(command(self.t, "report", partial(self._report, checked)))
        if is_open(game):
            buttons.append(command(self.t, "forget", self._ask_to_forget))
        if checked:
            lines = map(Text, verdict_lines(t, checked.verdict, _WIDTH))
            details = Tab(t("console.command.details"), [*lines])
            buttons.append(command(t, "details", partial(self.shell.read, details)))
        return Page(
            name=f"past {game.folder}",
            title=stored_row(t, game, self.back).label,
            corner=ago(t, game.updated),
            body=body,
            buttons=[*buttons, self.back_button()],
        )

    def _resume(self) -> None:
        """The row stands for every seat of this home in the game: take one that is free."""
        self._start(Resume(self.shell.session.people.to_resume(self._game.id).folder))

    def _report(self, checked: Checked) -> None:
        # Named after the id, never after anything that another player chose.
        stem = f"tablee-{self._game.id[:SHORT_ID]}"
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        paths = (Path.cwd() / f"{name}.html" for name in names)
        path = next(path for path in paths if not path.exists())
        write_report(self.t, checked, path)
        self.shell.inform(self.t("menu.report_written", path=printable(path)))

    def _ask_to_forget(self) -> None:
        t = self.t
        forget = Action(t("console.command.forget"), self._forget, "yes")
        answers = [Action(t("console.cancel"), None, "no"), forget]
        self.shell.push(
            Question(self.shell, forget.label, [Text(t("menu.forget_warning"))], answers)
        )

    def _forget(self) -> None:
        self.shell.session.home.forget(self._game)
        self.shell.leave()
