"""The stack of screens, and the front that shows the one on top."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, ClassVar

from tablee_node.errors import NodeError

from .._errors import CommandError, explain
from .._games.voice import Notation
from .._i18n import Translator
from .._session import Session
from .page import Text

if TYPE_CHECKING:
    from .screen import Screen


class Front(ABC):
    """A way to show pages and take input."""

    full_screen: ClassVar[bool] = False
    can_ask = True
    shell: "Shell"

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


class Shell:
    """One visit to the console. ``status`` is the exit code, once the player wants to leave."""

    def __init__(self, session: Session, front: Front) -> None:
        self.session, self.front = session, front
        self.stack: list[Screen] = []
        self.notice: Text | None = None
        self.status: int | None = None
        self._left: asyncio.Future[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def t(self) -> Translator:
        return self.session.t

    @property
    def top(self) -> "Screen":
        return self.stack[-1]

    async def visit(self, screen: "Screen", work: Coroutine[Any, Any, None] | None = None) -> None:
        """Show a screen, with some work behind it, until `leave`. Raises what the work raises."""
        self.stack, self._left = [screen], asyncio.get_running_loop().create_future()
        if work:
            self.spawn(work)
        self.front.refresh()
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

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something for as long as this visit lasts."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def refresh_in(self, seconds: float) -> None:
        asyncio.get_running_loop().call_later(seconds, self.front.refresh)

    def _reap(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)
        self.front.refresh()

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

    def push(self, screen: "Screen") -> None:
        self.stack.append(screen)
        self.front.refresh()

    def pop(self) -> None:
        if len(self.stack) > 1:
            self.stack.pop()
            self.top.settle()

    def refuse(self, text: str) -> None:
        self.notice = Text(text, "bad")

    def inform(self, text: str) -> None:
        self.notice = Text(text, "accent")

    def do(self, handler: Callable[[], object]) -> None:
        """Act on one input."""
        if not self.visiting:
            return
        self.notice = None
        try:
            handler()
        except NodeError as error:
            self.refuse(explain(self.t, error))
        except CommandError as error:
            self.refuse(str(error))
        except Exception as error:
            self.fail(error)
        self.front.refresh()
