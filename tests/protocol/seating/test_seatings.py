"""What each kind of seating does to a game, and what its log then says."""

import pytest
from msgspec.structs import replace

from tablee_protocol import (
    Choice,
    ProposalError,
    Referee,
    Reseated,
    RoundDealt,
    Seat,
    Standing,
    rami,
    verify,
    wire,
)
from tablee_protocol._log.entry import Body, sign
from tablee_protocol._referee.referee import progress_of
from tablee_protocol._referee.seating import certified, read_certified
from tests.protocol.support import HUIT, Table, body_of, records_of

from .support import (
    GAMES,
    TRICKS,
    at,
    at_the_buybacks,
    charter_of,
    never_lays,
    nodes,
    play,
    players_of,
    replayed,
    reseat,
    seating_of,
    settle,
    started,
    step,
    watcher,
    with_player,
)


def names(players):
    return [player.name for player in players]


def exported(node):
    rounds = []
    node.verdict(on_round=rounds.append)
    return [event for each in rounds for event in each.exported()]


def refusal(referee, seating):
    with pytest.raises(ProposalError) as caught:
        referee.preview(seating)
    return caught.value.reason


def test_game_with_no_seating_is_played_and_verified_in_format_2():
    lea, max_ = play(started(nodes(2), rules={"target": 1}))
    verdict = lea.verdict()
    assert lea.log == max_.log
    assert lea.log.startswith(wire.encode(("tablee", 2)))
    assert (verdict.kind, verdict.seatings, verdict.culprit_key) == ("finished", (), None)
    assert verdict.players == verdict.charter.players


def test_latecomer_takes_a_new_seat_at_the_next_deal():
    lea, max_, zoe = nodes(3)
    play(started([lea, max_], rules={"target": 6}), at("commit", 1))
    mine, his = lea.referee.state.totals
    seat = lea.seats[0]
    play(reseat(lea, [zoe, max_, lea], [Standing(1), 1, 0]))
    verdict = zoe.verdict()
    (change,) = verdict.seatings
    assert lea.log == max_.log == zoe.log
    assert (verdict.kind, names(verdict.players)) == ("finished", ["Zoé", "Max", "Léa"])
    assert sum(verdict.totals) == 1 + 5 * verdict.rounds
    assert (change.round, change.left, names(change.joined)) == (2, (), ["Zoé"])
    assert (seat.number, lea.referee.id) == (2, read_certified(seatings_in(lea.log)[0])[0].id)
    events = exported(lea)
    place = [event["event"] for event in events].index("seating")
    assert (events[place - 1]["event"], len(events[place + 1]["hands"])) == ("score", 3)
    assert events[place] == {
        "event": "seating",
        "seats": ["Zoé", "Max", "Léa"],
        "totals": [1, his, mine],
        "hands": None,
        "stock": None,
    }


def seatings_in(log):
    return [record for record in records_of(log) if record[0] == 0x92]


def test_leaver_is_replaced_by_a_character_and_takes_the_seat_back_with_its_standing():
    lea, max_ = play(started(nodes(2), rules={"target": 50}), at("move", 1))
    totals = lea.referee.state.totals
    play(reseat(lea, [lea, lea.character("Gaston")]), at("move", 2))
    later = lea.referee.state.totals
    assert sum(later) == sum(totals) + 5
    play(reseat(lea, [lea, max_]), at("move", 2))
    assert max_.referee.state.totals == later
    changes = [(c.round, names(c.left), names(c.joined)) for c in max_.verdict().seatings]
    assert changes == [(2, ["Max"], ["Gaston"]), (3, ["Gaston"], ["Max"])]


def test_void_round_is_in_the_history_but_only_its_seatings_are_in_a_round():
    lea, max_, zoe = play(started(nodes(3), rules={"target": 1}), lambda r: r.state.takers)
    play(reseat(lea, [max_, lea, lea.character("Gaston")], [1, 0, 2]), at("move"))
    play(reseat(lea, [lea, max_], [1, 0]))
    kinds = [type(e) for e in lea.referee.history if isinstance(e, Reseated | RoundDealt)]
    assert kinds == [RoundDealt, Reseated, RoundDealt, Reseated, RoundDealt]
    rounds = []
    lea.verdict(on_round=rounds.append)
    assert [*map(type, rounds[0].frames[0].events)] == [Reseated, Reseated, RoundDealt]
    assert {len(frame.state.hands) for frame in rounds[0].frames} == {2}
    assert zoe.referee.seatings == ()


@pytest.mark.parametrize("kind", ["commit", "reveal", "shuffle", "share", "move", "open"])
def test_seating_that_changes_nothing_asks_the_open_step_again_and_keeps_the_hands(kind):
    table = lea, max_ = play(started(nodes(2), rules={"target": 1}), at(kind))
    awaited, hands = lea.referee.awaiting, [node.seats[0].view().hand for node in table]
    if len(awaited) > 1:
        dropped = step(table)
        assert max_.referee.awaiting == awaited[1:]
    number = lea.referee.step
    reseat(lea, table)
    assert (lea.referee.step_kind, lea.referee.awaiting) == (kind, awaited)
    assert lea.referee.step == number + 1
    assert [node.seats[0].view().hand for node in table] == hands
    if len(awaited) > 1:
        assert dropped not in lea.log
        assert max_.add(dropped).status == "ignored"
    verdict = play(table)[0].verdict()
    assert (verdict.kind, verdict.rounds, verdict.seatings) == ("finished", 1, ())


def test_lie_told_before_a_seating_that_changes_nothing_is_caught_after_it():
    table = started(nodes(2, seed=1), rules={"target": 1})

    def chooser():
        return table[table[0].referee.awaiting[0]]

    def must_follow(referee):
        view = chooser().seats[0].view()
        return 0 < len(view.moves) < len(view.hand)

    play(table, must_follow)
    liar, lied_at = chooser(), table[0].referee.step
    lie = forged_revoke(liar)
    assert {node.add(lie).status for node in table} == {"accepted"}
    verdict = play(reseat(liar, table))[0].verdict()
    assert (verdict.reason, verdict.step, verdict.culprit_key) == ("follow-suit", lied_at, liar.key)
    assert verdict.players[verdict.culprit].key == liar.key


def forged_revoke(node):
    view, progress = node.seats[0].view(), progress_of(node.referee)
    (play_card,) = TRICKS.moves
    held = zip(map(play_card, view.hand), view.state.hands[view.seat], strict=True)
    move, slot = next((move, slot) for move, slot in held if move not in view.moves)
    choice = Choice(view.seat, move, (slot,))
    return node.forge(progress.step.payload_for(progress.context(view.seat), node.seed, choice))


def test_conviction_after_a_seating_names_the_seat_as_it_is_numbered_then():
    lea, max_, _ = play(started(nodes(3)), at("commit"))
    reseat(lea, [max_, lea], [1, 0])
    lea.add(max_.forge(b"no commitment"))
    verdict = lea.verdict()
    assert (verdict.kind, verdict.culprit, verdict.culprit_key) == ("cheated", 0, max_.key)
    assert lea.verdict(expect=bytes(8)).culprit_key is None


def test_leaver_cannot_stop_the_game_under_the_old_id():
    lea, max_, zoe = play(started(nodes(3)), at("move"))
    stories = [zoe.forge(bytes(32), step=1), zoe.forge(b"out of turn")]
    reseat(lea, [lea, max_])
    assert [lea.add(story).status for story in stories] == ["ignored", "ignored"]
    assert verify(lea.log + wire.record(stories[0]), GAMES).kind == "damaged"
    assert lea.referee.conviction is None


def test_only_steps_after_the_seating_can_have_two_stories_under_its_id():
    table = lea, max_ = play(started(nodes(2)), at("shuffle"))
    certificate = settle(seating_of(lea.referee, table), table)
    for entry in (*certificate, max_.forge(b"again", step=1)):
        assert lea.add(entry).status == "ignored"
    first = body_of(step(table))
    lea.add(lea.forge(b"again", step=first.step))
    assert (lea.verdict().reason, lea.verdict().step) == ("two-stories", first.step)


def test_entry_that_overtakes_its_seating_is_only_early():
    table = lea, max_ = started(nodes(2))
    seating = seating_of(lea.referee, table)
    entries = lea.agree(seating) + max_.agree(seating)
    lea.enter(entries)
    early = lea.speak()
    assert max_.add(early).status == "unplaced"
    max_.enter(entries)
    assert max_.add(early).status == "accepted"


# Seats that the game does not allow


@pytest.fixture(scope="module")
def scored():
    """Three at a table of Le Huit, after one round, and a fourth who watches."""
    *table, noah = nodes(4)
    return *play(started(table, HUIT, {"target": 500}), at("commit", 1)), noah


def test_round_is_said_to_be_redealt_only_once_its_hands_are_dealt():
    lea, max_ = table = started(nodes(2), HUIT, {"target": 500})
    redealt = []
    for moment in (at("move"), at("commit", 1), at("shuffle", 1), at("move", 1)):
        play(table, moment)
        redealt.append(lea.referee.preview(seating_of(lea.referee, [max_, lea], [1, 0])).redealt)
    assert redealt == [True, False, False, True]


def test_verifier_counts_the_standings_of_seats_that_are_continued(scored):
    lea, max_, zoe, noah = scored
    totals = lea.referee.state.totals
    change = lea.referee.preview(seating_of(lea.referee, [zoe, noah, lea], [2, 1, 0]))
    assert change.totals == totals[::-1]
    assert (names(change.left), names(change.joined), change.afresh) == (["Max"], ["Noah"], True)
    assert lea.referee.preview(seating_of(lea.referee, [lea, max_, zoe])) is None


@pytest.mark.parametrize(
    ("who", "sources"),
    [
        ("LMZ", [0, 1, Standing(0)]),
        ("LMZ", [1, 0, 2]),
        ("LM", [0, 2]),
        ("LMN", [0, 1, 1]),
        ("LMN", [0, 1, 3]),
        ("LMN", [0, 1, -1]),
        ("LMN", [0, 1, True]),
        ("LMN", [0, 1, Standing(500)]),
        ("LMN", [0, 1, Standing(2**70)]),
        ("LMN", [0, 1, Standing(0, (1,))]),
        ("L", [0]),
    ],
)
def test_nobody_sheds_trades_or_copies_a_standing(scored, who, sources):
    by_initial = {node.name[0]: node for node in scored}
    referee = scored[0].referee
    seating = seating_of(referee, [by_initial[initial] for initial in who], sources)
    assert refusal(referee, seating) == "bad-seats"


@pytest.mark.parametrize("change", [{"name": "Léa"}, {"runner": 0}, {"character": "expert"}])
def test_seat_that_stays_keeps_its_name_and_its_runner(scored, change):
    referee = scored[0].referee
    seating = with_player(seating_of(referee, list(scored[:3])), 1, **change)
    assert refusal(referee, seating) == "bad-seats"


def test_seating_too_large_for_a_record_is_refused_even_if_its_game_would_take_it():
    lea, max_ = started(nodes(2))
    referee, _ = replayed(lea.log, games=[replace(TRICKS, seats=range(2, 17))])
    holders = [lea, max_, *(lea.character(str(number)) for number in range(14))]

    def with_counts(count):
        return seating_of(referee, holders, [0, 1, *[Standing(0, (2**63,) * count)] * 14])

    assert len(referee.preview(with_counts(1)).joined) == 14
    assert refusal(referee, with_counts(256)) == "bad-seats"


def test_no_seating_before_the_charter_is_signed_after_the_end_or_in_format_1():
    table = lea, _ = nodes(2)
    unsigned = Referee(charter_of(table), GAMES)
    old = Table(TRICKS).run_to("commit").referee
    play(started(table, rules={"target": 1}))
    for referee in (unsigned, old, lea.referee):
        assert refusal(referee, seating_of(referee, table)) == "not-in-play"


def test_seat_never_signs_a_charter_of_format_2_unread():
    table = lea, _ = nodes(2)
    referee = Referee(charter_of(table), GAMES)
    assert (referee.awaiting, Seat(referee, lea.keys["Léa"], lea.seed).owed()) == ((0, 1), None)


def test_seat_whose_key_has_left_signs_nothing():
    lea, max_, zoe = started(nodes(3))
    referee = watcher(zoe.log)
    seat = Seat(referee, zoe.keys["Zoé"], zoe.seed)
    reseat(lea, [lea, max_])
    assert referee.follow(seatings_in(lea.log)[0]).events == lea.referee.seatings
    assert seat.owed() is None
    with pytest.raises(ValueError, match="no seat"):
        seat.view()


# The record


@pytest.fixture(scope="module")
def reseated():
    """A log up to a seating, that seating's record, and the nodes that went on."""
    lea, max_, _ = play(started(nodes(3)), at("reveal"))
    before = lea.log
    reseat(lea, [lea, max_])
    return before, seatings_in(lea.log)[0], lea, max_


def test_certificate_is_exactly_the_consents_of_its_signers_in_order(reseated):
    before, record, lea, _ = reseated
    seating, (first, second) = read_certified(record)
    chatty = sign(lea.keys["Léa"], Body(seating.id, 0, seating.id, 0, b"but"))
    usurped = sign(lea.keys["Léa"], Body(seating.id, 0, seating.id, 1, b""))
    for entries in [(), [first], [second, first], [first, second, second], [chatty, second]]:
        verdict = verify(before + wire.record(certified(seating, entries)), GAMES)
        assert (verdict.reason, verdict.seatings, len(verdict.totals)) == ("bad-entry", (), 3)
    assert watcher(before).follow(certified(seating, [first, usurped])).status == "invalid"
    assert watcher(before).follow(certified(seating, [first, second])).status == "accepted"


def test_any_change_to_a_seating_is_damage_and_a_cut_leaves_the_seats_as_they_were(reseated):
    before, record, *_ = reseated
    for place in range(0, len(record), 7):
        changed = record[:place] + bytes([record[place] ^ 1]) + record[place + 1 :]
        assert verify(before + wire.record(changed), GAMES).kind == "damaged"
    for cut in range(1, len(record), 41):
        verdict = verify(before + wire.record(record)[:cut], GAMES)
        assert (verdict.kind, len(verdict.players)) == ("unfinished", 3)
    assert verify(before + wire.record(record) * 2, GAMES).reason == "broken-chain"


def test_add_takes_no_seating(reseated):
    before, record, *_ = reseated
    assert watcher(before).add(record).status == "invalid"


def test_header_and_charter_are_of_one_format(reseated):
    old, new = Table(TRICKS).log, reseated[0]
    for log in (old[:8] + b"\x02" + old[9:], new[:8] + b"\x01" + new[9:]):
        assert verify(log, GAMES).reason == "bad-charter"


# Rami's buy-backs, and seats that are out


def without_signature_of(seat, referee, seating):
    return with_player(seating, seat, nonce=referee.players[seat].nonce)


def test_holder_changes_at_a_buyback_and_a_seat_that_is_out_need_not_sign():
    lea, max_, zoe, noah = at_the_buybacks()
    referee = lea.referee
    lea.add(max_.seats[0].play(rami.Decline()))
    for holders, sources in [([lea, max_], [0, 1]), ([lea, max_, noah], [0, 1, 2])]:
        assert refusal(referee, seating_of(referee, holders, sources)) == "bad-seats"
    seating = without_signature_of(2, referee, seating_of(referee, [lea, noah, zoe]))
    settle(seating, [lea, noah], lea.log)
    assert (referee.awaiting, referee.seatings[-1].afresh) == ((0, 1), False)
    from_zoe = sign(zoe.keys["Zoé"], Body(referee.id, referee.step, referee.head, 2, b""))
    assert lea.add(from_zoe).status == "ignored"

    play([lea, noah], lambda r: r.state.phase == "take", never_lays)
    assert noah.referee.state.totals[:2] == (4, 4)
    assert len(noah.seats[0].view().hand) == 7
    kinds = [event["event"] for event in exported(noah)]
    assert kinds[-5:] == ["score", "out", "seating", "buyback", "buyback"]

    # A round started afresh has no place for a seat that is out, but its person may sit again.
    assert refusal(referee, seating_of(referee, [lea, max_, zoe])) == "bad-seats"
    reseat(lea, [lea, noah, zoe], [0, 1, Standing(9, (1,))])
    change = zoe.referee.seatings[-1]
    assert (names(change.left), names(change.joined)) == (["Zoé"], ["Zoé"])
    assert zoe.referee.standings == (Standing(4, (2,)), Standing(4, (2,)), Standing(9, (1,)))


def test_seat_that_is_out_signs_if_its_nonce_is_new_and_a_charter_asks_buybacks_again():
    lea, max_, zoe, _ = at_the_buybacks()
    seating = seating_of(lea.referee, [lea, max_, zoe])
    entries = lea.agree(seating) + max_.agree(seating)
    assert not lea.enter(entries)
    entries += zoe.agree(seating)
    assert all(node.enter(entries) for node in (lea, max_, zoe))

    # Max tells Léa that he declines, which ends the game, and Zoé that he buys back.
    stories = [
        max_.forge(wire.encode((move, (), b""))) for move in (rami.Decline(), rami.BuyBack())
    ]
    buyback = lea.speak(never_lays)
    for node, story in zip((lea, zoe), stories, strict=True):
        node.add(buyback)
        node.add(story)
    assert (lea.referee.winners, zoe.referee.winners) == ((0,), None)
    opened, _ = replayed(lea.log, until=wire.predecessor_at(lea.referee).scored)
    charter = wire.carry_on(opened, players_of([lea, zoe]), [Standing(4, (0,))])
    settle(charter, [lea, zoe], lea.log)
    assert lea.log == zoe.log
    assert lea.referee.standings[0] == Standing(4, (2,))
    assert names(charter.continues.left) == ["Max"]
