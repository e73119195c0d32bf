"""The settings screen. Each change is stored at once."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from ..._errors import printable
from ..._parsing.choices import choose
from ..._parsing.values import PACES, read_pace
from ..._settings.settings import COLOURS
from ..._ui.dialogs import field
from ..._ui.focus import OnRow
from ..._ui.page import Action, Item, Page, Text
from ..._ui.screen import Screen
from ..option_rows import dial, neighbour
from .people_screen import rename

_SWITCH = {True: "on", False: "off"}


class SettingsScreen(Screen):
    """One row for each setting."""

    def describe(self) -> Page:
        t, session = self.t, self.shell.session
        name = field(
            self.shell,
            t("settings.screen.name"),
            session.name,
            t("settings.screen.name_about"),
            lambda text: rename(self.shell, text),
        )
        pace = self._row("pace", PACES)
        body: list[Item] = [
            Text(),
            name,
            self._row("language", {None: "auto", "fr": "fr", "en": "en"}),
            self._row("colours", {colours: colours for colours in COLOURS}),
            self._row("four_colours", _SWITCH),
            self._row("ascii", _SWITCH),
            replace(pace, enter=lambda text: self._set("pace", read_pace(t, text))),
            self._row("bell", _SWITCH),
            self._row("remarks", _SWITCH),
            self._row("motion", _SWITCH),
            self._row("catch_prompt", _SWITCH),
            Text(),
            Text(t("settings.screen.sample")),
            Text(t("settings.screen.file", path=printable(session.settings_path)), "dim"),
        ]
        return Page(
            name=f"settings {t.language}",
            title=t("settings.screen.title"),
            body=body,
            buttons=[self.back_button()],
            keys=t("console.keys.options"),
        )

    def _row(self, key: str, values: Mapping[Any, str]) -> Action:
        t, current = self.t, getattr(self.shell.session.settings, key)
        words = {value: t(f"menu.settings.value.{name}") for value, name in values.items()}

        def enter(text: str) -> None:
            spellings = {word: (values[value],) for value, word in words.items()}
            picked = choose(t, text, spellings, "")
            self._set(key, next(value for value, word in words.items() if word == picked))

        row = dial(
            t(f"settings.screen.{key}"),
            words.get(current) or f"{current:g} s",
            t(f"settings.screen.{key}_about"),
            lambda by: self._set(key, neighbour(list(values), current, by)),
            enter,
        )
        return replace(row, place=OnRow(key))

    def _set(self, key: str, value: Any) -> None:
        session = self.shell.session
        if failure := session.save(replace(session.settings, **{key: value})):
            self.shell.refuse(failure)
