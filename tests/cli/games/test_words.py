"""Typed moves, refusals and narration."""

from random import Random
from typing import get_args

import pytest

from tablee_cli._text.translator import LANGUAGES, Translator
from tablee_cli._wording.narration import narrate
from tablee_cli.games._plugin import plugin_named
from tablee_protocol import JOKER, Card, OpenTable, rami
from tablee_protocol._rules.match import CommonRule
from tablee_protocol.huit import HUIT, Play
from tablee_protocol.huit._moves import HuitRule
from tablee_protocol.rami import RAMI, Add, Discard, Lay, Swap
from tablee_protocol.rami._moves import RamiRule
from tests.cli.support import GAMES, words_for
from tests.protocol.support import Position, cards

FR, EN = Translator("fr"), Translator("en")


def read(game, position, t, text):
    return plugin_named(game.name).move_input.read(words_for(game.name, t), position.view(0), text)


@pytest.mark.parametrize(
    ("game", "rules"),
    [("huit", {"stack": "on", "reverse": "ace", "target": 60}), ("rami", {"jokers": 2})],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_legal_move_is_worded_and_reads_back_as_itself(game, rules, language):
    t, rng, kinds = Translator(language), Random(4), set()
    presenter, reader = plugin_named(game).presenter, plugin_named(game).move_input
    for seed in range(3):
        table = OpenTable(GAMES[game], 3, Random(seed), rules)
        while table.awaiting:
            views = {seat: table.view(seat) for seat in table.awaiting}
            for view in views.values():
                words = words_for(game, t, "ABC", view.seat, view.faces)
                assert presenter.question(words, view)
                for move in [
                    m for m in view.moves if not isinstance(m, Discard) or rng.random() < 0.1
                ]:
                    kinds.add(type(move))
                    assert presenter.describe(words, view, move)
                    assert presenter.label(words, view, move)
                    spelling = reader.spelling(words, view, move)
                    assert reader.read(words, view, spelling).moves == (move,), spelling
            table.play({seat: rng.choice(view.moves) for seat, view in views.items()})
        assert all(narrate(presenter, words_for(game, t, "ABC", 0), table.history))
    assert kinds >= set(GAMES[game].moves) - {Swap}


@pytest.mark.parametrize(
    ("t", "text", "meant"),
    [
        (FR, "7co", ["7H"]),
        (FR, " 7  CŒUR ", ["7H"]),
        (FR, "joue le sept de coeur", ["7H"]),
        (FR, "7♥", ["7H"]),
        (FR, "7d", ["7D"]),
        (FR, "7c", ["7H", "7D"]),
        (FR, "7", ["7H", "7D", "7C"]),
        (FR, "dp", ["QS"]),
        (FR, "d", ["QS"]),
        (FR, "Dame de Pique", ["QS"]),
        (FR, "as", ["AS"]),
        (FR, "1p", ["AS"]),
        (EN, "7c", ["7C"]),
        (EN, "as", ["AS"]),
        (EN, "queen of spades", ["QS"]),
        (EN, "7cl", ["7C"]),
    ],
)
def test_cards_are_read_as_people_type_them(t, text, meant):
    position = Position(HUIT, ["7H 7D 7C QS AS AH", "3C"], "7S")
    assert read(HUIT, position, t, text).moves == tuple(Play(Card(card)) for card in meant)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("kh", "no-match"),
        ("8d", "not-held"),
        ("draw", "must-play"),
        ("pass", "must-play"),
        ("catch", "nobody-to-catch"),
        ("card", "carte-not-now"),
        ("3s !", "carte-not-now"),
        ("3s d", "no-suit-to-name"),
        ("play", "which-card"),
    ],
)
def test_a_refused_move_of_le_huit_names_its_rule(text, rule):
    assert read(HUIT, Position(HUIT, ["KH 8C 3S", "3C"], "7S", "4D"), EN, text).refusal == rule


@pytest.mark.parametrize("text", ["bonjour", "dis 7co", "table", "points", "aide", "quitte", "é"])
@pytest.mark.parametrize("game", [HUIT, RAMI])
def test_other_words_are_not_taken_for_moves(game, text):
    assert read(game, Position(game, ["7H AS", "3C"], "7S"), FR, text) is None


def melding():
    melds = ["4H 5H JOKER", "KS KH KD"]
    hands = ["6H JS QS 9S 10S KC AD", "3C"]
    return Position(RAMI, hands, "2C", "3D", melds=melds, phase="meld", melded=frozenset({0}))


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("pose 10p 9p vp", Lay(cards("9S 10S JS"))),
        ("pose9p10pvpdp", Lay(cards("9S 10S JS QS"))),
        ("pose 10 v d", Lay(cards("10S JS QS"))),
        ("ajoute r", Add(1, cards("KC"))),
        ("rt sur 2", Add(1, cards("KC"))),
        ("ECHANGE 6co #1", Swap(0, Card("6H"))),
        ("écarte rt", Discard(Card("KC"))),
        ("écarte as", Discard(Card("AD"))),
    ],
)
def test_rami_moves_are_read_as_people_type_them(text, move):
    assert read(RAMI, melding(), FR, text).moves == (move,)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("meld qs kc ad", "not-a-meld"),
        ("meld 9s 10s", "meld-too-short"),
        ("meld 9s 9s 10s", "not-held"),
        ("add 9s #1", "does-not-fit"),
        ("add kc #9", "no-such-meld"),
        ("swap 9s #1", "not-the-jokers-card"),
        ("discard 9s 10s", "one-discard"),
        ("draw", "already-taken"),
        ("rebuy", "no-buyback-now"),
    ],
)
def test_a_refused_move_of_rami_names_its_rule(text, rule):
    assert read(RAMI, melding(), EN, text).refusal == rule


def test_the_jokers_place_is_asked_unless_it_is_typed():
    position = Position(RAMI, ["6S 7S JOKER 2D", "3C"], "2C", "3D", phase="meld")
    assert len(read(RAMI, position, FR, "pose 6p 7p jk").moves) == 2
    assert read(RAMI, position, FR, "pose 6p 7p jk=8p").moves == (Lay((*cards("6S 7S"), JOKER)),)


@pytest.mark.parametrize(("game", "own"), [("huit", HuitRule), ("rami", RamiRule)])
@pytest.mark.parametrize("t", [FR, EN])
def test_every_rule_that_a_game_can_name_is_worded(game, own, t):
    # A typed move is never malformed, so that rule has no text.
    rules, texts = {*get_args(CommonRule), *get_args(own)} - {"malformed"}, words_for(game, t).t
    assert [rule for rule in rules if not texts.has(f"game.refusal.{rule}")] == []


def test_a_draw_is_named_to_its_player_alone():
    position = Position(HUIT, ["2H 3H 4H", "3C"], "7H", "AS QD 9C").make(Play(Card("2H")))
    faces = position.view(1).faces

    def told(seat):
        return narrate(
            plugin_named("huit").presenter,
            words_for("huit", FR, ["Léa", "Max"], seat, faces),
            position.history,
        )

    assert told(1) == ["Léa joue le 2♥.", "À cause du 2, vous pigez 2 cartes : A♠ D♦."]
    assert told(0) == ["Vous jouez le 2♥.", "À cause du 2, Max pige 2 cartes."]


def test_a_rank_that_fits_two_cards_asks_which():
    meaning = read(HUIT, Position(HUIT, ["7S 7C 4H", "3C"], "7H", "AS"), EN, "7")
    ask = plugin_named("huit").move_input.choice_question
    assert ask(words_for("huit", EN), meaning.moves) == "which do you mean?"


def test_unseen_cards_are_counted_when_they_are_read_aloud():
    hand, words = [Card("AS"), None, None], words_for("huit", EN, notation="words")
    assert words.cards(hand) == "ace of spades, 2 unseen cards"
    assert words.cards(hand[:2]) == "ace of spades, an unseen card"
    assert words_for("huit", EN).cards(hand) == "A♠ ?? ??"


def test_an_addition_tells_only_the_cards_that_were_added():
    events = [
        rami.Laid(0, 0, cards("4H 5H JOKER")),
        rami.Swapped(1, 0, Card("6H")),
        rami.Laid(1, 0, cards("4H 5H 6H 7H JOKER")),
    ]
    assert narrate(
        plugin_named("rami").presenter, words_for("rami", EN, ["Léa", "Max"]), events
    ) == [
        "Léa lays 4♥ 5♥ JK=6♥ (#1).",
        "Max takes the joker from #1 with the 6♥.",
        "Max adds 7♥ JK=8♥ to #1.",
    ]
