"""`tablee arena`: characters against each other, and how often each one wins."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from tablee_node import arena, characters
from tablee_protocol import Game, Rules

from .._errors import CommandError, cannot_write, shown
from .._files import replace_file
from .._i18n import Translator
from .._output import print_json, table
from .._progress import Progress
from .._rules_text import variants
from .._session import Session


def run(
    session: Session,
    game: Game,
    rules: Rules,
    bots: Sequence[str],
    games: int,
    seed: int,
    as_json: bool,
    export: Path | None,
) -> int:
    """``bots`` are named as the player gave them."""
    t, specs = session.t, tuple(map(characters.resolve, bots))
    contest = arena.Contest(game.name, dict(rules), specs, seed, export is not None, tuple(bots))
    with _exporting(t, export) as file, closing(_played(t, contest, games, file)) as outcomes:
        scores = arena.scores(len(bots), outcomes)
    if as_json:
        results = [
            {"name": name, "wins": s.wins, "win_rate": s.win_rate, "interval": s.interval}
            for name, s in zip(bots, scores, strict=True)
        ]
        print_json({"games": games, "seed": seed, "bots": results})
        return 0
    title = t("arena.title", game=t(f"words.game.{game.name}"), n=games, seed=seed)
    rows = [[t(f"arena.column.{column}") for column in ("name", "wins", "rate", "interval")]]
    rows += [_row(t, spec, score) for spec, score in zip(specs, scores, strict=True)]
    session.say(title, *variants(t, game, game.settle(rules)), "", *table(rows))
    return 0


def _played(
    t: Translator, contest: arena.Contest, games: int, file: IO[bytes] | None
) -> Generator[arena.Outcome, None, None]:
    with (
        Progress(t("arena.playing"), games) as bar,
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
        characters.display_name(spec) if spec in characters.CAST else shown(spec),
        number(score.wins).removesuffix(t("arena.point") + "0"),
        t("arena.rate", rate=number(100 * score.win_rate)),
        t("arena.interval", low=low, high=high),
    ]
