"""Pictures of the console: any screen, to look at, or those of the manual.

    python -m scripts.capture table menu --size 80x24 200x60 --seats 2 8 --out sheet.png
    python -m scripts.capture --manual

It runs the real console in a terminal emulator, and needs the `test` extra, Pillow and the DejaVu
fonts. The tables are dealt in the open from a seed. Only the README's animation is a game with a
real node, so each run shows another deal.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import asynccontextmanager
from copy import copy
from itertools import pairwise, product
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from prompt_toolkit.output import ColorDepth

from tablee_cli._commands.menu import menu
from tablee_cli._screens.lesson.visit import LessonVisit
from tablee_cli._screens.table.replay_screen import ReplayScreen
from tablee_cli._ui import focus
from tablee_cli.games._plugin import plugin_named
from tablee_node.commands import AddCharacter
from tablee_node.intents import Host, Solo
from tablee_node.snapshots import ChatLine, Keyboard, Lobby, LocalPerson, Onlooker, Tally
from tests.cli.driver import positions
from tests.cli.driver.players import table
from tests.cli.driver.terminal import ENTER, console, session_in, staged

from .screenshot import DARK, LIGHT, in_few_colours, screenshot, side_by_side

DOCS = Path(__file__).parent.parent / "docs"
SCREENS = (
    "table",
    "hand",
    "melds",
    "round-end",
    "game-end",
    "replay",
    "watching",
    "passing",
    "menu",
    "lobby",
    "lesson",
    "rules",
)
COLOURS = ("dark", "light", "16", "none", "ascii")
FILM_TURNS, READING, SLOWER = 2, 1.4, 4


@asynccontextmanager
async def _screen(session, name, game, seats, seed, size):
    if name == "menu":
        async with console(session, menu, **size) as term:
            yield term
        return
    if name == "lesson":
        async with console(session, lambda shell: LessonVisit(shell, game).run(), **size) as term:
            await term.until(lambda: table(term) and table(term).view.moves)
            yield term
        return
    if name == "lobby":
        async with console(session, Host("Camille", game.name, "Chez Camille"), **size) as term:
            await term.until(lambda: isinstance(term.stage, Lobby))
            for character in (
                "odile",
                "firmin",
                "petronille",
                "expert",
                "random",
                "gaston",
                "zephyr",
            )[: seats - 1]:
                term.console.shell.base.sitting.send(AddCharacter(character))
            await term.until(lambda: len(term.stage.seats) == seats)
            yield term
        return
    rounds, changes = [], {}
    if name in ("hand", "melds"):
        game = plugin_named("huit" if name == "hand" else "rami").game
        position = (positions.large_hand if name == "hand" else positions.many_melds)(seats)
    else:
        ends = {"round-end": positions.round_over, "replay": positions.round_over}
        ends["game-end"] = lambda _: False
        until = ends.get(name, positions.my_turn(seats * (3 if game.name == "huit" else 6)))
        position = positions.played(game, seats, seed, until, on_round=rounds.append)
    stage = positions.stage_of(game, position)
    if name == "watching":
        changes = {"own": None, "wish": "watch", "onlookers": (Onlooker("Papi", b"p", True),)}
    elif name == "passing":
        first = stage.charter.players[0]
        people = (LocalPerson(first.name, first.key, 0), LocalPerson("Noé", b"n", None))
        changes = {"own": None, "keyboard": Keyboard(people, wanted=people[0])}
    elif name == "game-end":
        winners = position.state.need.winners
        winner = stage.charter.players[winners[0]]
        changes = {"winners": winners, "tally": Tally(2, ((winner.name, winner.character, 2),))}
    elif name == "round-end":
        last = rounds[-1].frames[-1].state
        history = tuple(event for frame in rounds[-1].frames for event in frame.events)
        changes = {"state": last, "history": history, "round_start": 0, "is_over": True}
        changes |= {"rounds": 1, "asks_next": True, "activity": "reading-scores"}
    with pytest.MonkeyPatch.context() as patch:
        async with staged(patch, session, stage, **size) as term:
            term.console.shell.base.sitting.have_played.add(
                (term.stage.id, stage.charter.players[0].key)
            )
            chat = [ChatLine(0, "Bérénice", session.t("cast.remark.berenice.hello"))]
            stage.report(chat if name == "table" else (), **changes)
            await asyncio.sleep(0.05)
            if name == "rules":
                await term.type(session.t.word("console.word.rules"))
            if name == "replay":
                term.console.shell.push(ReplayScreen(term.console.shell, stage.charter, rounds))
                await term.press("+" * 6 * seats)
            yield term


async def picture(
    name, game="huit", size="80x24", seats=4, colours="dark", lang="en", seed=1, keys=""
):
    depth = ColorDepth.DEPTH_4_BIT if colours == "16" else None
    columns, rows = map(int, size.split("x"))
    with tempfile.TemporaryDirectory() as home:
        setting = colours if colours in ("dark", "light", "none") else "auto"
        session = session_in(
            Path(home), lang, name="Camille", colours=setting, ascii=colours == "ascii"
        )
        size = {"columns": columns, "rows": rows, "depth": depth}
        async with _screen(session, name, plugin_named(game).game, seats, seed, size) as term:
            await term.press(*filter(None, [keys]))
            return screenshot(term.screen, LIGHT if colours == "light" else DARK)


async def film(path):
    """A few turns of Le Huit against three characters, played in slow motion and sped up again."""
    frames = []

    def keep_frame(_):
        buffer = [copy(term.screen.buffer[y]) for y in range(term.screen.lines)]
        screen = SimpleNamespace(
            buffer=buffer, columns=term.screen.columns, lines=term.screen.lines
        )
        frames.append((time.monotonic() / SLOWER, screen))

    with tempfile.TemporaryDirectory() as home:
        session = session_in(Path(home), name="Camille", colours="dark", motion=True)
        session.options = replace(session.options, pace=0.8 * SLOWER)
        intent = Solo("Camille", "huit", ("berenice", "gaston", "mirabelle"))
        async with console(session, intent, 100, 34) as term:
            term.console._painter.table.motion.clock = lambda: time.monotonic() / SLOWER
            term.console._app.min_redraw_interval = term.console.redraw_interval = 0.05 * SLOWER
            term.console._app.after_render += keep_frame
            await term.until(lambda: table(term) and table(term).view.hand)
            first = len(frames)
            for _ in range(FILM_TURNS):
                await term.until(lambda: table(term).view.moves or table(term).asks_next)
                await asyncio.sleep(READING * SLOWER)
                await term.press(ENTER)
                await asyncio.sleep(0.4 * SLOWER)
            await asyncio.sleep(3 * SLOWER)
            times, screens = zip(*frames[first:], strict=True)
    durations = [max(30, int(1000 * (b - a))) for a, b in pairwise(times)]
    first, *rest = in_few_colours([*map(screenshot, screens)], 47)
    first.save(path, save_all=True, append_images=rest, duration=[*durations, 1500], loop=0)


def manual():
    asyncio.run(film(DOCS / "table.gif"))
    for name, options in {
        "menu": {"name": "menu", "size": "120x42"},
        "huit": {"name": "table", "seed": 3},
        "rami": {"name": "table", "game": "rami", "size": "140x40", "seed": 4},
        "podium": {"name": "game-end", "size": "120x36"},
    }.items():
        (image,) = in_few_colours([asyncio.run(picture(**options))])
        image.save(DOCS / f"{name}.png", optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("screens", nargs="*", metavar="SCREEN", help=", ".join(SCREENS))
    parser.add_argument("--game", nargs="+", default=["huit"])
    parser.add_argument("--size", nargs="+", default=["80x24"])
    parser.add_argument("--seats", nargs="+", type=int, default=[4])
    parser.add_argument("--colours", nargs="+", choices=COLOURS, default=["dark"])
    parser.add_argument("--lang", nargs="+", default=["en"])
    parser.add_argument("--seed", nargs="+", type=int, default=[1])
    parser.add_argument("--keys", default="", help="pressed before the picture is taken")
    parser.add_argument("--out", type=Path, default=Path("capture.png"))
    parser.add_argument("--manual", action="store_true", help="make the pictures in docs/ anew")
    given = parser.parse_args()
    focus.SETTLE = 0
    if given.manual:
        manual()
        return
    if not given.screens or not set(given.screens) <= set(SCREENS):
        parser.error(f"choose screens among {', '.join(SCREENS)}")
    each = product(
        given.screens, given.game, given.size, given.seats, given.colours, given.lang, given.seed
    )
    side_by_side([asyncio.run(picture(*one, given.keys)) for one in each]).save(given.out)


if __name__ == "__main__":
    main()
