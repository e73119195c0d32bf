"""Nobody sees a card that the rules hide from them, even with everyone else's help."""

import pytest
from msgspec import to_builtins

from tablee_protocol import JOKER, PACK, Card, Drew, Reshuffled, RoundDealt, Scored, rami
from tablee_protocol._dealing import elgamal, group
from tablee_protocol._dealing.steps import RoundKeys
from tests.protocol.support import HUIT, RAMI, Table, body_of, records_of

FACES = {elgamal.card_point(card): card for card in (*PACK, JOKER)}


def points_in(data):
    """Every point that can be read anywhere in these bytes."""
    for at in range(len(data) - 32):
        if data[at] in (2, 3):
            try:
                yield group.decode_point(data[at : at + 33])
            except ValueError:
                continue


def attack(table, slots, helpers):
    """The faces that the helpers' secrets and the log give away.

    With the helpers' shares taken off, a card lacks one share. The attack tries every point of
    the log for it, and also no share at all.
    """
    dealer = table.progress.dealer
    keys = dealer.keys[-1].round
    secrets = [keys.secret(table.context(seat), table.seeds[seat]) for seat in helpers]
    published = set(points_in(table.log))
    found = {}
    for slot in slots:
        cipher = dealer._hidden[slot].cipher
        assert {*cipher} <= published
        rest = elgamal.unmask(cipher, [group.times(sum(secrets), cipher.mask)])
        for point, card in FACES.items():
            if point == rest or group.add(rest, group.negate(point)) in published:
                found[slot] = card
    return found


def happened(kind, times=1):
    def condition(table):
        events = sum(isinstance(event, kind) for event in table.referee.history)
        return events >= times and table.referee.step_kind == "move"

    return condition


@pytest.mark.parametrize(
    ("game", "seats", "moment"),
    [
        (HUIT, 2, happened(RoundDealt)),
        (HUIT, 6, happened(Reshuffled)),
        (HUIT, 3, happened(RoundDealt, 2)),
        (RAMI, 3, happened(Drew, 6)),
    ],
    ids=["after the deal", "after a reshuffle", "in a second round", "rami"],
)
def test_log_and_all_other_secrets_do_not_open_a_hand_or_the_stock(game, seats, moment):
    table = Table(game, seats).run(moment)
    state, public = table.referee.state, table.referee.faces
    stock = [slot for slot in state.stock if slot not in public][:5]
    for victim in range(seats):
        others = set(range(seats)) - {victim}
        hand = {s: table.view(victim).faces[s] for s in state.hands[victim] if s not in public}
        assert hand
        assert attack(table, [*hand, *stock], others) == {}
        # The controls: the attack works with the missing secret, and on what the victim shared.
        assert attack(table, hand, range(seats)) == hand
        ally = table.view(min(others))
        shared = {s: ally.faces[s] for s in state.hands[ally.seat] if s not in public}
        assert attack(table, shared, others) == shared


def test_secret_is_in_the_log_only_once_its_round_is_over():
    table = Table(HUIT, 2).run_to("open")
    keys = table.progress.dealer.keys[0].round
    secrets = [keys.secret(table.context(s), table.seeds[s]).to_bytes(32) for s in (0, 1)]
    assert not any(secret in table.log for secret in secrets)
    table.run_to("commit")
    assert all(secret in table.log for secret in secrets)
    following = RoundKeys(table.referee.head).secret(table.context(0), table.seeds[0])
    table.run_to("move")
    assert not any(secret in table.log for secret in (following.to_bytes(32), *table.seeds))


def test_no_share_is_published_before_every_seat_has_shuffled():
    table, kinds = Table(HUIT, 3), []
    while table.referee.step_kind != "move":
        kinds.append(table.referee.step_kind)
        idle = [seat for seat in table.seats if seat.number not in table.referee.awaiting]
        assert not any(seat.owed() for seat in idle)
        table.step()
    assert kinds == [k for k in ("accept", "commit", "reveal", "shuffle", "share") for _ in "abc"]
    assert [body_of(entry).seat for entry in records_of(table.log)[10:13]] == [0, 1, 2]


def cards_in(value):
    found = []
    to_builtins(value, builtin_types=(bytes,), enc_hook=lambda card: found.append(card) or "")
    assert all(isinstance(card, Card) for card in found)
    return set(found)


def told(events):
    """The cards that these events show to the table."""
    return cards_in([event for event in events if not isinstance(event, Scored)])


@pytest.mark.parametrize(("game", "seats"), [(HUIT, 5), (RAMI, 3)], ids=["huit", "rami"])
def test_no_view_holds_a_card_that_its_seat_may_not_know(game, seats):
    table, views = Table(game, seats, seed=1).run_to("move"), []
    while table.referee.step_kind != "open":
        views += [table.view(seat) for seat in range(seats)]
        table.step()
    (opened,) = table.run(lambda table: table.rounds).rounds
    kinds = {type(event) for event in table.referee.history}
    assert kinds & {Reshuffled, rami.Took}
    for view in views:
        own = {opened.faces[slot] for slot in view.state.hands[view.seat]}
        assert own == set(view.hand)
        assert cards_in(view) <= own | told(view.history)
        # A card that was seen and then reshuffled is hidden again, unless it was alone.
        for event in view.history:
            if isinstance(event, Reshuffled) and len(event.stock) > 1:
                elsewhere = [h for seat, h in enumerate(view.state.hands) if seat != view.seat]
                hidden = set(event.stock) & set(view.state.stock).union(*elsewhere)
                assert not hidden & set(view.faces)
