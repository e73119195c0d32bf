"""What every screen does with keys, clicks and typed lines."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from tablee_node.names import fold
from tablee_protocol import Game

from .._games.typed import synonyms, word
from .._i18n import Translator
from .help import keys_tab
from .page import Action, Page, Tab
from .shell import Shell

SETTLE = 0.3
"""For so many seconds after a question appears, a key was not meant for it."""
_KEY_REPEAT = 0.12
_SHORTEST_PREFIX = 3


class Screen(ABC):
    """An ``aside`` is only read: plain mode prints it and goes straight back."""

    aside: ClassVar[bool] = False

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.focus = ""
        self._settled_at = 0.0

    @property
    def t(self) -> Translator:
        return self.shell.t

    @abstractmethod
    def page(self) -> Page: ...

    def pages(self) -> Sequence[Page]:
        """All of an aside, where it cannot be leafed through."""
        return [self.page()]

    def commands(self) -> Sequence[Action]:
        """What can be typed here without being on the page."""
        return [
            self.back_button(),
            self.command("quit", self.interrupt),
            self.command("help", self._help, "?", "f1"),
        ]

    def help_tabs(self) -> list[Tab]:
        return [self.keys_tab()]

    def keys_tab(self, game: Game | None = None) -> Tab:
        return keys_tab(self.t, self.words(), game, full_screen=self.shell.front.full_screen)

    def _help(self) -> None:
        from .dialogs import Reading  # It is a screen itself.

        self.shell.push(Reading(self.shell, *self.help_tabs()))

    def command(self, name: str, run: Callable[[], object], *keys: str) -> Action:
        """An action that is labelled by its word."""
        return Action(self.t(f"console.command.{name}"), run, name, keys=keys)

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

    def back(self) -> None:
        if self is self.shell.stack[0]:
            self.shell.leave()
        self.shell.pop()

    def interrupt(self) -> None:
        """Ctrl-C."""
        if self is self.shell.stack[0]:
            self.shell.quit()
        else:
            self.shell.stack[0].interrupt()

    # Keys

    def settle(self) -> None:
        """The question has changed: keys that are already on their way must not answer it."""
        self._settled_at = time.monotonic() + SETTLE

    def too_soon(self) -> bool:
        """A key that is held down stays too soon until it is let go."""
        now = time.monotonic()
        if now >= self._settled_at:
            return False
        self._settled_at = max(self._settled_at, now + _KEY_REPEAT)
        return True

    def focused(self, page: Page) -> Action | None:
        actions = page.actions
        return next(
            (a for a in actions if a.identity == self.focus), actions[0] if actions else None
        )

    def move_focus(self, among: Sequence[Action], current: Action | None, by: int) -> None:
        if names := [action.identity for action in among]:
            here = names.index(current.identity) if current and current.identity in names else -by
            self.focus = names[(here + by) % len(names)]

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
        if action.run and (action.urgent or not self.too_soon()):
            action.run()

    def click(self, action: Action) -> None:
        """A row takes the focus first, so that what it does can be read; a button acts at once."""
        page = self.page()
        focused = self.focused(page)
        is_button = any(b and b.identity == action.identity for b in page.buttons)
        self.focus = action.identity
        if is_button or not action.about or (focused and focused.identity == action.identity):
            self.activate(action)

    # Typing

    def shortcut(self, key: str) -> None:
        """A key's sign, typed as a line."""
        if run := self._bound(self.page(), key):
            run()
        else:
            self.shell.refuse(self.t("console.not_understood"))

    def on_empty_line(self) -> bool:
        """Whether an empty line did something; if not, plain mode prints the page again."""
        return False

    def unroll(self) -> bool:
        """With no input at all: move on to the next page, if there is one to tell."""
        return False

    def interpret(self, text: str) -> Action | str | None:
        """What Enter would do with this text, or why it is refused; None if it means nothing."""
        actions, typed = self.page().actions, fold(text)
        if typed in (numbers := [str(n) for n in range(1, len(actions) + 1)]):
            return actions[numbers.index(typed)]
        known = [*actions, *self.commands()]
        starting = [a for a in known if any(name.startswith(typed) for name in _names(a))]
        one = 1 in (len({a.run for a in starting}), len({a.label for a in starting}))
        alone = one and len(typed) >= _SHORTEST_PREFIX
        return _find(known, text, actions) or (starting[0] if alone else None)

    def named_command(self, text: str) -> Action | None:
        return _find(self.commands(), text, ())

    def submit(self, text: str) -> None:
        if not text.strip():
            return
        match self.interpret(text):
            case Action(run=run) if run:
                run()
            case str(reason):
                self.shell.refuse(reason)
            case _:
                self.shell.refuse(self._not_understood(text))

    def _not_understood(self, text: str) -> str:
        words = {fold(known): known for known in self.words()}
        labels = dict.fromkeys(action.label for action in self.page().actions)
        if len(begun := [label for label in labels if fold(label).startswith(fold(text))]) > 1:
            return self.t("console.which", among=self.t.join(begun[:3], "or"))
        if near := get_close_matches(fold(text), words, 1, 0.7):
            return self.or_chat(self.t("console.did_you_mean", word=words[near[0]]))
        return self.or_chat(self.t("console.not_understood"))

    def or_chat(self, refusal: str) -> str:
        """The refusal of a line that may have been meant for the other players."""
        return refusal

    def words(self) -> list[str]:
        """What Tab completes to."""
        return [
            word(self.t, f"console.word.{action.word}") if action.word else action.label.lower()
            for action in (*self.page().actions, *self.commands())
        ]


def _names(action: Action) -> set[str]:
    return {fold(action.label), *(synonyms(f"console.word.{action.word}") if action.word else ())}


def _find(known: Sequence[Action], text: str, numbered: Sequence[Action]) -> Action | None:
    """The action that the text names in full, bound to any value that follows the name."""
    parts = text.split()
    for length in range(len(parts), 0, -1):
        name, rest = fold(" ".join(parts[:length])), " ".join(parts[length:])
        by_number = [a for n, a in enumerate(numbered, 1) if str(n) == name]
        for action in (*by_number, *(a for a in known if name in _names(a))):
            if not rest:
                return action
            if action.enter:
                return replace(action, run=partial(action.enter, rest), about="")
    return None
