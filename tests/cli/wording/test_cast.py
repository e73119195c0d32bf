"""Portraits, remarks, the reasons for hints, and `tablee characters`."""

import re
from random import Random
from typing import get_args

import pytest
from msgspec.structs import asdict

from tablee_cli._text.cast_names import character_name
from tablee_cli._text.translator import Translator
from tablee_cli._wording.cast import portrait, remarks
from tablee_cli.games._extras import Moment
from tablee_cli.games._plugin import plugin_of
from tablee_node.characters import CAST
from tablee_node.characters.huit import _hints as huit_hints
from tablee_node.characters.rami import _hints as rami_hints
from tablee_protocol import Charter, Ended, Player, SigningKey
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI
from tests.characters.support import GAMES, ORDINARY, played

MOMENTS = get_args(Moment)
LANGUAGES = pytest.mark.parametrize("language", ["en", "fr"])
SEATED = ["odile", "barnabe", "gaston", "zephyr"]
CARD_WORDS = {
    "en": "spade|heart|diamond|club|ace|jack|queen|eight",
    "fr": "pique|cœur|carreau|trèfle|valet|dame|huit",
}


def charter_for(game, labels):
    rng = Random(0)
    players = [
        Player(f"P{seat}", SigningKey(rng.randbytes(32)).public, rng.randbytes(32), character=label)
        for seat, label in enumerate(labels)
    ]
    return Charter(
        game=game.name, revision=game.revision, rules=game.settle({}), players=tuple(players)
    )


def lines_of(t, spec):
    keys = {moment: f"cast.remark.{spec}.{moment}" for moment in MOMENTS}
    return {moment: t(key).split(" | ") for moment, key in keys.items() if t.has(key)}


@LANGUAGES
def test_everyone_has_a_short_portrait_of_their_own(language):
    t = Translator(language)
    portraits = {portrait(t, spec) for spec in CAST}
    assert len(portraits) == len(CAST)
    assert max(map(len, portraits)) <= 52
    assert portrait(t, "from.another:node") == portrait(t, None) == t("cast.portrait.custom")


@LANGUAGES
@pytest.mark.parametrize(("game", "hints"), [(HUIT, huit_hints), (RAMI, rami_hints)])
def test_every_reason_for_a_hint_has_its_sentence(language, game, hints):
    reasons, t = get_args(hints.HintReason), plugin_of(game).translator(Translator(language))
    assert len({t(f"game.hint.{reason}") for reason in reasons}) == len(reasons)


@LANGUAGES
@pytest.mark.parametrize("spec", ORDINARY)
def test_a_character_has_words_for_all_that_can_happen_to_it(language, spec):
    traits = CAST[spec].traits
    never = {
        "revenge": not traits.vengeful,
        "catch": not (traits.vigilant or traits.vengeful),
        "caught": not traits.forgetful,
    }
    expected = {moment for moment in MOMENTS if not never.get(moment)}
    assert set(lines_of(Translator(language), spec)) == expected


@LANGUAGES
def test_no_remark_names_a_card_or_a_suit(language):
    t = Translator(language)
    lines = [line for spec in CAST for each in lines_of(t, spec).values() for line in each]
    assert len(lines) > 100
    naming = re.compile(rf"[0-9♠♥♦♣]|\b({CARD_WORDS[language]})s?\b", re.IGNORECASE)
    assert [line for line in lines if naming.search(line)] == []


@GAMES
def test_remarks_follow_from_the_public_history_whenever_it_is_read(game):
    """They are given no hand; and a console that joins late, or resumes, shows the same ones."""
    t, charter = Translator("en"), charter_for(game, SEATED)
    history = played(game, SEATED, {"target": 60}).history
    whole = remarks(t, plugin_of(game).extras, charter, history, 0)
    stepwise = [
        said
        for n in range(len(history))
        for said in remarks(t, plugin_of(game).extras, charter, history[: n + 1], n)
    ]
    assert stepwise == whole
    assert 3 <= len(whole) <= len(history) / 16
    french = remarks(Translator("fr"), plugin_of(game).extras, charter, history, 0)
    assert [seat for seat, _ in french] == [seat for seat, _ in whole]
    (first, hello), *_, (last, goodbye) = whole
    assert hello in lines_of(t, SEATED[first])["hello"]
    assert goodbye in lines_of(t, SEATED[last])["win"]
    assert isinstance(history[-1], Ended)
    assert last in history[-1].winners


def test_people_and_unknown_characters_say_nothing():
    history = played(HUIT, SEATED).history
    charter = charter_for(HUIT, [None, "custom", "random", "hello.win"])
    assert remarks(Translator("en"), plugin_of(HUIT).extras, charter, history, 0) == []


@LANGUAGES
def test_the_list_in_json_is_the_same_in_any_language(tablee, language):
    listed = tablee("characters", "--json", "--lang", language).json
    assert [entry["name"] for entry in listed] == list(CAST)
    assert listed[0] == {"name": "gaston", "traits": asdict(CAST["gaston"].traits)}
    assert listed[-2:] == [{"name": "expert", "traits": {}}, {"name": "random", "traits": {}}]


@pytest.mark.parametrize(
    ("language", "style"), [("en", "Le Huit: attacks at once"), ("fr", "garde le joker")]
)
def test_the_list_shows_each_portrait_and_style_within_the_page(tablee, language, style):
    result = tablee("characters", "--lang", language)
    assert result.code == 0
    assert style in result.said
    assert max(map(len, result.out.splitlines())) <= 80
    t = Translator(language)
    for spec in CAST:
        line = f"{character_name(t, spec)} · {portrait(t, spec)}"
        assert " ".join(line.split()) in result.said
