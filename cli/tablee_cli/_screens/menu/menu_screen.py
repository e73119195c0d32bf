"""The first screen, with the tables of the network as they come and go."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec.structs import replace

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.home import Person, StoredGame
from tablee_node.intents import Intent, Join, Resume
from tablee_node.names import clean, fingerprint

from ..._errors import explain
from ..._parsing.addresses import read_address
from ..._text.cast_names import character_name
from ..._ui.dialogs import Question, field
from ..._ui.focus import OnRow
from ..._ui.help import basics_tab, rules_tab
from ..._ui.page import Action, Banner, Face, Gathering, Guest, Heading, Item, Page, Tab, Text
from ..._ui.screen import Navigator, Screen, command
from ..._wording.lists import game_status, no_tables_advice, player_names
from ..._wording.times import ago
from ...games._plugin import every_plugin, game_title
from ..list_rows import stored_row, table_rows
from .people_screen import keyboard_row, switch_by, who_row
from .setup import HostSetup, SoloSetup, usual_game

if TYPE_CHECKING:
    from tablee_node.snapshots import Listing

_MOST_RESUMES = 2
_STILL_AWAITED = 15 * 60  # Seconds after its last move.
_HOSTS = ("berenice", "barnabe", "mirabelle", "gaston", "odile", "zephyr")  # In a tall window.

Opener: TypeAlias = Callable[[Navigator, Callable[[Intent], object]], Screen]
"""Makes a screen that can start a game."""
Welcome: TypeAlias = Literal["lesson", "company"] | None


class MenuScreen(Screen):
    """The menu. Its visit ends with an ``intent``, and perhaps the ``table`` that it is about.

    It may also end with ``wants_lesson``. A ``welcome`` points at the lesson, or at the ways to
    play with others.
    """

    def __init__(self, shell: Navigator, past_games: Opener, welcome: Welcome = None) -> None:
        super().__init__(shell)
        self._past_games, self._welcome = past_games, welcome
        self.wants_lesson = False
        if welcome == "company":
            self.cursor.focus = OnRow("host")
        self.intent: Intent | None = None
        self.table: Listing | None = None
        self._tables: Sequence[Listing] = ()
        self._trouble = ""
        self._person: Person | None = None
        self._waiting: list[StoredGame] = []
        self._starting: str | None = None
        self._has_several = False
        self._follow_player()
        if awaited := self._awaited():
            self.cursor.focus = OnRow(awaited)
        self.cursor.settle()

    def _awaited(self) -> str | None:
        """The game in which others may be waiting for this player, by the place of its row."""
        for game in self._waiting[:_MOST_RESUMES]:
            if not (game.solo or game.finished) and time.time() - game.updated < _STILL_AWAITED:
                return game.folder
        return None

    def _follow_player(self) -> None:
        """Find what waits for whoever is playing, if that is no longer the same person."""
        home, people = self.shell.session.home, self.shell.session.people
        if self._person == people.person:
            return
        self._person, self._waiting, self._starting = people.person, [], None
        try:
            self._has_several = len(people.everyone()) > 1
            self._waiting = home.recently_waiting(people.person)
            self._starting = home.lobby_to_resume(people.person)
        except NodeError as error:
            self.shell.refuse(explain(self.t, error))

    def list_tables(self, tables: Sequence["Listing"], trouble: str = "") -> None:
        """These are the network's tables now; ``trouble`` says why there can be none."""
        self._tables, self._trouble = tables, trouble
        self.shell.refresh()

    def describe(self) -> Page:
        t, shell, session = self.t, self.shell, self.shell.session
        self._follow_player()
        usual, name = usual_game(session), session.name
        now = t("menu.play_detail", game=game_title(t, usual.game), n=len(usual.characters))
        if others := t.join(session.companions):
            name = t("menu.with", name=name, others=others)
            if not usual.characters:
                now = t("menu.play_together", game=game_title(t, usual.game), names=others)
        tables: list[Item] = [*table_rows(t, self._tables, self._sit)]
        lesson, is_new = self._row("learn", self._learn), self._welcome == "lesson"
        body: list[Item] = [
            Banner(t("menu.motto")),
            Gathering([Guest(character_name(t, name), Face(character=name)) for name in _HOSTS]),
            *([Text(t(f"menu.welcome.{self._welcome}"), "accent")] if self._welcome else []),
            *([lesson] if is_new else []),
            Action(t("menu.play"), partial(self._start, usual), "play", detail=now),
            self._opens("solo", SoloSetup),
            self._opens("host", HostSetup),
            who_row(shell),
            *([self._back_to_lobby(self._starting)] if self._starting else []),
            *map(self._resume, self._waiting[:_MOST_RESUMES]),
            Heading(t("menu.tables")),
            *(tables or [Text(f"  {self._trouble or t('menu.no_tables')}", "dim")]),
            field(
                shell,
                t("menu.address"),
                t("menu.address_detail"),
                t("menu.address_about"),
                self._dial,
                word="join",
            ),
            self._row("trouble", self._advise),
            Heading(t("menu.more")),
            *([] if is_new else [lesson]),
            self._row("rules", self._rules),
            self._row("standings", self._standings),
            self._opens("past", self._past_games),
            self._row("preferences", self._preferences),
            Action(t("console.command.quit"), shell.quit, "quit"),
        ]
        return Page(
            name=f"menu {t.language} {name}",
            title=t("menu.title"),
            emblem="♠ ♥ ♦ ♣",
            corner=t("menu.you_are", name=name),
            body=body,
            keys=t("menu.keys" if self._has_several else "console.keys.menu"),
        )

    def commands(self) -> Sequence[Action]:
        details = command(self.t, "details", self._details)
        return [*super().commands(), keyboard_row(self.shell), details]

    def press(self, key: str) -> None:
        if key in ("left", "right"):
            switch_by(self.shell, -1 if key == "left" else 1)
        else:
            super().press(key)

    def _details(self) -> None:
        t, lines = self.t, list[Item]()
        for table in self._tables:
            name, address, key = clean(table.name), table.addresses[0], fingerprint(table.key)
            lines.append(Text(t("menu.host_key", table=name, address=address, key=key)))
        body = [Text(), Text(t("menu.host_keys")), Text(), *(lines or [Text(t("menu.no_tables"))])]
        self.shell.read(Tab(t("console.command.details"), body))

    def back(self) -> None:
        """There is nothing behind the menu."""

    def _row(self, name: str, run: Callable[[], object]) -> Action:
        return Action(
            self.t(f"menu.{name}"),
            run,
            name,
            detail=self.t(f"menu.{name}_detail"),
            place=OnRow(name),
        )

    def _standings(self) -> None:
        from .standings import show_standings  # Not at every start.

        show_standings(self.shell)

    def _preferences(self) -> None:
        from .settings_screen import SettingsScreen

        self.shell.push(SettingsScreen(self.shell))

    def _learn(self) -> None:
        self.wants_lesson = True
        self.shell.leave()

    def _advise(self) -> None:
        advice = self._trouble or no_tables_advice(self.t)
        self.shell.read(Tab(self.t("menu.trouble"), [Text(), Text(advice)]))

    def _opens(self, name: str, screen: Opener) -> Action:
        return self._row(name, lambda: self.shell.push(screen(self.shell, self._start)))

    def _back_to_lobby(self, name: str) -> Action:
        t, start = self.t, partial(self._start, Resume(name))
        label, detail = t("console.command.resume"), t("menu.starting")
        return Action(label, start, "resume", detail=detail, place=OnRow(name))

    def _resume(self, game: StoredGame) -> Action:
        row = stored_row(self.t, game, partial(self._start, Resume(game.folder)))
        t = self.t
        title = game_title(t, game.charter.game) if game.charter.table else ""
        # Games with no table's name are told apart by their opponents.
        opponents = (name for seat, name in enumerate(player_names(t, game)) if seat != game.seat)
        others = "" if title else ", ".join(opponents)
        facts = (
            row.label,
            title,
            game_status(t, game) if game.finished else t("table.round", n=game.rounds + 1),
            ago(t, game.updated),
            others,
        )
        detail = " · ".join(filter(None, facts))
        return replace(row, label=t("console.command.resume"), detail=detail, word="resume")

    def _rules(self) -> None:
        t, (plugins, failures) = self.t, every_plugin()
        titled = [(plugin.title(t), plugin.game) for plugin in plugins.values()]
        short = [basics_tab(t, game, {}, title) for title, game in titled]
        whole = [rules_tab(t, game, t("menu.in_full", game=title)) for title, game in titled]
        self.shell.read(*short, *whole)
        if failures:
            self.shell.refuse(" ".join(explain(t, failure) for failure in failures))

    def _start(self, intent: Intent) -> None:
        self.intent = intent
        self.shell.leave()

    def _dial(self, text: str) -> None:
        self._start(Join(self.shell.session.name, read_address(self.t, text)))

    def _sit(self, table: "Listing") -> None:
        """Join it, or take one's seat again. If it is playing, ask whether to play or to watch."""
        if table.lacks_game:
            games.find(table.game)  # Raises the reason: it is missing, or its package is broken.
        if not table.compatible:
            self.shell.refuse(self.t("menu.incompatible", host=clean(table.host)))
            return
        keys = {
            p.key: game
            for game in self._waiting
            for p in game.players
            if game.charter.table == table.name and not game.solo
        }
        if table.started and table.key in keys:
            self._start(Resume(keys[table.key].folder, table.addresses[0]))
            return
        join = Join(self.shell.session.name, table.name)
        if not table.started:
            self._go_to(table, join)
            return
        t, watch = self.t, replace(join, only_watches=True)
        answers = [
            Action(t(f"seats.own.{word}"), partial(self._go_to, table, intent), word, about)
            for word, intent, about in (
                ("sit", join, t("seats.own.sit_about")),
                ("watch", watch, t("menu.watch_about")),
            )
        ]
        playing = Text(t("menu.playing", game=game_title(t, table.game)))
        cancel = Action(t("console.cancel"), None, "no")
        self.shell.push(Question(self.shell, clean(table.name), [playing], [*answers, cancel]))

    def _go_to(self, table: "Listing", intent: Join) -> None:
        self.table = table
        self._start(intent)
