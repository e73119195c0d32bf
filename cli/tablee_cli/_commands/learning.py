"""The commands that tell about the games and their characters."""

import secrets
from random import Random

from tablee_node.games import GAMES

from .. import _inputs as inputs
from .._arguments import Arguments
from .._files import check_output, typed_path
from .._output import page_width
from .._rules_text import rules_text
from .._session import Session

_GAME_COUNTS = range(1, 10**7 + 1)
_SEEDS = range(-(2**63), 2**64)


def rules(session: Session, arguments: Arguments) -> int:
    t, wanted = session.t, arguments.argument
    games = list(GAMES.values()) if wanted is None else [inputs.read_game(t, wanted)]
    for game in games:
        title = t(f"words.game.{game.name}")
        session.say(title, "=" * len(title), "", *rules_text(t, game, page_width()), "")
    return 0


def characters(session: Session, arguments: Arguments) -> int:
    from .characters import run

    return run(session, arguments.has("json"))


def arena(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = inputs.read_game(t, arguments.argument)
    chosen = inputs.read_rules(t, game, arguments.all("rule"))
    games = inputs.read_whole(t, arguments.all("games")[-1], "--games", _GAME_COUNTS)
    seed = arguments.read("seed", lambda text: inputs.read_whole(t, text, "--seed", _SEEDS))
    if seed is None:  # Before the cast is picked, so that the seed that is shown gives it again.
        seed = secrets.randbelow(10**6)
    typed = arguments.all("bots")[-1]
    bots = inputs.read_bots(t, typed, game, game.seats, Random(seed))
    if len(names := inputs.split_names(typed)) == len(bots):
        bots = names  # Results carry the names as they were given.
    if export := arguments.read("export", typed_path):
        check_output(t, session.home, export)
    from .arena import run

    return run(session, game, chosen, bots, games, seed, arguments.has("json"), export)
