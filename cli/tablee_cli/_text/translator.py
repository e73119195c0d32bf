"""The catalogue of all that a player reads, in French and in English.

``LANGUAGE/AREA.toml`` holds the texts whose keys start with ``AREA.``, and a game's own
``LANGUAGE.toml`` adds to the area ``game``. A text is a `str.format` template, or a table with the
forms ``one`` and ``other``, chosen by the value ``n``. In French, ``{name:de}`` and ``{name:que}``
put that word before the value, elided as it must be.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal, NamedTuple, TypeAlias

from tablee_node.errors import NodeError
from tablee_node.names import fold

Language: TypeAlias = Literal["fr", "en"]
LANGUAGES: tuple[Language, ...] = ("fr", "en")
CATALOGUE = Path(__file__).parent

_Text: TypeAlias = str | Mapping[str, str]


class GameTexts(NamedTuple):
    """The folder of a game's own texts, and the game to name if one of them fails."""

    game: str
    folder: Path


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, _Text]]:
    for key, value in table.items():
        if isinstance(value, dict) and set(value) != {"one", "other"}:
            yield from _flatten(value, f"{prefix}.{key}")
        else:
            yield f"{prefix}.{key}", value


@cache
def load_area(language: Language, area: str) -> dict[str, _Text]:
    """Every text of one file, by its whole key."""
    with (CATALOGUE / language / f"{area}.toml").open("rb") as file:
        return dict(_flatten(tomllib.load(file), area))


@cache
def load_game(language: Language, folder: Path) -> dict[str, _Text]:
    """A game's texts: its own in that language, or else in the other, or else the defaults."""
    texts = dict(load_area(language, "game"))
    is_whole = folder.is_relative_to(CATALOGUE.parent)  # Tablée's own games lack no translation.
    for each in [language] if is_whole else sorted(LANGUAGES, key=language.__eq__):
        path = folder / f"{each}.toml"
        try:
            if path.exists():
                texts.update(_flatten(tomllib.loads(path.read_text("utf-8-sig")), "game"))
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from error
    return texts


class _Eliding(Formatter):
    """A formatter that knows the French ``de`` and ``que``."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec not in ("de", "que"):
            return format(value, format_spec)
        # H and Y stay whole: "de Hugo" and "de Yann" are never wrong, where an elision can be.
        elides = fold(str(value)).startswith(tuple("aeiou"))
        return f"{format_spec[:-1]}'{value}" if elides else f"{format_spec} {value}"


class Translator:
    """One language's texts. Call it with a key, and values that are never read as templates."""

    def __init__(self, language: Language, game_texts: GameTexts | None = None) -> None:
        self.language: Language = language
        self._game_texts = game_texts

    def for_game(self, texts: GameTexts | None) -> "Translator":
        return Translator(self.language, texts)

    def _area(self, key: str) -> Mapping[str, _Text]:
        area = key.partition(".")[0]
        if area == "game" and self._game_texts:
            return load_game(self.language, self._game_texts.folder)
        return load_area(self.language, area)

    def __call__(self, key: str, /, **values: object) -> str:
        try:
            text = self._area(key)[key]
            if not isinstance(text, str):
                singular = (0, 1) if self.language == "fr" else (1,)
                text = text["one" if values["n"] in singular else "other"]
            return _Eliding().vformat(text, (), values)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if self._game_texts and key.startswith("game."):
                fault = f"{self._game_texts.game} ({key.removeprefix('game.')}: {error!r})"
                raise NodeError("broken-game", fault) from error
            raise

    def has(self, key: str) -> bool:
        return key in self._area(key)

    def get(self, key: str, /, **values: object) -> str:
        """A text that need not exist: empty if it does not."""
        return self(key, **values) if self.has(key) else ""

    def in_every_language(self, key: str) -> list[str]:
        texts = (Translator(language, self._game_texts).get(key) for language in LANGUAGES)
        return [text for text in texts if text]

    def word(self, key: str) -> str:
        """Of the words that a text lists, the one that is shown and completed."""
        return self(key).split()[0]

    def synonyms(self, key: str) -> frozenset[str]:
        """All the words that a text lists, in every language, folded."""
        return _synonyms(self._game_texts, key)

    def join(self, items: Sequence[str], word: Literal["and", "or"] = "and") -> str:
        """``A, B and C``."""
        if len(items) < 2:
            return "".join(items)
        return self(f"words.{word}", first=", ".join(items[:-1]), last=items[-1])

    def span(self, numbers: range) -> str:
        """``2 to 6``, or ``2, 4 or 6``."""
        if numbers.step == 1 and len(numbers) > 1:
            return self("words.span", low=numbers[0], high=numbers[-1])
        return self.join([*map(str, numbers)], "or")


@cache
def _synonyms(game_texts: GameTexts | None, key: str) -> frozenset[str]:
    lists = Translator("en", game_texts).in_every_language(key)
    return frozenset(fold(word) for words in lists for word in words.split())
