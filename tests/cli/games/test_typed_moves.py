"""Properties of the readers of typed moves, over the positions of random games."""

from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablee_cli._text.translator import LANGUAGES, Translator, load_game
from tablee_cli.games._plugin import plugin_named
from tablee_protocol import OpenTable
from tests.cli.support import GAMES, words_for
from tests.protocol.support import any_move, eager

RULES = {"huit": {"stack": "on", "reverse": "ace", "target": 60}, "rami": {"jokers": 2}}
WORDS = """
    1 2 7 8 10 0 11 999 a as j v q d k r jk joker s p h co c ca cl t ♠ ♥ ♦ ♣ dame eight cœur
    # #0 #1 #2 #999 sur on = ! carte , - de l' ² ٣
"""
both_games = pytest.mark.parametrize("game", RULES)
translators = st.sampled_from([Translator(language) for language in LANGUAGES])


@cache
def views(game):
    """Every seat's view at each step, in turn or not, with the steps sorted by what they offer."""
    found = {}
    for seed, character in enumerate((any_move, eager, any_move, eager)):
        table, rng = OpenTable(GAMES[game], 2 + seed, Random(seed), RULES[game]), Random(seed)
        for _ in range(120):
            for view in map(table.view, range(2 + seed)):
                kinds = tuple(sorted({type(move).__name__ for move in view.moves}))
                found.setdefault(kinds, []).append(view)
            table.play({seat: character(table.view(seat), rng) for seat in table.awaiting})
            if not table.awaiting:
                break
    return list(found.values())


def draw_view(data, game):
    alike = views(game)[data.draw(st.integers(0, len(views(game)) - 1))]
    return alike[data.draw(st.integers(0, len(alike) - 1))]


@both_games
@settings(max_examples=150)
@given(t=translators, data=st.data())
def test_any_text_is_a_legal_move_a_worded_refusal_or_no_move(game, t, data):
    reader, view = plugin_named(game).move_input, draw_view(data, game)
    letters = words_for(game, t, notation="letters")
    listed = (key for key in load_game("en", plugin_named(game).texts) if ".word." in key)
    verbs = sorted(word for key in listed for word in letters.t.synonyms(key))
    start = [reader.spelling(letters, view, move) for move in view.moves] or [""]
    held = [letters.card(card) for card in view.hand] or [""]
    part = st.sampled_from(held) | st.sampled_from(WORDS.split())
    first = st.sampled_from(verbs) | st.sampled_from(start) | part
    near_miss = st.builds(
        lambda gap, verb, rest: gap.join([verb, *rest]),
        st.sampled_from([" ", ""]),
        first,
        st.lists(part, max_size=4),
    )
    choices = view.moves if data.draw(st.booleans()) else ()
    for text in (data.draw(near_miss), data.draw(near_miss), data.draw(st.text())):
        if reading := reader.read(letters, view, text, choices):
            assert [*map(bool, (reading.moves, reading.refusal, reading.early))].count(True) == 1
            assert set(reading.moves) <= set(view.moves)
            assert not reading.refusal or letters.t.has(f"game.refusal.{reading.refusal}")


@both_games
@settings(max_examples=100)
@given(t=translators, case=st.sampled_from([str, str.upper, str.title]), data=st.data())
def test_a_legal_moves_spelling_reads_back_as_that_move(game, t, case, data):
    reader, view = plugin_named(game).move_input, draw_view(data, game)
    for move in view.moves:
        spelling = reader.spelling(words_for(game, t, "ABCDE", view.seat, view.faces), view, move)
        assert reader.read(words_for(game, t), view, case(spelling)).moves == (move,), spelling
