"""The heart of a cut: finding the cards that seats still hold in a deck, without seeing any.

All the seats multiply each ciphertext by one number t that none of them knows. Decrypting it then
gives the card's tag, t·card. Equal cards have equal tags, and a tag says nothing else.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from msgspec import Struct

from . import elgamal, group
from .elgamal import Cipher
from .group import Point
from .names import StepKind
from .proofs import CHECKED, Proofs
from .steps import CheatError, JointKey, Lock, Script, ShareStep, blaming
from .transcript import Context, Transcript


class HeldCard(NamedTuple):
    """A card in a seat's hand. Only that seat's share, under ``key``, still hides ``cipher``."""

    seat: int
    key: JointKey
    cipher: Cipher


class BlindStep(Struct, frozen=True):
    """The step in which each seat multiplies every point by a secret factor, and proves it.

    Without the proof, the last seat could cancel the others' factors, and the tags would be the
    cards. ``origin`` is the id of the seating that made the cut.
    """

    kind: ClassVar[StepKind] = "blind"
    seats: tuple[int, ...]
    origin: bytes
    points: Sequence[Point]

    def factor(self, context: Context, seed: bytes) -> int:
        """The seat's part of t. It is new at each step, and is never published."""
        return Transcript("blind", context, self.origin).secrets(seed, "factor", 1)[0]

    def payload(self, context: Context, seed: bytes) -> bytes:
        factor = self.factor(context, seed)
        multiples = elgamal.prove_shares(context, seed, factor, self.points)
        return group.encode_points([group.times_g(factor)]) + multiples

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> list[Point]:
        """The seat's multiple of G, then of each point."""
        with blaming(context, "false-blinding"):
            (public,), _ = group.decode(payload[: group.POINT_SIZE], 1, 0)
            proof = payload[group.POINT_SIZE :]
            return [public, *proofs.shares(context, public, self.points, proof)]


class UntagStep(ShareStep, frozen=True):
    """The step in which seats publish their shares of blinded cards, which gives their tags."""

    kind: ClassVar[StepKind] = "untag"


def strike_out(
    key: JointKey, deck: Sequence[Cipher], held: Sequence[HeldCard]
) -> Script[list[Cipher]]:
    """What is left of a deck under ``key``, in order, once the held cards are taken out of it."""
    seats = tuple(key.parts)
    blinded = yield from _blind(seats, key.round.origin, [*deck, *(card.cipher for card in held)])
    keys = [key] * len(deck) + [card.key for card in held]
    owed = {seat: list(range(len(deck))) for seat in seats}
    for place, card in enumerate(held, len(deck)):
        owed[card.seat].append(place)
    published = yield UntagStep(
        {seat: [Lock(keys[place], blinded[place].mask) for place in owed[seat]] for seat in seats}
    )
    shares: list[list[Point]] = [[] for _ in blinded]
    for context, its_shares in published.items():
        for place, share in zip(owed[context.seat], its_shares, strict=True):
            shares[place].append(share)
    tags = list(map(elgamal.unmask, blinded, shares))
    struck = set(tags[len(deck) :])
    return [cipher for place, cipher in enumerate(deck) if tags[place] not in struck]


def _blind(seats: tuple[int, ...], origin: bytes, cards: Sequence[Cipher]) -> Script[list[Cipher]]:
    """Each ciphertext times t, the sum of the seats' factors."""
    multiples = yield BlindStep(seats, origin, [point for cipher in cards for point in cipher])
    public, *sums = map(group.add, *multiples.values())
    if public is None:
        # Each seat has proved that it knows its factor, so they cancel only if all of them collude.
        raise CheatError(list(multiples)[-1], "false-blinding")
    return list(map(Cipher, sums[::2], sums[1::2]))
