"""The rules and their options, in words. In a page, headings are the lines with no indent."""

import re

from tablee_protocol import Game, Option, Rules

from .._text.translator import Translator
from .._text.typography import wrap
from ..games._fields import readable
from ..games._plugin import plugin_of

_INDENT = "  "


def _page(text: str, width: int) -> list[str]:
    lines: list[str] = []
    for line in text.strip().split("\n"):
        lines += [line[2:]] if line.startswith("# ") else wrap(line, width, _INDENT)
    return lines


def _written(t: Translator, game: Game, *keys: str) -> str:
    """The first of these pages that the game has, or else the little that can be said of it."""
    texts = plugin_of(game).translator(t)
    pages = (page for key in keys if (page := texts.get(f"game.rules.{key}")))
    return next(pages, f"{t('rules.unwritten')}\n{t('rules.seats', seats=t.span(game.seats))}")


def first_page(t: Translator, game: Game, width: int) -> list[str]:
    """What a player needs at the table: the aim, the special cards and the points."""
    return _page(_written(t, game, "short", "whole"), width)


def rules_text(t: Translator, game: Game, width: int) -> list[str]:
    """The whole rules, then the options."""
    lines = _page(_written(t, game, "whole", "short"), width)
    if game.options:
        lines += ["", t("rules.options")]
    for option in game.options:
        name, default = option_name(t, game, option.key), option.default
        values = typed_values(t, option)
        title = t(
            "rules.option", name=name, key=option.key, values=values, default=_quoted(t, default)
        )
        lines += wrap(title, width, _INDENT)
        for value in [default] if isinstance(default, int) else option.values:
            prefix = "" if isinstance(value, int) else t("rules.value", value=value) + " "
            if about := option_help(t, game, option.key, value):
                lines += wrap(f"- {prefix}{about}", width, _INDENT * 2)
    return lines


def typed_values(t: Translator, option: Option) -> str:
    """The values that ``--rule`` takes."""
    values = option.values
    if isinstance(values, range) and values.step == 1 and len(values) > 2:
        return t("rules.range", low=values[0], high=values[-1])
    return t.join([_quoted(t, value) for value in values], "or")


def _quoted(t: Translator, value: int | str) -> str:
    """In quotes if, in a list, it could be taken for several values or for none."""
    text = str(value)
    return text if re.fullmatch(r"[^\s,]+", text) else t("rules.quoted", value=text)


def _option_text(t: Translator, game: Game, key: str, **values: object) -> str:
    return plugin_of(game).translator(t).get(f"game.option.{key}", **values)


def option_name(t: Translator, game: Game, key: str) -> str:
    return _option_text(t, game, f"{key}.name") or readable(key).capitalize()


def value_name(t: Translator, game: Game, key: str, value: int | str) -> str:
    return _option_text(t, game, f"{key}.{value}.name") or str(value)


def option_help(t: Translator, game: Game, key: str, value: int | str) -> str:
    """What the option does when it has that value, in one line; empty if the game does not say."""
    about_value = _option_text(t, game, f"{key}.{value}.help", n=value)
    return about_value or _option_text(t, game, f"{key}.help", n=value)


def variants(t: Translator, game: Game, rules: Rules) -> list[str]:
    """The options that differ from their defaults."""
    return [
        t("rules.variant", name=option_name(t, game, key), value=value_name(t, game, key, value))
        for key, default in game.settle().items()
        if (value := rules.get(key, default)) != default
    ]
