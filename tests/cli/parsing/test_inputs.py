"""Names, addresses and rule values, as people type them."""

import os

import pytest

from tablee_cli._errors import InputError
from tablee_cli._parsing.addresses import read_target
from tablee_cli._parsing.games import read_rule
from tablee_cli._parsing.values import read_name
from tablee_cli._text.translator import LANGUAGES, Translator
from tablee_cli._wording.rules import option_name, value_name
from tablee_node.intents import Address
from tests.cli.support import GAMES

t = Translator("en")


@pytest.mark.parametrize(
    "typed",
    [
        "192.168.1.23:7878",
        "192.168.1.23",
        " 192.168.1.23 : 7878 ",
        "192.168.1.23 7878",
        "192,168,1,23:7878",
        "192.168.001.023",
        "１９２.１６８.１.２３：７８７８",
        "http://192.168.1.23:7878/",
        "tablee join 192.168.1.23:7878.",
    ],
)
def test_an_address_reads_the_same_however_it_is_copied(typed):
    assert read_target(t, typed) == Address("192.168.1.23", 7878)


def test_a_host_may_have_a_name():
    assert read_target(t, "Papa-PC:7878") == Address("papa-pc", 7878)
    assert read_target(t, "papa.local") == Address("papa.local", 7878)


@pytest.mark.parametrize(
    "name", ["Salle:2", "Midi 12:30", "204", "1, 2, 3 soleil", "J.-P.", "25.12.2026", "台所"]
)
def test_a_tables_name_is_not_taken_for_an_address(name):
    assert read_target(t, name) == name


@pytest.mark.parametrize(
    "typed", ["192.168.1:7878", "192.168.1.256", "192.168.1.23:x", "192.168.1.2O", "[::1]:7878"]
)
def test_a_wrong_address_is_not_searched_for_as_a_name(typed):
    with pytest.raises(InputError):
        read_target(t, typed)


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("Stack = ON", ("stack", "on")),
        ("contre:oui", ("stack", "on")),
        ("must-play=false", ("must_play", "off")),
        ("sens=As de pique", ("reverse", "spade-ace")),
        ("reverse=off", ("reverse", "none")),
        ("pige=jusqu’à", ("draw", "until")),
        ("limite=1 000", ("target", 1000)),
    ],
)
def test_rules_are_read_in_either_language(typed, rule):
    assert read_rule(t, GAMES["huit"], typed) == rule


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_what_the_lobby_shows_can_be_typed_back(language, game):
    shown = Translator(language)
    for option in game.options:
        for value in option.values[:4]:
            name = option_name(shown, game, option.key)
            typed = f"{name}={value_name(shown, game, option.key, value)}"
            assert read_rule(t, game, typed) == (option.key, value)


def test_a_name_keeps_its_script_and_loses_its_controls():
    assert read_name(t, "花" * 40) == "花" * 40
    assert read_name(t, "e\u0301" * 40) == "é" * 40
    assert read_name(t, "\x1bL\u202eéa\n") == "Léa"


@pytest.mark.parametrize(
    "line",
    [
        "play --name L\udce9a",
        "host --table \udce9t\udce9",
        "play --bots \udce9.py:bot",
        "join --password",
    ],
)
def test_bytes_that_python_could_not_decode_are_refused_rather_than_guessed(
    tablee, started, monkeypatch, line
):
    monkeypatch.setattr("os.environ", {**os.environ, "TABLEE_PASSWORD": "\udce9t\udce9"})
    result = tablee(*line.split())
    assert (result.code, started) == (2, [])
    assert "encoding" in result.err


@pytest.mark.parametrize(("encoding", "passwords"), [("cp1252", ["été"]), ("utf-8", [])])
def test_a_piped_password_is_in_the_encoding_of_standard_input(
    tablee, started, monkeypatch, tmp_path, encoding, passwords
):
    (tmp_path / "input").write_bytes("été\r\n".encode("cp1252"))
    with (tmp_path / "input").open(encoding=encoding) as source:
        monkeypatch.setattr("sys.stdin", source)
        assert tablee("join", "--password").code == (0 if passwords else 2)
    assert [intent.password for intent, *_ in started] == passwords
