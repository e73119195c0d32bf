"""Reading a game's name and its options, in either language."""

import re
from collections.abc import Iterable
from contextlib import suppress

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_protocol import Game, Option

from .._errors import InputError, printable
from .._text.translator import Translator
from .._wording.rules import typed_values
from ..games._plugin import every_plugin, plugin_of
from .choices import NO, YES, choose, match_key, meant, no_such_choice
from .values import read_whole

_COMMON_VALUES = {"on": YES, "off": NO, "none": NO}


class NoSuchGameError(InputError):
    """The name is that of no installed game."""


def _spellings(t: Translator, prefix: str, name_key: str = "name") -> list[str]:
    """What a game's texts call something, and its aliases, in both languages."""
    aliases = (
        alias for text in t.in_every_language(f"{prefix}.aliases") for alias in text.split("|")
    )
    return [*t.in_every_language(f"{prefix}.{name_key}"), *map(str.strip, aliases)]


def read_game(t: Translator, text: str | None) -> Game:
    """With no name, the default game. Raises NodeError for one whose package is broken."""
    typed = games.DEFAULT if text is None else text
    for name in games.names():
        if match_key(name) == match_key(typed):
            return games.choose(name).game
    if text is None:
        raise NodeError("missing-game", typed)
    with suppress(NodeError):
        return games.find(text).game
    spellings = {}
    for name in games.names():  # One at a time: those after the right one are never imported.
        with suppress(NodeError):
            plugin = plugin_of(games.choose(name).game)
            spellings[name] = [plugin.game.name, *_spellings(plugin.translator(t), "game", "title")]
            if match_key(text) in map(match_key, spellings[name]):
                return plugin.game
    complaint = t("errors.game", text=printable(text))
    raise NoSuchGameError(*no_such_choice(t, text, spellings, complaint).args)


def _option_names(t: Translator, game: Game) -> dict[str, list[str]]:
    texts = plugin_of(game).translator(t)
    return {option.key: _spellings(texts, f"game.option.{option.key}") for option in game.options}


def option_named(t: Translator, game: Game, text: str) -> Option | None:
    key = meant(text, _option_names(t, game))
    return next((option for option in game.options if option.key == key), None)


def read_option(t: Translator, game: Game, text: str) -> Option:
    if option := option_named(t, game, text):
        return option
    plugin, names = plugin_of(game), _option_names(t, game)
    complaint = t("errors.option", game=plugin.title(t), text=printable(text))
    for name, other in every_plugin()[0].items():
        keys = (match_key(option.key) for option in other.game.options)
        if other.game.name != game.name and match_key(text) in keys:
            complaint += " " + t("errors.option-elsewhere", game=name)
    raise no_such_choice(t, text, names, complaint)


def read_rule_value(t: Translator, game: Game, key: str, text: str) -> int | str:
    option, texts = read_option(t, game, key), plugin_of(game).translator(t)
    if isinstance(option.values, range):
        return read_whole(t, text, option.key, option.values)
    values = {str(value): value for value in option.values}
    if text.strip() in values:  # Spellings ignore signs, and -1 is not 1.
        return values[text.strip()]
    spellings = {
        name: [
            *_COMMON_VALUES.get(name, ()),
            *_spellings(texts, f"game.option.{option.key}.{name}"),
        ]
        for name in values
    }
    complaint = t("errors.value", what=option.key, text=printable(text))
    if isinstance(option.default, int):
        raise no_such_choice(t, text, dict.fromkeys(values, ()), complaint)
    return values[choose(t, text, spellings, complaint)]


def read_rule(t: Translator, game: Game, text: str) -> tuple[str, int | str]:
    """``KEY=VALUE``, in either language: ``stack=on``, ``Contre = oui``."""
    key, *value = re.split("[=:]", text, maxsplit=1)
    option = read_option(t, game, key)
    if not value:
        raise InputError(t("errors.rule-form", key=option.key, values=typed_values(t, option)))
    return option.key, read_rule_value(t, game, option.key, value[0])


def read_rules(t: Translator, game: Game, texts: Iterable[str]) -> dict[str, int | str]:
    """Several ``--rule`` options, each of which may hold a list. The last value of a key holds."""
    parts = (part for text in texts for part in re.split(r"[,;](?=[^,;]*=)", text))
    return dict(read_rule(t, game, part) for part in parts)
