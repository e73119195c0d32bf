"""Games that are installed beside Tablée, through every command."""

import json
import os

import pytest

from tests.plugins import install, install_examples

from ..support import LOGS, Result, spawn

AT_ONCE = ("--auto", "expert", "--pace", 0)


@pytest.fixture
def run(english, monkeypatch):
    """A process for each command, since what it imports is part of what is tested."""
    monkeypatch.setenv("PYTHONUTF8", "1")

    def run(*arguments, **options):
        done = spawn(*arguments, **options)
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.err
        return result

    return run


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", install_examples(tmp_path / "site"))


@pytest.fixture
def beside(tmp_path, monkeypatch):
    """Installs entry points, and the modules that they name."""
    folders = iter(range(100))

    def beside(modules=(), **entry_points):
        folder = tmp_path / f"site{next(folders)}"
        monkeypatch.setenv("PYTHONPATH", install(folder, **entry_points))
        for name, source in dict(modules).items():
            (folder / name).write_text(source, encoding="utf-8")

    return beside


@pytest.mark.parametrize(("game", "seats"), [("tricks", 4), ("bazaar", 5), ("ladder", 1)])
def test_an_installed_game_works_in_every_command(run, examples, tmp_path, game, seats):
    rule = {"tricks": ("--rule", "target=1"), "bazaar": ("--rule", "markets=2")}.get(game, ())
    played = run("play", game, *AT_ONCE, *rule)
    assert played.code == 0, played.said
    verdict = run("verify", "--json").json
    assert (verdict["verdict"], verdict["game"], len(verdict["seats"])) == ("finished", game, seats)
    assert "out of cards" not in played.out
    for seat in verdict["winners"]:
        assert verdict["totals"][seat] == max(verdict["totals"])
    assert ("nobody wins" if not verdict["winners"] else "win") in played.out
    assert json.loads(run("export").out.splitlines()[0])["game"] == game
    assert "Move 1 of" in run("replay", input=b"").out
    assert run("report", "-o", tmp_path / "page.html").code == 0
    assert "the lower the better" not in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert game.capitalize() in run("games").out
    assert len(run("arena", game, "--bots", seats, "--games", 2, "--json").json["bots"]) == seats
    assert run("rules", game, "--lang", "fr").code == 0


def test_a_bare_game_is_typed_line_by_line_and_resumed(run, examples):
    first = run("play", "bazaar", "--pace", 0, "--rule", "markets=1", input=b"bid 7\nbid 2\nquit\n")
    assert "Type: bid 0, bid 1, bid 2" in first.out
    assert "That is not one of your moves now." in first.out
    resumed = run("resume", "--pace", 0, input=b"sell\n1\n")
    assert "You: sold" in resumed.out
    assert run("verify").code == 0


def test_the_texts_of_a_plugin_are_used_in_either_language(run, examples):
    assert "Fournissez à la couleur" in run("rules", "les levées", "--lang", "fr").out
    assert "Tricks: leads its strongest card." in run("characters").said
    assert "Le Huit" in run("rules").out


def test_an_option_or_a_table_size_that_is_no_range_is_told_as_it_is(run, examples):
    assert "Choose from 1, 2 or 5." in run("play", "bazaar", "--rule", "markets=3").said
    assert "Bazaar takes 5 or 7 players." in run("play", "bazaar", "--bots", 5).said
    assert "Choose from 5 or 7." in run("host", "bazaar", "--players", 6).said
    assert "markets = 1, 2 or 5" in run("rules", "bazaar").said


@pytest.mark.parametrize(
    "entry_points",
    [
        {"bazaar": "bare_games:REVISIONS"},
        {"bazaar": "bare_games:BAZAAR", "bazaar2": "bare_games:BAZAAR_2"},
    ],
    ids=["a list", "two entry points"],
)
def test_an_old_log_verifies_beside_a_new_revision(run, beside, tmp_path, entry_points):
    beside(bazaar="bare_games:BAZAAR")
    run("play", "bazaar", *AT_ONCE, "--rule", "markets=1", "--log", tmp_path / "old")
    beside(bazaar="bare_games:BAZAAR_2")
    said = run("verify", tmp_path / "old").said
    assert "“bazaar”, revision 1, and the package installed here has only revision 2" in said
    beside(**entry_points)
    assert run("verify", tmp_path / "old").code == 0
    assert "markets = 1 or 3" in run("rules", "bazaar").said


@pytest.mark.parametrize(
    "source",
    ["raise RuntimeError('out of order')", "import sys; sys.exit(3)", "GAME = 'no game'", "GAME ("],
)
def test_a_broken_plugin_is_named_in_a_line_and_stops_nothing_else(run, beside, source):
    beside({"faulty.py": source}, wonky="faulty:GAME")
    every = run("rules")
    assert (every.code, "Rami" in every.out) == (0, True)
    (line,) = every.err.splitlines()
    assert line.startswith("The installed game wonky (")
    assert run("play", "wonky") == (1, "", line + os.linesep)


def test_a_game_that_fails_in_play_is_blamed_and_not_the_program(run, beside):
    source = """
import bare_games, msgspec
GAME = msgspec.structs.replace(bare_games.LADDER, name="wonky", start=lambda *_: 1 / 0)
"""
    beside({"faulty.py": source}, wonky="faulty:GAME")
    assert "The installed game wonky (ZeroDivisionError" in run("play", "wonky", *AT_ONCE).err


def test_texts_in_one_language_serve_for_both_and_bad_ones_are_named(run, beside):
    source = """
import bare_games, pathlib
from tablee_cli.games import Plugin
GAME = Plugin(bare_games.LADDER, texts=pathlib.Path(__file__).parent)
"""
    beside({"worded.py": source, "fr.toml": 'title = "L\'Échelle"'}, ladder="worded:GAME")
    assert run("rules", "ladder").out.startswith("L'Échelle")
    beside({"worded.py": source, "fr.toml": "title ="}, ladder="worded:GAME")
    assert "fr.toml" in run("rules").err


def test_a_plugin_is_not_imported_before_it_is_needed(run, beside, settings_file):
    settings_file.write_text('game = "ladder"\n[ladder]\nrungs = 3\n[games.gone]\nrungs = 4\n')
    loud = "import sys; print('imported', file=sys.stderr); from bare_games import LADDER"
    beside({"loud.py": loud}, ladder="loud:LADDER")
    quick = ("play", "le huit", *AT_ONCE, "--bots", 1, "--rule", "target=1")
    for command in (["--help"], quick, ["games"], ["verify", LOGS / "rami.tablee"]):
        assert run(*command).err == ""
    assert "imported" in run("rules", "ladder").err


def test_a_game_that_was_removed_leaves_its_log_listed_and_the_settings_usable(
    run, examples, monkeypatch, settings_file
):
    run("play", "ladder", *AT_ONCE)
    settings_file.write_text('game = "ladder"\n[bazaar]\nmarkets = 5\n')
    assert run("games").err == ""
    monkeypatch.delenv("PYTHONPATH")
    assert "ladder" in run("games").out
    assert "There is no game called “ladder”" in run("play", "--name", "Zoé", input=b"quit\n").said
    assert 'name = "Zoé"' in settings_file.read_text(encoding="utf-8")
    assert "markets = 5" in settings_file.read_text(encoding="utf-8")
