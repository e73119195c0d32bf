"""No seating gives a card away, or has a round dealt under a key that was used before."""

from types import SimpleNamespace

from tablee_protocol import JOKER, Reseated
from tablee_protocol._dealing import elgamal, group
from tablee_protocol._referee.referee import progress_of
from tests.protocol.dealing.test_secrecy import attack, cards_in
from tests.protocol.support import HUIT, RAMI, body_of

from .support import at, nodes, play, reseat, started, step


def hidden_hand(node):
    view = node.seats[0].view()
    return dict(zip(view.state.hands[view.seat], view.hand, strict=True))


def seen_by_all(table, *dropped):
    """The table as `attack` takes it, with the entries that seatings dropped from its log."""
    progress = progress_of(table[0].referee)
    log, seeds = table[0].log + b"".join(dropped), [node.seed for node in table]
    return SimpleNamespace(progress=progress, context=progress.context, seeds=seeds, log=log)


def test_all_other_secrets_open_no_hand_after_each_step_of_the_deal_was_asked_twice():
    table, dropped = started(nodes(2)), []
    for kind in ("commit", "reveal", "share"):
        dropped.append(step(play(table, at(kind))))
        reseat(table[0], table)
    lea, max_ = play(table, at("move"))
    hand, everything = hidden_hand(lea), seen_by_all(table, *dropped)
    assert attack(everything, [*hand, *lea.referee.state.stock[:3]], [1]) == {}
    assert attack(everything, hand, [0, 1]) == hand
    assert attack(everything, hidden_hand(max_), [1]) == hidden_hand(max_)


def test_proof_that_is_asked_again_does_not_use_its_nonce_again():
    """Two responses s = k + e·x with one k would give the secret x away."""
    table = play(started(nodes(2)), at("reveal"))
    first = body_of(step(table)).payload
    second = body_of(step(reseat(table[0], table))).payload
    assert first[:65] == second[:65]
    progress = progress_of(play(table, at("shuffle"))[0].referee)
    secret = progress.dealer.keys[0].round.secret(progress.context(0), table[0].seed)

    def nonce(proof):
        e, s = int.from_bytes(proof[65:97]), int.from_bytes(proof[97:])
        return (s - e * secret) % group.ORDER

    assert nonce(first) != nonce(second)


def test_round_started_afresh_has_new_keys_although_the_seeds_and_seats_are_the_same():
    lea, max_, _ = table = play(started(nodes(3)), at("open"))
    old_keys = set(progress_of(lea.referee).dealer.keys[0].parts.values())
    old_slots = set(progress_of(lea.referee).dealer._hidden)
    published = [step(table), step(table)]  # Léa's secret and Max's. Zoé leaves with hers.
    table = play(reseat(lea, [lea, max_]), at("move"))
    assert old_keys.isdisjoint(progress_of(lea.referee).dealer.keys[0].parts.values())
    view, hand = lea.seats[0].view(), hidden_hand(lea)
    assert old_slots.isdisjoint(view.faces)
    assert attack(seen_by_all(table, *published), hand, [1]) == {}


def test_successor_is_shown_nothing_of_the_hand_that_it_replaces():
    lea, max_, zoe = nodes(3)
    play(started([lea, max_], HUIT), at("move"))
    upcard = lea.referee.state.pile[0]
    reseat(lea, [lea, zoe])
    view = zoe.seats[0].view()
    assert (view.hand, view.faces, type(view.history[-1])) == ((), {}, Reseated)
    assert cards_in(view) == {upcard}


def test_each_joker_is_a_point_of_its_own():
    table = play(started(nodes(2), RAMI, {"jokers": 2}), at("shuffle"))
    deck = progress_of(table[0].referee).step.deck
    assert len(set(deck)) == 54
    assert deck[-2:] == [elgamal.face_up(JOKER), elgamal.face_up("JOKER/1")]
