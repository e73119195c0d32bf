"""The rules, as the command and the manual tell them."""

from pathlib import Path

import pytest

from tablee_cli._commands.options import COMMANDS
from tablee_cli._text.translator import LANGUAGES, Translator
from tablee_cli._wording.rules import option_help, variants
from tests.cli.support import GAMES

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_rules_give_every_option_and_value(tablee, language, game):
    result = tablee("rules", game.name, "--lang", language)
    page = (DOCS / {"en": "rules.md", "fr": "regles.md"}[language]).read_text(encoding="utf-8")
    assert result.code == 0
    assert max(map(len, result.out.splitlines())) < 80
    for option in game.options:
        assert f"{option.key} = " in result.out
        assert f"| `{option.key}` | `{option.default}` |" in page
        for value in [option.default] if type(option.default) is int else option.values:
            assert option_help(Translator(language), game, option.key, value) in result.said


def test_rules_with_no_game_give_both(tablee):
    assert tablee("rules").out == tablee("rules", "huit").out + tablee("rules", "rami").out


def test_only_changed_options_are_variants():
    rules = GAMES["huit"].settle({"stack": "on", "target": 50})
    assert variants(Translator("fr"), GAMES["huit"], rules) == ["Contre : oui", "Limite : 50"]


def test_the_manual_has_every_command_and_option():
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    for command in COMMANDS:
        assert f"`tablee {command.name}" in page
        assert [option for option in command.options if f"--{option}" not in page] == []


def test_the_ascii_setting_replaces_symbols_and_keeps_accents(tablee, settings_file):
    settings_file.write_text("ascii = true", encoding="utf-8")
    text = tablee("rules", "huit", "--lang", "fr").out
    assert "spéciales" in text
    assert not set(text) & set("♠▸")
