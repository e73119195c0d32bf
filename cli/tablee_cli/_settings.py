"""The settings: one TOML file, edited from the menu or by hand."""

from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import fields

from tablee_node.games import GAMES
from tablee_node.intents import DEFAULT_PACE
from tablee_protocol import Game, Rules

from . import _inputs as inputs
from ._errors import CommandError, InputError, cannot_read, cannot_write, shown
from ._files import replace_file
from ._i18n import Language, Translator
from ._toml_file import decoded, first_wrong_line, is_repeat, line_of, mended, parsed

Colours: TypeAlias = Literal["auto", "dark", "light", "none"]
COLOURS: tuple[Colours, ...] = ("auto", "dark", "light", "none")

_LARGEST = 2**16
_AUTO = ("automatic", "automatique", "system", "système")
_COLOUR_NAMES = {
    "auto": (*_AUTO, *inputs.YES),
    "dark": ("sombre", "foncé", "noir"),
    "light": ("clair", "blanc"),
    "none": ("aucune", "sans", *inputs.NO),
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
    "game": ("jeu",),
    "characters": ("personnages", "bots"),
    **dict.fromkeys(GAMES, ()),
}


class Settings(Struct, frozen=True):
    """``game``, ``characters`` and ``rules`` (by game) are the menu's last choices."""

    name: str | None = None
    language: Language | None = None
    colours: Colours = "auto"
    four_colours: bool = False
    ascii: bool = False
    pace: float = DEFAULT_PACE
    bell: bool = True
    remarks: bool = True
    game: str = "huit"
    characters: tuple[str, ...] = ()
    rules: Mapping[str, Rules] = {}


def load_settings(t: Translator, path: Path) -> tuple[Settings, tuple[str, ...]]:
    """What the file says, with defaults where it is wrong, and each mistake in words."""
    try:
        return _parse(t, path, _read(t, path) or "")
    except CommandError as error:
        return Settings(), (str(error),)


def save_settings(t: Translator, path: Path, old: Settings, new: Settings) -> None:
    """Write what changed, and keep the rest of the file as it is now. Raises CommandError."""
    import tomlkit

    text = _read(t, path) or t("settings.template")
    if mistakes := _parse(t, path, text)[1]:
        raise CommandError(f"{t('settings.not-saved')} {mistakes[0]}")
    document = tomlkit.parse(mended(text))
    for key in (item.name for item in fields(Settings) if item.name != "rules"):
        if (value := getattr(new, key)) != getattr(old, key):
            if value is None:
                value = "auto" if key == "language" else ""
            document[_spelling(t, document, key)] = list(value) if type(value) is tuple else value
    for name, game in GAMES.items():
        if (rules := game.settle(new.rules.get(name))) != game.settle(old.rules.get(name)):
            section = document.setdefault(_spelling(t, document, name), tomlkit.table())
            _put_rules(t, section, game, rules)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, written.encode())
    except OSError as error:
        raise CommandError(f"{t('settings.not-saved')} {cannot_write(t, path, error)}") from error


def _spelling(t: Translator, document: Mapping[str, Any], key: str) -> str:
    return next((typed for typed in document if _key(t, typed) == key), key)


def _put_rules(t: Translator, section: MutableMapping[str, Any], game: Game, rules: Rules) -> None:
    spellings = {inputs.read_option(t, game, typed).key: typed for typed in section}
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
        raise CommandError(t("settings.too-large", path=shown(path)))
    return decoded(data)


def _parse(t: Translator, path: Path, text: str) -> tuple[Settings, tuple[str, ...]]:
    text = mended(text)
    document, mistakes = _sound_lines(t, text)
    values: dict[str, Any] = {}
    rules: dict[str, dict[str, Any]] = {}
    for keys, value in _entries(document):
        try:
            key = _key(t, keys[0])
            if key in GAMES and len(keys) == 2:
                into = rules.setdefault(key, {})
                key, value = _rule(t, GAMES[key], keys[1], value)
            elif key in GAMES and value == {}:
                continue
            elif key in GAMES or len(keys) == 2 or value == {}:
                raise InputError(t("settings.shape", key=key))
            else:
                into, value = values, _value(t, key, value)
            if key in into:
                raise InputError(t("settings.twice", key=key))
            into[key] = value
        except InputError as error:
            mistakes.append((line_of(text, keys), str(error)))
    return Settings(**values, rules=rules), tuple(
        t("settings.mistake", path=shown(path), line=line, mistake=mistake)
        for line, mistake in sorted(mistakes)
    )


def _sound_lines(t: Translator, text: str) -> tuple[dict[str, Any], list[tuple[int, str]]]:
    """Parse around a few lines that are not TOML, so that one slip does not undo the others."""
    lines = text.split("\n")
    mistakes: list[tuple[int, str]] = []
    for _ in range(3):
        if (document := parsed("\n".join(lines))) is not None:
            return document, mistakes
        number = first_wrong_line(lines)
        key = "settings.repeated" if is_repeat(lines, number) else "settings.syntax"
        mistakes.append((number, t(key, text=shown(lines[number - 1])[:60])))
        lines[number - 1] = ""
    return {}, mistakes[:1]


def _entries(document: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in document.items():
        if isinstance(value, dict) and value:
            yield from (((key, inner), item) for inner, item in value.items())
        else:
            yield (key,), value


def _key(t: Translator, typed: str) -> str:
    return inputs.choose(t, typed, _KEYS, t("settings.unknown", key=shown(typed)))


def _rule(t: Translator, game: Game, typed: str, value: object) -> tuple[str, int | str]:
    # A line added at the end of the file lands in the last game's section.
    if inputs.bare(typed) in map(inputs.bare, _KEYS):
        raise InputError(t("settings.misplaced", key=shown(typed)))
    key = inputs.read_option(t, game, typed).key
    return key, inputs.read_rule_value(t, game, key, str(value))


def _value(t: Translator, key: str, value: object) -> object:
    text = str(value)
    complaint = t("errors.value", what=key, text=shown(text))
    match key, value:
        case "characters", list() | str():
            names = value if isinstance(value, list) else text.replace(",", " ").split()
            return tuple(_character(t, str(name)) for name in names)
        case (_, list()) | ("name", bool()) | ("characters", _):
            raise InputError(t("settings.shape", key=key))
        case "name", _:
            return inputs.read_name(t, text) if text.strip() else None
        case "language", _:
            automatic = inputs.bare(text) in ("", "auto", *map(inputs.bare, _AUTO))
            return None if automatic else inputs.read_language(t, text)
        case "colours", _:
            return inputs.choose(t, text, _COLOUR_NAMES, complaint)
        case "pace", _:
            return inputs.read_seconds(t, text, "pace")
        case "game", _:
            return inputs.read_game(t, text).name
    return inputs.choose(t, text, {"true": inputs.YES, "false": inputs.NO}, complaint) == "true"


def _character(t: Translator, name: str) -> str:
    """Reading the settings imports nobody's code: a ``module:name`` is loaded when it plays."""
    return name if ":" in name else inputs.read_character(t, name)
