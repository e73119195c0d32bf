"""What every command works with: the home, the settings, the language and the node's options."""

import locale
import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from tablee_node.home import Home, Person
from tablee_node.intents import Options
from tablee_node.names import clean

from ._errors import CommandError
from ._files.outputs import SETTINGS_NAME, write_output
from ._parsing.values import language_of
from ._people import People
from ._settings.settings import Settings, load_settings, save_settings
from ._terminal.output import is_terminal, write
from ._text.translator import Language, Translator
from ._text.typography import without_symbols


def system_language() -> Language:
    """The locale's language if it is one of ours, and otherwise English."""
    chosen = [name for key in ("LC_ALL", "LC_MESSAGES", "LANG") if (name := os.environ.get(key))]
    if not chosen:  # Windows sets none of them.
        with suppress(ValueError):
            chosen = [locale.getlocale()[0] or ""]
    name = chosen[0] if chosen else ""
    # As in gettext, LANGUAGE lists preferences, unless the locale asks for no translation.
    preferred = [] if name in ("C", "POSIX") else os.environ.get("LANGUAGE", "").split(":")
    return next(filter(None, map(language_of, [*preferred, name])), "en")


@dataclass
class Session:
    """One run of the program.

    Attributes:
        problems: the mistakes in the settings file.
        plain: there is to be no full screen.
        unattended: nobody plays or answers here, so nothing is read and the game's end is the
            command's.
    """

    home: Home
    settings: Settings
    t: Translator
    problems: tuple[str, ...] = ()
    plain: bool = False
    unattended: bool = False
    log_file: Path | None = None
    options: Options = field(default_factory=Options)

    @classmethod
    def open(cls, language: Language | None = None) -> Self:
        home = Home.default()
        t = Translator(language or system_language())
        settings, problems = load_settings(t, home.config / SETTINGS_NAME)
        t.language = language or settings.language or t.language
        if problems:  # Again, now that the language is known.
            settings, problems = load_settings(t, home.config / SETTINGS_NAME)
        terminal = is_terminal(sys.stdin) and is_terminal(sys.stdout)
        plain = not terminal or os.environ.get("TERM") in ("dumb", "unknown")
        return cls(home, settings, t, problems, plain, options=Options(pace=settings.pace))

    @property
    def settings_path(self) -> Path:
        return self.home.config / SETTINGS_NAME

    @cached_property
    def people(self) -> People:
        def remember(name: str | None) -> str | None:
            return self.save(replace(self.settings, name=name))

        return People(self.home, self.t, self.settings.name, remember)

    @property
    def person(self) -> Person:
        """Who is playing."""
        return self.people.person

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def companions(self) -> tuple[str, ...]:
        """The names of the others at this keyboard."""
        return tuple(self.people.names[1:])

    def default_table(self) -> str:
        return clean(self.t("settings.table", name=self.name))

    def save(self, settings: Settings) -> str | None:
        """Use these settings from now on, and store them. Returns why they were not stored."""
        old, self.settings = self.settings, settings
        if settings.language != old.language:
            self.t.language = settings.language or system_language()
        if settings.pace != old.pace:
            self.options = replace(self.options, pace=settings.pace)
        try:
            if settings != old:
                save_settings(self.t, self.settings_path, old, settings)
        except CommandError as error:
            return str(error)
        return None

    def close(self) -> None:
        """Let other terminals have the people who sat in this one."""
        if "people" in vars(self):
            self.people.stand_up()

    def write_log(self, log: bytes) -> None:
        """Serve ``--log``, if a game has started. Raises CommandError."""
        if self.log_file and log:
            write_output(self.t, self.log_file, log)

    def say(self, *lines: str) -> None:
        text = "\n".join(lines) + "\n"
        write(without_symbols(text) if self.settings.ascii else text)
