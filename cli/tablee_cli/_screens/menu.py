"""The first screen, with the tables of the network as they come and go."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tablee_node.errors import NodeError
from tablee_node.games import GAMES
from tablee_node.home import StoredGame
from tablee_node.intents import Intent, Join, Resume, Watch
from tablee_node.names import clean

from .._addresses import read_address
from .._errors import explain
from .._inputs import read_name
from .._lists import ago, game_status, no_tables_advice
from .._verdict_text import game_title, seat_names
from .dialogs import Reading, field
from .help import basics_tab, rules_tab
from .page import Action, Heading, Item, Page, Text
from .rows import stored_row, table_rows
from .screen import Screen
from .settings import SettingsScreen
from .setup import HostSetup, SoloSetup, usual_game
from .shell import Shell

if TYPE_CHECKING:  # The menu is drawn sooner without that module.
    from tablee_node.snapshots import Listing

_MOST_RESUMES = 2
_FIRST_DRAWING = 0.1


class Menu(Screen):
    """The visit ends with an ``intent`` and perhaps the ``table`` that it is about."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.intent: Intent | None = None
        self.table: Listing | None = None
        self._tables: tuple[Listing, ...] = ()
        self._trouble = ""
        try:
            self._waiting = shell.session.home.waiting()
        except NodeError as error:
            self._waiting = []
            shell.refuse(explain(shell.t, error))
        self.settle()

    async def browse(self) -> None:
        options = self.shell.session.options
        if not options.zeroconf:
            return
        # Once the menu is drawn, and on a thread, so that it answers while zeroconf loads.
        await asyncio.sleep(_FIRST_DRAWING)
        await asyncio.to_thread(import_module, "tablee_node.discovery")
        from tablee_node.discovery import TableBrowser

        try:
            async with TableBrowser(interface=options.interface) as browser:
                async for self._tables in browser:
                    self.shell.front.refresh()
        except NodeError as error:
            self._tables, self._trouble = (), explain(self.t, error)

    def page(self) -> Page:
        t, shell, session = self.t, self.shell, self.shell.session
        usual = usual_game(session)
        now = t("menu.play_detail", game=t(f"words.game.{usual.game}"), n=len(usual.characters))
        tables: list[Item] = [*table_rows(t, self._tables, self._sit)]
        body: list[Item] = [
            Action(t("menu.play"), partial(self._start, usual), "play", detail=now),
            self._opens("solo", SoloSetup),
            self._opens("host", HostSetup),
            *([] if session.settings.name else [self._name_row()]),
            *map(self._resume, self._waiting[:_MOST_RESUMES]),
            Heading(t("menu.tables")),
            *(tables or [Text(f"  {self._trouble or t('menu.no_tables')}", "dim")]),
            Text(),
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
            self._row("rules", self._rules),
            self._row("past", self._past),
            self._row("preferences", lambda: shell.push(SettingsScreen(shell))),
            Action(t("console.command.quit"), shell.quit, "quit"),
        ]
        return Page(
            name=f"menu {t.language}",
            title="♠ ♥ ♦ ♣" if shell.front.notation() == "symbols" else t("menu.title"),
            corner=t("menu.you_are", name=session.name),
            body=body,
            keys=t("console.keys.menu"),
        )

    def back(self) -> None:
        """There is nothing behind the menu."""

    def _row(self, name: str, run: Callable[[], object]) -> Action:
        return Action(
            self.t(f"menu.{name}"), run, name, detail=self.t(f"menu.{name}_detail"), id=name
        )

    def _advise(self) -> None:
        advice = self._trouble or no_tables_advice(self.t)
        self.shell.push(Reading(self.shell, (self.t("menu.trouble"), [Text(), Text(advice)])))

    def _name_row(self) -> Action:
        t, session = self.t, self.shell.session

        def rename(text: str) -> None:
            if failure := session.save(replace(session.settings, name=read_name(t, text))):
                self.shell.refuse(failure)

        detail = t("menu.name_detail", name=session.name)
        return field(self.shell, t("menu.name"), detail, t("menu.settings.name_about"), rename)

    def _opens(self, name: str, screen: type[SoloSetup | HostSetup]) -> Action:
        return self._row(name, lambda: self.shell.push(screen(self.shell, self._start)))

    def _past(self) -> None:
        from .past import PastGames  # The verifier and the replay would slow the start.

        self.shell.push(PastGames(self.shell, self._start))

    def _resume(self, game: StoredGame) -> Action:
        row = stored_row(self.t, game, partial(self._start, Resume(game.folder)))
        t = self.t
        title = game_title(t, game.charter.game) if game.charter.table else ""
        # Games with no table's name are told apart by their opponents.
        others = "" if title else ", ".join(seat_names(game.charter)[1:])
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
        t = self.t
        games = {t(f"words.game.{name}"): game for name, game in GAMES.items()}
        short = [(title, basics_tab(t, game, {})[1]) for title, game in games.items()]
        whole = [rules_tab(t, game, t("menu.in_full", game=title)) for title, game in games.items()]
        self.shell.push(Reading(self.shell, *short, *whole))

    def _start(self, intent: Intent) -> None:
        self.intent = intent
        self.shell.leave()

    def _dial(self, text: str) -> None:
        self._start(Join(self.shell.session.name, read_address(self.t, text)))

    def _sit(self, table: Listing) -> None:
        """Join it, take one's seat again, or else watch."""
        if not table.compatible:
            self.shell.refuse(self.t("menu.incompatible", host=clean(table.host)))
            return
        keys = {
            p.key: game
            for game in self._waiting
            for p in game.charter.players
            if game.charter.table == table.name and not game.solo
        }
        if table.started and table.key in keys:
            self._start(Resume(keys[table.key].folder, table.addresses[0]))
            return
        self.table = table
        self._start(Join(self.shell.session.name, table.name) if table.open else Watch(table.name))
