"""A cut gives no card away, even to all the other seats together, the leavers included."""

from collections import Counter
from statistics import mode

import pytest

import tablee_protocol
from tablee_protocol import JOKER, PACK
from tablee_protocol._dealing import elgamal, group
from tablee_protocol._dealing.elgamal import Cipher
from tablee_protocol._dealing.transcript import Context
from tablee_protocol._referee.referee import progress_of
from tests.protocol.dealing.test_secrecy import cards_in, points_in, told
from tests.protocol.seating.support import TRICKS, at, nodes, play, reseat, started, step
from tests.protocol.support import HUIT, RAMI, body_of

from .support import dealer_of, go_on_without, gullible, hands_of, moved, send, step_of

EVERY_CARD = [*PACK, *PACK, *[JOKER] * 4]
FACES = dict(zip([c.body for c in elgamal.face_up_apart(EVERY_CARD)], EVERY_CARD, strict=True))


class Tagging:
    """The blinding and the untagging of a cut, as anyone who listens can work them out.

    It plays those two steps. ``held`` has the tag of each held slot, and ``deck`` those of the
    shuffled cards. ``last`` makes the last seat's blinding from the others'.
    """

    def __init__(self, table, last=None):
        play(table, at("blind"))
        self.step, progress = step_of(table[0])[0], progress_of(table[0].referee)
        self.contexts = [progress.context(seat) for seat in self.step.seats]
        self.key, slots = progress.dealer.keys[-1], sorted(progress.dealer._held)
        multiples = []
        for context in self.contexts:
            if last and context is self.contexts[-1]:
                assert send(table, entry := last(multiples)) == "accepted"
            else:
                entry = step(table)
            multiples.append(self.step.judge(context, body_of(entry).payload))
        _, *sums = map(group.add, *multiples)
        tags, untagging = dict(zip(sums[::2], sums[1::2], strict=True)), progress.step
        for seat in untagging.seats:
            shares = untagging.judge(progress.context(seat), body_of(step(table)).payload)
            for (_, mask), share in zip(untagging.locks[seat], shares, strict=True):
                tags[mask] = group.add(tags[mask], group.negate(share))
        size, points = len(tags) - len(slots), self.step.points
        self.deck = [*tags.values()][:size]
        self.held = dict(zip(slots, [*tags.values()][size:], strict=True))
        self.ciphers = list(map(Cipher, points[::2], points[1::2]))[:size]


class Coalition:
    """Some nodes' seeds, tried for every seat and every key, and all that was ever published."""

    def __init__(self, table, members, dropped, taggings):
        referee, self.taggings = table[0].referee, taggings
        self.dealer, self.members = dealer_of(table[0]), members
        self.published = {None, *points_in(table[0].log + b"".join(dropped))}
        self.contexts = [Context(referee.charter.id, 0, b"", seat) for seat in range(len(table))]

    def secret(self, key, parts):
        """The sum of the secrets that it knows, among these key shares."""
        known = (key.round.secret(c, node.seed) for c in self.contexts for node in self.members)
        return sum(secret for secret in known if group.times_g(secret) in parts)

    def decrypt(self, cipher, secret):
        """With its shares taken off, a card lacks one at most. Any published point may be it."""
        rest = elgamal.unmask(cipher, [group.times(secret, cipher.mask)])
        return {f for p, f in FACES.items() if group.add(rest, group.negate(p)) in self.published}

    def by_shares(self, slot):
        hidden = self.dealer._hidden[slot]
        cipher = Cipher(hidden.cipher.mask, hidden.less_shares())
        owing = [part for seat, part in hidden.key.parts.items() if self.owes(seat, hidden)]
        return self.decrypt(cipher, self.secret(hidden.key, owing))

    def owes(self, seat, hidden):
        return all(context.seat != seat for context in hidden.shares)

    def by_factors(self, tagging, slot):
        """A tag, less the known factors' multiples of the right card, would be in the log."""
        known = (tagging.step.factor(c, n.seed) for c in tagging.contexts for n in self.members)
        t = sum(factor for factor in known if group.times_g(factor) in self.published)
        tag = tagging.held[slot]
        rests = {p: group.add(tag, group.negate(group.times(t, p))) for p in FACES}
        return {FACES[p] for p, rest in rests.items() if rest in self.published or tag == p}

    def by_the_struck_card(self, tagging, slot):
        """A tag points to the held card's copy in the new deck."""
        copy = tagging.ciphers[tagging.deck.index(tagging.held[slot])]
        return self.decrypt(copy, self.secret(tagging.key, self.published))

    def attacks(self, slot):
        """What each way of attack makes of the slot."""
        found = [self.by_shares(slot)]
        for tagging in self.taggings:
            if self.dealer._hidden[slot].key.number < tagging.key.number:  # It was held then.
                found += [self.by_factors(tagging, slot), self.by_the_struck_card(tagging, slot)]
        return found


@pytest.mark.parametrize(
    ("game", "rules"), [(HUIT, {}), (RAMI, {"jokers": 2})], ids=["huit", "rami"]
)
def test_log_and_every_other_secret_open_no_hand_and_no_stock_after_cuts(game, rules):
    everyone = lea, max_, zoe, noah, ines, theo = nodes(6)
    table = play(started([lea, max_, zoe], game, rules), moved(1))
    dropped = [step(play(table, at("share")))]  # A draw is under way.
    table = go_on_without(table, max_, successors=[noah])
    dropped.append(step(play(table, at("blind"))))
    dropped.append(step(play(reseat(lea, table), at("untag"))))
    table = go_on_without(table, noah, successors=[ines])
    taggings = [Tagging(table)]
    play(table, moved(6))
    table = go_on_without(table, zoe, successors=[theo])
    taggings.append(Tagging(table))
    hands, public = hands_of(play(table, at("move"))), lea.referee.faces

    all_together = Coalition(table, everyone, dropped, taggings)
    for seat, victim in enumerate(table):
        others = Coalition(table, [n for n in everyone if n is not victim], dropped, taggings)
        hand = [slot for slot in hands[seat] if slot not in public]
        for slot in (hand[0], hand[-1], lea.referee.state.stock[0]):
            assert not any(others.attacks(slot))
        # The control: each attack works once the victim's seed is added.
        for found in all_together.attacks(hand[0]):
            assert found == {hands[seat][hand[0]]}


def test_others_cannot_open_a_hand_by_declaring_its_holder_gone():
    lea, max_, zoe = nodes(3)
    table = play(started([lea, max_], rules={"target": 1}), moved(1))
    hand, dealer = hands_of(table)[1], dealer_of(lea)
    slot, part = next(iter(hand)), dealer.keys[0].parts[1]
    _, key, cipher = dealer._held_card(slot)
    table = play(go_on_without(table, max_, successors=[zoe]))
    for members, found in [(table, set()), ([max_], {hand[slot]})]:
        coalition = Coalition(table, members, [], [])
        assert coalition.decrypt(cipher, coalition.secret(key, [part])) == found


@pytest.mark.parametrize("game", [HUIT, RAMI], ids=["huit", "rami"])
def test_no_view_holds_a_card_that_its_seat_may_not_know(game):
    lea, max_, zoe, noah = nodes(4, seed=2)
    table = play(started([lea, max_, zoe], game), moved(5))
    before = hands_of(table)
    table, during = go_on_without(table, max_, successors=[noah]), []
    while not moved(9)(lea.referee):
        for view in (node.seats[0].view() for node in table):
            assert view.faces.keys() <= {*lea.referee.faces, *view.state.hands[view.seat]}
            assert cards_in(view) <= set(view.hand) | told(view.history)
        during.append((lea.referee.step_kind, hands_of(table)))
        step(table)
    face_up = {slot: card for slot, card in before[1].items() if slot in lea.referee.faces}
    for _, hands in during[: [kind for kind, _ in during].index("move")]:
        assert (hands[0], hands[2]) == (before[0], before[2])
        assert hands[1].items() <= face_up.items()


def test_neither_a_factor_nor_a_leavers_secret_is_ever_published():
    lea, max_, zoe = nodes(3)
    table = play(started([lea, max_], rules={"target": 1}), moved(1))
    table = go_on_without(table, max_, successors=[zoe])
    tagging = Tagging(table)
    (first, second), (left, right) = dealer_of(lea).keys, tagging.contexts
    kept = [first.round.secret(left, lea.seed), second.round.secret(left, lea.seed)]
    kept.append(second.round.secret(right, zoe.seed))
    never = [tagging.step.factor(left, lea.seed), tagging.step.factor(right, zoe.seed)]
    never.append(first.round.secret(right, max_.seed))
    assert not any(s.to_bytes(32) in play(table, at("open"))[0].log for s in kept)
    assert [s.to_bytes(32) in play(table)[0].log for s in kept + never] == [True] * 3 + [False] * 3


def test_blinding_that_is_asked_again_has_new_factors():
    lea, max_, zoe = nodes(3)
    table = go_on_without(play(started([lea, max_]), moved(1)), max_, successors=[zoe])
    first = body_of(step(play(table, at("blind")))).payload
    assert body_of(step(reseat(lea, table))).payload[:33] != first[:33]


# The two traps, with two jokers and with a doubled pack


@pytest.fixture(params=["two jokers", "two packs"])
def cut_among_twins(request, monkeypatch):
    """Makes a table just cut, at which Léa holds a card that its twin singles out.

    That is a joker, in Rami; or, in Tricks with two packs, the twin of a card that is face up.
    """
    game, rules = (RAMI, {"jokers": 2}) if request.param == "two jokers" else (TRICKS, {})
    monkeypatch.setattr(tablee_protocol, "PACK", PACK * 2)  # Only Tricks reads this name.

    def make(rami_seed=10, tricks_seed=20):
        lea, max_, zoe = nodes(3, rami_seed if game is RAMI else tricks_seed)
        table, public = play(started([lea, max_], game, rules), moved(2)), lea.referee.faces
        kept = {slot: card for slot, card in hands_of(table)[0].items() if slot not in public}
        marked = {JOKER} - {*public.values()} if game is RAMI else {*public.values()}
        exposed = {slot for slot, card in kept.items() if card in marked}
        assert exposed, "this seed no longer deals her such a card"
        return go_on_without(table, max_, successors=[zoe]), kept, exposed

    return make


def singled_out(tagging):
    """The held slots whose tag comes more or less often in the deck than most tags do."""
    times = Counter(tagging.deck)
    return {slot for slot, tag in tagging.held.items() if times[tag] != mode(times.values())}


def test_tags_do_not_show_who_holds_a_twin(cut_among_twins):
    tagging = Tagging(cut_among_twins()[0])
    assert len(set(tagging.deck)) == len(tagging.deck)
    assert singled_out(tagging) == set()
    assert set(tagging.deck).isdisjoint(FACES)


def test_tags_would_show_who_holds_a_twin_if_twins_had_one_point(cut_among_twins, monkeypatch):
    monkeypatch.setattr(elgamal, "face_up_apart", lambda faces: [*map(elgamal.face_up, faces)])
    table, _, exposed = cut_among_twins(rami_seed=16, tricks_seed=17)
    assert singled_out(Tagging(table)) == exposed


def cancelling(node, multiples):
    """The blinding that brings the sum of all factors back to 1, with the only proof at hand."""
    blinding, context = step_of(node)
    points = zip([group.G, *blinding.points], *multiples, strict=True)
    forged = [group.add(point, group.negate(group.add(*others))) for point, *others in points]
    return node.forge(group.encode_points(forged) + blinding.payload(context, node.seed)[-64:])


def test_last_seat_that_cancels_the_blinding_is_convicted_before_any_share_is_sent(cut_among_twins):
    table, *_ = cut_among_twins()
    blinding, multiples = step_of(play(table, at("blind"))[0])[0], []
    for node in table[:-1]:
        multiples.append(blinding.judge(step_of(node)[1], body_of(step(table)).payload))
    assert send(table, cancelling(table[-1], multiples)) == "evidence"
    assert not any(node.speak() for node in table)
    verdict = table[0].verdict()
    assert (verdict.reason, verdict.culprit_key) == ("false-blinding", table[-1].key)


def test_last_seat_would_read_every_hand_if_blinding_were_not_proved(cut_among_twins, monkeypatch):
    table, kept, _ = cut_among_twins()
    monkeypatch.setattr(elgamal, "verify_shares", gullible)
    tagging = Tagging(table, last=lambda multiples: cancelling(table[-1], multiples))
    assert {slot: FACES[tag] for slot, tag in tagging.held.items()} == kept
