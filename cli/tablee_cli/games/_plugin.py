"""A game's registration, and finding the one that goes with a game."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import field

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.names import clean
from tablee_protocol import Game, Rules

from .._text.translator import GameTexts, Translator
from ._extras import Extras
from ._lesson import Lesson
from ._move_input import MoveInput
from ._presenter import Presenter
from ._text_checks import check_texts


class Plugin(games.Installed, frozen=True, kw_only=True):
    """One revision of a game with all that it brings; an entry point gives one, or a list of them.

    Attributes:
        game: the rules.
        policy: how characters play it. Without one they play any legal move, and give no hint.
        presenter: how its table and its events are shown.
        texts: a folder that holds ``en.toml``, ``fr.toml`` or both.
    """

    presenter: Presenter[Any] = field(default_factory=Presenter)
    texts: Path | None = None

    def check(self) -> None:
        super().check()
        games.require("presenter", self.presenter, Presenter)
        if self.texts is not None:
            check_texts(self.game, Path(self.texts))


class FullPlugin(Plugin, frozen=True, kw_only=True):
    """A plugin as the console uses it, with the parts that are not public."""

    move_input: MoveInput[Any] = field(default_factory=MoveInput)
    extras: Extras[Any] = field(default_factory=Extras)
    lesson: Lesson | None = None

    def translator(self, t: Translator) -> Translator:
        """One in which the keys ``game.…`` are this game's."""
        return t.for_game(GameTexts(self.game.name, self.texts) if self.texts else None)

    def title(self, t: Translator) -> str:
        name = clean(self.game.name)
        return self.translator(t).get("game.title") or name[:1].upper() + name[1:]

    def aim(self, t: Translator, rules: Rules) -> str:
        """The goal in a line, or the nearest thing to it that the game says; perhaps nothing."""
        texts = self.translator(t)
        if said := texts.get("game.aim") or texts.get("game.goal", **rules):
            return said
        pitch = texts("game.pitch")
        return "" if pitch == t.for_game(None)("game.pitch") else pitch


def _completed(found: games.Installed) -> FullPlugin:
    if isinstance(found, FullPlugin):
        return found
    if isinstance(found, Plugin):
        texts = found.texts and Path(found.texts)
        return FullPlugin(found.game, found.policy, presenter=found.presenter, texts=texts)
    return FullPlugin(found.game, found.policy)


def plugin_named(name: str, revision: int | None = None) -> FullPlugin:
    """The plugin of the game that logs call so. Raises NodeError."""
    return _completed(games.find(name, revision))


def plugin_of(game: Game) -> FullPlugin:
    return plugin_named(game.name, game.revision)


def every_plugin() -> tuple[dict[str, FullPlugin], list[NodeError]]:
    """Each game that works, under its first entry point's name, and why the others do not."""
    plugins: dict[str, FullPlugin] = {}
    for name in games.names():
        with suppress(NodeError):
            found = games.choose(name)
            if all(found.game is not listed.game for listed in plugins.values()):
                plugins[name] = _completed(found)
    return plugins, games.failures()


def game_title(t: Translator, name: str) -> str:
    """The name may come from a log or from the network, and be that of no installed game."""
    try:
        return plugin_named(name).title(t)
    except NodeError:
        return clean(name)


def games_with_lessons() -> list[FullPlugin]:
    """Only Tablée's own games can have one, so no other is imported."""
    own = (plugin_named(name) for name in games.names() if games.is_own(name))
    return [plugin for plugin in own if plugin.lesson]
