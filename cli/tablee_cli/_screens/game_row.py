"""The row on which a game is chosen among those that are installed."""

from collections.abc import Callable

from tablee_protocol import Game

from .._errors import explain
from .._parsing.games import read_game
from .._ui.page import Action
from .._ui.screen import Navigator
from ..games._plugin import every_plugin, plugin_of
from .option_rows import dial, neighbour


def game_row(shell: Navigator, game: Game, choose: Callable[[Game], object]) -> Action:
    t, plugin = shell.t, plugin_of(game)

    def step(by: int) -> None:
        plugins, failures = every_plugin(t)
        installed = {each.game.name: each.game for each in plugins.values()}
        choose(installed[neighbour(list(installed), game.name, by)])
        if failures:
            shell.refuse(" ".join(explain(t, failure) for failure in failures))

    pitch = plugin.translator(t)("game.pitch")
    return dial(
        t("menu.setup.game"), plugin.title(t), pitch, step, lambda text: choose(read_game(t, text))
    )
