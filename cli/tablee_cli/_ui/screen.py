"""What every screen does with keys, clicks and typed lines, and what it may ask of the shell."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, ClassVar, Protocol

from msgspec.structs import replace

from .._session import Session
from .._text.translator import Translator
from ..games._wording import Notation
from . import typed_line
from .focus import Cursor
from .help import keys_tabs
from .page import Action, Medium, Only, Page, Tab, Text, in_media

SIGNS = tuple("+-!*?<>=()@&$")
"""The characters that are keys, and not text, while nothing has been typed."""
CHAT = "/"
"""It starts a line that is meant for the other players."""


class NotUnderstood(str):
    """The refusal of a line that is no move and no command, and may have been meant as chat."""


class Talk(Protocol):
    """The way to the other players, on a screen that has one."""

    def commands(self) -> Sequence[Action]: ...

    def reading(self, message: str) -> Action | str:
        """What Enter would do with the text that follows `CHAT`."""

    def offer(self, text: str, complaint: str) -> str:
        """Keep a line that was not understood, and add to its refusal how to send it."""

    def drop_offer(self) -> None: ...


class Navigator(Protocol):
    """The shell, as screens see it: they ask for changes, and never touch its stack."""

    session: Session
    notice: Text | None

    @property
    def t(self) -> Translator: ...

    @property
    def media(self) -> frozenset[Medium]: ...

    @property
    def notation(self) -> Notation: ...

    @property
    def calling(self) -> str:
        """What the screen underneath wants the player to know."""

    def is_on_top(self, screen: "Screen") -> bool: ...

    def push(self, screen: "Screen") -> None: ...

    def read(self, *tabs: Tab | Only[Tab]) -> None:
        """Show pages that are only read."""

    def confirm(self, question: "Screen", unasked: Callable[[], object], *, minor: bool) -> None:
        """Ask before acting; where nobody can be asked, call ``unasked``.

        Plain mode skips a ``minor`` question, since the act took a word typed on purpose.
        """

    def close(self) -> None:
        """Close the screen on top. Closing the last one leaves."""

    def interrupt_base(self, screen: "Screen") -> None:
        """Pass Ctrl-C down to the screen underneath; if ``screen`` is that one, quit."""

    def leave(self) -> None:
        """End this visit, and go back to the menu if there is one."""

    def quit(self, status: int = 0) -> None: ...

    def refuse(self, text: str) -> None: ...

    def inform(self, text: str) -> None: ...

    def ring(self) -> None: ...

    def refresh(self) -> None: ...

    def refresh_in(self, seconds: float) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something for as long as this visit lasts."""


def command(t: Translator, name: str, run: Callable[[], object], *keys: str) -> Action:
    """An action that is labelled by its word."""
    return Action(t(f"console.command.{name}"), run, name, keys=keys)


class Screen(ABC):
    """Something that the player sees and acts on: it describes a page, and takes input for it.

    An ``aside`` is only read: plain mode prints it and goes straight back. A screen that
    ``lingers`` stays open when the one underneath is replaced.
    """

    aside: ClassVar[bool] = False
    lingers = False

    def __init__(self, shell: Navigator) -> None:
        self.shell = shell
        self.cursor = Cursor()
        self.talk: Talk | None = None

    @property
    def t(self) -> Translator:
        return self.shell.t

    @abstractmethod
    def describe(self) -> Page:
        """The page, for every medium."""

    def page(self) -> Page:
        """The page, as it is shown here."""
        page = self.describe()
        return replace(page, body=in_media(page.body, self.shell.media))

    def pages(self) -> Sequence[Page]:
        """All of an aside, where it cannot be leafed through."""
        return [self.page()]

    def commands(self) -> Sequence[Action]:
        """What can be typed here without being on the page."""
        return [
            self.back_button(),
            command(self.t, "quit", self.interrupt),
            command(self.t, "help", lambda: self.shell.read(*self.help_tabs()), "?", "f1"),
            *(self.talk.commands() if self.talk else ()),
        ]

    def help_tabs(self) -> Sequence[Tab | Only[Tab]]:
        return keys_tabs(self.t, self.words())

    def back_button(self) -> Action:
        return Action(self.t("console.back"), self.back, "back")

    @property
    def busy(self) -> bool:
        """Whether a question is on its way, for which piped input should wait."""
        return False

    @property
    def calling(self) -> str:
        """What a page that hides this one should tell the player."""
        return ""

    @property
    def notice_lasts(self) -> float | None:
        """For how many seconds a refusal stays, if not until the next key."""
        return None

    def back(self) -> None:
        self.shell.close()

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.shell.interrupt_base(self)

    # Keys and clicks

    def focused(self, page: Page) -> Action | None:
        actions = page.actions
        first = actions[0] if actions else None
        return next((action for action in actions if action.focus == self.cursor.focus), first)

    def move_focus(self, among: Sequence[Action], current: Action | None, by: int) -> None:
        if stops := [action.focus for action in among]:
            here = stops.index(current.focus) if current and current.focus in stops else -by
            self.cursor.focus = stops[(here + by) % len(stops)]

    def _bound(self, page: Page, key: str) -> Callable[[], object] | None:
        known = (*page.actions, *self.commands())
        return next((action.run for action in known if key in action.keys and action.run), None)

    def press(self, key: str) -> None:
        """A key on an empty prompt."""
        page = self.page()
        focused = self.focused(page)
        if run := self._bound(page, key):
            run()
        elif key in ("up", "down", "tab"):
            self.move_focus(page.actions, focused, -1 if key == "up" else 1)
        elif key in ("left", "right") and focused:
            by = -1 if key == "left" else 1
            if focused.step:
                focused.step(by)
            else:
                self.move_focus([b for b in page.buttons if b and b.run], focused, by)
        elif key == "enter" and focused:
            self.activate(focused)

    def activate(self, action: Action) -> None:
        if action.run and (action.urgent or not self.cursor.too_soon()):
            action.run()

    def click(self, action: Action) -> None:
        """A row takes the focus first, so that what it does can be read; a button acts at once."""
        page = self.page()
        focused = self.focused(page)
        is_button = any(button and button.focus == action.focus for button in page.buttons)
        self.cursor.focus = action.focus
        if is_button or not action.about or (focused and focused.focus == action.focus):
            self.activate(action)

    # Typing

    def shortcut(self, key: str) -> None:
        """A key's sign, typed as a line."""
        if run := self._bound(self.page(), key):
            run()
        else:
            self.shell.refuse(self.t("console.not_understood"))

    def empty_line(self) -> Action | None:
        """What an empty line does; with None, plain mode prints the page again."""
        return None

    def unroll(self) -> bool:
        """With no input at all: move on to the next page, if there is one to tell."""
        return False

    def reading(self, text: str) -> Action | str | None:
        """What Enter would do with this text, or why it is refused; None if it means nothing."""
        if self.talk and text.lstrip().startswith(CHAT):
            return self.talk.reading(text.lstrip().removeprefix(CHAT).strip())
        return self.interpret(text)

    def typing(self, text: str) -> tuple[str, str]:
        """The prompt's label and the line of keys, if this text calls for others than the usual."""
        if self.talk and text.lstrip().startswith(CHAT):
            return self.t("chat.prompt"), self.t("chat.keys")
        return "", ""

    def interpret(self, text: str) -> Action | str | None:
        """As `reading`, for a line that is not chat."""
        actions = self.page().actions
        known = [*actions, *self.commands()]
        in_full = typed_line.named_in_full(self.t, text, known, numbered=actions)
        return in_full or typed_line.named_by_start(self.t, text, known)

    def submit(self, text: str) -> None:
        if not text.strip():
            return
        reading = self.reading(text)
        if self.talk:
            self.talk.drop_offer()
        if reading is None:
            reading = typed_line.too_short(self.t, text, self.page().actions) or NotUnderstood(
                typed_line.not_understood(self.t, text, self.words())
            )
        match reading:
            case Action(run=run) if run:
                run()
            case NotUnderstood() if self.talk:
                self.shell.refuse(self.talk.offer(text, reading))
            case str(reason):
                self.shell.refuse(reason)
            case _:
                self.shell.refuse(self.t("console.not_understood"))

    def words(self) -> list[str]:
        """What Tab completes to."""
        return [
            self.t.word(f"console.word.{action.word}") if action.word else action.label.lower()
            for action in (*self.page().actions, *self.commands())
        ]
