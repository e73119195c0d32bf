"""An author's slips are named when their game is loaded, and cost nothing but that game."""

import pytest
from msgspec.structs import replace

from examples.tricks import TRICKS
from tablee_cli._parsing.games import read_game
from tablee_cli._session import Session
from tablee_cli._text.translator import Translator
from tablee_cli._wording.narration import narrate
from tablee_cli.games import Plugin, Policy, Presenter
from tablee_cli.games._plugin import game_title
from tablee_node import games
from tablee_protocol import Option, Scored

from ..support import GAMES, words_for


def with_options(*options, **changes):
    return replace(TRICKS, options=(*TRICKS.options, *options), **changes)


def complaint(tablee):
    every = tablee("rules")
    assert (every.code, "Rami" in every.out) == (0, True)
    (line,) = every.err.splitlines()
    return line


@pytest.mark.parametrize(
    ("offered", "cause"),
    [
        (with_options(Option("blind", False, (False, True))), "option blind"),
        (with_options(Option("cap", 1, (1, "none"))), "option cap"),
        (with_options(Option("cap", 1, range(2**70))), "option cap"),
        (with_options(Option("cap", 9, range(3))), "cap cannot be 9"),
        (replace(TRICKS, seats=(2, 3)), "seats must be"),
        (replace(TRICKS, seats=range(0)), "seats must"),
        ([TRICKS, replace(TRICKS, revision="2")], "name or revision"),
        (replace(TRICKS, name=None), "name must be"),
        (replace(TRICKS, name="tricks " + "x" * 40), "at most 40"),
        (replace(TRICKS, name="whist"), "must bear its game's name"),
        (Plugin(TRICKS, Policy), "policy must be"),
        (Plugin(TRICKS, presenter=Presenter), "presenter must be"),
        (Plugin(TRICKS, texts=5), "TypeError"),
        (Plugin(TRICKS, texts="nowhere"), "neither en.toml nor fr.toml"),
    ],
)
def test_a_malformed_game_is_refused_before_anything_is_stored(tablee, offer, offered, cause):
    offer(tricks=offered)
    line = complaint(tablee)
    assert line.startswith("The installed game tricks (")
    assert cause in line
    assert tablee("play", "tricks") == (1, "", line + "\n")
    assert tablee("games", "--json").json == []


@pytest.mark.parametrize(
    "text",
    [
        'pitch = "a {b} c"',
        'rules.whole = "Sets like {A,K}"',
        'goal = "Reach {aim}."',
        'option.target.help = "Up to {"',
        'tablee.points = "{n} points"',
        "title = 421",
    ],
)
def test_a_text_that_cannot_be_filled_in_is_named(tablee, offer, tmp_path, text):
    (tmp_path / "fr.toml").write_text(text)
    offer(tricks=Plugin(TRICKS, texts=tmp_path))
    assert f"tricks (ValueError: text {text.split()[0]}:" in complaint(tablee)


def test_a_malformed_list_of_entry_points_is_named(tablee, offer):
    (listed,) = offer().glob("*/entry_points.txt")
    listed.write_text("[tablee.games]\ntricks offered:tricks")
    assert "some-games" in complaint(tablee)


@pytest.mark.parametrize("name", GAMES)
def test_tablees_own_games_pass_the_checks_and_cannot_be_replaced(tablee, offer, name):
    own = games.find(name)
    own.check()
    offer(**{name: replace(TRICKS, name=name, revision=2)})
    assert "one of Tablée's own" in complaint(tablee)
    assert games.find(name) is own


def test_the_console_and_the_node_agree_on_the_newest_revision(tablee, offer):
    offer(tricks=TRICKS, tricks2=(newer := with_options(Option("extra", 0, (0, 1)), revision=2)))
    for typed in ("tricks", "tricks2"):
        assert read_game(Translator("en"), typed) is newer is games.find("tricks").game
    assert tablee("arena", "tricks2", "--games", 1, "--bots", 2, "--rule", "extra=1").code == 0
    assert tablee("rules").out.count("Tricks\n") == 1


def test_a_strangers_game_imports_nothing(offer):
    offer(tricks=TRICKS)
    assert (games.is_installed("whist"), game_title(Translator("en"), "whist")) == (False, "whist")
    assert games._load.cache_info().currsize == 0


def test_a_games_own_keys_leave_the_shared_sentences_alone(offer, tmp_path):
    (tmp_path / "en.toml").write_text('points = "{n} points"\nyou = "{x}"\nscore = "{y}"')
    offer(tricks=Plugin(TRICKS, texts=tmp_path))
    words = words_for("tricks", Translator("en"), ["Léa"], 0)
    (line,) = narrate(Presenter(), words, [Scored((2,), (2,), ((),))])
    assert line.endswith("Points: You +2 (total 2).")
    assert words.text("points", n=2) == "2 points"


def test_look_alike_options_and_values_are_told_apart(tablee, offer):
    alike = Option("max-bid", 1, (1, 2)), Option("max_bid", 1, (1, 3))
    offer(tricks=with_options(*alike, Option("mode", "", ("", "A+", "A-", "slow, steady"))))
    arena = ("arena", "tricks", "--games", 1, "--bots", 2, "--rule")
    assert "Max bid: 3" in tablee(*arena, "max_bid=3").out
    assert "Mode: A-" in tablee(*arena, "mode=a-").out
    assert [tablee(*arena, rule).code for rule in ("mode=a", "maxbid=1")] == [2, 2]
    assert "“”, A+, A- or “slow, steady”" in tablee("rules", "tricks").said


@pytest.mark.parametrize(("entry", "name"), [("bell", "bell"), ("cinq", "Cinq d'été <b>/{x}")])
def test_what_the_menu_remembered_outlives_a_revision_and_the_game(offer, entry, name):
    offer(**{entry: with_options(Option("old", 0, (0, 1)), name=name)})
    session = Session.open()
    chosen = {name: {"target": 3, "old": 1}}
    assert session.save(replace(session.settings, game=name, rules=chosen, bell=False)) is None
    assert Session.open().settings.rules == chosen

    offer(**{entry: replace(TRICKS, name=name, revision=2)})
    session = Session.open()
    assert (session.problems, session.settings.rules) == ((), {name: {"target": 3}})
    assert session.save(replace(session.settings, rules={name: {"target": 4}})) is None
    assert Session.open().settings.rules == {name: {"target": 4}}

    offer()
    session = Session.open()
    assert (session.problems, session.settings.bell) == ((), False)
    assert session.save(replace(session.settings, name="Zoé")) is None
