"""The real console in a pyte terminal, with a real node or with a staged round."""

import asyncio
import functools
import re
import time
from contextlib import asynccontextmanager
from typing import ClassVar

import pyte
from msgspec.structs import replace
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output
from wcwidth import wcswidth

from tablee_cli._frontends.fullscreen.app import Console
from tablee_cli._screens.visit import Visit
from tablee_cli._session import Session
from tablee_cli._settings.settings import Settings
from tablee_cli._text.translator import Translator
from tablee_node.commands import Play
from tablee_node.home import Home
from tablee_node.intents import Options, Solo
from tablee_node.snapshots import (
    Absence,
    Company,
    OwnSeat,
    Progress,
    SeatChoices,
    ShownRound,
    Snapshot,
    Table,
)
from tablee_protocol import Charter, Player, Reseated, RoundDealt, Scored, SigningKey
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI
from tests.protocol.support import Position

ENTER, ESCAPE, TAB, CTRL_C = "\r", "\x1b", "\t", "\x03"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
HOME, END, PAGE_UP, F1 = "\x1b[H", "\x1b[F", "\x1b[5~", "\x1bOP"
PATIENCE = 60


def in_a_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def session_in(folder, language="en", **settings):
    options = Options(pace=0, interface="127.0.0.1", port=0, zeroconf=False)
    return Session(
        Home(folder, folder),
        Settings(**{"motion": False} | settings),
        Translator(language),
        options=options,
    )


class Reader:
    """Reads the things of a table, from its ``places`` and what shows ``within`` each."""

    def at(self, kind, number=0):
        """The words that the screen shows at one of those places."""
        return " ".join(" ".join(self.within(self.places[kind, number])).split())

    def cards_at(self, kind, number=0):
        """The cards that can be read there, whether in one row or by their corners."""
        first, second, *_ = [*self.within(self.places[kind, number]), ""]
        found = []
        for card in re.finditer(r"(10|JK|[2-9AJQKVDR])([♠♥♦♣]?)|\?\?", first):
            under = second[card.start() : card.start() + 1].strip("☺")
            found.append(card[0] if card[2] or card[0] in ("JK", "??") else card[0] + under)
        return found

    def cards(self):
        for (kind, _), box in self.places.items():
            if kind == "card":
                corner = "".join(line[1:4] for line in self.within(box)[:2]).replace(" ", "")
                yield re.match(r"JK|(10|.).", corner)[0], box

    def hand(self):
        """The cards drawn in the hand, such as ``8♥``, each with where its rank is."""
        return {name: (box.x + 1, box.y) for name, box in self.cards()}

    def raised(self):
        def is_raised(box):
            if box.rows == 1:
                return "[" in self.within(box)[0]
            return (bottom - box.bottom) % (box.rows + 1) == 1

        bottom = self.places["hand", 0].bottom
        return [name for name, box in self.cards() if is_raised(box)]

    def pointed(self):
        """The card that has the pointer over it, under it or before it."""
        for name, box in self.cards():
            around = box._replace(x=box.x - 1) if box.rows == 1 else box.inset(0, -1)
            if set("▲▼▸") & set("".join(self.within(around))):
                return name
        return None


class Terminal(Reader):
    """It is also the console's standard output."""

    encoding = "utf-8"

    def __init__(self, keyboard, columns, rows):
        self.screen = pyte.Screen(columns, rows)
        self._stream, self._keyboard = pyte.Stream(self.screen), keyboard
        self.written = ""
        self.task = self.console = None
        self.handled = 0
        self._lines = None

    def write(self, text):
        self.written += text
        self._lines = None
        self._stream.feed(text)

    def flush(self):
        pass

    def isatty(self):
        return False

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._lines = None
        self.console.refresh()

    @property
    def lines(self):
        if self._lines is None:
            rows, columns = range(self.screen.lines), range(self.screen.columns)
            self._lines = ["".join(self.screen.buffer[y][x].data for x in columns) for y in rows]
        return self._lines

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The text, wherever its lines break."""
        return " ".join(self.text.split())

    @property
    def stage(self):
        """What the node last reported: tests choose moves from it, and make them on the screen."""
        shell = self.console.shell
        seated = shell.has_screen and hasattr(shell.base, "sitting")
        return shell.base.sitting.stage if seated else None

    async def until(self, wanted):
        """Wait for a text on the screen, or for a function to hold."""
        holds = wanted if callable(wanted) else lambda: wanted in self.text or wanted in self.prose
        deadline = asyncio.get_running_loop().time() + PATIENCE
        while not (found := holds()):
            if self.task.done():
                self.task.result()
            assert not self.task.done(), f"the console ended before {wanted!r}"
            assert asyncio.get_running_loop().time() < deadline, f"no {wanted!r} in\n{self.text}"
            await asyncio.sleep(0.01)
        return found

    async def drawn(self):
        """Wait until the screen shows the present state."""
        app = self.console._app
        frames = app.render_counter
        self.console.refresh()
        await self.until(lambda: app.render_counter > frames or self.task.done())

    async def press(self, *keys):
        """Returns once each key has been acted on, and the result drawn."""
        for key in keys:
            seen = self.handled
            self._keyboard.send_text(key)
            await self.until(lambda: self.handled > seen or self.task.done())  # noqa: B023
        await self.drawn()

    def count_key(self, _):
        self.handled += 1

    async def type(self, line):
        await self.press(line + ENTER)

    def find(self, text, first_row=0):
        for y, line in list(enumerate(self.lines))[first_row:]:
            if text in line:
                return wcswidth(line[: line.index(text)]), y
        raise AssertionError(f"no {text!r} in\n{self.text}")

    async def click(self, place, first_row=0):
        x, y = self.find(place, first_row) if isinstance(place, str) else place
        await self.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    @property
    def places(self):
        """Where the painter has put each thing of the table, by its kind and number."""
        return self.console._painter.canvas.places

    def within(self, box):
        """The lines that the screen shows in a box."""
        columns, buffer = range(box.x, box.right), self.screen.buffer
        return ["".join(buffer[y][x].data for x in columns) for y in range(box.y, box.bottom)]

    @property
    def bells(self):
        """How often it has rung. The same character also ends the window's title."""
        return self.written.count("\a") - self.written.count("\x1b]2;")

    @property
    def history(self):
        """All of it, of which a small screen shows only the last lines."""
        return " ".join(line.text for line in self.console.shell.base.sitting.feed.lines)

    @property
    def buttons(self):
        return re.findall(r"\[([^]]+)]", self.lines[-4])


@asynccontextmanager
async def console(session, script, columns=80, rows=24, encoding="utf-8", depth=None):
    """``script`` is an intent to play, or a function of the shell."""

    async def visit(shell):
        await Visit(shell, script).run()
        return 0

    with create_pipe_input() as keyboard:
        term = Terminal(keyboard, columns, rows)
        term.encoding = encoding
        screen = term.screen
        output = Vt100_Output(
            term, lambda: Size(screen.lines, screen.columns), "xterm-256color", depth
        )
        with create_app_session(keyboard, output):
            term.console = Console(session, keyboard, output)
            term.console.redraw_interval = None
            term.console._app.key_processor.after_key_press += term.count_key
            term.task = asyncio.create_task(term.console.run(script if callable(script) else visit))
        try:
            await term.until("Tablée" if encoding == "utf-8" else "Tablee")
            yield term
        finally:
            term.console.shell.quit()
            await asyncio.wait_for(term.task, PATIENCE)


class Stage:
    """Stands in for the node, to put an exact position before seat 0, under the real rules."""

    names: ClassVar = ["Léa", "Max", "Inès", "Théo", "Zoé", "Luc"]
    log = b""

    def __init__(self, game, position, names=None):
        self.game, self.position, self.sent, self.step = game, position, [], 1
        players = [
            Player(name, SigningKey(bytes([seat]) * 32).public, bytes(32))
            for seat, name in enumerate((names or self.names)[: len(position.state.hands)])
        ]
        self.charter = Charter(
            game=game.name, revision=1, rules=game.settle(), players=tuple(players)
        )
        self.seatings = ()
        self._snapshots = asyncio.Queue()
        self.report()

    def report(self, chat=(), **changes):
        """Each change goes to the part of the snapshot that has a field of its name."""
        view = self.position.view(0)
        marks = [(n, e) for n, e in enumerate(view.history) if isinstance(e, RoundDealt | Scored)]
        start = max((n for n, event in marks if isinstance(event, RoundDealt)), default=0)
        scored = bool(marks) and isinstance(marks[-1][1], Scored)
        absent = changes.get("absent", {})

        def changed(part):
            return replace(part, **{k: changes[k] for k in part.__struct_fields__ if k in changes})

        progress = Progress(bytes(32), self.step, int(scored), "moving", self.position.awaiting)
        holding_up = () if "winners" in changes else tuple(absent)
        table = Table(
            self.charter,
            self.game,
            bytes(32),
            self.seatings[-1].players if self.seatings else self.charter.players,
            changed(progress),
            changed(
                ShownRound(view.state, view.history + self.seatings, view.faces, start, scored)
            ),
            changed(OwnSeat(view)),
            changed(Company(holding_up=holding_up, needed_for="playing")),
            changed(SeatChoices()),
        )
        self._snapshots.put_nowait(Snapshot(changed(table), tuple(chat)))

    def reseat(self, players, continues, **changes):
        """Change who holds the seats, and leave the cards as they are."""
        totals = self.position.state.totals
        self.seatings = (Reseated(1, self.charter.players, players, continues, totals, True),)
        self.report(**changes)

    def move(self, moves):
        """Seats that are asked and not named make their last move: in a window, silence."""
        others = {seat: self.position.view(seat).moves[-1] for seat in self.position.awaiting}
        self.position.play(others | moves)
        self.step += 1
        self.report()

    @property
    def moves(self):
        return [command.move for command in self.sent if isinstance(command, Play)]

    def send(self, command):
        self.sent.append(command)
        if isinstance(command, Play) and command.step == self.step:
            self.move({0: command.move})

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        pass

    async def __aiter__(self):
        while True:
            yield await self._snapshots.get()


@asynccontextmanager
async def staged(monkeypatch, session, stage, **size):
    monkeypatch.setattr("tablee_cli._screens.visit.Node", lambda *_: stage)
    async with console(session, Solo("Léa", stage.game.name, ()), **size) as term:
        await term.until(lambda: term.stage)
        await term.drawn()
        yield term


def absent(seat, cause="silent", seconds=0):
    return {seat: Absence(time.monotonic() - seconds, cause)}


def huit(*hands, pile="7H", stock="KC QC JC 10C", names=None, **more):
    return Stage(HUIT, Position(HUIT, hands, pile, stock, **more), names)


def rami(*hands, **more):
    more = {"phase": "meld", "melded": frozenset({0})} | more
    return Stage(RAMI, Position(RAMI, hands, "QD", "KD JD", **more))
