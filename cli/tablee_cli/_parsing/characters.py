"""Reading which characters are to play."""

import os
import re
from random import Random

from tablee_node import characters
from tablee_node.errors import NodeError
from tablee_node.names import fold
from tablee_protocol import Game

from .._errors import InputError, explain
from .._text.translator import Translator
from ..games._plugin import plugin_of
from .choices import did_you_mean, sentences
from .values import read_text

_USUAL_OPPONENTS = 3


def read_character(t: Translator, text: str) -> str:
    """A character of the cast or one of the player's own, which is loaded to be sure of it."""
    if fold(text) in t.synonyms("cast.name.random"):
        return "random"
    try:
        spec = characters.resolve(read_text(t, text).strip())
        characters.check(spec)
    except NodeError as error:
        guess = "" if ":" in text else did_you_mean(t, text, list(characters.CAST))
        if error.reason == "unknown-character" and re.search(r"[:/\\]|\.py", text):
            guess = t("errors.own-character")
        raise InputError(sentences(explain(t, error), guess)) from error
    return spec


def split_names(text: str) -> tuple[str, ...]:
    """Commas part names, and so do spaces that are not in the path of a character's file."""
    parts = (part.strip() for part in re.split("[,;]", text))
    return tuple(name for part in parts for name in ([part] if _is_path(part) else part.split()))


def _is_path(text: str) -> bool:
    if not (spec := re.fullmatch(r'(?i)([^:]?:?[^:]*\.py)"?:\w+"?', text.lstrip('"'))):
        return False
    names_only = all(fold(word) in characters.CAST for word in text.split()[:-1])
    return not names_only or os.path.isfile(spec[1])  # noqa: PTH113 - it never raises


def is_count(text: str) -> bool:
    return re.fullmatch(r"[-+]?[0-9]{1,9}", text.strip()) is not None


def read_bots(t: Translator, text: str, game: Game, allowed: range, rng: Random) -> tuple[str, ...]:
    """A number of characters to pick, or their names; ``allowed`` is how many there may be."""
    names = split_names(text)
    count = int(text.strip()) if is_count(text) else len(names)
    if count not in allowed:
        raise InputError(
            sentences(
                t("errors.seats", game=plugin_of(game).title(t), seats=t.span(game.seats)),
                t("errors.bots", count=count, allowed=t.span(allowed), n=allowed[-1]),
            )
        )
    if is_count(text):
        return tuple(characters.pick(count, rng))
    return tuple(read_character(t, name) for name in names)


def opponents_allowed(game: Game, people: int = 1) -> range:
    """How many characters so many people can play against."""
    counts = range(game.seats.start - people, game.seats.stop - people, game.seats.step)
    return counts[sum(count < 0 for count in counts) :]


def usual_opponents(game: Game, wanted: tuple[str, ...] = (), people: int = 1) -> tuple[str, ...]:
    """The ``wanted`` characters, or three picked by lot; fewer or more if the game needs it."""
    usual = len(wanted) or _USUAL_OPPONENTS
    count = min(opponents_allowed(game, people), key=lambda n: abs(n - usual), default=0)
    others = characters.pick(count + len(wanted), Random())
    return (*wanted, *sorted(others, key=wanted.__contains__))[:count]
