"""The rules and their options, in words and pictures.

In a game's texts, ``# `` starts a heading, and ``> 4H 5H 6H = a run | 9S 9D 9C = a set`` is a
picture. In a page, headings are the lines with no indent.
"""

import re
from typing import NamedTuple, TypeAlias

from tablee_protocol import Card, Game, Option, Rules

from .._text.translator import Translator
from .._text.typography import wrap
from ..games._fields import readable
from ..games._plugin import plugin_of
from ..games._wording import Wording

_INDENT = "  "


class Example(NamedTuple):
    """Cards that illustrate a rule, over their caption."""

    cards: tuple[Card, ...]
    caption: str


RulesLine: TypeAlias = str | list[Example]


def _picture(line: str) -> list[Example] | None:
    """None unless the line is one: a game's author may start a sentence with that sign."""
    if not line.startswith("> "):
        return None
    groups = (group.partition(" = ") for group in line[2:].split(" | "))
    try:
        return [Example(tuple(map(Card, names.split())), caption) for names, _, caption in groups]
    except ValueError:
        return None


def _page(text: str, width: int) -> list[RulesLine]:
    lines: list[RulesLine] = []
    for line in text.strip().split("\n"):
        if picture := _picture(line):
            lines.append(picture)
        else:
            lines += [line[2:]] if line.startswith("# ") else wrap(line, width, _INDENT)
    return lines


def _written(t: Translator, game: Game, *keys: str) -> str:
    """The first of these pages that the game has, or else the little that can be said of it."""
    texts = plugin_of(game).translator(t)
    pages = (page for key in keys if (page := texts.get(f"game.rules.{key}")))
    return next(pages, f"{t('rules.unwritten')}\n{t('rules.seats', seats=t.span(game.seats))}")


def first_page(t: Translator, game: Game, width: int) -> list[RulesLine]:
    """What a player needs at the table: the aim, the special cards and the points."""
    return _page(_written(t, game, "short", "whole"), width)


def rules_text(t: Translator, game: Game, width: int) -> list[str]:
    """The whole page, for printing: each example takes a line."""
    words, lines = Wording(t), list[str]()
    for line in whole_page(t, game, width):
        if isinstance(line, str):
            lines.append(line)
            continue
        for cards, caption in line:
            pictured = "".join(f"[{words.card(card)}]" for card in cards)
            lines += wrap(f"{pictured}  {caption}".rstrip(), width, _INDENT * 2)
    return lines


def whole_page(t: Translator, game: Game, width: int) -> list[RulesLine]:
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
