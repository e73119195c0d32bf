"""Trying an installed game's texts as it is loaded, so that none fails later on some screen."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from string import Formatter

from tablee_protocol import Game

from .._text.translator import LANGUAGES, load_area, load_game

# The texts that Tablée shows as they are. It cannot know what a presenter gives to the others.
_GIVEN_NOTHING = (
    r"title|pitch|aim|aliases|legend|rules\.(short|whole)|(refusal|hint|trait)\..+"
    r"|option\..+\.(name|aliases)"
)


def check_texts(game: Game, folder: Path) -> None:
    """Raises ValueError, or OSError, for texts that cannot be read or filled in."""
    if not any((folder / f"{language}.toml").exists() for language in LANGUAGES):
        raise ValueError(f"there is neither en.toml nor fr.toml in {folder}")
    for language in LANGUAGES:
        defaults = load_area(language, "game")
        for whole_key, text in load_game(language, folder).items():
            key = whole_key.removeprefix("game.")
            try:
                given = _given(game, key, defaults.get(whole_key))
                if given is not None and (unknown := set(_needed(text)).difference(given)):
                    raise ValueError(f"{{{min(unknown)}}} has no value; write {{{{ for a brace")
            except ValueError as error:
                raise ValueError(f"text {key}: {error}") from error


def _given(game: Game, key: str, default: object) -> Collection[str] | None:
    """The values that Tablée fills a text with, or None if the text is the presenter's own."""
    if default is not None:
        return set(_needed(default))
    if key == "goal":
        return [option.key for option in game.options]
    if re.fullmatch(r"option\..+\.help", key):
        return ["n"]
    return () if re.fullmatch(_GIVEN_NOTHING, key) else None


def _needed(text: object) -> Iterator[str]:
    if isinstance(text, dict):
        yield "n"
    for form in text.values() if isinstance(text, dict) else [text]:
        if not isinstance(form, str):
            raise ValueError(f"{form!r} must be in quotes")
        yield from (name for _, name, _, _ in Formatter().parse(form) if name is not None)
