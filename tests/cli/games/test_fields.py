"""A bare game's moves and events, told and typed from their fields."""

import enum
import json
from types import SimpleNamespace

import pytest

import tablee_protocol as tp
from tablee_cli._text.translator import Translator
from tablee_cli.games import Presenter, Wording
from tablee_cli.games._move_input import MoveInput

WORDS = Wording(Translator("en"), ["Léa", "Max"], 0)
TWO, QUEEN = tp.Card("2S"), tp.Card("QH")


class Bid(tp.Move, frozen=True, tag="bid"):
    n: int
    suit: str


class Show(tp.Move, frozen=True, tag="show"):
    card: tp.Card
    double: bool

    def shown(self):
        return (self.card,)


class Noted(tp.Event, frozen=True, tag="noted"):
    what: object


class Mood(enum.Enum):
    WILD = "wild"


BIDS = [Bid(n, suit) for n in (-2, 2) for suit in (*tp.SUITS, "NT")]
VIEW = SimpleNamespace(moves=[*BIDS, Show(TWO, False), Show(TWO, True)], hand=[TWO])


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("bid 2 h", [Bid(2, "H")]),
        ("bid 2 ♥", [Bid(2, "H")]),
        ("BID -2 Hearts", [Bid(-2, "H")]),
        ("bid 2 cœur", [Bid(2, "H")]),
        ("bid 2 nt", [Bid(2, "NT")]),
        ("bid n 2 suit hearts", [Bid(2, "H")]),
        (Presenter().label(WORDS, VIEW, Bid(2, "H")), [Bid(2, "H")]),
        ("bid 2", BIDS[5:]),
        ("bid 3 h", []),
        ("2s", VIEW.moves[-2:]),
        ("show 2s", [Show(TWO, False)]),
        ("2♠ double", [Show(TWO, True)]),
    ],
)
def test_a_move_is_typed_by_its_values_or_as_its_button_reads(typed, moves):
    assert list(MoveInput().read(WORDS, VIEW, typed).moves) == moves


@pytest.mark.parametrize(
    ("value", "told"),
    [
        ((False, True), "no, yes"),
        ((None, 3), "-, 3"),
        (((1, 2), (3,)), "(1, 2), (3)"),
        ("C", "C"),
        (Mood.WILD, "wild"),
        (1 / 3, "0.33"),
        (Bid(2, "H"), "bid n: 2, suit: ♥"),
        ({QUEEN: 1, "a\nb": TWO}, "Q♥: 1, a b: 2♠"),
    ],
)
def test_a_field_is_told_with_nothing_lost_or_made_up(value, told):
    assert Presenter().sentence(WORDS, Noted(value), []) == f"Noted {told}."


def test_an_export_is_json_whatever_the_keys_and_numbers():
    exported = Noted({(0, 1): [float("inf")]}).exported({})
    assert json.loads(json.dumps(exported))["what"] == {"(0, 1)": ["inf"]}
