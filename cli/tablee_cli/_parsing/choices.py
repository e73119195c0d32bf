"""Picking one of several words, however it was spelt."""

import re
from collections.abc import Iterable, Mapping

from tablee_node.names import fold
from tablee_protocol.wire import MAX_NAME

from .._errors import InputError
from .._text.translator import Translator

YES = ("on", "yes", "true", "oui", "vrai", "y", "o", "1")
NO = ("off", "no", "false", "non", "faux", "n", "0")


def match_key(text: str) -> str:
    """A word without its case, accents, spaces or punctuation: ``Must-Play`` is ``mustplay``."""
    return re.sub(r"[\s_'\"«»“”!.-]", "", fold(text))


def nearest(word: str, known: Iterable[str]) -> list[str]:
    """The one known word that this may be a slip for, if there is any."""
    import difflib  # Only a slip needs it, so no start waits for it.

    return difflib.get_close_matches(word, known, n=1, cutoff=0.65)


def did_you_mean(t: Translator, typed: str, choices: Iterable[str] | Mapping[str, str]) -> str:
    """A question that offers the nearest choice, or nothing. A mapping adds other spellings."""
    offers = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    spellings = {match_key(spelling): offer for spelling, offer in offers.items()}
    word = match_key(typed)[:MAX_NAME]
    begun = [spelling for spelling in spellings if len(word) > 2 and spelling.startswith(word)]
    near = begun or nearest(word, spellings)
    return t("errors.did-you-mean", choice=spellings[near[0]]) if near else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _spellings(choices: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {word: choice for choice, words in choices.items() for word in (choice, *words)}


def meant(text: str, choices: Mapping[str, Iterable[str]]) -> str | None:
    """The one choice that the text spells. The closer spelling wins, and a doubt gives None."""
    for closeness in (str.strip, fold):
        if len(same := [c for c in choices if closeness(c) == closeness(text)]) == 1:
            return same[0]
    if sum(_letters(choice) == _letters(text) for choice in choices) > 1:
        return None  # "a" is no more "A-" than "A+".
    spellings = _spellings(choices)
    return next((spellings[w] for w in spellings if match_key(w) == match_key(text)), None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def choose(t: Translator, text: str, choices: Mapping[str, Iterable[str]], complaint: str) -> str:
    """The choice that the text is one spelling of; otherwise the complaint, with a way out."""
    if (choice := meant(text, choices)) is None:
        raise no_such_choice(t, text, choices, complaint)
    return choice


def no_such_choice(
    t: Translator, text: str, choices: Mapping[str, Iterable[str]], complaint: str
) -> InputError:
    listed = t("errors.choices", choices=t.join(list(choices), "or")) if choices else ""
    return InputError(sentences(complaint, did_you_mean(t, text, _spellings(choices)), listed))
