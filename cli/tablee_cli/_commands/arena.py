"""`tablee arena`: characters against each other, and how often each one wins.

Its flags are declared in options.py.
"""

import secrets
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from typing import IO

from tablee_node import arena, characters

from .._errors import CommandError, cannot_write, printable
from .._files.outputs import check_output, replace_file, typed_path
from .._parsing.characters import is_count, read_bots, split_names
from .._parsing.games import read_game, read_rules
from .._parsing.values import read_whole
from .._session import Session
from .._terminal.output import print_json
from .._terminal.progress import ProgressBar
from .._text.cast_names import character_name
from .._text.translator import Translator
from .._text.typography import aligned
from .._wording.rules import variants
from ..games._plugin import plugin_of
from ._arguments import Arguments

_GAME_COUNTS = range(1, 10**7 + 1)
_SEEDS = range(-(2**63), 2**64)


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = read_game(t, arguments.argument)
    chosen = read_rules(t, game, arguments.all("rule"))
    games = read_whole(t, arguments.all("games")[-1], "--games", _GAME_COUNTS)
    seed = arguments.read("seed", lambda text: read_whole(t, text, "--seed", _SEEDS))
    if seed is None:  # Before the cast is picked, so that the seed that is shown gives it again.
        seed = secrets.randbelow(10**6)
    typed = arguments.all("bots")[-1]
    bots = read_bots(t, typed, game, game.seats, Random(seed))
    if not is_count(typed):
        bots = split_names(typed)  # Results carry the names as they were given.
    if export := arguments.read("export", typed_path):
        check_output(t, session.home, export)
    specs = tuple(map(characters.resolve, bots))
    contest = arena.Contest(game.name, dict(chosen), specs, seed, export is not None, tuple(bots))
    with _exporting(t, export) as file, closing(_played(t, contest, games, file)) as outcomes:
        scores = arena.scores(len(bots), outcomes)
    if arguments.has("json"):
        results = [
            {"name": name, "wins": s.wins, "win_rate": s.win_rate, "interval": s.interval}
            for name, s in zip(bots, scores, strict=True)
        ]
        print_json({"games": games, "seed": seed, "bots": results})
        return 0
    title = t("arena.title", game=plugin_of(game).title(t), n=games, seed=seed)
    rows = [[t(f"arena.column.{column}") for column in ("name", "wins", "rate", "interval")]]
    rows += [_row(t, spec, score) for spec, score in zip(specs, scores, strict=True)]
    session.say(title, *variants(t, game, game.settle(chosen)), "", *aligned(rows))
    return 0


def _played(
    t: Translator, contest: arena.Contest, games: int, file: IO[bytes] | None
) -> Generator[arena.Outcome, None, None]:
    with (
        ProgressBar(t("arena.playing"), games) as bar,
        closing(arena.outcomes(contest, games)) as each,
    ):
        for done, outcome in enumerate(each, 1):
            if file:
                file.write(outcome.events.encode())
            bar.update(done)
            yield outcome


@contextmanager
def _exporting(t: Translator, path: Path | None) -> Iterator[IO[bytes] | None]:
    """The games wait in a draft, so that an arena that is cut short leaves the old file whole."""
    if path is None:
        yield None
        return
    try:
        with tempfile.TemporaryFile() as draft:
            yield draft
            draft.seek(0)
            replace_file(path, draft.read())
    except OSError as error:
        raise CommandError(cannot_write(t, path, error)) from error


def _row(t: Translator, spec: str, score: arena.Score) -> list[str]:
    def number(value: float) -> str:
        return f"{value:.1f}".replace(".", t("arena.point"))

    low, high = (number(100 * bound) for bound in score.interval)
    return [
        character_name(t, spec) if spec in characters.CAST else printable(spec),
        number(score.wins).removesuffix(t("arena.point") + "0"),
        t("arena.rate", rate=number(100 * score.win_rate)),
        t("arena.interval", low=low, high=high),
    ]
