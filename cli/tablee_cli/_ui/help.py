"""The pages behind F1."""

from collections.abc import Iterable, Sequence

from tablee_protocol import Game, Rules

from .._text.translator import Translator
from .._wording.rules import RulesLine, first_page, variants, whole_page
from ..games._wording import Wording
from .page import Action, CardGroup, CardRow, Heading, Item, Only, Tab, Text

_UNWRAPPED = 10_000


def _items(t: Translator, lines: Iterable[RulesLine]) -> list[Item]:
    def item(line: RulesLine) -> Item:
        if not isinstance(line, str):
            return CardRow(Wording(t), [CardGroup(*example) for example in line])
        return Heading(line) if line[:1].strip() else Text(line[2:])

    return [*map(item, lines)]


def rules_tab(t: Translator, game: Game, title: str = "") -> Tab:
    return Tab(title or t("console.help.rules"), _items(t, whole_page(t, game, _UNWRAPPED)))


def basics_tab(t: Translator, game: Game, rules: Rules, title: str = "") -> Tab:
    """The special cards, the points, and what this table plays differently."""
    items = _items(t, first_page(t, game, _UNWRAPPED))
    if changed := variants(t, game, rules):
        items += [Heading(t("console.help.here")), Text(" · ".join(changed))]
    return Tab(title or t("console.help.basics"), items)


def _pairs(text: str) -> list[Item]:
    pairs = (line.partition(" = ") for line in text.split("\n"))
    return [Action(key, value=meaning) for key, _, meaning in pairs]


def keys_tabs(t: Translator, words: Sequence[str], *, at_table: bool = False) -> list[Only[Tab]]:
    """What to press and to type. ``at_table``, the translator is the game's."""
    keys, typing = Heading(t("console.help.keys")), Heading(t("console.help.typing"))
    anywhere = _pairs(t("console.help.anywhere"))
    typed: list[Item] = [Text(t("console.help.words", words=", ".join(dict.fromkeys(words))))]
    shortcuts: list[Item] = []
    if at_table:
        shortcuts = _pairs(t("console.help.at_table")) + _pairs(t("game.tablee.shortcuts"))
        typed = _pairs(t("game.tablee.examples")) + _pairs(t("console.help.commands"))
    return [
        Only("drawn", Tab(keys.text, [keys, *shortcuts, *anywhere, typing, *typed])),
        Only("printed", Tab(t("plain.help"), typed)),
    ]
