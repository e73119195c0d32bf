"""Small screens that ask one thing, or only show something."""

from collections.abc import Callable, Sequence
from functools import partial

from .page import Action, Item, Page, Tab, Text
from .screen import Screen
from .shell import Shell


class Reading(Screen):
    """Pages of text, one button each."""

    aside = True

    def __init__(self, shell: Shell, *tabs: Tab) -> None:
        super().__init__(shell)
        self._tabs, self._shown = tabs, 0

    def _show(self, index: int) -> None:
        self._shown = index % len(self._tabs)
        self.focus = self._tabs[self._shown][0]

    def page(self) -> Page:
        title, body = self._tabs[self._shown]
        tabs = [Action(name, partial(self._show, i)) for i, (name, _) in enumerate(self._tabs)]
        several = len(tabs) > 1
        return Page(
            name=f"reading {title}",
            title=title,
            corner=self.shell.stack[0].calling,
            body=body,
            buttons=[*(tabs if several else ()), self.back_button()],
            keys=self.t("console.keys.tabs" if several else "console.keys.reading"),
        )

    def pages(self) -> list[Page]:
        return [Page(title, title, body=body) for title, body in self._tabs]

    def press(self, key: str) -> None:
        if key in ("enter", "?", "f1"):
            self.back()
        elif key in ("left", "right", "tab"):
            self._show(self._shown + (-1 if key == "left" else 1))


class Question(Screen):
    """A choice among answers; the question closes before the answer acts."""

    def __init__(
        self,
        shell: Shell,
        title: str,
        body: Sequence[Item],
        answers: Sequence[Action],
        *,
        as_rows: bool = False,
    ) -> None:
        super().__init__(shell)
        self._title, self._body, self._answers, self._as_rows = title, body, answers, as_rows

    def _answer(self, action: Action) -> None:
        self.back()
        if action.run:
            action.run()

    def page(self) -> Page:
        answers = [
            Action(a.label, partial(self._answer, a), a.word, a.about, a.detail)
            for a in self._answers
        ]
        return Page(
            name=f"question {self._title}",
            title=self._title,
            body=[Text(), *self._body, *(answers if self._as_rows else ())],
            buttons=() if self._as_rows else answers,
        )


class Entry(Screen):
    """One line for ``accept``, which may raise InputError. Only a secret may be empty."""

    def __init__(
        self,
        shell: Shell,
        label: str,
        explanation: str,
        accept: Callable[[str], object],
        *,
        secret: bool = False,
    ) -> None:
        super().__init__(shell)
        self._label, self._explanation = label, explanation
        self._accept, self._secret = accept, secret

    def page(self) -> Page:
        how = [Text(), Text(self._explanation), Text(), Text(self.t("console.fill_in"), "dim")]
        full_screen = self.shell.front.full_screen
        return Page(
            name=f"entry {self._label}",
            title=self._label,
            body=how if full_screen else (),
            status="" if full_screen else self._explanation,
            keys=self.t("console.keys.entry"),
            asks=self._label,
            secret=self._secret,
        )

    def interpret(self, text: str) -> None:
        return None

    def submit(self, text: str) -> None:
        if text.strip() or self._secret:
            self._accept(text)
        self.back()

    def words(self) -> list[str]:
        return []


def field(
    shell: Shell,
    label: str,
    value: str,
    about: str,
    accept: Callable[[str], object],
    *,
    word: str = "",
    secret: bool = False,
) -> Action:
    """A row that holds text: it opens an `Entry`, or takes what is typed after its label."""

    def ask() -> None:
        shell.push(Entry(shell, label, about, accept, secret=secret))

    return Action(label, ask, word, about, detail=value, enter=accept)
