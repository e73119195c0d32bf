"""ElGamal ciphertexts of cards, and proofs about the keys that open them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import group
from .group import G, Point, encode_points, encode_scalars, public_sum, times, times_g
from .transcript import Context, Transcript


class Cipher(NamedTuple):
    """An ElGamal ciphertext, (ρ·G, M + ρ·Y), of the card M under the key Y."""

    mask: Point
    body: Point


def card_point(face: str) -> Point:
    return group.hash_to_point("card", face.encode())


def face_up(face: str) -> Cipher:
    """A card that anyone can read: its encryption with ρ = 0."""
    return Cipher(None, card_point(face))


def face_up_apart(faces: Sequence[str]) -> list[Cipher]:
    """Cards that anyone can read, with a point for each one, even among cards of the same face."""
    copies = [faces[:place].count(face) for place, face in enumerate(faces)]
    return [face_up(f"{face}/{n}" if n else face) for face, n in zip(faces, copies, strict=True)]


def reencrypt(cipher: Cipher, key: Point, rho: int) -> Cipher:
    return Cipher(group.add(cipher.mask, times_g(rho)), group.add(cipher.body, times(rho, key)))


def unmask(cipher: Cipher, shares: Iterable[Point]) -> Point:
    """The card's point, given every seat's share."""
    return group.add(cipher.body, group.negate(group.add(*shares)))


def encode_deck(deck: Iterable[Cipher]) -> bytes:
    return encode_points([point for cipher in deck for point in cipher])


def prove_key(context: Context, seed: bytes, secret: int, nonce: int) -> bytes:
    """A seat's key share X and lot nonce, with a Schnorr proof that it knows x in X = x·G."""
    statement = encode_points([times_g(secret)]) + encode_scalars([nonce])
    transcript = Transcript("key", context, statement)
    (k,) = transcript.secrets(seed, "nonce", 1)
    transcript.add(encode_points([times_g(k)]))
    e = transcript.challenge("e")
    return statement + encode_scalars([e, k + e * secret])


def read_key(data: bytes) -> tuple[Point, int, list[int]]:
    """The key share, the lot nonce and their unchecked proof. Raises ValueError."""
    (key,), (nonce, *proof) = group.decode(data, 1, 3)
    return key, nonce, proof


def verify_key(context: Context, data: bytes) -> tuple[Point, int]:
    """The key share and the lot nonce. Raises ValueError unless the proof holds."""
    key, nonce, (e, s) = read_key(data)
    transcript = Transcript("key", context, encode_points([key]) + encode_scalars([nonce]))
    transcript.add(encode_points([public_sum([s, -e], [G, key])]))
    if transcript.challenge("e") != e:
        raise ValueError("false proof of knowledge")
    return key, nonce


def _shares_transcript(
    context: Context, key: Point, masks: Sequence[Point], shares: Sequence[Point]
) -> Transcript:
    return Transcript("shares", context, *map(encode_points, ([key], masks, shares)))


def _weighted_sum(transcript: Transcript, points: Sequence[Point]) -> Point:
    """Σ wᵢ·points[i]. The first weight is 1, so a lone point is its own sum."""
    return points[0] if len(points) == 1 else public_sum(transcript.weights(len(points)), points)


def shares_size(count: int) -> int:
    """The length of what `prove_shares` makes for so many masks."""
    return count * group.POINT_SIZE + 2 * group.SCALAR_SIZE


def prove_shares(context: Context, seed: bytes, secret: int, masks: Sequence[Point]) -> bytes:
    """The share x·mask of each card, with one batched Chaum-Pedersen proof for them all."""
    shares = [times(secret, mask) for mask in masks]
    transcript = _shares_transcript(context, times_g(secret), masks, shares)
    folded = _weighted_sum(transcript, masks)
    (k,) = transcript.secrets(seed, "nonce", 1)
    transcript.add(encode_points([times_g(k), times(k, folded)]))
    e = transcript.challenge("e")
    return encode_points(shares) + encode_scalars([e, k + e * secret])


def read_shares(count: int, data: bytes) -> tuple[list[Point], list[int]]:
    """The shares and their unchecked proof. Raises ValueError."""
    return group.decode(data, count, 2)


def verify_shares(context: Context, key: Point, masks: Sequence[Point], data: bytes) -> list[Point]:
    """The shares. Raises ValueError unless each is its mask times the secret of ``key``."""
    shares, (e, s) = read_shares(len(masks), data)
    transcript = _shares_transcript(context, key, masks, shares)
    folded = [_weighted_sum(transcript, masks), _weighted_sum(transcript, shares)]
    transcript.add(encode_points([public_sum([s, -e], [G, key]), public_sum([s, -e], folded)]))
    if transcript.challenge("e") != e:
        raise ValueError("false share")
    return shares
