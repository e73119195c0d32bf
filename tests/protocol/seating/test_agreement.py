"""The agreement's promises, on real logs and signatures. Zoé is the dishonest seat."""

import pytest
from msgspec.structs import replace

from tablee_protocol import (
    Charter,
    IllegalMoveError,
    Predecessor,
    ProposalError,
    Referee,
    SigningKey,
    Standing,
    wire,
)
from tablee_protocol._log.certificate import consent
from tablee_protocol._log.entry import sign
from tests.protocol.support import HUIT, RAMI, records_of

from .support import (
    GAMES,
    TRICKS,
    alone,
    at,
    charter_of,
    nodes,
    play,
    players_of,
    replayed,
    reseat,
    seating_of,
    settle,
    started,
    step,
    with_player,
)


def objection(node, proposal, *logs, **options):
    """Why the node refuses, which must leave it as it was."""
    before = node.agreement.pledge, node.agreement.held
    with pytest.raises(ProposalError) as caught:
        node.agree(proposal, *logs, **options)
    assert (node.agreement.pledge, node.agreement.held) == before
    return caught.value.reason


def signed_anyway(node, proposal):
    """The consent of a seat that obeys no rule."""
    seat = [player.key for player in proposal.players].index(node.key)
    return [sign(node.keys[node.name], consent(proposal.id, seat))]


def carried(referee, holders, stated=()):
    return wire.carry_on(referee, players_of(holders), stated)


@pytest.fixture
def table():
    """Three in their second round of Tricks, at its first move."""
    return play(started(nodes(3), rules={"target": 20}), at("move", 1))


def last_opening(target):
    """Léa and Max have opened the first round, and Zoé has not."""
    table = play(started(nodes(3), rules={"target": target}), at("open"))
    step(table)
    step(table)
    return table


# Only signatures move a node, and nothing changes under a person


def test_first_charter_is_entered_only_with_every_signature():
    table = lea, max_, zoe = nodes(3)
    charter = charter_of(table)
    entries = lea.agree(charter) + max_.agree(charter)
    last = zoe.agree(charter)
    assert not lea.enter([*entries, b"junk", last[0][:-1] + b"?", *entries])
    assert list(wire.true_consents(charter, entries)) == [0, 1]
    assert lea.enter(entries + last)
    assert (lea.referee.step_kind, lea.agreement.held) == ("commit", None)
    assert not lea.enter(entries + last)


def test_host_cannot_swap_a_key_or_the_rules_at_the_start():
    table = lea, max_, zoe = nodes(3)
    charter, puppet = charter_of(table), SigningKey(bytes(32))
    lea.agree(charter)
    other_rules = replace(charter, rules={"target": 7})
    other_key = with_player(charter, 1, key=puppet.public)
    assert not lea.enter(signed_anyway(max_, other_rules) + signed_anyway(zoe, other_rules))
    assert not lea.enter([sign(puppet, consent(other_key.id, 1)), *signed_anyway(zoe, other_key)])
    assert objection(lea, other_rules) == objection(lea, other_key) == "stale-nonce"


def test_one_seat_cannot_evict_the_others(table):
    lea, _, zoe = table
    head = lea.referee.head
    referee, log = alone(zoe, zoe.log)
    assert [player.name for player in referee.seatings[0].left] == ["Léa", "Max"]
    record = records_of(log)[-1]
    assert lea.referee.follow(record).status == "unplaced"
    assert not lea.enter([record])
    assert lea.referee.head == head
    play(table, at("open"))


def test_node_signs_for_all_its_people_and_characters_and_for_no_other():
    lea, max_ = nodes(2)
    holders = [lea, max_, lea.character("Gaston"), lea.character("Noah")]
    charter = with_player(charter_of(holders), 3, runner=None)  # Noah shares Léa's keyboard.
    assert lea.agreement._check(charter, lea.keys.values()) == (0, 2, 3)
    stranger = SigningKey(bytes(32)).public
    assert objection(lea, with_player(charter, 2, key=stranger)) == "foreign-character"
    assert objection(lea, with_player(charter, 2, runner=1)) == "foreign-character"
    assert objection(lea, with_player(charter, 2, nonce=bytes(32))) == "stale-nonce"
    assert objection(max_, charter_of([lea, lea.character("Gaston")])) == "not-seated"
    settle(charter, [lea, max_])
    assert len(lea.seats) == 3


def test_charter_that_no_referee_would_take_is_not_signed():
    table = lea, _ = nodes(2)
    charter = charter_of(table)
    for wrong in ({"game": "belote"}, {"rules": {}}, {"format": 1}):
        assert objection(lea, replace(charter, **wrong)) == "bad-charter"
    with pytest.raises(TypeError):
        lea.agree(Charter(game="tricks", revision=1, rules=charter.rules, players=charter.players))


def test_held_node_signs_nothing_and_its_referee_stands_still(table):
    mover = table[table[0].referee.awaiting[0]]
    other = next(node for node in table if node is not mover)
    seating, move = seating_of(mover.referee, table), mover.seats[0].view().moves[0]
    other.agree(seating)
    early = mover.speak()
    assert other.add(early).status == "unplaced"
    mover.restart()
    mover.agree(seating)
    assert mover.speak() is None
    with pytest.raises(IllegalMoveError):
        mover.seats[0].play(move)


def test_seat_made_before_a_charter_never_signs_in_the_old_game(table):
    mover = table[table[0].referee.awaiting[0]]
    (old,) = mover.seats
    settle(carried(mover.referee, table), table)
    assert old.view().moves == ()


# No rollback


def test_withdrawn_agreement_cannot_be_revived_even_by_a_conviction(table):
    lea, max_, zoe = table
    without_max = carried(lea.referee, [lea, zoe])
    certificate = lea.agree(without_max) + signed_anyway(zoe, without_max)
    reseat(lea, table)  # Max is back, so they agree to change nothing.
    play(table, at("move", 2))
    lea.add(zoe.forge(b"no move"))
    assert lea.referee.conviction
    for _ in ("before a crash", "and after"):
        assert not lea.enter(certificate)
        assert objection(lea, without_max, max_.log) == "stale-nonce"
        lea.restart()
    assert lea.referee.rounds == 2


def test_no_proposal_goes_back_before_a_scored_round(table):
    lea, _, zoe = table
    start, _ = replayed(lea.log, until=lea.referee.head_at(1))
    replaced, forked = alone(zoe, lea.log, start.head)
    invited_back = seating_of(replaced, [lea, zoe], [0, 2])
    assert objection(lea, seating_of(start, table), lea.log) == "loses-a-score"
    assert objection(lea, carried(start, table), lea.log) == "loses-a-score"
    assert objection(lea, invited_back, forked) == "loses-a-score"
    assert objection(lea, charter_of(table)) == "loses-a-score"


def test_scores_of_the_game_before_are_kept_although_this_one_has_none(table):
    lea, _, _ = table
    first, ended = lea.log, replayed(lea.log)[0]
    start, _ = replayed(first, until=ended.head_at(1))
    settle(carried(ended, table), table)
    lea.restart()
    assert objection(lea, carried(start, table), first) == "loses-a-score"
    assert lea.agree(carried(ended, table), first)


def test_node_with_no_log_is_not_seated_again_in_its_old_game(table):
    lea, max_, zoe = table
    log = lea.log
    start, _ = replayed(log, until=lea.referee.head_at(1))
    lea.pledge, lea.log = wire.encode(wire.Pledge(bytes(32))), b""  # She joins anew, by her key.
    lea.restart()
    assert objection(lea, seating_of(start, [lea, max_, zoe]), log) == "loses-a-step"


def test_hand_is_not_played_twice(table):
    lea, max_, zoe = table
    play(table, lambda referee: referee.awaiting == (0,))
    before, log = replayed(lea.log)
    lea.add(lea.speak())
    for holders, sources in [(table, None), ([lea, zoe], [0, 2])]:
        again = seating_of(before, holders, sources)
        assert objection(lea, again, log) == "loses-a-step"
        assert objection(lea, again, log, leaving=True) == "loses-a-step"
    # As a newcomer she may drop that move, since she is then dealt other cards.
    hand = lea.seats[0].view().hand
    reseat(max_, [max_, zoe], [1, 2])
    play(reseat(max_, [lea, max_, zoe], [Standing(), 0, 1]), at("move"))
    assert not set(hand) <= set(lea.seats[0].view().hand)


def test_charter_carries_the_standings_that_the_signer_counts(table):
    lea, max_, _ = table
    true = carried(lea.referee, [lea, max_])
    assert true.continues.totals == lea.referee.state.totals[:2]
    for false in [
        replace(true, continues=replace(true.continues, totals=(9, 0))),
        replace(true, continues=replace(true.continues, left=())),
        replace(true, rules={"target": 7}),
        replace(true, game="huit", rules=HUIT.settle()),
    ]:
        assert objection(lea, false) == "false-standings"
    assert objection(lea, replace(true, follows=replace(true.follows, scored=None))) == "wrong-log"
    with pytest.raises(ValueError, match="only from the point"):
        replace(true, follows=Predecessor(bytes(32), bytes(32), None))
    with pytest.raises(ValueError, match="one standing for each"):
        carried(lea.referee, [lea, max_], [Standing()])
    assert lea.agree(true)


def test_false_standings_cannot_be_slipped_in_through_a_game_in_between(table):
    lea, _, zoe = table
    holders = [zoe, zoe.character("Gaston")]
    for seated in (holders, [zoe, lea]):
        true = carried(lea.referee, seated, [Standing()] * (lea not in seated))
        false = replace(true, continues=replace(true.continues, totals=(19, 0)))
        between = Referee(false, GAMES)
        for seat, key in enumerate(zoe.keys.values()):
            between.add(sign(key, consent(false.id, seat)))
        proposal = carried(between, [zoe, lea], [Standing()] * (lea not in seated))
        with pytest.raises(ProposalError, match="false-standings"):
            lea.agreement._check(proposal, lea.keys.values(), [lea.referee, between])
    # Nor through a charter that names her, and that she never signed.
    unsigned = Referee(carried(lea.referee, table), GAMES)
    with pytest.raises(ProposalError, match="wrong-log"):
        lea.agreement._check(carried(unsigned, table), lea.keys.values(), [lea.referee, unsigned])


# No lasting split


def test_of_two_certificates_only_the_last_signed_releases_and_the_table_meets_again(table):
    lea, max_, zoe = table
    hands = [node.seats[0].view().hand for node in (lea, max_)]
    first = seating_of(lea.referee, table)
    one = lea.agree(first) + max_.agree(first) + zoe.agree(first)
    second = seating_of(lea.referee, table)
    assert lea.enter(one)  # Max has not had Zoé's signature, and tries again.
    assert objection(lea, second, max_.log) == "loses-a-step"
    max_.agree(second)
    assert not max_.enter(one)
    assert zoe.enter(one)
    reseat(lea, table)
    assert lea.log == max_.log
    assert [node.seats[0].view().hand for node in (lea, max_)] == hands


def test_one_seat_cannot_complete_one_draft_in_two_ways(table):
    lea, max_, zoe = table
    one = carried(lea.referee, table)
    other = with_player(one, 2, nonce=bytes(32))
    entries = lea.agree(one) + max_.agree(other)
    entries += signed_anyway(zoe, one) + signed_anyway(zoe, other)
    assert [lea.enter(entries), max_.enter(entries)] == [False, False]
    reseat(lea, [lea, max_])
    assert lea.log == max_.log


def test_node_that_missed_the_first_certificate_joins_the_game_that_began():
    table = lea, max_ = nodes(2)
    first = charter_of(table)
    assert lea.enter(lea.agree(first) + max_.agree(first))
    max_.agree(charter_of(table))
    reseat(lea, table)
    assert (lea.log, max_.referee.charter) == (max_.log, first)


def test_two_stories_are_healed_by_a_charter():
    lea, max_, zoe = table = play(started(nodes(3)), at("commit"))
    step(table)
    step(table)
    lea.add(zoe.forge(bytes(32)))
    max_.add(zoe.forge(b"z" * 32))
    assert objection(max_, seating_of(lea.referee, [lea, max_]), lea.log) == "loses-a-step"
    settle(carried(lea.referee, [lea, max_]), [lea, max_], lea.log)
    assert play([lea, max_])[0].verdict().kind == "finished"
    assert lea.log == max_.log


@pytest.mark.parametrize("target", [1, 20], ids=["last round", "earlier round"])
def test_seat_that_opens_to_one_and_convicts_itself_to_another_splits_no_score(target):
    lea, max_, zoe = last_opening(target)
    false = zoe.forge(b"no secret")
    lea.add(zoe.speak())
    max_.add(false)
    assert (lea.referee.rounds, max_.referee.rounds) == (1, 0)
    assert objection(lea, carried(max_.referee, [lea, max_]), max_.log) == "loses-a-score"
    further, max_.log = replayed(lea.log)
    max_.log += further.add(false).log
    assert max_.agreement.take_ending(further)
    lea.add(false)
    assert lea.verdict() == max_.verdict()
    assert (max_.referee.rounds, max_.referee.culprit_key) == (1, zoe.key)
    assert (max_.referee.winners is None) == (target > 1)


def test_convicted_node_agrees_to_a_log_that_scored_further():
    lea, max_, zoe = last_opening(20)
    max_.add(zoe.forge(b"no secret"))
    lea.add(zoe.speak())
    settle(carried(lea.referee, [lea, max_]), [lea, max_], lea.log)
    assert max_.referee.state.totals == lea.referee.state.totals != (0, 0)


def test_node_held_as_the_game_ends_learns_who_won_and_gives_up_its_seating():
    lea, max_, zoe = last_opening(1)
    seating = seating_of(lea.referee, [lea, max_])
    lea.agree(seating)
    stopped, _ = replayed(max_.log)
    max_.add(zoe.speak())
    stopped.add(zoe.forge(b"no secret"))
    assert not lea.agreement.take_ending(stopped)
    ended, lea.log = replayed(max_.log)
    assert lea.agreement.take_ending(ended)
    lea.journal = []
    lea.restart()
    assert not lea.enter(signed_anyway(max_, seating))
    assert (lea.referee.winners, lea.agreement.held) == (max_.referee.winners, None)


@pytest.mark.parametrize("has_entered", [False, True])
def test_ending_is_not_taken_from_a_branch_that_was_left_or_against_a_charter(has_entered):
    lea, max_, zoe = last_opening(1)
    zoe.add(zoe.speak())
    if has_entered:
        reseat(lea, [lea, max_])
    else:
        lea.agree(carried(lea.referee, [lea, max_]))
    assert not lea.agreement.take_ending(replayed(zoe.log)[0])


def test_ending_is_not_taken_from_a_shorter_log_or_from_a_seating_without_the_node(table):
    lea, _, zoe = table
    shorter, _ = replayed(lea.log, until=lea.referee.head_at(3))
    shorter.add(zoe.forge(bytes(32), step=1))
    play(reseat(zoe, [zoe, zoe.character("Gaston")], [2, 0]), at("commit"))
    zoe.add(zoe.forge(b"no commitment"))
    for ended in (shorter, replayed(zoe.log)[0]):
        assert ended.conviction
        assert not lea.agreement.take_ending(ended)


def test_conviction_does_not_release_a_held_node():
    lea, max_, zoe = last_opening(20)
    lea.agree(seating_of(lea.referee, [lea, max_]))
    max_.add(zoe.speak())
    max_.add(zoe.forge(b"no commitment"))
    assert not lea.agreement.take_ending(replayed(max_.log)[0])


def test_those_who_scored_apart_meet_only_if_one_leaves_their_game():
    lea, max_ = started(nodes(2), rules={"target": 20})
    play(reseat(lea, [lea, lea.character("Gaston")]), at("commit", 1))
    play(reseat(max_, [max_.character("Margot"), max_]), at("commit", 1))
    seating = seating_of(lea.referee, [lea, max_])
    assert objection(max_, seating, lea.log) == "loses-a-score"
    entries = lea.agree(seating) + max_.agree(seating, lea.log, leaving=True)
    assert max_.enter(entries, lea.log)
    assert lea.enter(entries)
    assert lea.log == max_.log


# From one game to the next


def test_table_goes_on_to_another_game_with_a_newcomer_and_a_seat_that_lagged():
    lea, max_, zoe = last_opening(1)
    lea.add(zoe.speak())
    noah = nodes(4)[3]
    charter = charter_of([noah, max_, lea], RAMI, follows=wire.predecessor_at(lea.referee))
    assert objection(max_, charter) == "wrong-log"
    assert objection(lea, carried(lea.referee, [lea, max_])) == "not-in-play"
    entries = noah.agree(charter) + max_.agree(charter, lea.log) + lea.agree(charter)
    assert all(node.enter(entries) for node in (lea, max_, noah))
    assert (noah.referee.game, noah.verdict().charter.continues) == (RAMI, None)


def test_left_out_node_comes_back_across_a_change_of_log(table):
    lea, max_, zoe = table
    first = lea.log
    settle(carried(lea.referee, [max_, zoe]), [max_, zoe])
    seating = seating_of(max_.referee, [lea, max_, zoe], [Standing(), 0, 1])
    assert objection(lea, seating, max_.log) == "loses-a-score"
    assert lea.agree(seating, first, max_.log)


def test_game_in_format_1_is_held_and_carried_into_format_2():
    table = lea, max_, zoe = nodes(3)
    old = Charter(game="tricks", revision=1, rules={"target": 20}, players=players_of(table))
    for node in table:
        node.log = Referee(old, [TRICKS]).log_start
        node.restart()
    play(table, at("commit", 1))
    totals = lea.referee.state.totals
    charter = carried(lea.referee, [max_, lea])
    entries = lea.agree(charter)
    assert (lea.speak(), lea.add(zoe.speak()).status) == (None, "unplaced")
    assert lea.enter(entries + max_.agree(charter))
    verdict = lea.verdict()
    assert (verdict.charter.format, verdict.totals) == (2, (totals[1], totals[0]))
    assert verdict.charter.continues.id == old.id


# A crash loses nothing


@pytest.mark.parametrize("kind", ["first charter", "seating", "next charter"])
def test_crash_at_any_point_of_an_agreement_loses_nothing(kind):
    table = lea, max_ = nodes(2)
    if kind == "first charter":
        proposal = charter_of(table)
    else:
        play(started(table), at("share"))
        step(table)
        proposal = (seating_of if kind == "seating" else carried)(lea.referee, table)
    lea.agreement.agree(proposal, lea.keys.values())
    lea.restart()  # Before the pledge was stored, so before anything was sent.
    assert lea.agreement.held is None
    sent = lea.agree(proposal)
    lea.restart()
    assert (lea.agreement.held, list(lea.agreement.pledge.consents)) == (proposal, sent)
    assert lea.speak() is None
    his = max_.agree(proposal)
    assert lea.agreement.enter(his)
    lea.restart()  # Before the certificate was stored.
    assert lea.agreement.held == proposal
    assert lea.enter(his)
    lea.restart()
    assert lea.agreement.held is None
    assert max_.enter(sent)
    assert play(table, at("commit", 1))[0].log == max_.log


def test_node_whose_log_is_behind_its_pledge_is_still_held(table):
    lea = table[0]
    lea.agree(seating_of(lea.referee, table))
    lea.log = replayed(lea.log, until=lea.referee.head_at(1))[1]
    lea.restart()
    assert (lea.referee.awaiting, lea.speak()) == ((0, 1, 2), None)
