"""Reading languages, names and numbers as people type them."""

import re
import unicodedata

from tablee_node.names import clean, fold
from tablee_protocol.wire import MAX_NAME

from .._errors import InputError, printable
from .._text.translator import Language, Translator
from .choices import choose

PACES = {2.0: "slow", 1.0: "normal", 0.5: "quick", 0.0: "instant"}
_OTHER_PACE_WORDS = {"slow": ("lent",), "quick": ("fast", "vite"), "instant": ("instant",)}
_LONGEST_TIME = 3600
_LANGUAGE_NAMES: dict[Language, tuple[str, ...]] = {
    "fr": ("français", "french", "fra"),
    "en": ("english", "anglais", "eng"),
}


def language_of(text: str) -> Language | None:
    """The language that a word or a locale names: ``FR``, ``français``, ``fr_CA.UTF-8``."""
    word = re.split(r"[-_.@ ]", fold(text))[0]
    named = (code for code, names in _LANGUAGE_NAMES.items() if word in (code, *map(fold, names)))
    return next(named, None)


def read_language(t: Translator, text: str) -> Language:
    if language := language_of(text):
        return language
    raise InputError(t("errors.language", text=printable(text)))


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


def read_person(t: Translator, text: str) -> str:
    """The name of one of the home's people. It may make a new one, so no slip is passed over."""
    if any(unicodedata.category(char) == "Cc" for char in " ".join(text.split())):
        raise InputError(t("people.control-character"))
    name = unicodedata.normalize("NFC", " ".join(read_name(t, text).split()))
    if not fold(name):  # Accents with no letter under them.
        raise InputError(t("errors.name-empty"))
    return name


def read_whole(t: Translator, text: str, what: str, allowed: range) -> int:
    """A whole number in a range; ``what`` names it in the complaint."""
    digits = re.fullmatch(r"([-+]?[0-9]{1,20})(?:[.,]0)?", "".join(fold(text).split()))
    if digits and int(digits[1]) in allowed:
        return int(digits[1])
    if allowed.step != 1:
        choices = t("errors.choices", choices=t.span(allowed))
        raise InputError(f"{t('errors.value', what=what, text=printable(text))} {choices}")
    low, high = allowed[0], allowed[-1]
    raise InputError(t("errors.whole", what=what, text=printable(text), low=low, high=high))


def read_seconds(t: Translator, text: str, what: str) -> float:
    """A duration such as ``2``, ``0.5``, ``0,5`` or ``1.5 s``."""
    number = re.fullmatch(
        r"\+?((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?) ?(?:s|sec|seconde?s?)?",
        fold(text).replace(",", "."),
    )
    if number and float(number[1]) <= _LONGEST_TIME:
        return float(number[1])
    raise InputError(t("errors.seconds", what=what, text=printable(text), high=_LONGEST_TIME))


def read_pace(t: Translator, text: str) -> float:
    """A number of seconds, or one of `PACES` in either language."""
    if not text.strip()[:1].isalpha():
        return read_seconds(t, text, t("settings.screen.pace"))
    paces = {t(f"menu.settings.value.{name}"): pace for pace, name in PACES.items()}
    spellings = {
        word: [
            *_OTHER_PACE_WORDS.get(PACES[pace], ()),
            *t.in_every_language(f"menu.settings.value.{PACES[pace]}"),
        ]
        for word, pace in paces.items()
    }
    return paces[choose(t, text, spellings, "")]


def read_head(t: Translator, text: str) -> bytes:
    """A log's head, or at least its first eight bytes, in hexadecimal."""
    digits = re.sub(r"[\s:.…-]", "", text.lower()).removeprefix("0x")
    if not re.fullmatch("([0-9a-f]{2}){8,32}", digits):
        raise InputError(t("errors.head", text=printable(text)))
    return bytes.fromhex(digits)
