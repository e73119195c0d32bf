"""Choosing a game before there is a node: alone against characters, or as a host."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tablee_node import characters
from tablee_node.errors import NodeError
from tablee_node.intents import Host, Intent, Solo
from tablee_protocol import Game, Rules

from ..._errors import CommandError
from ..._parsing.characters import opponents_allowed, usual_opponents
from ..._parsing.games import read_game
from ..._parsing.values import read_name
from ..._session import Session
from ..._text.cast_names import character_name
from ..._ui.dialogs import field
from ..._ui.focus import OnRow, Spot
from ..._ui.page import Action, Face, Gathering, Guest, Heading, Item, Page, Text
from ..._ui.screen import Navigator, Screen, command
from ..._wording.cast import portrait
from ...games._plugin import plugin_of
from ..game_row import GameRow
from ..option_rows import add_character_row, remember, rule_rows
from .people_screen import keyboard_row


def _last_game(session: Session) -> Game:
    """The one that was chosen last time, unless it has gone since."""
    try:
        return read_game(session.t, session.settings.game)
    except (CommandError, NodeError):
        return read_game(session.t, None)


def usual_game(session: Session) -> Solo:
    """The choices made last time, or at first three characters picked by lot."""
    game, settings = _last_game(session), session.settings
    cast = usual_opponents(game, settings.characters, len(session.people.names))
    return Solo(session.name, game.name, cast, settings.rules.get(game.name, {}))


class _Setup(Screen):
    """A screen on which a game is chosen, and then started."""

    def __init__(self, shell: Navigator, start: Callable[[Intent], object]) -> None:
        super().__init__(shell)
        self._start, self.cursor.focus = start, Spot.MAIN_BUTTON
        self.game = _last_game(shell.session)
        self._games = GameRow(shell, self._choose)

    @property
    def rules(self) -> Rules:
        return self.shell.session.settings.rules.get(self.game.name, {})

    def _game_row(self) -> Action:
        return self._games.showing(self.game)

    def _keys(self) -> str:
        """On the game's row Enter would turn to the next game, so it is not offered to confirm."""
        is_on_game = self.cursor.focus == self._game_row().focus
        return self.t("console.keys.game" if is_on_game else "console.keys.options")

    def _choose(self, game: Game) -> None:
        self.game = game
        remember(self.shell, game, self.rules)

    def _buttons(self, name: str, go: Callable[[], object]) -> list[Action]:
        return [replace(command(self.t, name, go), place=Spot.MAIN_BUTTON), self.back_button()]


class SoloSetup(_Setup):
    """The game, the opponents and the variants of a game on this computer alone."""

    def __init__(self, shell: Navigator, start: Callable[[Intent], object]) -> None:
        super().__init__(shell, start)
        self._chosen = list(usual_game(shell.session).characters)

    @property
    def _people(self) -> int:
        return len(self.shell.session.people.names)

    @property
    def _cast(self) -> list[str]:
        return self._chosen[: max(0, self.game.seats[-1] - self._people)]

    def describe(self) -> Page:
        t, shell = plugin_of(self.game).translator(self.t), self.shell
        body: list[Item] = [self._gathering(), self._game_row(), keyboard_row(shell)]
        body.append(Heading(t("menu.setup.opponents")))
        for index, spec in enumerate(self._cast):
            name = character_name(t, spec)
            about = t("console.enter", what=t("lobby.remove", name=name))
            detail, remove = portrait(t, characters.label(spec)), partial(self._remove, index)
            row = Action(name, remove, about=about, detail=detail, place=OnRow(index))
            body.append(replace(row, face=Face(character=characters.label(spec))))
        if len(self._cast) + self._people < self.game.seats[-1]:
            body.append(add_character_row(shell, self.game, self._cast, self._chosen.append))
        if self.game.options:
            body.append(Heading(t("lobby.variants")))
        body += rule_rows(shell, self.game, self.rules, partial(remember, shell, self.game))
        buttons = self._buttons("start", self._go)
        return Page("solo", t("menu.solo"), body=body, buttons=buttons, keys=self._keys())

    def _gathering(self) -> Gathering:
        people = self.shell.session.people
        guests = [Guest(p.name, Face(p.key), lit=True) for p in (people.person, *people.companions)]
        for spec in self._cast:
            face = Face(character=characters.label(spec))
            guests.append(Guest(character_name(self.t, spec), face))
        return Gathering(guests)

    def _choose(self, game: Game) -> None:
        super()._choose(game)
        if self._chosen and len(self._cast) not in opponents_allowed(game, self._people):
            self._chosen[:] = usual_opponents(game, tuple(self._chosen), self._people)

    def _remove(self, index: int) -> None:
        del self._chosen[index]
        if index == len(self._cast):
            self.cursor.focus = Spot.ADD_CHARACTER

    def _go(self) -> None:
        if len(self._cast) + self._people not in self.game.seats:
            t, title = self.t, plugin_of(self.game).title(self.t)
            seats = t("errors.seats", game=title, seats=t.span(self.game.seats))
            self.shell.refuse(seats if self._cast or self._people > 1 else t("menu.setup.nobody"))
            return
        remember(self.shell, self.game, self.rules, self._cast)
        self._start(Solo(self.shell.session.name, self.game.name, tuple(self._cast), self.rules))


class HostSetup(_Setup):
    """The game, the name and the password of a table that is about to open."""

    def __init__(self, shell: Navigator, start: Callable[[Intent], object]) -> None:
        super().__init__(shell, start)
        self._table, self._password = shell.session.default_table(), ""

    def describe(self) -> Page:
        t, shell = self.t, self.shell
        lock = t("lobby.password.set" if self._password else "lobby.password.none")
        body: list[Item] = [
            Text(),
            Text(t("menu.setup.host_intro")),
            Text(),
            self._game_row(),
            field(
                shell, t("menu.setup.table"), self._table, t("menu.setup.table_about"), self._name
            ),
            field(
                shell,
                t("lobby.password.name"),
                lock,
                t("lobby.password.about"),
                self._lock,
                word="password",
                secret=True,
            ),
            keyboard_row(shell),
        ]
        buttons = self._buttons("open", self._go)
        return Page("host", t("menu.host"), body=body, buttons=buttons, keys=self._keys())

    def _name(self, text: str) -> None:
        self._table = read_name(self.t, text)

    def _lock(self, text: str) -> None:
        self._password = text if text.strip() else ""

    def _go(self) -> None:
        name, password = self.shell.session.name, self._password or None
        self._start(Host(name, self.game.name, self._table, rules=self.rules, password=password))
