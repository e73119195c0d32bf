"""The stack of screens, and the front end that shows the one on top."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from tablee_node.errors import NodeError

from .._errors import CommandError, explain
from .._session import Session
from .._text.translator import Translator
from ..games._wording import Notation
from .dialogs import TextPages
from .page import Medium, Only, Tab, Text, in_media
from .screen import Screen

_FLASH = 1.2  # How long a key that was held off says so, in seconds.


class Frontend(ABC):
    """A way to show pages and take input.

    ``last_look`` is how long, at most, a round's last card stays in sight before its score sheet.
    """

    media: frozenset[Medium]
    shell: "Shell"
    last_look = 1.5

    @abstractmethod
    async def run(self, script: "Callable[[Shell], Awaitable[int]]") -> int:
        """Serve the shell for as long as the script lasts, and return its exit code."""

    @abstractmethod
    def notation(self) -> Notation: ...

    @abstractmethod
    def refresh(self) -> None: ...

    @abstractmethod
    def ring(self) -> None: ...

    def print(self, line: Text) -> None:
        """A line was added to the history."""
        return

    def set_private(self, private: bool) -> bool:
        """What is shown while it is private must not be found later. True if that erased lines."""
        return False

    def repeat(self, complaint: str) -> None:
        """Show again what was printed before the console opened, and is now covered."""
        self.shell.refuse(complaint)


class Shell:
    """The console's open screens, and the `Navigator` that they ask for changes.

    ``status`` is the exit code, once the player wants to leave.
    """

    def __init__(self, session: Session, frontend: Frontend) -> None:
        self.session, self.frontend = session, frontend
        self._stack: list[Screen] = []
        self.notice: Text | None = None
        self.status: int | None = None
        self._left: asyncio.Future[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def t(self) -> Translator:
        return self.session.t

    @property
    def media(self) -> frozenset[Medium]:
        return self.frontend.media

    @property
    def notation(self) -> Notation:
        return self.frontend.notation()

    @property
    def can_ask(self) -> bool:
        return "attended" in self.media

    @property
    def has_screen(self) -> bool:
        return bool(self._stack)

    @property
    def top(self) -> Screen:
        return self._stack[-1]

    @property
    def base(self) -> Screen:
        return self._stack[0]

    @property
    def calling(self) -> str:
        return self.base.calling

    def is_on_top(self, screen: Screen) -> bool:
        return screen is self.top

    async def visit(self, screen: Screen, work: Coroutine[Any, Any, None] | None = None) -> None:
        """Show a screen, with some work behind it, until `leave`. Raises what the work raises."""
        self._stack, self._left = [screen], asyncio.get_running_loop().create_future()
        if work:
            self.spawn(work)
        self.frontend.refresh()
        try:
            if self.status is None:
                await self._left
        finally:
            tasks = list(self._tasks)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    @property
    def visiting(self) -> bool:
        return self._left is not None and not self._left.done()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something for as long as this visit lasts."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def ring(self) -> None:
        self.frontend.ring()

    def refresh(self) -> None:
        self.frontend.refresh()

    def refresh_in(self, seconds: float) -> None:
        asyncio.get_running_loop().call_later(seconds, self.frontend.refresh)

    def _reap(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)
        self.frontend.refresh()

    def fail(self, error: BaseException) -> None:
        """End the visit with that error, which is raised once the terminal is clean."""
        if self._left and not self._left.done():
            self._left.set_exception(error)

    def on_loop_error(self, _: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
        """A callback that fails, as drawing can, ends the visit.

        The event loop's other reports, such as a peer's broken connection, are not for the player.
        """
        error = context.get("exception")
        if "handle" in context and isinstance(error, Exception) and not isinstance(error, OSError):
            self.fail(error)

    def leave(self) -> None:
        if self._left and not self._left.done():
            self._left.set_result(None)

    def quit(self, status: int = 0) -> None:
        self.status = status
        self.leave()

    def push(self, screen: Screen) -> None:
        self._stack.append(screen)
        self.frontend.refresh()

    def read(self, *tabs: Tab | Only[Tab]) -> None:
        self.push(TextPages(self, in_media(tabs, self.media)))

    def confirm(self, question: Screen, unasked: Callable[[], object], *, minor: bool) -> None:
        if self.can_ask and not (minor and "printed" in self.media):
            self.push(question)
        else:
            unasked()

    def close(self) -> None:
        if len(self._stack) == 1:
            self.leave()
        else:
            self._stack.pop()
            self.top.cursor.settle()

    def replace_base(self, screen: Screen) -> None:
        """A page that is being read stays; a question about the last screen does not."""
        self._stack = [screen, *(above for above in self._stack[1:] if above.lingers)]
        self.notice = None

    def interrupt_base(self, screen: Screen) -> None:
        if screen is self.base:
            self.quit()
        else:
            self.base.interrupt()

    def refuse(self, text: str) -> None:
        self.notice = Text(text, "bad")

    def inform(self, text: str) -> None:
        self.notice = Text(text, "accent")

    def do(self, handler: Callable[[], object]) -> None:
        """Act on one input."""
        if not self.visiting:
            return
        self.notice, cursor = None, self.top.cursor
        held_off = cursor.held_off
        try:
            handler()
        except NodeError as error:
            self.refuse(explain(self.t, error))
        except CommandError as error:
            self.refuse(str(error))
        except Exception as error:
            self.fail(error)
        if cursor.held_off > held_off:
            self.inform(self.t("console.too_soon"))
            self._fade(_FLASH)
        elif self.notice and (seconds := self.top.notice_lasts):
            self._fade(seconds)
        self.frontend.refresh()

    def _fade(self, seconds: float) -> None:
        """Take the notice away after so long, unless another has replaced it."""
        notice = self.notice

        def clear() -> None:
            if self.notice is notice:
                self.notice = None
                self.frontend.refresh()

        asyncio.get_running_loop().call_later(seconds, clear)
