"""A game's registration, and finding the one that goes with a game."""

from pathlib import Path
from typing import Any

from msgspec import field

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.names import clean
from tablee_protocol import Game

from .._text.translator import Translator
from ._extras import Extras
from ._move_input import MoveInput
from ._presenter import Presenter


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


class FullPlugin(Plugin, frozen=True, kw_only=True):
    """A plugin as the console uses it, with the parts that are not public."""

    move_input: MoveInput[Any] = field(default_factory=MoveInput)
    extras: Extras[Any] = field(default_factory=Extras)

    def translator(self, t: Translator) -> Translator:
        """One in which the keys ``game.…`` are this game's."""
        return t.for_game(self.texts)

    def title(self, t: Translator) -> str:
        name = clean(self.game.name)
        return self.translator(t).get("game.title") or name[:1].upper() + name[1:]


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


def chosen_plugin(t: Translator, entry_name: str) -> FullPlugin:
    """The plugin that a player means by an entry point's name. Raises NodeError."""
    plugin = _completed(games.choose(entry_name))
    plugin.title(t)  # Texts that cannot be read must show now, and not at the table.
    return plugin


def every_plugin(t: Translator) -> tuple[dict[str, FullPlugin], list[NodeError]]:
    """Each game that works by its entry point's name, and why each of the others does not."""
    plugins, failures = {}, []
    for name in games.names():
        try:
            plugins[name] = chosen_plugin(t, name)
        except NodeError as error:
            failures.append(error)
    return plugins, failures


def game_title(t: Translator, name: str) -> str:
    """The name may come from a log or from the network, and be that of no installed game."""
    try:
        return plugin_named(name).title(t)
    except NodeError:
        return clean(name)
