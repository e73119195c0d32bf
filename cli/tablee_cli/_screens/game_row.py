"""The row on which a game is chosen among those that are installed."""

from collections.abc import Callable
from functools import partial

from tablee_protocol import Game

from .._errors import explain
from .._parsing.games import read_game
from .._ui.page import Action
from .._ui.screen import Navigator
from ..games._plugin import every_plugin, plugin_of
from .option_rows import dial, neighbour


class GameRow:
    """One screen's choice of game. It names the installed games that do not work, once."""

    def __init__(self, shell: Navigator, choose: Callable[[Game], object]) -> None:
        self._shell, self._choose, self._has_warned = shell, choose, False

    def showing(self, game: Game) -> Action:
        t, plugin = self._shell.t, plugin_of(game)
        return dial(
            t("menu.setup.game"),
            plugin.title(t),
            plugin.translator(t)("game.pitch"),
            partial(self._step, game),
            lambda text: self._choose(read_game(t, text)),
        )

    def _step(self, game: Game, by: int) -> None:
        shell, (plugins, failures) = self._shell, every_plugin()
        installed = {plugin.game.name: plugin.game for plugin in plugins.values()}
        self._choose(installed[neighbour(list(installed), game.name, by)])
        if failures and not self._has_warned:
            self._has_warned = True
            shell.refuse(" ".join(explain(shell.t, failure) for failure in failures))
