"""The settings file: read as people save it, and never lost."""

import codecs
import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from tablee_cli._session import Session
from tablee_cli._settings.settings import Settings
from tablee_cli._settings.toml_file import decoded
from tablee_cli._text.translator import LANGUAGES

from ..support import SAMPLES

SAMPLE = (SAMPLES / "settings.toml").read_text(encoding="utf-8")
MEANT = Settings(
    name="Léa",
    language="fr",
    colours="light",
    four_colours=True,
    pace=0.5,
    bell=False,
    game="rami",
    characters=("odile", "gaston"),
    rules={"huit": {"stack": "on", "reverse": "spade-ace", "target": 150}, "rami": {"buybacks": 1}},
)
SAVED_AS = {
    "plain": SAMPLE.encode(),
    "windows": codecs.BOM_UTF8 + SAMPLE.replace("\n", "\r\n").encode(),
    "utf-16": SAMPLE.encode("utf-16"),
    "utf-16-no-mark": SAMPLE.encode("utf-16-be"),
    "ansi": SAMPLE.encode("cp1252"),
    "joined": b"".join(line.encode("utf-8-sig") for line in SAMPLE.splitlines(keepends=True)),
    "decimal-comma": SAMPLE.replace("0.5", "0,5").encode(),
    "capitals": SAMPLE.upper().replace("LÉA", "Léa").encode(),
    "curly": SAMPLE.replace('"Léa"', "“Léa”").replace('"fr"', "«\u00a0fr\u00a0»").encode(),
    "french": SAMPLE.replace("bell = false", 'Sonnerie = "non"')
    .replace("stack", "contre")
    .encode(),
}


@pytest.mark.parametrize("data", SAVED_AS.values(), ids=SAVED_AS)
def test_the_file_reads_and_saves_the_same_however_it_was_written(settings_file, data):
    settings_file.write_bytes(data)
    session = Session.open()
    assert (session.settings, session.problems) == (MEANT, ())
    changed = replace(MEANT, bell=True, rules=MEANT.rules | {"huit": {"draw": "until"}})
    assert session.save(changed) is None
    again = Session.open()
    rules = {"stack": "off", "reverse": "none", "target": 100, "draw": "until"}
    assert again.settings == replace(changed, rules=MEANT.rules | {"huit": rules})
    assert again.problems == ()


@given(
    name=st.text("éèàçÉÀœ’€ëïôûLeao", min_size=1, max_size=6),
    form=st.sampled_from(['name="{}"', "nom = “{}”\r\n", "# coding: cp1252\nname = '{}'\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
)
@example("É", 'name="{}"', "cp1252")
@example("ûo«n", "# {}", "cp1252")
@example("ÉÉÉ", 'name="{}"', "utf-16-le")
def test_a_short_file_keeps_its_accents_in_any_encoding(name, form, encoding):
    text = form.format(name)
    assert decoded(text.encode(encoding)) == text


def test_a_mistake_is_found_whatever_words_the_parser_has_for_it(settings_file, monkeypatch):
    def loads(text, real=tomllib.loads):
        try:
            return real(text)
        except ValueError:
            raise ValueError("illisible") from None

    monkeypatch.setattr(tomllib, "loads", loads)
    text = 'characters = [\n"odile",\ngaston,\n]\npace = 2\npace = 3\nbell = false\n'
    settings_file.write_text(text, encoding="utf-8")
    session = Session.open("en")
    assert session.settings == Settings(characters=("odile",), pace=2, bell=False)
    slip, repeat = session.problems
    assert "line 3: “gaston,” cannot be read" in slip
    assert "line 6: “pace = 3” repeats" in repeat


def test_saving_changes_one_value_and_keeps_comments_and_line_ends(settings_file):
    text = SAMPLE.replace("\n", "\r\n")
    settings_file.write_bytes(text.encode())
    Session.open().save(replace(MEANT, colours="dark"))
    assert settings_file.read_bytes() == text.replace('"light"', '"dark"').encode()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_file_holds_the_defaults_and_whatever_is_saved(language):
    Session.open(language).save(Settings(name='a "b" = c # true'))
    assert Session.open().settings == Settings(name='a "b" = c # true')
    Session.open().save(MEANT)
    assert Session.open().settings == MEANT


def test_a_new_key_is_not_put_under_a_games_heading(settings_file):
    settings_file.write_text('[huit]\nstack = "on"', encoding="utf-8")
    session = Session.open()
    session.save(replace(session.settings, name="Max"))
    assert Session.open().settings == Settings(name="Max", rules={"huit": {"stack": "on"}})


def test_two_terminals_do_not_undo_each_others_changes():
    first, second = Session.open(), Session.open()
    first.save(replace(first.settings, bell=False))
    second.save(replace(second.settings, name="Max"))
    assert Session.open().settings == Settings(name="Max", bell=False)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("pace = 0.5", "pace = fast", 7, "“pace = fast” cannot be read"),
        ("pace = 0.5", "pace = -1", 7, "from 0 to 3600"),
        ("pace = 0.5", "pace = [1]", 7, "kind of value"),
        ("bell = false", "bel = false", 8, "Did you mean “bell”?"),
        ("bell = false", 'bell = "maybe"', 8, "true or false"),
        ("bell = false", "pace = 2", 8, "repeats an earlier line"),
        ("bell = false", "PACE = 2", 8, "set twice"),
        ('"light"', '"ligth"', 4, "Did you mean “light”?"),
        ('"odile"', '"odille"', 11, "Did you mean “odile”?"),
        ("target = 150", "target = 5000", 16, "from 1 to 1000"),
        ("target = 150", "target = 1,000", 16, "from 1 to 1000"),
        ("buybacks = 1", "[ramy]", 19, "Did you mean “rami”?"),
        ("buybacks = 1", "bell = true", 19, "Move it above"),
        ("buybacks = 1\n", 'buybacks = "1', 19, "cannot be read"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_spares_the_rest(
    tablee, settings_file, right, wrong, line, words
):
    settings_file.write_text(SAMPLE.replace(right, wrong), encoding="utf-8")
    result = tablee("games", "--json", "--lang", "en")
    assert (result.code, result.json) == (0, [])
    assert f"{settings_file}, line {line}: " in result.err
    assert words in result.err
    assert Session.open().settings.name == "Léa"


@pytest.mark.parametrize("data", [b"name = L\xe9a", b"\xff\x00\x01" * 50, b"a=" + b"[" * 5000])
def test_a_file_with_a_mistake_is_never_overwritten(tablee, started, settings_file, data):
    settings_file.write_bytes(data)
    result = tablee("play", "--name", "Max")
    assert started[0][0].name == "Max"
    assert "line 1" in result.err
    assert "not saved" in result.err
    assert settings_file.read_bytes() == data


def test_settings_that_cannot_be_written_still_hold_for_now(settings_file):
    settings_file.mkdir()
    session = Session.open("en")
    assert str(settings_file) in session.save(Settings(language="fr", pace=2))
    assert (session.t.language, session.options.pace) == ("fr", 2)


@pytest.mark.parametrize(
    "data", [SAMPLE.encode("utf-16")[:-1], SAMPLE.encode() + "ascii = true".encode("utf-16")]
)
def test_a_file_that_is_in_no_one_encoding_is_told_how_to_be_saved(settings_file, data):
    settings_file.write_bytes(data)
    assert "save the file again as UTF-8" in Session.open("en").problems[0]
