"""Help, wrong usage, and the choice of language."""

import re
from importlib.metadata import version

import pytest

from tablee_cli._commands._arguments import _option
from tablee_cli._commands.options import COMMANDS

FIRST_RELEASE = """
    at auto bots expect export games help interface json lang log name output pace password plain
    players port rule seed table version wait yes
"""


def test_version(tablee):
    assert tablee("--version") == (0, f"tablee {version('tablee')}\n", "")


def test_help_lists_every_command(tablee):
    assert re.findall(r"(?m)^  ([a-z]+)  ", tablee("--help").out) == [
        *(
            "play",
            "learn",
            "host",
            "join",
            "watch",
            "tables",
            "resume",
            "forget",
            "games",
            "standings",
            "verify",
        ),
        *("export", "replay", "report", "rules", "characters", "arena"),
    ]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_each_command_has_its_help_in_both_languages(tablee, command):
    english, french = tablee(command.name, "-h"), tablee("aide", command.name, "--lang", "fr")
    assert english.out.startswith(f"usage: tablee {command.name}")
    assert french.out.startswith(f"utilisation : tablee {command.name}")
    for result in (english, french):
        assert result.code == 0
        assert all(f"--{option}" in result.out for option in command.options)
        assert not command.french or f"tablee {command.french}" in result.out
        assert max(map(len, result.out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("line", "english", "french"),
    [
        ("plya", "Did you mean “tablee play”?", "Vouliez-vous dire « tablee play » ?"),
        ("rami", "“tablee play rami”", "« tablee play rami »"),
        ("play --bost 2", "Did you mean “--bots”?", "L'option « --bost » n'existe pas"),
        ("host --pa 2", "write --pace, --password or --patience", "« --pa » est trop court"),
        ("host --avek Max", "Did you mean “--avec”?", "Vouliez-vous dire « --avec » ?"),
        ("play --with Max,Zoé", "“Max,Zoé” looks like several", "Répétez --with"),
        ("play -x", "no option “-x”", "« -x »"),
        ("play --json", "goes with tables, games", "va avec tables, games"),
        ("play --name", "write --name NAME", "écrivez --name NOM"),
        ("play --name --plain", "write --name NAME", "écrivez --name NOM"),
        ("games --json=1", "takes no value", "ne prend pas de valeur"),
        ("games all", "“all” is one word too many", "« all » est de trop"),
        ("verify a b", "“b” is one word too many", "« b » est de trop"),
        ("forget", "needs GAME", "Il manque PARTIE"),
        ("report", "needs -o FILE.html", "Il manque -o FICHIER.html"),
        ("report log page.html", "needs -o FILE.html", "Il manque -o FICHIER.html"),
        ("arena --games 3", "needs --bots", "Il manque --bots"),
        ("arena --bots random --games 3", "2 to 8 characters, not 1", "de 2 à 8 personnages"),
        ("arena --bots 2 --games 0", "--games must be", "--games doit être"),
        ("rules hiut", "Did you mean “huit”?", "Vouliez-vous dire « huit » ?"),
    ],
)
def test_wrong_usage_is_named_in_the_players_language(tablee, line, english, french):
    for language, words in (("en", english), ("fr", french)):
        result = tablee("--lang", language, *line.split())
        assert (result.code, result.out) == (2, "")
        assert words in result.err


@pytest.mark.parametrize(
    "line", ["--lang fr rules huit", "rules --lang=FR le huit", "Règles huit -lang français"]
)
def test_language_goes_anywhere_on_the_line(tablee, line):
    assert "Videz votre main" in tablee(*line.split()).out


def test_every_abbreviation_of_the_first_release_still_means_the_same():
    options = FIRST_RELEASE.split()
    starts = {option[:length]: option for option in options for length in range(1, 10)}
    meant = {s: o for s, o in starts.items() if sum(other.startswith(s) for other in options) == 1}
    assert (meant["js"], meant["w"]) == ("json", "wait")
    assert {start: _option(start) for start in meant} == meant


def test_a_new_option_may_be_abbreviated_too():
    assert [*map(_option, ("ad", "wi", "pat"))] == ["admit", "with", "patience"]


def test_an_unknown_language_is_wrong_usage(tablee):
    assert tablee("rules", "--lang", "de") == (
        2,
        "",
        "Tablée does not speak “de”. Choose fr or en.\n",
    )


def test_language_is_the_flag_then_the_settings_then_the_locale(tablee, monkeypatch, settings_file):
    def french(*flag):
        return "Aucune partie" in tablee("games", *flag).out

    assert not french()
    monkeypatch.setenv("LANG", "fr_CA.UTF-8")
    assert french()
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert not french()
    settings_file.write_text('language = "fr"', encoding="utf-8")
    assert french()
    assert not french("--lang", "en")


def test_what_was_typed_stays_text_in_a_complaint(tablee):
    assert "“[2Jx”" in tablee("\x1b[2J\u202ex").err
