"""The prompt_toolkit application: one painted page, a prompt, and a line of keys."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, defaults
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput, ConditionalProcessor, PasswordProcessor
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, Output
from prompt_toolkit.output.vt100 import Vt100_Output

from tablee_node.commands import MAX_CHAT
from tablee_node.names import clean, fold

from ..._session import Session
from ..._terminal.modes import USUAL_SCREEN
from ..._text.typography import fit, has_doubtful_width, wrap
from ..._ui.page import Action, Page, Text
from ..._ui.screen import SIGNS
from ..._ui.shell import Frontend, Shell
from ...games._wording import Notation
from .canvas import Canvas
from .keyboard import KeyReader
from .painter import Painter
from .surface import Line, Surface
from .theme import TONES, Depth, Theme

LEAST_COLUMNS, LEAST_ROWS = 80, 24
_FRAME = 0.03  # Seconds between two frames, while something moves.
_ON_EMPTY_PROMPT = ("left", "right", "s-left", "s-right", "home", "end", " ", *SIGNS)
_AT_ANY_TIME = ("up", "down", "f1", "f2", "f3")
_MOST_TYPED = MAX_CHAT + 10  # A whole line of chat, and the word before it.
_DEPTHS: dict[ColorDepth, Depth] = {
    ColorDepth.MONOCHROME: "none",
    ColorDepth.ANSI_COLORS_ONLY: "sixteen",
}

# The prompt never edits as vi does, and building those bindings would delay the first screen.
vars(defaults)["load_vi_bindings"] = KeyBindings


class Console(Frontend):
    """The full-screen front end."""

    media = frozenset({"drawn", "attended"})
    redraw_interval: float | None = 0.03

    def __init__(
        self, session: Session, keyboard: Input | None = None, screen: Output | None = None
    ) -> None:
        self.shell = Shell(session, self)
        self._painter = Painter()
        self._prompt = Buffer(multiline=False, on_text_changed=self._on_typing)
        self._page = Page("", "")
        self._margin = 0
        self._title = ""
        self._tick: asyncio.TimerHandle | None = None
        hidden = ConditionalProcessor(PasswordProcessor(), Condition(lambda: self._page.secret))
        prompt = BufferControl(self._prompt, [hidden, BeforeInput(self._prompt_sign)])
        footer = HSplit(
            [Window(prompt, height=1), Window(FormattedTextControl(self._keys), height=1)]
        )
        roomy = Condition(lambda: not self._too_small)
        self._app: Application[None] = Application(
            Layout(
                HSplit([Surface(self.paint, self.on_mouse), ConditionalContainer(footer, roomy)]),
                prompt,
            ),
            key_bindings=self._bindings(),
            full_screen=True,
            mouse_support=True,
            include_default_pygments_style=False,
            color_depth=self._depth,
            terminal_size_polling_interval=1 if os.name == "nt" else None,
            input=KeyReader(keyboard or create_input()),
            output=screen,
        )
        self._app.ttimeoutlen = 0.05
        self._app.before_render += self._before_render
        self._app.after_render += self._after_render

    async def run(self, script: Callable[[Shell], Awaitable[int]]) -> int:
        """Hold the terminal while the script lasts, and give it back whatever happens."""
        loop = asyncio.get_running_loop()
        self._reset_screen()
        started = asyncio.Event()
        drawing = asyncio.create_task(
            self._app.run_async(started.set, set_exception_handler=False, handle_sigint=False)
        )
        drawing.add_done_callback(lambda _: started.set())
        drawing.add_done_callback(self._on_terminal_lost)
        loop.set_exception_handler(self.shell.on_loop_error)
        with suppress(AttributeError, RuntimeError):  # Not on Windows, nor off the main thread.
            loop.add_signal_handler(signal.SIGCONT, self._take_terminal_back)
        try:
            return await script(self.shell)  # It runs first, so the first drawing is not blank.
        finally:
            await started.wait()
            if self._app.is_running and not self._app.is_done:
                self._app.exit()
            await asyncio.gather(drawing, return_exceptions=True)
            with suppress(OSError):  # The terminal may be gone.
                self._app.output.clear_title()
                self._app.output.flush()

    def _reset_screen(self) -> None:
        if isinstance(self._app.output, Vt100_Output):
            self._app.output.write_raw(USUAL_SCREEN)

    def _take_terminal_back(self) -> None:
        """While the process was stopped, a shell may have reset the terminal and written on it."""
        if self._app.is_running and not self._app.is_done:
            # Never left: the application restores the modes that it found at its start.
            self._app.input.raw_mode().__enter__()
            self._reset_screen()
            self._app.renderer.reset()
            self._app.renderer.clear()
            self.refresh()

    def _on_terminal_lost(self, drawing: "asyncio.Task[None]") -> None:
        error = None if drawing.cancelled() else drawing.exception()
        if error and not isinstance(error, EOFError):
            self.shell.fail(error)
        self.shell.quit(1)

    # What the shell asks of a front end

    def notation(self) -> Notation:
        return "letters" if self._theme.ascii else "symbols"

    def refresh(self) -> None:
        self._app.invalidate()

    def ring(self) -> None:
        self._app.output.bell()

    # Drawing

    @property
    def _theme(self) -> Theme:
        encoding, depth = self._app.output.encoding() or "ascii", self._app.color_depth
        return Theme(self.shell.session.settings, encoding, _DEPTHS.get(depth, "many"))

    @property
    def _too_small(self) -> bool:
        size = self._app.output.get_size()
        return size.columns < LEAST_COLUMNS or size.rows < LEAST_ROWS

    def _depth(self) -> ColorDepth | None:
        if self.shell.session.settings.colours == "none" or os.environ.get("NO_COLOR"):
            return ColorDepth.MONOCHROME
        return None

    def _before_render(self, _: object) -> None:
        if self.shell.has_screen:
            self._page = self.shell.top.page()
            # Only now, so that the first screen does not wait.
            self._app.min_redraw_interval = self.redraw_interval
            self._name_window(self.shell.calling.partition(" · ")[0])
        self._margin = Painter.margin(self._page, self._app.output.get_size().columns)

    def _after_render(self, _: object) -> None:
        """Another frame is asked for only while something moves, or a clock shows."""
        if self._tick:
            self._tick.cancel()
        is_moving = self._painter.is_moving and not self._too_small
        if is_moving or self._page.ticks or self._page.since is not None:
            delay = _FRAME if is_moving else 0.5
            self._tick = asyncio.get_running_loop().call_later(delay, self.refresh)

    def _name_window(self, call: str) -> None:
        """The window's title calls a player who is looking at another window."""
        title = self._theme.displayable(f"▸ {call} · Tablée" if call else "Tablée")
        if title != self._title:
            self._title = title
            self._app.output.set_title(title)

    def paint(self, columns: int, rows: int) -> list[Line]:
        canvas, theme = Canvas(columns, rows), self._theme
        if self._too_small:
            size = self._app.output.get_size()
            text = self.shell.t("console.too_small", columns=size.columns, rows=size.rows)
            for y, line in enumerate(wrap(text, max(2, canvas.columns), cut_words=True)):
                canvas.put(0, y, line)
        elif self.shell.has_screen:
            self._painter.paint(canvas, theme, self.shell.top, self._page, self._status())
        lines = (
            tuple((theme.tuned(style), theme.displayable(text)) for style, text in canvas.line(y))
            for y in range(rows)
        )
        return list(map(self._whole_if_doubtful, lines))

    def _whole_if_doubtful(self, line: Line) -> Line:
        """Only changed cells are written, which needs the terminal to count columns as we do.

        Where it may not, a style that shows nothing changes every cell, blank or not, each time.
        """
        if not any(has_doubtful_width(text) for _, text in line):
            return line
        unseen = f"fg:ansidefault class:frame-{self._app.render_counter % 2}"
        return tuple((f"{unseen} {style}", text) for style, text in line)

    def _status(self) -> Text:
        """Why the last input was refused, or what Enter will do."""
        shell, typed = self.shell, self._prompt.text
        if shell.notice:
            return shell.notice
        if not typed.strip() or self._page.asks:
            focused = shell.top.focused(self._page)
            return Text(self._page.status or (focused.about if focused else ""))
        match shell.top.reading(typed):
            case Action(label=label, about=about, typed=spelling):
                return Text(about if spelling else shell.t("console.enter", what=label))
            case str(reason):
                return Text(reason, "dim")
        return Text()

    @property
    def _typing(self) -> tuple[str, str]:
        return self.shell.top.typing(self._prompt.text) if self.shell.has_screen else ("", "")

    def _prompt_sign(self) -> StyleAndTextTuples:
        label = self._typing[0] or self._page.asks
        sign = self._theme.displayable(f" {label} > ".replace("  ", " "))
        return [("", " " * self._margin), (self._theme.tuned(TONES["accent"]), sign)]

    def _keys(self) -> StyleAndTextTuples:
        page, theme = self._page, self._theme
        rows = any(isinstance(item, Action) for item in page.body)
        keys = page.keys or self.shell.t("console.keys.page" if rows else "console.keys.buttons")
        if self._prompt.text and not self._page.asks:
            keys = "  ".join(self._completions()[:8]) or self.shell.t("console.keys.typing")
        text = theme.displayable(fit(self._typing[1] or keys, LEAST_COLUMNS - 2))
        return [(theme.tuned(TONES["dim"]), " " * (self._margin + 1) + text)]

    # Input

    def _completions(self) -> list[str]:
        typed = fold(self._prompt.text)
        words = dict.fromkeys(self.shell.top.words()) if self.shell.has_screen else {}
        return [word for word in words if fold(word).startswith(typed) and fold(word) != typed]

    def _on_typing(self, prompt: Buffer) -> None:
        if prompt.text:
            self.shell.notice = None
        if len(prompt.text) > _MOST_TYPED:
            prompt.text = prompt.text[:_MOST_TYPED]

    def _press(self, key: str) -> None:
        self._painter.close_history()
        self.shell.top.press(key)

    def _enter(self) -> None:
        text = self._prompt.text
        self._prompt.reset()
        self._painter.close_history()
        if text.strip() or self.shell.top.page().asks:
            self.shell.top.submit(text)
        else:
            self._press("enter")

    def _tab(self) -> None:
        if not self._prompt.text:
            self._press("tab")
        elif words := self._completions():
            alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
            shared = words[0][: len(list(alike))]
            self._prompt.text = shared if len(shared) > len(self._prompt.text) else words[0]
            self._prompt.cursor_position = len(self._prompt.text)

    def _escape(self) -> None:
        if self._painter.close_history():
            return
        if not self._prompt.text or self._page.asks:
            self.shell.top.back()
        self._prompt.reset()

    def _interrupt(self) -> None:
        self._prompt.reset()
        self.shell.top.interrupt()
        if self._too_small and self.shell.status is None:  # The question could not be seen.
            self.shell.top.interrupt()

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        empty = Condition(lambda: not self._prompt.text and not self._page.asks)

        def bind(key: str, handler: Callable[[], object], when: Condition | bool = True) -> None:
            # Bound even while it does nothing, or prompt_toolkit's own binding would take the key.
            @bindings.add(key, filter=when, eager=True)
            def act(_: KeyPressEvent) -> None:
                if not self._too_small:
                    self.shell.do(handler)

        for key in _ON_EMPTY_PROMPT:
            bind(key, partial(self._press, key), empty)
        for key in _AT_ANY_TIME:
            bind(key, partial(self._press, key))
        bind("enter", self._enter)
        bind("c-j", self._enter)
        bind("tab", self._tab)
        bind("escape", self._escape)
        bind("c-u", self._prompt.reset)
        bind("c-z", self._prompt.reset)  # Meant as undo. Suspending would stop the whole table.
        bind("pageup", lambda: self._painter.scroll(-self._painter.page_rows))
        bind("pagedown", lambda: self._painter.scroll(self._painter.page_rows))
        reading = Condition(lambda: self.shell.has_screen and self.shell.top.aside)
        bind("up", lambda: self._painter.scroll(-1), reading)
        bind("down", lambda: self._painter.scroll(1), reading)
        bindings.add("c-c", eager=True)(lambda _: self.shell.do(self._interrupt))

        @bindings.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            self._prompt.insert_text(clean(event.data, _MOST_TYPED))

        return bindings

    def on_mouse(self, event: MouseEvent) -> None:
        if self._too_small or not self.shell.has_screen:
            return
        if event.event_type in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
            self._painter.scroll(-1 if event.event_type is MouseEventType.SCROLL_UP else 1)
        elif event.event_type is MouseEventType.MOUSE_DOWN and event.button is MouseButton.LEFT:
            click = self._painter.canvas.click_at(*event.position)
            if click:
                self.shell.do(click)
