"""The three proofs: true statements pass, and nothing else does."""

from collections import Counter
from itertools import permutations

import pytest
from msgspec.structs import replace

from tablee_protocol import PACK
from tablee_protocol._dealing import elgamal, group, shuffle
from tablee_protocol._dealing.elgamal import Cipher
from tablee_protocol._dealing.group import ORDER, G
from tablee_protocol._dealing.transcript import Context

CONTEXT = Context(b"g" * 32, 3, b"p" * 32, 1)
SEED, SECRET = b"s" * 32, 0xC0FFEE
KEY = group.times_g(SECRET)


def deck_of(size):
    return [elgamal.reencrypt(elgamal.face_up(c), KEY, 7 + i) for i, c in enumerate(PACK[:size])]


def opened(deck):
    return [elgamal.unmask(card, [group.times(SECRET, card.mask)]) for card in deck]


DECK = deck_of(5)
MASKS = [card.mask for card in DECK]

# For each proof: how to make it, how to check it, and how many points it starts with.
PROOFS = {
    "key": (lambda c: elgamal.prove_key(c, SEED, SECRET, 9), elgamal.verify_key, 1),
    "shares": (
        lambda c: elgamal.prove_shares(c, SEED, SECRET, MASKS),
        lambda c, data: elgamal.verify_shares(c, KEY, MASKS, data),
        5,
    ),
    "shuffle": (
        lambda c: shuffle.shuffle(c, SEED, KEY, DECK),
        lambda c, data: shuffle.verify(c, KEY, DECK, data),
        18,
    ),
}
each_proof = pytest.mark.parametrize(("prove", "check", "points"), PROOFS.values(), ids=PROOFS)


def parts(data, points):
    return group.decode(data, points, (len(data) - 33 * points) // 32)


def alterations(data, count):
    """The proof with each of its points, then each of its scalars, changed for a valid other."""
    points, scalars = parts(data, count)
    for i, point in enumerate(points):
        yield data[: 33 * i] + group.encode_points([group.add(point, G)]) + data[33 * i + 33 :]
    for i, scalar in enumerate(scalars):
        at = 33 * count + 32 * i
        yield data[:at] + group.encode_scalars([scalar + 1]) + data[at + 32 :]


@each_proof
def test_altering_any_element_makes_a_proof_fail(prove, check, points):
    data = prove(CONTEXT)
    assert check(CONTEXT, data)
    for altered in alterations(data, points):
        with pytest.raises(ValueError, match="false"):
            check(CONTEXT, altered)


def test_whole_packs_shuffle_fails_once_altered():
    """One element in seven, and the last. The test above alters every one, on a small deck."""
    deck = [*map(elgamal.face_up, PACK)]
    data = shuffle.shuffle(CONTEXT, SEED, KEY, deck)
    assert len(data) == 112 * 33 + 158 * 32
    altered_proofs = list(alterations(data, 112))
    for altered in [*altered_proofs[::7], altered_proofs[-1]]:
        with pytest.raises(ValueError, match="false shuffle"):
            shuffle.verify(CONTEXT, KEY, deck, altered)


@each_proof
@pytest.mark.parametrize("other", [{"game": b"G" * 32}, {"parent": b"P" * 32}, {"seat": 0}])
def test_proof_is_bound_to_its_game_step_and_seat(prove, check, points, other):
    with pytest.raises(ValueError, match="false"):
        check(replace(CONTEXT, **other), prove(CONTEXT))


@each_proof
def test_proof_has_one_encoding(prove, check, points):
    data = prove(CONTEXT)
    uncompressed = parts(data, points)[0][0]
    wrong = [
        b"",
        data[:-1],
        data + b"\0",
        uncompressed + data[33:],
        uncompressed[:33] + data[33:],
        bytes(33) + data[33:],
        b"\x02" + bytes(32) + data[33:],
        b"\x02" + b"\xff" * 32 + data[33:],
        data[:-32] + ORDER.to_bytes(32),
    ]
    for malformed in wrong:
        with pytest.raises(ValueError, match=r"length|range|key"):
            check(CONTEXT, malformed)


@each_proof
def test_proof_of_zeros_fails(prove, check, points):
    data = prove(CONTEXT)
    with pytest.raises(ValueError, match="false"):
        check(CONTEXT, data[: 33 * points].ljust(len(data), b"\0"))


def test_proof_is_bound_to_its_statement():
    shares, mixed = PROOFS["shares"][0](CONTEXT), PROOFS["shuffle"][0](CONTEXT)
    for key, deck in ((G, DECK), (KEY, DECK[::-1])):
        with pytest.raises(ValueError, match="false"):
            elgamal.verify_shares(CONTEXT, key, [card.mask for card in deck], shares)
        with pytest.raises(ValueError, match="false"):
            shuffle.verify(CONTEXT, key, deck, mixed)


def test_nonce_never_meets_two_challenges():
    def nonce(context, masks):
        e, s = parts(elgamal.prove_shares(context, SEED, SECRET, masks), len(masks))[1]
        return (s - e * SECRET) % ORDER

    uses = [(CONTEXT, MASKS), (CONTEXT, MASKS[:4]), (replace(CONTEXT, parent=bytes(32)), MASKS)]
    assert len({nonce(*use) for use in uses}) == 3
    assert nonce(*uses[0]) == nonce(*uses[0])


def test_false_shares_whose_errors_cancel_fail():
    shares = [group.times(SECRET, mask) for mask in MASKS]
    shares[0], shares[1] = group.add(shares[0], G), group.add(shares[1], group.negate(G))
    transcript = elgamal._shares_transcript(CONTEXT, KEY, MASKS, shares)
    folded = group.public_sum(transcript.weights(5), MASKS)
    transcript.add(group.encode_points([group.times_g(5), group.times(5, folded)]))
    e = transcript.challenge("e")
    data = group.encode_points(shares) + group.encode_scalars([e, 5 + e * SECRET])
    with pytest.raises(ValueError, match="false share"):
        elgamal.verify_shares(CONTEXT, KEY, MASKS, data)


@pytest.mark.parametrize("size", [2, 3, 4, 52])
def test_shuffle_keeps_the_cards_and_shares_no_point_with_its_input(size):
    deck = deck_of(size)
    out = shuffle.verify(CONTEXT, KEY, deck, shuffle.shuffle(CONTEXT, SEED, KEY, deck))
    assert sorted(opened(out)) == sorted(opened(deck))
    assert not {point for card in deck for point in card} & {p for card in out for p in card}


def test_shuffle_is_uniform():
    deck, orders = deck_of(3), Counter()
    for seed in range(180):
        points, _ = group.decode(shuffle.shuffle(CONTEXT, seed.to_bytes(32), KEY, deck)[:198], 6, 0)
        orders[tuple(opened(map(Cipher, points[::2], points[1::2])))] += 1
    chi_square = sum((orders[order] - 30) ** 2 / 30 for order in permutations(opened(deck)))
    assert chi_square < 20.5  # The 99.9th percentile, with five degrees of freedom.


def false_shuffle(context, key, deck, trick):
    """A deck that was tampered with, and the proof that the honest prover would give for it."""
    order, rhos = list(range(len(deck))), [11 + i for i in range(len(deck))]
    if trick == "doubled":
        order[0] = 1
    out = [elgamal.reencrypt(deck[j], key, rho) for j, rho in zip(order, rhos, strict=True)]
    if trick == "replaced":
        out[0] = elgamal.reencrypt(elgamal.face_up("8S"), key, rhos[0])
    elif trick == "mask":
        out[0] = Cipher(group.add(out[0].mask, G), out[0].body)
    elif trick == "same-sum":
        out[0] = Cipher(out[0].mask, group.add(out[0].body, G))
        out[1] = Cipher(out[1].mask, group.add(out[1].body, group.negate(G)))
    return elgamal.encode_deck(out) + shuffle.prove(context, SEED, key, deck, out, order, rhos)


@pytest.mark.parametrize("size", [2, 3, 10])
@pytest.mark.parametrize("trick", ["doubled", "replaced", "mask", "same-sum"])
def test_tampered_deck_cannot_be_proved(size, trick):
    deck = deck_of(size)
    assert shuffle.verify(CONTEXT, KEY, deck, false_shuffle(CONTEXT, KEY, deck, None))
    with pytest.raises(ValueError, match="false shuffle"):
        shuffle.verify(CONTEXT, KEY, deck, false_shuffle(CONTEXT, KEY, deck, trick))


def test_identity_is_handled_inside_the_group():
    assert group.add(G, group.negate(G)) is group.add() is group.negate(None) is None
    assert group.times(ORDER, G) is group.times(3, None) is group.times_g(0) is None
    assert group.public_sum([1, -1], [G, G]) is group.public_sum([0], [G]) is None
    assert group.add(G, group.negate(G), KEY) == group.public_sum([1, -1, 1], [G, G, KEY]) == KEY
