"""A re-encryption shuffle with the argument of Bayer and Groth (Eurocrypt 2012), in one row.

The claim is out[i] = in[π(i)] + Enc(0; ρᵢ). The prover commits to a = π in A and, given x, to
b = x^π in B. Given y and z, a single-value product argument shows that v = y·a + b − z has the
product ∏(y·i + xⁱ − z), so both are the same permutation. A Schnorr proof then shows that
Σ xⁱ·in[i] = Σ bᵢ·out[i] − Enc(0; ρ). docs/specification.md has the equations under these names.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from . import group
from .elgamal import Cipher, encode_deck, reencrypt
from .group import ORDER, G, Point, encode_points, encode_scalars, secret_sum
from .transcript import Context, Transcript


class Payload(NamedTuple):
    """A shuffle as it was read: the new deck, then the points and scalars of its proof."""

    out: list[Cipher]
    sent: list[Point]
    scalars: list[int]


def _generators(count: int) -> list[Point]:
    """G₀, which blinds a commitment, then G₁ to G_count."""
    return [group.hash_to_point("generator", i.to_bytes(4)) for i in range(count + 1)]


def _commit(values: Sequence[int], blind: int) -> Point:
    return secret_sum([blind, *values], _generators(len(values)))


def _commit_to_places(places: Sequence[int], blind: int) -> Point:
    """`_commit` for values from 1 to their count, by additions alone.

    The generator of the value k is in k of the running sums. Every permutation takes the same
    additions, of as many points.
    """
    blinder, *generators = _generators(len(places))
    of_value = defaultdict[int, list[Point]](list)
    for value, generator in zip(places, generators, strict=True):
        of_value[value].append(generator)
    sums: list[Point] = [None]
    for value in range(len(places), 0, -1):
        sums.append(group.add(sums[-1], *of_value[value]))
    return group.add(group.times(blind, blinder), *sums)


def _running_products(values: Sequence[int]) -> list[int]:
    return list(accumulate(values, lambda product, value: product * value % ORDER))


def _respond(e: int, secrets: Sequence[int], masks: Sequence[int]) -> list[int]:
    return [e * secret + mask for secret, mask in zip(secrets, masks, strict=True)]


def shuffle(context: Context, seed: bytes, key: Point, deck: Sequence[Cipher]) -> bytes:
    """Permute and re-encrypt two cards or more. Returns the new deck, then its proof."""
    n = len(deck)
    source = Transcript("mix", context, encode_points([key]), encode_deck(deck))
    # Sorting by 256-bit random keys gives a uniform permutation.
    order = sorted(range(n), key=source.secrets(seed, "order", n).__getitem__)
    rhos = source.secrets(seed, "rho", n)
    out = [reencrypt(deck[j], key, rho) for j, rho in zip(order, rhos, strict=True)]
    return encode_deck(out) + prove(context, seed, key, deck, out, order, rhos)


def prove(
    context: Context,
    seed: bytes,
    key: Point,
    deck: Sequence[Cipher],
    out: Sequence[Cipher],
    order: Sequence[int],
    rhos: Sequence[int],
) -> bytes:
    """Prove that out[i] is deck[order[i]], re-encrypted with rhos[i].

    The blinds follow from the seed and the two decks, so one seed must never prove two orders for
    the same decks, as like cards would allow. `shuffle` has only one.
    """
    n = len(deck)
    transcript = Transcript(
        "shuffle", context, encode_points([key]), encode_deck(deck), encode_deck(out)
    )

    def send(*points: Point) -> bytes:
        transcript.add(message := encode_points(points))
        return message

    r_a, r_b, r_d, r_δ, r_Δ, r_f, τ = transcript.secrets(seed, "blinds", 7)
    a = [j + 1 for j in order]
    proof = send(_commit_to_places(a, r_a))
    powers = _running_products([transcript.challenge("x")] * n)
    b = [powers[j] for j in order]
    proof += send(_commit(b, r_b))
    y, z = transcript.challenge("y"), transcript.challenge("z")

    v = [(y * a[i] + b[i] - z) % ORDER for i in range(n)]
    p = _running_products(v)
    d = transcript.secrets(seed, "d", n)
    δ = [d[0], *transcript.secrets(seed, "delta", n - 2), 0]
    f = transcript.secrets(seed, "f", n)
    # Σ fᵢ·out[i].mask, from the incoming masks. A deck that is face up has none to multiply.
    remasking = sum(f[i] * rhos[i] for i in range(n))
    proof += send(
        _commit(d, r_d),
        _commit([-δ[i] * d[i + 1] for i in range(n - 1)], r_δ),
        _commit([δ[i + 1] - v[i + 1] * δ[i] - p[i] * d[i + 1] for i in range(n - 1)], r_Δ),
        _commit(f, r_f),
        secret_sum([*f, remasking - τ], [*(deck[j].mask for j in order), G]),
        secret_sum([*f, -τ], [*(cipher.body for cipher in out), key]),
    )
    e = transcript.challenge("e")

    ρ = sum(b[i] * rhos[i] for i in range(n))
    return proof + encode_scalars(
        _respond(e, v, d)
        + _respond(e, p, δ)[1:-1]
        + _respond(e, b, f)
        + _respond(e, [y * r_a + r_b, r_Δ, r_b, ρ], [r_d, r_δ, r_f, τ])
    )


def read(n: int, data: bytes) -> Payload:
    """A shuffle of ``n`` cards, unchecked. Raises ValueError."""
    points, scalars = group.decode(data, 2 * n + 8, 3 * n + 2)
    out = list(map(Cipher, points[0 : 2 * n : 2], points[1 : 2 * n : 2]))
    return Payload(out, points[2 * n :], scalars)


def verify(context: Context, key: Point, deck: Sequence[Cipher], data: bytes) -> list[Cipher]:
    """The new deck. Raises ValueError unless it is proved to hold the same cards as ``deck``."""
    return verify_together(key, deck, [(context, data)])[0]


def verify_together(
    key: Point, deck: Sequence[Cipher], shuffles: Sequence[tuple[Context, bytes]]
) -> list[list[Cipher]]:
    """The deck after each of several shuffles in a row. Raises ValueError if any is false.

    Their sums are added up, so a point that two of them share is multiplied once. Each has a
    weight drawn from all of them, and no prover can make its error cancel another's.
    """
    everything = [part for context, data in shuffles for part in (*context.parts(), data)]
    fold = Transcript("fold", shuffles[0][0], encode_points([key]), encode_deck(deck), *everything)
    decks, total = [], defaultdict[Point, int](int)
    for weight, (context, data) in zip(fold.weights(len(shuffles)), shuffles, strict=True):
        payload = read(len(deck), data)
        for scalar, point in _terms(context, key, deck, payload):
            total[point] += weight * scalar
        decks.append(deck := payload.out)
    if group.public_sum(total.values(), total) is not None:
        raise ValueError("false shuffle")
    return decks


def _terms(
    context: Context, key: Point, deck: Sequence[Cipher], payload: Payload
) -> list[tuple[int, Point]]:
    """The scalars and points of a sum that is the identity only if the proof holds."""
    n, (out, sent, scalars) = len(deck), payload
    A, B, C_d, C_δ, C_Δ, C_f, E_mask, E_body = sent

    transcript = Transcript(
        "shuffle", context, encode_points([key]), encode_deck(deck), encode_deck(out)
    )
    transcript.add(encode_points([A]))
    powers = _running_products([transcript.challenge("x")] * n)
    transcript.add(encode_points([B]))
    y, z = transcript.challenge("y"), transcript.challenge("z")
    transcript.add(encode_points(sent[2:]))
    e = transcript.challenge("e")
    transcript.add(encode_scalars(scalars))
    w1, w2, w3, w4, w5 = transcript.weights(5)

    # From here on v, p, b and the blinds are the responses that mask the prover's values.
    product = _running_products([y * (i + 1) + powers[i] - z for i in range(n)])[-1]
    v, b = scalars[:n], scalars[2 * n - 2 : 3 * n - 2]
    p = [v[0], *scalars[n : 2 * n - 2], e * product]
    r_v, r_p, r_b, ρ = scalars[-4:]
    links = [*(e * p[i + 1] - p[i] * v[i + 1] for i in range(n - 1)), 0]

    # The five equations, each times its weight, as one sum that must be the identity:
    #   1. e·(y·A + B − com(z, …, z; 0)) + C_d = com(v; r_v)
    #   2. e·C_Δ + C_δ = com(links; r_p)
    #   3. e·B + C_f = com(b; r_b)
    #   4, 5. e·Σ xⁱ·in[i] + E = Σ bᵢ·out[i] − Enc(0; ρ), on masks and on bodies
    blinder, *generators = _generators(n)
    terms: list[tuple[int, Point]] = [
        (w1 * e * y, A),
        ((w1 + w3) * e, B),
        (w1, C_d),
        (w2 * e, C_Δ),
        (w2, C_δ),
        (w3, C_f),
        (-(w1 * r_v + w2 * r_p + w3 * r_b), blinder),
        (w4, E_mask),
        (w4 * ρ, G),
        (w5, E_body),
        (w5 * ρ, key),
    ]
    for i in range(n):
        terms += [
            (-(w1 * (v[i] + e * z) + w2 * links[i] + w3 * b[i]), generators[i]),
            (w4 * e * powers[i], deck[i].mask),
            (-w4 * b[i], out[i].mask),
            (w5 * e * powers[i], deck[i].body),
            (-w5 * b[i], out[i].body),
        ]
    return terms
