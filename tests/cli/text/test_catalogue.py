"""Both languages are whole: the same keys, the same values to fill in, and all that is used."""

import ast
import re
import tomllib
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import tablee_cli
from tablee_cli._commands.options import OPTIONS
from tablee_cli._text.translator import CATALOGUE, LANGUAGES, Translator, _flatten, load_area
from tablee_cli.games._plugin import plugin_named
from tablee_node.errors import Reason
from tablee_protocol._referee.rulings import Cheat
from tablee_protocol._verify import Flaw
from tests.cli.support import GAMES

AREAS = sorted({path.stem for path in CATALOGUE.glob("*/*.toml")})
SOURCES = sorted(Path(tablee_cli.__file__).parent.rglob("*.py"))
KEY = re.compile(rf"({'|'.join(AREAS)})\.[\w.*-]+")


def texts(language):
    """The program's texts and the games'. For a key that both games have, the last one's."""
    own = {key: text for area in AREAS for key, text in load_area(language, area).items()}
    return own | {key: text for game in GAMES for key, text in game_texts(language, game).items()}


def game_texts(language, game):
    with (plugin_named(game).texts / f"{language}.toml").open("rb") as file:
        texts = _flatten(tomllib.load(file), "game")
    return {key: text for key, text in texts if not key.endswith(".aliases")}  # They may differ.


def forms(text):
    return [text] if isinstance(text, str) else list(text.values())


def placeholders(text):
    """The values that a text needs; a plural needs ``n`` even if it does not print it."""
    fields = {name for form in forms(text) for _, name, _, _ in Formatter().parse(form) if name}
    return fields | (set() if isinstance(text, str) else {"n"})


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def literals(node):
    """The strings that an expression can be, where they are written out in it."""
    if isinstance(node, ast.IfExp):
        return [*literals(node.body), *literals(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []


def keys_in(path):
    """Each string that looks like a key, with ``*`` for the parts of an f-string."""
    for node in nodes(path):
        if isinstance(node, ast.JoinedStr):
            text = "".join(v.value if isinstance(v, ast.Constant) else "*" for v in node.values)
        else:
            text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and KEY.fullmatch(text) and not text.endswith(".toml"):
            yield text


@pytest.mark.parametrize("area", [*AREAS, *GAMES])
def test_languages_have_the_same_keys_and_placeholders(area):
    french, english = (
        (game_texts if area in GAMES else load_area)(language, area) for language in LANGUAGES
    )
    assert french.keys() == english.keys()
    # One language may need a plural where the other does not; callers are checked below.
    assert [k for k in french if (placeholders(french[k]) ^ placeholders(english[k])) - {"n"}] == []


def test_no_sentence_is_left_in_the_other_language():
    french, english = map(texts, LANGUAGES)
    same = [key for key in french if french[key] == english.get(key) and "examples" not in key]
    words = {key: re.sub(r"\{.*?\}|«.*?»", "", str(french[key])) for key in same}
    assert [key for key in same if len(re.findall(r"[^\W\d]{3,}", words[key])) > 3] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES)
def test_every_text_can_be_filled_in(language, game):
    t = plugin_named(game).translator(Translator(language))
    for key, text in (texts(language) | game_texts(language, game)).items():
        assert all(form.strip() for form in forms(text)), key
        for number in (1, 2):
            assert not t.has(key) or t(key, **dict.fromkeys(placeholders(text), number))


@pytest.mark.parametrize("game", GAMES)
def test_every_text_that_a_game_asks_for_exists(game):
    t = plugin_named(game).translator(Translator("en"))
    folder = plugin_named(game).texts
    asked = {
        key
        for path in SOURCES
        if path.parent == folder or path.parent.name not in GAMES
        for call in nodes(path)
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") in ("text", "says")
        for key in literals(call.args[0])
    }
    assert len(asked) > 20
    assert [key for key in asked if not t.has(f"game.{key}")] == []


def test_every_key_in_the_source_exists():
    known = "\n".join(texts("en"))
    used = {(path.name, key) for path in SOURCES for key in keys_in(path)}
    assert len(used) > 100

    def exists(key):  # As a whole key, or as the start of those that are built from it.
        return re.search(
            "(?m)^" + re.escape(key).replace(r"\*", ".*") + r"($|[._]|(?<=[._]))", known
        )

    assert sorted(item for item in used if not exists(item[1])) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_call_gives_the_values_that_its_text_needs(language):
    known, wrong, checked = texts(language), [], 0
    for path in SOURCES:
        for call in (node for node in nodes(path) if isinstance(node, ast.Call) and node.args):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            key, given = getattr(call.args[0], "value", None), {k.arg for k in call.keywords}
            if name == "t" and key in known and None not in given:
                checked += 1
                wrong += [(path.name, key)] * bool(placeholders(known[key]) - given)
    assert checked > 100
    assert wrong == []


def test_every_reason_of_the_node_is_explained():
    explained = {key.rpartition(".")[2] for key in texts("en") if key.startswith("errors.node.")}
    assert explained == set(get_args(Reason))


def test_every_reason_of_a_verdict_is_explained():
    flaws, cheats = get_args(Flaw), get_args(Cheat)
    wanted = [f"verdict.flaw.{flaw}" for flaw in flaws] + [f"verdict.cheat.{c}" for c in cheats]
    assert [key for key in wanted if key not in texts("en")] == []


def test_every_option_has_its_help():
    assert [option for option in OPTIONS if f"usage.option.{option}" not in texts("en")] == []


def test_french_elides_and_counts_zero_as_singular():
    t = Translator("fr")
    assert [t("report.key", name=name) for name in ("Émile", "Léa")] == [
        "Clé d'Émile",
        "Clé de Léa",
    ]
    assert [t("verdict.rounds", n=n) for n in (0, 2)] == ["0 manche", "2 manches"]
    assert Translator("en")("verdict.rounds", n=0) == "0 rounds"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_character_has_one_label_at_the_table_in_the_lobby_and_in_a_verdict(language):
    t = Translator(language)
    label = t("table.character")
    assert t("verdict.note.character") == label
    assert t("lobby.character", name="Odile") == f"Odile ({label})"
