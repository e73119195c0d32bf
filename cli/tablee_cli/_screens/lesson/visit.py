"""Taking a lesson, from the choice of its game to what the player wants next."""

import asyncio
from functools import partial

from tablee_node.intents import Solo
from tablee_node.snapshots import Snapshot, Table
from tablee_protocol import Game

from ..._errors import InputError
from ..._parsing.characters import usual_opponents
from ..._text.translator import Translator
from ..._ui.dialogs import Question
from ..._ui.feed import Feed
from ..._ui.page import Action, Text
from ..._ui.screen import command
from ..._ui.shell import Shell
from ...games._lesson import Lesson
from ...games._plugin import games_with_lessons, plugin_of
from ..news import News
from ..option_rows import remember
from ..sitting import Sitting
from .practice_table import PracticeTable
from .screens import lesson_round, lesson_sheet


def lesson_of(t: Translator, game: Game) -> Lesson:
    """Raises InputError, which says how else to learn a game that has none."""
    plugin = plugin_of(game)
    if plugin.lesson is None:
        others = t.join([other.title(t) for other in games_with_lessons()])
        raise InputError(t("lesson.none", game=plugin.title(t), name=game.name, others=others))
    return plugin.lesson


class LessonVisit:
    """One lesson, and any other that the player goes on to. With no game, it asks which.

    Afterwards, ``intent`` is the real game that they chose to play, if any, and ``wants_company``
    says that they would rather play with other people.
    """

    def __init__(self, shell: Shell, game: Game | None) -> None:
        self._shell, self._next = shell, game
        self.intent: Solo | None = None
        self.wants_company = False

    async def run(self) -> None:
        if self._next is None:
            await self._ask_which()
        while (game := self._next) and self._shell.status is None:
            self._next = None
            await self._teach(game, lesson_of(self._shell.t, game))

    async def _ask_which(self) -> None:
        shell, t = self._shell, self._shell.t
        answers = [
            Action(p.title(t), partial(self._learn, p.game), detail=p.translator(t)("game.pitch"))
            for p in games_with_lessons()
        ]
        answers.append(Action(t("console.back"), None, "back"))
        body = [Text(t("lesson.which_about")), Text()]
        await shell.visit(Question(shell, t("lesson.which"), body, answers, as_rows=True))

    async def _teach(self, game: Game, lesson: Lesson) -> None:
        shell, session = self._shell, self._shell.session
        pace = session.options.pace
        practice = PracticeTable(game, lesson, shell.t("lesson.title"), session.name, pace)
        feed = Feed(shell.frontend.print)
        sitting = Sitting(
            shell, feed, practice.send, bytes, shell.refresh, solo=True, is_lesson=True
        )
        news = News(sitting)
        screen = lesson_round(sitting, practice)

        def tell(snapshot: Snapshot) -> Table:
            assert isinstance(snapshot.stage, Table)
            sitting.stage = snapshot.stage
            for line in news.of(snapshot):
                feed.add(line)
            return snapshot.stage

        async def follow() -> None:
            sheet = None
            async for snapshot in practice:
                table = tell(snapshot)
                if sheet is None:
                    screen.show(table)
                    shell.refresh()
                if sheet is None and table.shown.is_over:
                    await asyncio.sleep(min(pace, shell.frontend.last_look))
                    sheet = lesson_sheet(sitting, table, lesson, self._ways_on(game))
                    shell.replace_base(sheet)
                    sheet.show(table)
                shell.refresh()

        screen.show(tell(Snapshot(practice.stage(), ())))
        await shell.visit(screen, follow())

    def _ways_on(self, game: Game) -> list[Action]:
        t = self._shell.t
        play, company = partial(self._play, game), partial(self._seek_company, game)
        ways = [
            Action(t("lesson.play"), play, "play", t("lesson.play_about")),
            Action(t("lesson.company"), company, "join", t("lesson.company_about")),
        ]
        for other in games_with_lessons():
            if other.game.name != game.name:
                label, learn = (
                    t("lesson.other", game=other.title(t)),
                    partial(self._learn, other.game),
                )
                ways.append(Action(label, learn, "learn", other.translator(t)("game.pitch")))
        return [*ways, command(t, "quit", self._shell.leave)]

    def _learn(self, game: Game) -> None:
        self._next = game
        self._shell.leave()

    def _play(self, game: Game) -> None:
        self.intent = Solo(self._shell.session.name, game.name, usual_opponents(game))
        self._shell.leave()

    def _seek_company(self, game: Game) -> None:
        """The menu will offer the game that was just learnt."""
        remember(self._shell, game, self._shell.session.settings.rules.get(game.name, {}))
        self.wants_company = True
        self._shell.leave()
