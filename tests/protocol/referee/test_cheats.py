"""Dishonest seats, whose entries are properly signed. Each is caught live and by `verify`."""

import pytest
from msgspec.structs import replace

from tablee_protocol import JOKER, Conviction, Referee, Scored, Seat, huit, rami, wire
from tablee_protocol._dealing import elgamal, group, shuffle
from tablee_protocol._log.entry import sign
from tests.protocol.dealing.test_proofs import false_shuffle
from tests.protocol.support import HUIT, RAMI, Table, body_of, cards


def assert_convicted(table, seat, step, reason):
    """The table's referee, another node's and `verify` all name the same seat."""
    assert table.referee.conviction == Conviction(seat, step, reason)
    assert table.referee.awaiting == ()
    assert not any(each.owed() or each.view().moves for each in table.seats)
    neighbour = Referee(table.charter, [table.game])
    log = b"".join(neighbour.add(entry).log for entry in table.entries)
    assert neighbour.conviction == table.referee.conviction
    assert neighbour.log_start + log == table.log
    verdict = table.verdict()
    assert (verdict.kind, verdict.culprit, verdict.step) == ("cheated", seat, step)
    assert (verdict.reason, verdict.rounds) == (reason, table.referee.rounds)
    return verdict


def assert_refused(table, entry, reason):
    """The entry convicts its seat at once, and moves no card."""
    before, body = table.referee.state, body_of(entry)
    ruling = table.send(entry)
    assert (ruling.status, ruling.events, table.referee.state) == ("evidence", (), before)
    return assert_convicted(table, body.seat, body.step, reason)


def assert_caught_at_the_opening(table, entry, reason):
    body = body_of(entry)
    assert table.send(entry).status == "accepted"
    table.run_to("open")
    for seat in table.referee.awaiting:
        assert table.referee.conviction is None
        table.send(table.seats[seat].owed())
    assert_convicted(table, body.seat, body.step, reason)
    assert not any(isinstance(event, Scored) for event in table.referee.history)
    assert table.rounds == []


def offered(kind):
    return lambda table: any(isinstance(move, kind) for move in table.view().moves)


def first(table, kind):
    return next(move for move in table.view().moves if isinstance(move, kind))


# The dealing


@pytest.mark.parametrize("trick", ["replaced", "doubled"])
@pytest.mark.parametrize("seat", [0, 1])
def test_false_shuffle_is_refused_before_any_card_is_dealt(trick, seat):
    table = Table().run(lambda t: t.referee.step_kind == "shuffle" and t.turn == seat)
    step = table.progress.step
    payload = false_shuffle(table.context(seat), step.key, step.deck, trick)
    assert_refused(table, table.forge(seat, payload), "false-shuffle")
    assert table.referee.history == ()


def test_share_under_another_secret_is_false():
    table = Table(seats=3).run_to("share")
    table.step()
    masks = [lock.mask for lock in table.progress.step.locks[1]]
    payload = elgamal.prove_shares(table.context(1), table.seeds[1], 12345, masks)
    assert_refused(table, table.forge(1, payload), "false-share")


def test_reveal_must_match_its_commitment():
    for other_key in (False, True):
        table = Table().run_to("reveal")
        secret, nonce = table.progress.step.round.derive(table.context(1), table.seeds[1])
        opening = (secret + 1, nonce) if other_key else (secret, nonce + 1)
        payload = elgamal.prove_key(table.context(1), table.seeds[1], *opening)
        assert_refused(table, table.forge(1, payload), "false-reveal")


def test_copying_another_seats_key_share_fails():
    table = Table().run_to("commit")
    for kind in ("commit", "reveal"):
        assert table.referee.step_kind == kind
        table.step()
        copied = table.forge(1, body_of(table.entries[-1]).payload)
        if kind == "commit":
            table.send(copied)
    assert_refused(table, copied, "false-reveal")


def test_key_shares_that_cancel_are_refused():
    table = Table().run_to("commit")
    keys, secrets = table.progress.step.round, {0: 5, 1: -5}
    for seat, secret in secrets.items():
        table.send(
            table.forge(seat, keys.commitment(table.context(seat), group.times_g(secret), 1))
        )
    for seat, secret in secrets.items():
        table.send(table.forge(seat, elgamal.prove_key(table.context(seat), b"", secret, 1)))
    assert_convicted(table, 1, 2, "false-reveal")


def test_false_round_secret():
    table = Table().run_to("open")
    assert_refused(table, table.forge(1, table.payload(0)), "false-secret")


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("accept", "malformed"),
        ("commit", "malformed"),
        ("reveal", "false-reveal"),
        ("shuffle", "false-shuffle"),
        ("share", "false-share"),
        ("move", "malformed"),
        ("open", "false-secret"),
    ],
)
def test_signed_junk_convicts_in_every_kind_of_step(kind, reason):
    table = Table().run_to(kind)
    assert_refused(table, table.forge(table.turn, b"junk"), reason)


def test_audit_would_catch_a_false_shuffle_if_its_proof_were_flawed(monkeypatch):
    def gullible(context, key, deck, data):
        points = group.decode(data[: 66 * len(deck)], 2 * len(deck), 0)[0]
        return list(map(elgamal.Cipher, points[::2], points[1::2]))

    monkeypatch.setattr(shuffle, "verify", gullible)
    table = Table(seats=3).run(lambda t: t.referee.step_kind == "shuffle" and t.turn == 1)
    step = table.progress.step
    payload = false_shuffle(table.context(1), step.key, step.deck, "doubled")
    assert_caught_at_the_opening(table, table.forge(1, payload), "false-shuffle")


def disguised(table):
    """A play of a card that is not held, by a share that turns a held card into that one."""
    view, context = table.view(), table.context(table.turn)
    slot, real = view.state.hands[view.seat][0], view.hand[0]
    fake = next(c for c in cards("KS KH KD KC") if view.state.playable(c) and c not in view.hand)
    shown = table.progress.dealer.show(context, table.seeds[view.seat], [slot])
    shift = elgamal.card_point(real), group.negate(elgamal.card_point(fake))
    share = group.encode_points([group.add(group.decode_point(shown[:33]), *shift)])
    return table.forge(view.seat, wire.encode((huit.Play(fake), (slot,), share + shown[33:])))


def test_share_that_disguises_a_card_is_false():
    table = Table().run_to("move")
    assert_refused(table, disguised(table), "false-share")


def test_audit_would_catch_a_false_share_if_its_proof_were_flawed(monkeypatch):
    def gullible(context, key, masks, data):
        return group.decode(data, len(masks), 2)[0]

    monkeypatch.setattr(elgamal, "verify_shares", gullible)
    table = Table().run_to("move")
    assert_caught_at_the_opening(table, disguised(table), "false-share")


# Moves


@pytest.mark.parametrize(("game", "kind"), [(HUIT, huit.Play), (RAMI, rami.Discard)])
@pytest.mark.parametrize("trick", ["other face", "other's slot", "stock", "no slot", "slot twice"])
def test_card_not_held(game, kind, trick):
    table = Table(game).run(offered(kind))
    seat, state, move = table.turn, table.referee.state, first(table, kind)
    true_slot = state.hands[seat][table.view().hand.index(move.card)]
    slots = {
        "other face": [slot for slot in state.hands[seat] if slot != true_slot][:1],
        "other's slot": state.hands[1 - seat][:1],
        "stock": state.stock[:1],
        "no slot": (),
        "slot twice": (true_slot, true_slot),
    }[trick]
    assert_refused(table, table.forge_move(seat, move, tuple(slots)), "not-held")


def test_move_out_of_turn():
    table = Table().run_to("move")
    assert_refused(table, table.forge_move(1 - table.turn, huit.Draw()), "out-of-turn")


def test_card_that_does_not_match():
    table = Table().run_to("move")
    card = next(card for card in table.view().hand if not table.referee.state.playable(card))
    assert_refused(table, table.forge_move(table.turn, huit.Play(card)), "no-match")


def test_needless_proof_is_malformed():
    table = Table().run(offered(huit.Draw))
    assert_refused(
        table, table.forge(table.turn, wire.encode((huit.Draw(), (), b"x"))), "malformed"
    )


def test_draw_while_holding_a_playable_card():
    table = Table().run(offered(huit.Play))
    assert_caught_at_the_opening(table, table.forge_move(table.turn, huit.Draw()), "must-play")


def test_restored_seat_still_sees_its_hand_after_a_failed_audit():
    table = Table().run(offered(huit.Play))
    table.send(table.forge_move(table.turn, huit.Draw()))
    hands = [table.run_to("open").view(seat).hand for seat in (0, 1)]
    assert table.run().referee.conviction
    restored = map(Seat, [table.referee] * 2, table.keys, table.seeds)
    assert [seat.view().hand for seat in restored] == hands


def test_stopping_early_under_draw_until():
    def must_go_on(table):
        return offered(huit.Draw)(table) and table.referee.state.phase == "drawn"

    table = Table(rules={"draw": "until"}).run(must_go_on)
    assert_caught_at_the_opening(table, table.forge_move(table.turn, huit.Pass()), "keep-drawing")


def test_false_meld():
    table = Table(RAMI).run(offered(rami.Discard))
    move = rami.Lay(table.view().hand[:3])
    assert_refused(table, table.forge_move(table.turn, move), "not-a-meld")


def test_second_deposit_in_one_turn():
    def could_deposit_again(table):
        view = table.view()
        if not (view.moves and view.state.deposited):
            return None
        fresh = replace(view.state, deposited=False).moves(view.seat, view.hand)
        return next((move for move in fresh if isinstance(move, rami.Lay | rami.Add)), None)

    table = Table(RAMI, rules={"jokers": 2}, seed=2).run(could_deposit_again)
    assert_refused(table, table.forge_move(table.turn, could_deposit_again(table)), "one-deposit")


@pytest.mark.parametrize(
    ("in_run", "reason"), [(True, "not-the-jokers-card"), (False, "joker-stays-in-set")]
)
def test_unlawful_joker_swap(in_run, reason):
    def theft(table):
        view = table.view()
        if offered(rami.Discard)(table) and view.seat in view.state.melded:
            for number, meld in enumerate(view.state.melds):
                if JOKER in meld.cards and meld.is_run == in_run and meld.joker_for != view.hand[0]:
                    return rami.Swap(number, view.hand[0])
        return None

    table = Table(RAMI, rules={"jokers": 2}).run(theft)
    assert_refused(table, table.forge_move(table.turn, theft(table)), reason)


def test_giving_back_the_joker_just_taken_without_holding_the_other():
    def joker_is_up(table):
        view = table.view()
        return rami.Take() in view.moves and view.state.pile[-1] == JOKER and JOKER not in view.hand

    def sheds_jokers(view, rng):
        return rami.Discard(JOKER) if rami.Discard(JOKER) in view.moves else view.moves[0]

    table = Table(RAMI, rules={"jokers": 2}, character=sheds_jokers).run(joker_is_up)
    table.send(table.forge_move(table.turn, rami.Take()))
    entry = table.forge_move(table.turn, rami.Discard(JOKER))
    assert_caught_at_the_opening(table, entry, "upcard-just-taken")


# Two stories, and late evidence


def test_two_stories_in_an_open_step():
    table = Table(seats=3).run_to("commit")
    assert table.send(table.forge(1, b"a" * 32)).log == b""
    assert_refused(table, table.forge(1, b"b" * 32), "two-stories")


def test_two_stories_convict_on_both_branches_and_no_honest_seat():
    def has_a_choice(table):
        return len(table.view().moves) > 1

    here, there = Table().run(has_a_choice), Table().run(has_a_choice)
    cheat, moves = here.turn, here.view().moves
    stories = [here.forge_move(cheat, move) for move in moves[:2]]
    for table, story in zip((here, there), stories, strict=True):
        table.send(story)
    there.run(lambda table: table.turn != cheat).step()
    assert here.send(there.entries[-1]).status == "unplaced"
    assert_refused(here, stories[1], "two-stories")
    assert_refused(there, stories[0], "two-stories")


def test_same_step_under_another_parent_is_a_second_story():
    table = Table().run_to("reveal")
    again = replace(body_of(table.entries[-1]), parent=bytes(32))
    assert_refused(table, sign(table.keys[again.seat], again), "two-stories")


def test_late_entry_for_a_step_that_was_not_owed():
    table = Table().run_to("share")
    assert_refused(table, table.forge(1, b"", step=3), "out-of-turn")


def test_late_evidence_never_undoes_a_scored_round():
    table = Table().run(lambda t: t.referee.rounds == 1).run_to("move")
    scored = table.referee.state.totals
    verdict = assert_refused(table, table.forge(0, bytes(32), step=1), "two-stories")
    assert (verdict.rounds, verdict.totals, verdict.winners) == (1, scored, None)
    assert any(scored)


@pytest.mark.parametrize(("step", "reason"), [(1, "two-stories"), (None, "out-of-turn")])
def test_loser_cannot_take_away_the_win(step, reason):
    table = Table(rules={"target": 1}).run()
    (winner,) = table.referee.winners
    verdict = assert_refused(table, table.forge(1 - winner, bytes(32), step), reason)
    assert verdict.winners == (winner,)


def test_round_is_reported_although_a_cheat_cuts_its_buybacks_short():
    table = Table(RAMI, rules={"target": 1}).run(offered(rami.BuyBack))
    assert_refused(table, table.forge_move(table.turn, rami.Draw()), "buyback-or-decline")
    rounds = []
    table.verdict(on_round=rounds.append)
    assert len(rounds) == 1
    assert rounds == table.rounds


def test_nothing_moves_after_a_conviction():
    table = Table().run_to("move")
    seat, move = table.turn, table.view().moves[0]
    honest = table.forge_move(seat, move)
    table.send(table.forge(1 - seat, b""))
    assert table.send(honest).status == "unplaced"
    assert table.referee.conviction.seat == 1 - seat
