"""Names, words and score sheets through changes of seat, as a live table has them."""

from types import SimpleNamespace

import pytest

from tablee_cli._screens.table.scores import all_rounds, score_grid
from tablee_cli._screens.table.viewpoint import Viewpoint
from tablee_cli._text.translator import Translator
from tablee_cli._ui.page import Grid
from tablee_cli._wording.lineup import Lineup
from tablee_cli._wording.seatings import tell_seating
from tablee_cli.games import Wording
from tablee_node.snapshots import OwnSeat, Progress, ShownRound, Table
from tablee_protocol import Charter2, Player, Reseated, Scored, SigningKey, Standing, View
from tablee_protocol.rami import RAMI, BoughtBack, Eliminated


def player(name, key, runner=None):
    return Player(name, SigningKey(bytes([key]) * 32).public, bytes(32), runner)


LEA, MAX, ZOE, LUC = (player(name, key) for key, name in enumerate(("Léa", "Max", "Zoé", "Luc")))
GASTON = player("Gaston", 9, runner=0)


def seating(before, players, continues, totals=None, number=2):
    return Reseated(number, before, players, continues, totals or (1,) * len(players), True)


@pytest.mark.parametrize(
    ("players", "continues", "reader", "told"),
    [
        ((LEA, MAX, ZOE), (0, 1, 2), ZOE, "You take Gaston's seat."),
        ((LEA, ZOE, GASTON), (0, 1, 2), MAX, "Zoé takes your seat."),
        ((LEA, GASTON), (0, 2), MAX, "You leave the table."),
        ((LEA, ZOE, MAX, GASTON), (0, None, 1, 2), ZOE, "You sit down, with 1 point."),
        ((LEA, GASTON, MAX), (0, 2, 1), LEA, "The order of play is now Léa, Gaston and Max."),
        ((LEA, player("max\u202e", 7), GASTON), (0, 1, 2), LEA, "max 2 takes Max's seat."),
        (
            (LEA, player("Max", 7, runner=0), GASTON),
            (0, 1, 2),
            LEA,
            "Max 2 takes Max's seat. Max 2 is a character, run by your computer.",
        ),
        (
            (MAX, player("Gaston", 8, runner=0)),
            (1, 2),
            ZOE,
            "Léa leaves the table. Gaston is now run by Max's computer.",
        ),
    ],
)
def test_a_seating_is_told_to_its_reader(players, continues, reader, told):
    first = Lineup(reader=reader.key).after([seating((), (LEA, MAX, GASTON), (None,) * 3)])
    event = seating(first.players, players, continues)
    assert tell_seating(Wording(Translator("en")), first, event) == told
    assert tell_seating(Wording(Translator("fr")), first, event) != told


def test_a_character_that_returns_has_its_column_and_its_twin_has_another():
    twins = (LEA, player("Gaston", 7, runner=0), player("Gaston", 8, runner=0))
    events = [seating((LEA, GASTON), (LEA, MAX), (0, 1)), seating((LEA, MAX), twins, (0, 1, None))]
    lineup = Lineup.of((LEA, GASTON)).after(events)
    assert (lineup.columns, lineup.names) == ((0, 1, 3), ["Léa", "Gaston", "Gaston 2"])


@pytest.fixture
def at():
    """Zoé's view. She took Max's seat at his buy-back; then Luc, who was out, left and sat down."""
    first, second, third = (LEA, MAX, LUC), (LEA, ZOE, LUC), (ZOE, LEA)
    history = (
        Scored((0, 110, 120), (0, 110, 120), ((), (), ())),
        Eliminated(2),
        seating(first, second, (0, 1, 2), (0, 110, 120)),
        BoughtBack(1, 0),
        Scored((5, 0, None), (5, 0, None), ((), (), None)),
        seating(second, third, (1, 0), (0, 5), number=3),
        seating(third, (*third, LUC), (0, 1, None), (0, 5, 42), number=3),
    )
    rules = RAMI.settle()
    state = RAMI.opening(rules, [Standing(0, (0,)), Standing(5, (1,)), Standing(42, (2,))])
    table = Table(
        Charter2(game="rami", revision=1, rules=rules, players=first),
        RAMI,
        bytes(32),
        (*third, LUC),
        Progress(bytes(32), 9, 2, "shuffling", ()),
        ShownRound(state, history, {}, 4, True),
        OwnSeat(View(0, state, (), (), history, {})),
    )
    session = SimpleNamespace(unattended=False)
    return Viewpoint.of(
        SimpleNamespace(t=Translator("en"), notation="words", session=session), table
    )


def test_each_event_is_told_under_the_names_of_its_time(at):
    told = at.narrate(0, 0)
    assert "Léa +0 (total 0), Max +110 (total 110), Luc +120" in told[0]
    assert told[2] == "You take Max's seat."
    assert told[3].startswith("You buy")
    assert "Léa +5 (total 5), You +0" in told[4]
    assert told[6:] == ["Luc sits down, with 42 points."]
    assert [line for n in range(7) for line in at.narrate(min(n, 3), n, n + 1)] == told
    assert (at.words.names, at.words.seat) == (["Zoé", "Léa", "Luc"], 0)


def test_every_round_has_a_column_for_each_who_ever_sat(at):
    (grid,) = (item for item in all_rounds(at).body if isinstance(item, Grid))
    assert grid.header == ["", "Léa", "Max", "Luc", "You"]
    assert grid.rows == [
        ("Round 1", "+0", "+110", "+120", ""),
        ("Sat down with", "", "", "", "110"),
        ("Buy-backs", "", "", "", "-110"),
        ("Round 2", "+5", "", "", "+0"),
        ("Sat down with", "", "", "42", ""),
        ("Total", "5", "", "42", "0"),
    ]


def test_a_rounds_sheet_keeps_those_who_played_it(at):
    grid = score_grid(at, at.table.shown.history[4])
    assert grid.rows[:2] == [("You", "+0", "0", "0"), ("Léa", "+5", "5", "1")]
    assert grid.mine == 0
