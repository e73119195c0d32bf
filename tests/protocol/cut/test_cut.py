"""A round outlives a player: what a cut keeps, what it replaces, and when a seating is one."""

import pytest
from msgspec.structs import replace

from tablee_protocol import Reshuffled, Seat, Standing, huit, verify
from tests.protocol.seating.support import (
    GAMES,
    TRICKS,
    at,
    never_lays,
    nodes,
    play,
    reseat,
    seating_of,
    settle,
    signed_by_all,
    started,
    step,
    watcher,
    with_player,
)
from tests.protocol.seating.test_seatings import names, refusal
from tests.protocol.support import HUIT, RAMI

from .support import dealer_of, go_on_without, hands_of, moved, shorten_the_pack


@pytest.mark.parametrize(
    ("game", "rules"),
    [(HUIT, {"target": 1}), (RAMI, {"target": 1, "buybacks": 0}), (TRICKS, {"target": 1})],
    ids=["huit", "rami", "tricks"],
)
def test_others_keep_their_hands_and_the_successor_gets_a_new_one(game, rules):
    lea, max_, zoe, noah = nodes(4)
    table = play(started([lea, max_, zoe], game, rules), moved(4))
    state, before = lea.referee.state, hands_of(table)
    table, kinds = go_on_without(table, max_, successors=[noah]), []
    while lea.referee.step_kind != "move":
        kinds.append(lea.referee.step_kind)
        step(table)
    after = hands_of(table)
    order = ["commit", "reveal", "shuffle", "blind", "untag"]
    assert kinds == [kind for kind in order for _ in table] + ["share", "share"]
    assert lea.referee.state == state
    assert (after[0], after[2]) == (before[0], before[2])
    assert after[1].keys() == before[1].keys()
    assert after[1] != before[1]
    verdict = play(table)[0].verdict()
    assert (verdict.kind, verdict.rounds, len({node.log for node in table})) == ("finished", 1, 1)
    (change,) = verdict.seatings
    assert (change.afresh, change.redealt, change.cut.hands) == (False, False, state.hands)
    assert change.cut.stock == state.stock


def steps_to_a_move(table):
    """The kind of each step, up to the next move or the opening."""
    kinds = {}
    while (referee := table[0].referee).step_kind not in ("move", "open"):
        kinds[referee.step] = referee.step_kind
        step(table)
    return " ".join(kinds.values())


@pytest.fixture
def short_pack(monkeypatch):
    shorten_the_pack(monkeypatch, 24)


@pytest.fixture
def begun(short_pack):
    """Léa and Max after a move of Tricks, then those who watch them."""
    lea, max_, *others = nodes(6)
    play(started([lea, max_], rules={"target": 1}), moved(1))
    return lea, max_, *others


# Which seatings are cuts


def test_round_starts_afresh_until_its_first_move(short_pack):
    lea, max_, zoe = nodes(3)
    table, found = started([lea, max_], rules={"target": 9}), []
    for moment in (at("shuffle"), moved(0), moved(1), at("open"), at("commit"), at("move")):
        play(table, moment)
        change = lea.referee.preview(seating_of(lea.referee, [lea, zoe]))
        assert change.afresh == (change.cut is None)
        found.append(bool(change.cut))
    assert found == [False, False, True, True, False, False]


def test_round_starts_afresh_if_a_seat_is_moved_or_added(begun):
    lea, max_, zoe, *_ = begun
    for holders, sources in [([zoe, lea], [1, 0]), ([lea, max_, zoe], [0, 1, Standing()])]:
        change = lea.referee.preview(seating_of(lea.referee, holders, sources))
        assert (change.cut, change.afresh, change.redealt) == (None, True, True)


def test_round_starts_afresh_unless_its_game_says_that_it_can_be_cut(begun):
    lea, _, zoe, *_ = begun
    log = lea.log + signed_by_all(seating_of(lea.referee, [lea, zoe]), begun)
    for can_be_cut in (True, False):
        (change,) = verify(log, [replace(TRICKS, can_be_cut=can_be_cut)]).seatings
        assert (bool(change.cut), change.afresh) == (can_be_cut, not can_be_cut)


def test_third_cut_starts_afresh_and_only_those_that_replaced_a_card_count(begun):
    lea, max_, *others = begun
    table = go_on_without([lea, max_], max_, successors=[others.pop()])
    for moment in ("untag", "share", "move"):  # Before step 5, within it, and after it.
        table = go_on_without(play(table, at(moment)), table[1], successors=[others.pop()])
    assert [change.afresh for change in lea.referee.seatings] == [False, False, False, True]
    table = go_on_without(play(table, moved(1)), table[1], successors=[max_])
    assert lea.referee.seatings[-1].cut
    assert play(table)[0].verdict().kind == "finished"


def test_leaver_sits_again_only_between_rounds(short_pack):
    lea, max_, zoe = table = nodes(3)
    table = go_on_without(play(started(table, rules={"target": 9}), moved(1)), max_)
    robot = lea.character(lea.referee.players[1].name)
    for holders in ([lea, robot, max_], [lea, max_, zoe]):
        assert refusal(lea.referee, seating := seating_of(lea.referee, holders)) == "bad-seats"
    assert verify(lea.log + signed_by_all(seating, holders), GAMES).reason == "bad-entry"
    play(table, at("commit", 1))
    assert names(reseat(lea, [lea, max_, zoe])[1].referee.seatings[-1].joined) == ["Max"]


def test_character_gives_way_to_a_person_but_not_to_another_while_its_runner_stays(short_pack):
    lea, max_, zoe = nodes(3)
    play(started([lea, max_, lea.character("Gaston")]), moved(1))
    for runner in (lea, max_):
        seating = seating_of(lea.referee, [lea, max_, runner.character("Odile")])
        assert refusal(lea.referee, seating) == "bad-seats"
    assert lea.referee.preview(seating_of(lea.referee, [lea, max_, zoe])).cut


# Who may leave


def test_last_two_players_become_one_and_a_character(begun):
    lea, max_, *_ = begun
    (alone,) = play(go_on_without([lea, max_], lea))
    assert (alone, alone.verdict().kind, alone.verdict().rounds) == (max_, "finished", 1)


def test_two_leave_at_once_one_of_them_with_a_character(short_pack):
    lea, max_, zoe, noah = nodes(4)
    table = play(started([lea, max_, zoe, lea.character("Gaston")], rules={"target": 1}), moved(5))
    before = hands_of(table)
    table = play(go_on_without(table, lea, zoe, successors=[noah]), at("move"))
    after, (change,) = hands_of(table), max_.referee.seatings
    assert names(change.left) == ["Léa", "Zoé", "Gaston"]
    assert [after[seat] == before[seat] for seat in range(4)] == [False, True, False, False]
    assert set(change.cut.replaced) == {*change.cut.stock, *before[0], *before[2], *before[3]}
    assert play(table)[0].verdict().kind == "finished"


def second_round_with_one_out(holders, out):
    """Rami, two moves into a round that the seat ``out`` is no longer in."""
    started([holders[0], holders[0].character("Odile")], RAMI, {"target": 500})
    sources = [0, *(Standing(499 * (seat == out), (0,)) for seat in range(1, len(holders)))]
    table = play(reseat(holders[0], holders, sources), at("commit", 1), never_lays)
    assert [standing is None for standing in table[0].referee.standings].index(True) == out
    return play(table, lambda referee: referee.state.turns == 1 and referee.state.phase == "take")


def test_character_that_is_out_changes_hands_when_its_runner_leaves_and_stays_out():
    lea, max_, zoe = nodes(3)
    table = second_round_with_one_out([lea, max_, max_.character("Gaston")], out=2)
    for holders in ([lea, lea.character("Robot"), zoe], [lea, max_, lea.character("Robot")]):
        assert refusal(lea.referee, seating_of(lea.referee, holders)) == "bad-seats"
    table = play(go_on_without(table, max_), at("move"))
    assert lea.referee.seatings[-1].cut.hands[2] is lea.referee.standings[2] is None
    assert [len(hand) for hand in hands_of(table).values()] == [7, 7, 0]


def test_character_is_replaced_when_its_runner_is_out_and_has_gone_home():
    lea, max_ = nodes(2)
    second_round_with_one_out([lea, max_, max_.character("Gaston")], out=1)
    seating = seating_of(lea.referee, [lea, max_, lea.character("Robot")])
    assert refusal(lea.referee, seating) == "bad-seats"  # Max would sign this one: he is there.
    settle(with_player(seating, 1, nonce=lea.referee.players[1].nonce), [lea])
    assert steps_to_a_move([lea]) == "commit reveal shuffle shuffle blind untag share"


# What is left to shuffle


@pytest.mark.parametrize(
    ("pack", "moves", "steps"),
    [
        (11, 8, "commit reveal shuffle shuffle blind untag share"),
        (11, 9, "commit reveal"),
        (11, 10, "commit reveal"),
        (12, 9, "commit reveal shuffle shuffle share"),
        (13, 10, "commit reveal shuffle shuffle"),
    ],
    ids=["one card each", "a lone card", "no card", "none held", "none to deal"],
)
def test_cut_takes_only_the_steps_that_its_cards_need(pack, moves, steps, monkeypatch):
    shorten_the_pack(monkeypatch, pack)
    *table, zoe = nodes(3)
    referee = started(table, rules={"target": 1})[0].referee
    play(table, at("open") if moves == 10 else moved(moves))
    table = go_on_without(table, table[referee.awaiting[0]], successors=[zoe])
    assert steps_to_a_move(table) == steps
    assert dealer_of(zoe).cuts == bool(zoe.referee.seatings[-1].cut.replaced)
    assert (len(zoe.referee.faces) == pack) == (steps == "commit reveal")
    assert play(table)[0].verdict().kind == "finished"


def test_each_shuffle_is_cut_apart_and_an_unfinished_one_takes_no_slots():
    def hoarder(view, rng):
        draws = len(view.state.pile) > 9 and huit.Draw() in view.moves
        return huit.Draw() if draws else view.moves[0]

    lea, max_, zoe, noah = nodes(4)
    table = play(started([lea, max_], HUIT, {"must_play": "off"}), moved(1))
    step(play(table, at("shuffle"), hoarder))
    table = go_on_without(table, max_, successors=[zoe])
    cut, again = "shuffle shuffle blind untag", "shuffle shuffle share"
    assert steps_to_a_move(table) == f"commit reveal {cut} share {again}"
    (stock,) = (event.stock for event in lea.referee.history if isinstance(event, Reshuffled))
    assert stock == tuple(range(52, 52 + len(stock)))
    leaver = next(node for node in table if 52 not in hands_of([node])[node.seats[0].number])
    table = go_on_without(table, leaver, successors=[noah])
    assert steps_to_a_move(table) == f"commit reveal {cut} share {cut}"


# Coming back


@pytest.mark.parametrize("kind", ["commit", "reveal", "shuffle", "blind", "untag", "share"])
def test_cut_outlasts_a_crash_and_a_seating_that_changes_nothing(begun, kind):
    lea, max_, zoe, *_ = begun
    hand = hands_of([lea])
    table = play(go_on_without([lea, max_], max_, successors=[zoe]), at(kind))
    entries = [node.speak() for node in table]
    for node in table:
        node.restart()
    assert [node.speak() for node in table] == entries
    assert reseat(lea, table)[0].referee.step_kind == kind
    assert hands_of(play(table, at("move"))[:1]) == hand
    assert len(play(table)[0].verdict().seatings) == 1
    assert watcher(lea.log).winners == lea.referee.winners


def test_successor_with_another_seed_signs_nothing_that_would_convict_it(begun):
    lea, max_, zoe, *_ = begun
    table = play(go_on_without([lea, max_], max_, successors=[zoe]), at("reveal"))
    amnesiac = Seat(zoe.referee, zoe.keys["Zoé"], bytes(32))
    amnesiac.view()
    play(table, at("untag"))
    with pytest.raises(ValueError, match="not the seed"):
        amnesiac.owed()
