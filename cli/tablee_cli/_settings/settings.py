"""The settings: one TOML file, edited from the menu or by hand."""

from collections.abc import Collection, Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import fields

from tablee_node import games
from tablee_node.errors import NodeError
from tablee_node.intents import DEFAULT_PACE
from tablee_protocol import Game, Rules

from .._errors import CommandError, InputError, cannot_read, cannot_write, explain, printable
from .._files.outputs import replace_file
from .._parsing.characters import read_character
from .._parsing.choices import NO, YES, choose, match_key
from .._parsing.games import NoSuchGameError, option_named, read_game, read_option, read_rule_value
from .._parsing.values import read_language, read_name, read_seconds
from .._text.translator import Language, Translator
from .installed_games import GAMES_KEY, RememberedRules
from .toml_file import decoded, first_wrong_line, is_repeat, line_of, mended, parsed

Colours: TypeAlias = Literal["auto", "dark", "light", "none"]
COLOURS: tuple[Colours, ...] = ("auto", "dark", "light", "none")

_LARGEST = 2**16
_AUTO = ("automatic", "automatique", "system", "système")
_COLOUR_NAMES = {
    "auto": (*_AUTO, *YES),
    "dark": ("sombre", "foncé", "noir"),
    "light": ("clair", "blanc"),
    "none": ("aucune", "sans", *NO),
}
_KEYS: dict[str, tuple[str, ...]] = {
    "name": ("nom",),
    "language": ("lang", "langue"),
    "colours": ("colors", "colour", "color", "couleurs"),
    "four_colours": ("four_colors", "quatre_couleurs"),
    "ascii": (),
    "pace": ("vitesse", "rythme"),
    "bell": ("sonnerie",),
    "remarks": ("remarques", "répliques"),
    "motion": ("animations", "animation", "mouvement"),
    "catch_prompt": ("alerte_carte",),
    "game": ("jeu",),
    "characters": ("personnages", "bots"),
}


class Settings(Struct, frozen=True):
    """The preferences. ``game``, ``characters`` and ``rules`` are the menu's last choices."""

    name: str | None = None
    language: Language | None = None
    colours: Colours = "auto"
    four_colours: bool = False
    ascii: bool = False
    pace: float = DEFAULT_PACE
    bell: bool = True
    remarks: bool = True
    motion: bool = True
    catch_prompt: bool = True
    game: str = games.DEFAULT
    characters: tuple[str, ...] = ()
    rules: Mapping[str, Rules] = {}


class _Mistake(NamedTuple):
    """What is wrong with a line. One about a game that has gone must not prevent saving."""

    line: int
    text: str
    prevents_saving: bool = True

    def told(self, t: Translator, path: Path) -> str:
        return t("settings.mistake", path=printable(path), line=self.line, mistake=self.text)


def load_settings(t: Translator, path: Path) -> tuple[Settings, tuple[str, ...]]:
    """What the file says, with defaults where it is wrong, and each mistake in words."""
    try:
        settings, mistakes = _parse(t, _read(t, path) or "")
    except CommandError as error:
        return Settings(), (str(error),)
    return settings, tuple(mistake.told(t, path) for mistake in mistakes)


def save_settings(t: Translator, path: Path, old: Settings, new: Settings) -> None:
    """Write what changed, and keep the rest of the file as it is now. Raises CommandError."""
    import tomlkit  # It is slow to load, and most runs save nothing.

    text = _read(t, path) or t("settings.template")
    for mistake in _parse(t, text)[1]:
        if mistake.prevents_saving:
            raise CommandError(f"{t('settings.not-saved')} {mistake.told(t, path)}")
    document = tomlkit.parse(mended(text))
    for key in (item.name for item in fields(Settings) if item.name != "rules"):
        if (value := getattr(new, key)) != getattr(old, key):
            if value is None:
                value = "auto" if key == "language" else ""
            document[_spelling(document, key)] = list(value) if type(value) is tuple else value
    for name in {**old.rules, **new.rules}:
        if new.rules.get(name) is old.rules.get(name):
            continue
        game = games.find(name).game
        rules = game.settle(new.rules.get(name))
        if not games.is_own(name):
            # Even an empty section is written. If the package is later removed, it shows that
            # ``game = NAME`` is no typing mistake.
            installed = document.setdefault(GAMES_KEY, tomlkit.table(is_super_table=True))
            _put_rules(t, installed.setdefault(name, {}), game, rules)
        elif rules != game.settle(old.rules.get(name)):
            _put_rules(t, document.setdefault(_spelling(document, name), {}), game, rules)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, written.encode())
    except OSError as error:
        raise CommandError(f"{t('settings.not-saved')} {cannot_write(t, path, error)}") from error


def _spelling(document: Mapping[str, Any], key: str) -> str:
    """The key as the file already has it."""
    spellings = [*map(match_key, (key, *_KEYS.get(key, ())))]
    return next((typed for typed in document if match_key(typed) in spellings), key)


def _put_rules(t: Translator, section: MutableMapping[str, Any], game: Game, rules: Rules) -> None:
    spellings = {o.key: typed for typed in section if (o := option_named(t, game, typed))}
    for option in game.options:
        if option.key in spellings or rules[option.key] != option.default:
            section[spellings.get(option.key, option.key)] = rules[option.key]


def _read(t: Translator, path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise CommandError(cannot_read(t, path, error)) from error
    if len(data) > _LARGEST:
        raise CommandError(t("settings.too-large", path=printable(path)))
    return decoded(data)


def _parse(t: Translator, text: str) -> tuple[Settings, list[_Mistake]]:
    text = mended(text)
    document, mistakes = _sound_lines(t, text)
    values: dict[str, Any] = {}
    rules: dict[str, dict[str, Any]] = {}
    installed = _take_installed_games(t, document)
    for keys, value in _entries(document):
        try:
            is_section = len(keys) == 2 or value == {}
            subject = _subject(t, keys[0], is_section)
            if isinstance(subject, Game) and len(keys) == 2:
                into = rules.setdefault(subject.name, {})
                key, value = _rule(t, subject, keys[1], value)
            elif isinstance(subject, Game) and is_section:
                continue
            elif isinstance(subject, Game) or is_section:
                name = subject.name if isinstance(subject, Game) else subject
                raise InputError(t("settings.shape", key=name))
            else:
                into, key, value = values, subject, _value(t, subject, value, installed)
            if key in into:
                raise InputError(t("settings.twice", key=key))
            into[key] = value
        except InputError as error:
            grave = not isinstance(error, NoSuchGameError)
            mistakes.append(_Mistake(line_of(text, keys), str(error), prevents_saving=grave))
        except NodeError as error:
            mistakes.append(_Mistake(line_of(text, keys), explain(t, error), prevents_saving=False))
    return Settings(**values, rules={**rules, **installed}), sorted(mistakes)


def _take_installed_games(t: Translator, document: dict[str, Any]) -> dict[str, Rules]:
    """Take out the sections of other packages' games, which are read only when they are played."""
    sections = {}
    for name in games.names():
        is_theirs = not games.is_own(name) and name != GAMES_KEY
        if is_theirs and isinstance(document.get(name), dict):  # ``[NAME]`` is accepted too.
            sections[name] = document.pop(name)
    listed = document.get(GAMES_KEY)
    if isinstance(listed, dict):
        for name, section in list(listed.items()):
            if isinstance(section, dict) and not games.is_own(name):
                sections[name] = listed.pop(name)
        if not listed:
            del document[GAMES_KEY]
    return {name: RememberedRules(t, name, section) for name, section in sections.items()}


def _sound_lines(t: Translator, text: str) -> tuple[dict[str, Any], list[_Mistake]]:
    """Parse around a few lines that are not TOML, so that one slip does not undo the others."""
    lines = text.split("\n")
    mistakes: list[_Mistake] = []
    for _ in range(3):
        if (document := parsed("\n".join(lines))) is not None:
            return document, mistakes
        number = first_wrong_line(lines)
        key = "settings.repeated" if is_repeat(lines, number) else "settings.syntax"
        mistakes.append(_Mistake(number, t(key, text=printable(lines[number - 1])[:60])))
        lines[number - 1] = ""
    return {}, mistakes[:1]


def _entries(document: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in document.items():
        if isinstance(value, dict) and value:
            yield from (((key, inner), item) for inner, item in value.items())
        else:
            yield (key,), value


def _subject(t: Translator, typed: str, is_section: bool) -> str | Game:
    """The setting that a line is about, or the game whose section it is in."""
    known = {**dict.fromkeys(games.names(), ()), **_KEYS}
    try:
        key = choose(t, typed, known, t("settings.unknown", key=printable(typed)))
    except InputError as error:
        if not is_section:
            raise
        if not games.is_installed(typed):
            raise NoSuchGameError(*error.args) from None
        return games.find(typed).game
    return key if key in _KEYS else read_game(t, key)


def _rule(t: Translator, game: Game, typed: str, value: object) -> tuple[str, int | str]:
    # A line added at the end of the file lands in the last game's section.
    is_option = match_key(typed) in (match_key(option.key) for option in game.options)
    if match_key(typed) in map(match_key, _KEYS) and not is_option:
        raise InputError(t("settings.misplaced", key=printable(typed)))
    key = read_option(t, game, typed).key
    return key, read_rule_value(t, game, key, str(value))


def _value(t: Translator, key: str, value: object, installed: Collection[str]) -> object:
    text = str(value)
    complaint = t("errors.value", what=key, text=printable(text))
    match key, value:
        case "characters", list() | str():
            names = value if isinstance(value, list) else text.replace(",", " ").split()
            return tuple(_character(t, str(name)) for name in names)
        case (_, list()) | ("name", bool()) | ("characters", _):
            raise InputError(t("settings.shape", key=key))
        case "name", _:
            return read_name(t, text) if text.strip() else None
        case "language", _:
            automatic = match_key(text) in ("", "auto", *map(match_key, _AUTO))
            return None if automatic else read_language(t, text)
        case "colours", _:
            return choose(t, text, _COLOUR_NAMES, complaint)
        case "pace", _:
            return read_seconds(t, text, "pace")
        case "game", _:
            # A game that is named exactly is not imported until it is played.
            return text if text in (*games.names(), *installed) else read_game(t, text).name
    return choose(t, text, {"true": YES, "false": NO}, complaint) == "true"


def _character(t: Translator, name: str) -> str:
    """Reading the settings imports nobody's code: a ``module:name`` is loaded when it plays."""
    return name if ":" in name else read_character(t, name)
