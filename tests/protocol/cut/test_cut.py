"""A round outlives a player: what a cut keeps, what it replaces, and when a seating is one."""

import pytest

from tests.protocol.seating.support import TRICKS, nodes, play, started, step
from tests.protocol.support import HUIT, RAMI

from .support import go_on_without, hands_of, moved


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
