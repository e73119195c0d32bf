"""Printing what changes on the page, and taking typed lines."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial

from tablee_node.names import clean

from ..._session import Session
from ..._terminal.output import is_terminal
from ..._ui.page import Page, Text
from ..._ui.screen import CHAT, SIGNS
from ..._ui.shell import Frontend, Shell
from ...games._wording import Notation
from . import lines
from .keyboard import line_by_line, no_echo, read_line
from .private_screen import PrivateScreen

_LONGEST_LINE = 2000


class Printer(Frontend):
    """The plain front end. Unattended, it only tells the game: it offers and reads nothing."""

    last_look = 0  # What is printed stays in sight.

    def __init__(self, session: Session) -> None:
        self.shell = Shell(session, self)
        self._listening = not session.unattended
        attended = self._listening and is_terminal(sys.stdin)
        self.media = frozenset({"printed", "attended" if attended else "piped"})
        self._changed = asyncio.Event()
        self._name = ""
        self._printed: list[str] = []
        self._notice: Text | None = None
        self._reread = False
        self._private = PrivateScreen(session)

    async def run(self, script: Callable[[Shell], Awaitable[int]]) -> int:
        asyncio.get_running_loop().set_exception_handler(self.shell.on_loop_error)
        listener = asyncio.create_task(self._listen()) if self._listening else None
        if listener:
            listener.add_done_callback(self._on_deaf)
        try:
            return await script(self.shell)
        finally:
            self._private.set(False)
            if listener:
                listener.cancel()
                await asyncio.gather(listener, return_exceptions=True)

    def _on_deaf(self, listener: "asyncio.Task[None]") -> None:
        """With nobody reading the input, the visit would never end."""
        if not listener.cancelled() and (error := listener.exception()):
            self.shell.fail(error)

    def notation(self) -> Notation:
        return "words"

    def ring(self) -> None:
        if self.shell.can_ask and is_terminal(sys.stdout):
            print("\a", end="", flush=True)

    def print(self, line: Text) -> None:
        self._say(line.text)

    def set_private(self, private: bool) -> bool:
        return self._private.set(private)

    def repeat(self, complaint: str) -> None:
        return

    def _say(self, *texts: str) -> None:
        try:
            for text in texts:
                self.shell.session.say(*(clean(part, _LONGEST_LINE) for part in text.split("\n")))
        except OSError as error:
            self.shell.fail(error)

    def refresh(self) -> None:
        shell = self.shell
        self._changed.set()
        if shell.notice and shell.notice is not self._notice:
            self._notice = shell.notice
            self._say(shell.notice.text)
        if not shell.visiting:
            return
        if shell.top.aside:
            for page in shell.top.pages():
                self._say("", lines.title(page), *lines.content(shell.t, page, numbered=False))
            shell.close()
        self._show(shell.top.page())

    def _show(self, page: Page) -> None:
        if self._reread:
            self._name, self._reread = "", False
        content = self._content(page)
        if not page.name:
            return
        if page.name != self._name:
            self._name, self._printed = page.name, []
            self._say("", lines.title(page))
            if self._listening and page.actions and not page.scene:
                self._say(self.shell.t("plain.how"))
        if page.scene:  # A question is whole each time; of a list, only the changes are told.
            self._say(*(content if content != self._printed else ()))
        else:
            self._say(*(line for line in content if line not in self._printed))
        self._printed = content

    def _content(self, page: Page) -> list[str]:
        t, scene = self.shell.t, page.scene
        if scene is None:
            asks = [t("plain.entry")] if page.asks else []
            choosing = self._listening and not self.shell.top.busy
            return lines.content(t, page, numbered=choosing) + asks
        if not self._listening:
            return [*lines.open_table(t, scene)] if scene.open_hands else []
        if spellings := scene.spellings():
            return [*lines.coaching(t, page), *lines.question(t, scene, spellings)]
        if page.columns:  # The move's own buttons, while it is not the player's turn.
            return []
        words = [t.word(f"console.word.{action.word}") for action in page.actions if action.word]
        offer = [t("plain.moves", moves=", ".join(words))] if words else []
        return [*lines.open_table(t, scene), *offer] if scene.open_hands else offer

    async def _ready(self) -> None:
        """A person is heard at once; a pipe waits for the question that it answers."""
        while not self.shell.visiting or (self.shell.top.busy and not self.shell.can_ask):
            self._changed.clear()
            await self._changed.wait()

    async def _listen(self) -> None:
        with line_by_line():
            await self._take_lines()

    async def _take_lines(self) -> None:
        heard = False
        while True:
            await self._ready()
            with no_echo() if self.shell.top.page().secret else nullcontext():
                text = await read_line()
            await self._ready()
            if text is None:
                if not (heard or self.shell.can_ask):
                    await self._unroll()
                self.shell.quit()
                return
            heard = True
            self.shell.do(partial(self._submit, text))

    async def _unroll(self) -> None:
        self._listening = False
        while self.shell.visiting and self.shell.top.unroll():
            self.refresh()
            await asyncio.sleep(0)  # A signal must still be heard.

    def _submit(self, text: str) -> None:
        screen = self.shell.top
        if screen.page().asks:
            screen.submit(text)
        elif text.strip() in (*SIGNS, CHAT):
            screen.shortcut(text.strip())
        elif text.strip():
            screen.submit(text)
        elif (action := screen.empty_line()) is None or action.run is None:
            self._reread = True
        elif not (action.deliberate and self.shell.can_ask and screen.cursor.too_soon()):
            action.run()
