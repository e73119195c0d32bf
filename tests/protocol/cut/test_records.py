"""What a round that was cut tells afterwards: its frames, its export, and the samples."""

import json

import pytest

from tablee_protocol import PACK, Reseated, RoundDealt, verify
from tests.protocol.seating.support import GAMES, at, nodes, play, reseat, started
from tests.protocol.support import HUIT
from tests.samples import make_cut_samples

from .support import go_on_without, hands_of, moved, rounds_of, shorten_the_pack


@pytest.fixture(scope="module")
def sample():
    rounds = []
    verdict = verify(make_cut_samples.LOG.read_bytes(), GAMES, on_round=rounds.append)
    return verdict, *rounds


def test_sample_log_still_verifies(sample):
    verdict, _ = sample
    assert (verdict.kind, verdict.totals, verdict.head.hex()[:16]) == (
        "finished",
        (1, 4, 0),
        "1159da725b194d34",
    )
    assert [bool(change.cut) for change in verdict.seatings] == [True, True]


def test_vectors_are_still_what_the_library_makes():
    assert make_cut_samples.vectors() == json.loads(make_cut_samples.VECTORS.read_bytes())


def test_each_frame_lacks_the_faces_that_a_later_cut_replaced(sample):
    verdict, opened = sample
    first, second = (set(change.cut.replaced) for change in verdict.seatings)
    cuts = [i for i, frame in enumerate(opened.frames) if isinstance(frame.events[0], Reseated)]
    for index in range(len(opened.frames)):
        unknown = first | second if index < cuts[0] else second if index < cuts[1] else set()
        assert opened.faces_at(index).keys() == opened.faces.keys() - unknown
    assert opened.faces_at(-1) == opened.faces


def test_export_gives_the_cards_as_they_stand_after_a_cut_and_null_for_those_that_it_replaced():
    def max_has_drawn(referee):
        return moved(6)(referee) and max(referee.state.hands[1]) > 16 and referee.state.turn == 0

    lea, max_, zoe = nodes(3)
    table = play(started([lea, max_], HUIT, {"target": 1}), at("move"))
    dealt = hands_of(table)
    play(table, max_has_drawn)
    unseen = set(lea.referee.state.hands[1])
    table = play(go_on_without(table, max_, successors=[zoe]), at("move"))
    hands = [list(hand.values()) for _, hand in sorted(hands_of(table).items())]
    pile, stock = lea.referee.state.pile, lea.referee.state.stock

    (opened,) = rounds_of(play(table)[0])
    deal, *events = json.loads(json.dumps(list(opened.exported())))
    assert deal["hands"][0] == list(dealt[0].values())
    assert deal["hands"][1] == [None if slot in unseen else card for slot, card in dealt[1].items()]
    assert deal["stock"][-len(stock) :] == [None] * len(stock)
    place = [event["event"] for event in events].index("seating")
    draws = [(e["seat"], e["card"] is None) for e in events[:place] if e["event"] == "draw"]
    assert (1, True) in draws
    assert (0, True) not in draws
    seating = events[place]
    assert list(seating) == ["event", "seats", "totals", "hands", "stock"]
    assert (seating["seats"], seating["totals"], seating["hands"]) == (
        ["Léa", "Zoé"],
        [0, 0],
        hands,
    )
    assert sorted([*hands[0], *hands[1], *pile, *seating["stock"]]) == sorted(PACK)
    later = [event["card"] for event in events[place:] if event["event"] == "draw"]
    assert later
    assert later[: len(stock)] == seating["stock"][: len(later)]


def test_cut_of_a_round_that_is_never_opened_tells_only_of_the_seats(monkeypatch):
    shorten_the_pack(monkeypatch, 24)
    lea, max_, zoe = nodes(3)
    table = play(started([lea, max_], rules={"target": 1}), moved(1))
    play(go_on_without(table, max_, successors=[zoe]), moved(2))
    (change,) = lea.verdict().seatings
    assert (change.exported({})["hands"], change.exported({})["stock"]) == (None, None)
    (opened,) = rounds_of(play(reseat(lea, [zoe, lea], [1, 0]))[0])
    assert [*map(type, opened.frames[0].events)] == [Reseated, Reseated, RoundDealt]
    seats = [(event["seats"], event["hands"]) for event in list(opened.exported())[:2]]
    assert seats == [(["Léa", "Zoé"], None), (["Zoé", "Léa"], None)]
