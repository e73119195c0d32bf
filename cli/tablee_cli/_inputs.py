"""Reading names, games, rules and numbers as people type them. Each reader raises InputError."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from random import Random

from tablee_node import characters
from tablee_node.errors import NodeError
from tablee_node.games import GAMES
from tablee_node.names import clean, fold
from tablee_protocol import Game, Option
from tablee_protocol.huit import HUIT
from tablee_protocol.wire import MAX_NAME

from ._errors import InputError, explain, shown
from ._i18n import LANGUAGES, Language, Translator
from ._rules_text import option_name, typed_values, value_name

_LONGEST_TIME = 3600
_USUAL_OPPONENTS = 3
YES = ("on", "yes", "true", "oui", "vrai", "y", "o", "1")
NO = ("off", "no", "false", "non", "faux", "n", "0")
PACES = {2.0: "slow", 1.0: "normal", 0.5: "quick", 0.0: "instant"}

_LANGUAGE_NAMES: dict[Language, tuple[str, ...]] = {
    "fr": ("français", "french", "fra"),
    "en": ("english", "anglais", "eng"),
}
_SYNONYMS: dict[str, tuple[str, ...]] = {
    "huit": ("8", "le 8", "eight", "eights", "crazy eights"),
    "rami": ("le rami", "rummy"),
    "draw": ("piger", "pioche"),
    "stack": ("counter", "stacking", "contrer"),
    "reverse": ("inverser", "inversion"),
    "carte": ("card",),
    "must_play": ("obligation", "doit jouer"),
    "target": ("cible", "but", "points", "score"),
    "jokers": ("joker",),
    "buybacks": ("buyback", "rebuys", "rachat"),
    "on": YES,
    "off": NO,
    "one": ("1", "un", "une"),
    "until": ("jusqu'à", "jusque"),
    "none": (*NO, "aucun", "aucune", "jamais", "never"),
    "ace": ("aces", "as"),
    "spade-ace": ("ace of spades", "as de pique", "as pique", "A♠"),
    "slow": ("lent",),
    "quick": ("fast", "vite"),
    "instant": ("instant",),
}


def bare(text: str) -> str:
    """A word without its case, accents, spaces or punctuation: ``Must-Play`` is ``mustplay``."""
    return re.sub(r"[\s_'\"«»“”!.-]", "", fold(text))


def did_you_mean(t: Translator, typed: str, choices: Iterable[str] | Mapping[str, str]) -> str:
    """A question that offers the nearest choice, or nothing. A mapping adds other spellings."""
    offers = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    spellings = {bare(spelling): offer for spelling, offer in offers.items()}
    word = bare(typed)[:MAX_NAME]
    begun = [spelling for spelling in spellings if len(word) > 2 and spelling.startswith(word)]
    near = begun or difflib.get_close_matches(word, spellings, n=1, cutoff=0.65)
    return t("errors.did-you-mean", choice=spellings[near[0]]) if near else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def choose(t: Translator, text: str, choices: Mapping[str, Iterable[str]], complaint: str) -> str:
    """The choice that the text is one spelling of; otherwise the complaint, with a way out."""
    spellings = {word: choice for choice, words in choices.items() for word in (choice, *words)}
    for word, choice in spellings.items():
        if bare(word) == bare(text):
            return choice
    listed = t("errors.choices", choices=t.join(list(choices), "or"))
    raise InputError(sentences(complaint, did_you_mean(t, text, spellings), listed))


def language_of(text: str) -> Language | None:
    """The language that a word or a locale names: ``FR``, ``français``, ``fr_CA.UTF-8``."""
    word = re.split(r"[-_.@ ]", fold(text))[0]
    named = (code for code, names in _LANGUAGE_NAMES.items() if word in (code, *map(fold, names)))
    return next(named, None)


def read_language(t: Translator, text: str) -> Language:
    if language := language_of(text):
        return language
    raise InputError(t("errors.language", text=shown(text)))


def read_text(t: Translator, text: str) -> str:
    """Refuses the marks that Python leaves for bytes that it could not decode."""
    if re.search("[\udc80-\udcff]", text):
        raise InputError(t("errors.undecodable"))
    return text


def read_name(t: Translator, text: str) -> str:
    """A player's or a table's name, less any control or invisible character."""
    name = clean(read_text(t, text), len(text))
    if len(name) > MAX_NAME:  # Accents typed as separate marks count once.
        name = unicodedata.normalize("NFC", name)
    if not name:
        raise InputError(t("errors.name-empty"))
    if len(name) > MAX_NAME:
        raise InputError(t("errors.name-too-long", length=len(name), limit=MAX_NAME))
    return name


def read_game(t: Translator, text: str | None) -> Game:
    """With no name, Le Huit."""
    if text is None:
        return HUIT
    names = {name: (t(f"words.game.{name}"), *_SYNONYMS.get(name, ())) for name in GAMES}
    return GAMES[choose(t, text, names, t("errors.game", text=shown(text)))]


def read_whole(t: Translator, text: str, what: str, allowed: range) -> int:
    """A whole number in a range; ``what`` names it in the complaint."""
    digits = re.fullmatch(r"([-+]?[0-9]{1,20})(?:[.,]0)?", "".join(fold(text).split()))
    if digits and int(digits[1]) in allowed:
        return int(digits[1])
    low, high = allowed[0], allowed[-1]
    raise InputError(t("errors.whole", what=what, text=shown(text), low=low, high=high))


def read_seconds(t: Translator, text: str, what: str) -> float:
    """A duration such as ``2``, ``0.5``, ``0,5`` or ``1.5 s``."""
    number = re.fullmatch(
        r"\+?((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?) ?(?:s|sec|seconde?s?)?",
        fold(text).replace(",", "."),
    )
    if number and float(number[1]) <= _LONGEST_TIME:
        return float(number[1])
    raise InputError(t("errors.seconds", what=what, text=shown(text), high=_LONGEST_TIME))


def read_pace(t: Translator, text: str) -> float:
    """A number of seconds, or one of `PACES` in either language."""
    if not text.strip()[:1].isalpha():
        return read_seconds(t, text, t("menu.settings.pace"))
    paces = {t(f"menu.settings.value.{name}"): pace for pace, name in PACES.items()}
    spellings = {
        word: [
            *_SYNONYMS.get(PACES[pace], ()),
            *(Translator(lang)(f"menu.settings.value.{PACES[pace]}") for lang in LANGUAGES),
        ]
        for word, pace in paces.items()
    }
    return paces[choose(t, text, spellings, "")]


def _option_names(game: Game) -> dict[str, list[str]]:
    return {
        option.key: [
            *_SYNONYMS.get(option.key, ()),
            *(option_name(Translator(language), game, option.key) for language in LANGUAGES),
        ]
        for option in game.options
    }


def read_option(t: Translator, game: Game, text: str) -> Option:
    complaint = t("errors.option", game=t(f"words.game.{game.name}"), text=shown(text))
    for other in GAMES.values():
        if other is not game and bare(text) in (bare(option.key) for option in other.options):
            complaint += " " + t("errors.option-elsewhere", game=other.name)
    key = choose(t, text, _option_names(game), complaint)
    return next(option for option in game.options if option.key == key)


def read_rule_value(t: Translator, game: Game, key: str, text: str) -> int | str:
    option = read_option(t, game, key)
    if isinstance(option.values, range):
        return read_whole(t, text, option.key, option.values)
    values = {
        str(value): [
            *_SYNONYMS.get(str(value), ()),
            *(value_name(Translator(lang), game, option.key, value) for lang in LANGUAGES),
        ]
        for value in option.values
    }
    return choose(t, text, values, t("errors.value", what=option.key, text=shown(text)))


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


def read_character(t: Translator, text: str) -> str:
    """A character of the cast or one of the player's own, which is loaded to be sure of it."""
    try:
        spec = characters.resolve(read_text(t, text).strip())
        characters.load(spec)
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


def read_bots(t: Translator, text: str, game: Game, allowed: range, rng: Random) -> tuple[str, ...]:
    """A number of characters to pick, or their names; ``allowed`` is how many there may be."""
    names = split_names(text)
    number = re.fullmatch(r"[-+]?[0-9]{1,9}", text.strip())
    count = int(number[0]) if number else len(names)
    if count not in allowed:
        title, seats = t(f"words.game.{game.name}"), game.seats
        raise InputError(
            sentences(
                t("errors.seats", game=title, low=seats[0], high=seats[-1]),
                t("errors.bots", count=count, low=allowed[0], high=allowed[-1]),
            )
        )
    if number:
        return tuple(characters.pick(count, rng))
    return tuple(read_character(t, name) for name in names)


def usual_opponents() -> tuple[str, ...]:
    """For a player who names none."""
    return tuple(characters.pick(_USUAL_OPPONENTS, Random()))


def read_head(t: Translator, text: str) -> bytes:
    """A log's head, or at least its first eight bytes, in hexadecimal."""
    digits = re.sub(r"[\s:.…-]", "", text.lower()).removeprefix("0x")
    if not re.fullmatch("([0-9a-f]{2}){8,32}", digits):
        raise InputError(t("errors.head", text=shown(text)))
    return bytes.fromhex(digits)
