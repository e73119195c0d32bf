"""Small screens that ask one thing, or only show something."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from .page import Action, CardRow, Item, Page, Tab, Text, in_media, only
from .screen import Navigator, Screen


class TextPages(Screen):
    """Pages of text, one button each."""

    aside = lingers = True

    def __init__(self, shell: Navigator, tabs: Sequence[Tab]) -> None:
        super().__init__(shell)
        self._tabs = [Tab(tab.title, self._for_reader(tab)) for tab in tabs]
        self._shown = 0

    def _for_reader(self, tab: Tab) -> list[Item]:
        """The tab's items for this medium, with its cards in this terminal's notation."""
        items: list[Item] = in_media(tab.body, self.shell.media)
        return [
            replace(item, words=replace(item.words, notation=self.shell.notation))
            if isinstance(item, CardRow)
            else item
            for item in items
        ]

    def _buttons(self) -> list[Action]:
        return [Action(tab.title, partial(self._show, i)) for i, tab in enumerate(self._tabs)]

    def _show(self, index: int) -> None:
        self._shown = index % len(self._tabs)
        self.cursor.focus = self._buttons()[self._shown].focus

    def describe(self) -> Page:
        tab, several = self._tabs[self._shown], len(self._tabs) > 1
        return Page(
            name=f"reading {tab.title}",
            title=tab.title,
            calling=self.shell.calling,
            body=tab.body,
            buttons=[*(self._buttons() if several else ()), self.back_button()],
            keys=self.t("console.keys.tabs" if several else "console.keys.reading"),
        )

    def pages(self) -> list[Page]:
        return [Page(tab.title, tab.title, body=tab.body) for tab in self._tabs]

    def press(self, key: str) -> None:
        if key in ("?", "f1"):
            self.back()
        elif key in ("left", "right", "tab"):
            page = self.page()
            self.move_focus(page.actions, self.focused(page), -1 if key == "left" else 1)
            self._open_focused()
        elif key == "enter" and not self._open_focused():
            self.back()

    def _open_focused(self) -> bool:
        """Whether the focus is on a tab, and not on the way back."""
        focused = self.focused(self.page())
        tabs = [button.focus for button in self._buttons()]
        if focused is None or focused.focus not in tabs:
            return False
        self._show(tabs.index(focused.focus))
        return True


def closing(screen: Screen, action: Action) -> Callable[[], None]:
    """Close the screen, then do what was chosen on it."""

    def choose() -> None:
        screen.back()
        if action.run:
            action.run()

    return choose


class Question(Screen):
    """A choice among answers; the question closes before the answer acts.

    One that is ``about_leaving`` stays when the screen under it changes, and Ctrl-C answers it.
    """

    def __init__(
        self,
        shell: Navigator,
        title: str,
        body: Sequence[Item],
        answers: Sequence[Action],
        *,
        as_rows: bool = False,
        about_leaving: bool = False,
    ) -> None:
        super().__init__(shell)
        self._title, self._body, self._answers, self._as_rows = title, body, answers, as_rows
        self.lingers = self._is_about_leaving = about_leaving

    def interrupt(self) -> None:
        if self._is_about_leaving:
            self.shell.quit()
        else:
            super().interrupt()

    def describe(self) -> Page:
        answers = [
            Action(a.label, closing(self, a), a.word, a.about, a.detail, face=a.face)
            for a in self._answers
        ]
        rows = [*answers, Text(), Text()]  # They keep clear of where the last page's buttons were.
        return Page(
            name=f"question {self._title}",
            title=self._title,
            body=[Text(), *self._body, *(rows if self._as_rows else ())],
            buttons=() if self._as_rows else answers,
        )


class LineQuestion(Screen):
    """A request for one line. ``accept`` may raise InputError.

    An empty line stands for the ``default``. With none, only a secret may be empty.
    """

    def __init__(
        self,
        shell: Navigator,
        label: str,
        explanation: str,
        accept: Callable[[str], object],
        *,
        secret: bool = False,
        default: str = "",
    ) -> None:
        super().__init__(shell)
        self._label, self._explanation = label, explanation
        self._accept, self._secret, self._default = accept, secret, default

    def describe(self) -> Page:
        how = Text(self.t("console.fill_in"), "dim")
        return Page(
            name=f"entry {self._label}",
            title=self._label,
            body=[Text(), Text(self._explanation), *only("drawn", Text(), how)],
            keys=self.t("console.keys.entry"),
            asks=self._label,
            secret=self._secret,
        )

    def interpret(self, text: str) -> None:
        return None

    def submit(self, text: str) -> None:
        if text.strip() or self._secret:
            self._accept(text)
        elif self._default:
            self._accept(self._default)
        self.back()

    def words(self) -> list[str]:
        return []


def field(
    shell: Navigator,
    label: str,
    value: str,
    about: str,
    accept: Callable[[str], object],
    *,
    word: str = "",
    secret: bool = False,
) -> Action:
    """A row that holds text: it opens a `LineQuestion`, or takes what is typed after its label."""

    def ask() -> None:
        shell.push(LineQuestion(shell, label, about, accept, secret=secret))

    return Action(label, ask, word, about, detail=value, enter=accept)
