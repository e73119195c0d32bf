"""Reading the command line. It is not left to argparse, whose complaints cannot be translated."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tablee_node import games

from .._errors import InputError, printable
from .._parsing.choices import did_you_mean, match_key, sentences
from .._text.translator import Translator
from ._help import spelt, synopsis
from .options import (
    COMMANDS,
    EVERYWHERE,
    FRENCH_OPTIONS,
    MENU,
    NEWER_OPTIONS,
    OPTIONS,
    OTHER_SPELLINGS,
    SHORT,
    Subcommand,
)

T = TypeVar("T")

_HELP_WORDS = ("help", "aide")
_FLAG = re.compile(r"(?s)(?:--|—|–)([^\W\d][^=]*)(?:=(.*))?|-([^\W\d]|\?)=?(.+)?")
_DIGIT_GROUP = re.compile(r"[0-9a-fA-F]{4}(?:…|\.\.\.)?")
_SHORT_HEAD, _WHOLE_HEAD = 16, 64


class _Given(NamedTuple):
    """An option as it was typed or, with no ``option``, a word.

    ``spare`` is the last group of a head that was typed with spaces, if the head is long enough
    without it. It may then be the start of a stored game's id instead.
    """

    option: str | None
    value: str | None
    spare: str | None = None


class Arguments(Struct, frozen=True):
    """A command, its argument, and its options' values as they were typed."""

    command: Subcommand
    argument: str | None
    given: tuple[_Given, ...]

    def has(self, option: str) -> bool:
        return any(item.option == option for item in self.given)

    def all(self, option: str) -> list[str]:
        return [value for name, value, _ in self.given if name == option and value is not None]

    def read(self, option: str, reader: Callable[[str], T]) -> T | None:
        """The option's last value through a reader; None if it was not given."""
        values = self.all(option)
        return reader(values[-1]) if values else None

    def with_spare_word(self, is_id: Callable[[str], bool]) -> "Arguments":
        """In ``verify --expect HEAD bffe``, ``bffe`` is the argument if a game has that id."""
        for place, (option, value, spare) in enumerate(self.given):
            if self.argument is None and value and spare and is_id(spare):
                shorter = _Given(option, value.removesuffix(f" {spare}"))
                given = (*self.given[:place], shorter, *self.given[place + 1 :])
                return replace(self, argument=spare, given=given)
        return self


def _option(flag: str) -> str:
    """The option that a long flag names or uniquely begins; otherwise the flag itself."""
    name = OTHER_SPELLINGS.get(flag.lower(), flag.lower())
    begun = [option for option in OPTIONS if option.startswith(name)]
    begun = [option for option in begun if option not in NEWER_OPTIONS] or begun
    return begun[0] if len(begun) == 1 else name


def _split(argv: Sequence[str]) -> list[_Given]:
    given: list[_Given] = []
    words = deque(argv)
    while words:
        word = words.popleft()
        if word == "--":
            return given + [_Given(None, rest) for rest in words]
        if word[1:].partition("=")[0] in OPTIONS and word[0] == "-":  # One dash for two.
            word = "-" + word
        if not (flag := _FLAG.fullmatch(word)):
            given.append(_Given(None, word))
            continue
        option = _option(flag[1]) if flag[1] else SHORT.get(flag[3], word)
        value = flag[2] if flag[1] else flag[4]
        if OPTIONS.get(option) and value is None and words and not _is_option(words[0]):
            value = words.popleft()
        spare = None
        while value and words and _goes_on(option, value, words[0]):
            spare = words[0] if option == "expect" and _is_head(value) else None
            value += " " + words.popleft()
        given.append(_Given(option, value, spare))
    return given


def _is_option(word: str) -> bool:
    return word.startswith("--") or (word.startswith("-") and word[1:] in SHORT)


def _goes_on(option: str, value: str, word: str) -> bool:
    """Whether the shell cut a value at a space: ``a, b``, ``stack = on``, ``9f2c 41be``."""
    if option == "expect":
        return bool(_DIGIT_GROUP.fullmatch(word)) and len(_digits(value)) < _WHOLE_HEAD
    joined = value.endswith((",", "=")) or word.startswith((",", "="))
    return option in ("bots", "rule") and joined and not _is_option(word)


def _digits(head: str) -> str:
    return re.sub("[^0-9a-f]", "", head.lower().removeprefix("0x"))


def _is_head(value: str) -> bool:
    """Whether the digits need no more: they are in one piece, or end where a shown head does."""
    first, count = len(_digits(value.partition(" ")[0])), len(_digits(value))
    return first >= _SHORT_HEAD or count % _SHORT_HEAD == 0


def typed_language(argv: Sequence[str]) -> str | None:
    """``--lang``, which is needed first: any complaint about the rest is made in it."""
    return Arguments(MENU, None, tuple(_split(argv))).read("lang", str)


def _wrong(t: Translator, command: Subcommand, *complaint: str) -> InputError:
    more = t("usage.more", command=f"tablee {command.name}".strip())
    return InputError("\n".join([sentences(*complaint), synopsis(t, command), more]))


def _command(t: Translator, word: str) -> Subcommand:
    names = {name: each for each in COMMANDS for name in (each.name, each.french) if name}
    for name, command in names.items():
        if match_key(name) == match_key(word):
            return command
    offers = {name: f"tablee {command.name}" for name, command in names.items()}
    offers |= {game: f"tablee play {game}" for game in games.names()}
    offers |= {"version": "tablee --version", "help": "tablee --help"}
    complaint = t("usage.unknown-command", text=printable(word))
    raise _wrong(t, MENU, complaint, did_you_mean(t, word, offers))


def _unknown_option(t: Translator, name: str, allowed: Sequence[str]) -> str:
    typed = printable(name if name.startswith("-") else f"--{name}")
    if begun := sorted({f"--{option}" for option in allowed if option.startswith(name)}):
        return t("usage.too-short", text=typed, options=t.join(begun, "or"))
    french = (FRENCH_OPTIONS[option] for option in allowed if option in FRENCH_OPTIONS)
    guess = did_you_mean(t, name, [f"--{option}" for option in (*allowed, *french)])
    return sentences(t("usage.unknown-option", text=typed), guess)


def _check_option(t: Translator, command: Subcommand, option: str, value: str | None) -> None:
    allowed = (*command.options, *EVERYWHERE)
    if option not in OPTIONS:
        raise _wrong(t, command, _unknown_option(t, option, allowed))
    if option not in allowed:
        owners = t.join([other.name for other in COMMANDS if option in other.options])
        raise _wrong(t, command, t("usage.misplaced", option=f"--{option}", commands=owners))
    if OPTIONS[option] and value is None:
        raise _wrong(t, command, t("usage.needs-value", option=spelt(t, option)))
    if option == "password" and value is not None:
        raise _wrong(t, command, t("usage.password-value"))
    if not OPTIONS[option] and value is not None:
        raise _wrong(t, command, t("usage.takes-no-value", option=f"--{option}"))


def _argument(t: Translator, command: Subcommand, given: list[_Given], at: list[int]) -> str | None:
    """Words that follow each other are one name, so that ``join La cuisine`` needs no quotes."""
    for count, place in enumerate(at):
        follows = place == at[0] + count and command.argument != "log"
        if command.argument is None or (count and not follows):
            if place and given[place - 1].option == "password":
                raise _wrong(t, command, t("usage.password-value"))
            raise _wrong(t, command, t("usage.extra", text=printable(given[place].value)))
    return " ".join(str(given[place].value) for place in at) if at else None


def parse(t: Translator, argv: Sequence[str]) -> Arguments:
    """Options may come anywhere, before the command too. Raises InputError."""
    given = _split(argv)
    words = [place for place, item in enumerate(given) if item.option is None]
    if words and match_key(str(given[words[0]].value)) in _HELP_WORDS:
        given[words.pop(0)] = _Given("help", None)
    command = _command(t, str(given[words.pop(0)].value)) if words else MENU
    options = tuple(item for item in given if item.option)
    if any(item.option in ("help", "version") for item in options):
        return Arguments(command, None, options)
    for option, value, _ in options:
        _check_option(t, command, str(option), value)
    # Before any stray word is blamed: in ``report LOG page.html``, what is wrong is the lack of -o.
    for needed in command.required:
        if needed in OPTIONS and all(item.option != needed for item in options):
            raise _wrong(t, command, t("usage.missing", what=spelt(t, needed)))
        if needed not in OPTIONS and not words:
            raise _wrong(t, command, t("usage.missing", what=t(f"usage.value.{needed}")))
    return Arguments(command, _argument(t, command, given, words), options)
