"""The variants that the menu remembers for the games of other packages."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from tablee_node import games
from tablee_node.errors import NodeError

from .._errors import InputError
from .._parsing.games import option_named, read_rule_value
from .._text.translator import Translator

GAMES_KEY = "games"
"""Their sections are ``[games.NAME]``, so that no game's name can clash with a setting's."""


class RememberedRules(Mapping[str, int | str]):
    """A game's section of the settings. The game is imported only when its rules are looked at.

    A package can be revised or removed at any time, so what it does not take is no mistake: it is
    passed over, and stays in the file.
    """

    def __init__(self, t: Translator, game_name: str, section: Mapping[str, object]) -> None:
        self._t, self._game_name, self._section = t, game_name, section

    @cached_property
    def _rules(self) -> dict[str, int | str]:
        rules = {}
        for typed, value in self._section.items():
            with suppress(InputError, NodeError):
                game = games.find(self._game_name).game
                if option := option_named(self._t, game, typed):
                    rules[option.key] = read_rule_value(self._t, game, option.key, str(value))
        return rules

    def __getitem__(self, key: str) -> int | str:
        return self._rules[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)
