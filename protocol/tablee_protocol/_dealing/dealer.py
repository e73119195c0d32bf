"""The secret dealer: the public side of one round of mental poker. It holds no secret."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from .._hashing import digest
from . import elgamal, group
from .elgamal import Cipher
from .group import Point
from .steps import (
    WRONG_SEED,
    CheatError,
    CommitStep,
    OpenStep,
    RevealStep,
    RoundKeys,
    Script,
    ShareStep,
    ShuffleStep,
)
from .transcript import Context

Face = TypeVar("Face", bound=str)


class _HiddenSlot(Struct):
    """A slot's ciphertext, and the shares of it that have been published."""

    cipher: Cipher
    shares: dict[Context, Point] = {}


class _ShuffleRecord(Struct, frozen=True):
    """A shuffle as the audit needs it: what went in, and the deck after each seat."""

    cards: Counter[Point]
    slots: Sequence[int]
    decks: Mapping[Context, Sequence[Cipher]]


class SecretDealer(Generic[Face]):
    """The public record of one round's dealing: its keys, ciphertexts and shares.

    Its scripts yield the steps that answer a game's needs. ``faces`` are those known to all.
    With ``twins_apart``, as in format 2, two cards of one face are different points in a shuffle,
    so that comparing blinded cards can never show who holds a twin.
    """

    def __init__(self, origin: bytes, twins_apart: bool = False) -> None:
        self._twins_apart = twins_apart
        self.faces: dict[int, Face] = {}
        self._round = RoundKeys(origin)
        self._keys: dict[int, Point] = {}
        self._joint_key: Point = None
        self._face_of_point: dict[Point, Face] = {}
        self._hidden: dict[int, _HiddenSlot] = {}
        self._given: dict[int, list[int]] = {}
        self._shuffles: list[_ShuffleRecord] = []

    def begin(self, seats: tuple[int, ...]) -> Script[int]:
        """Make the round's key by commit and reveal; return a lot that no seat chose."""
        commitments = yield CommitStep(seats, self._round)
        reveals = yield RevealStep(seats, self._round, {c.seat: h for c, h in commitments.items()})
        self._keys = {context.seat: key for context, (key, _) in reveals.items()}
        self._joint_key = group.add(*self._keys.values())
        if self._joint_key is None:
            # Each key share was committed to unseen, so they cancel only if all the seats collude.
            raise CheatError(list(reveals)[-1], "false-reveal")
        nonces = group.encode_scalars(nonce for _, nonce in reveals.values())
        return int.from_bytes(digest("lot", self._round.origin, nonces))

    def shuffle(self, faces: Sequence[Face], slots: Sequence[int]) -> Script[None]:
        """Have every seat in turn shuffle these cards, which then lie in these slots."""
        if len(faces) < 2:
            self.faces.update(zip(slots, faces, strict=True))
            return
        deck = elgamal.face_up_apart(faces) if self._twins_apart else [*map(elgamal.face_up, faces)]
        self._face_of_point.update(
            {card.body: face for card, face in zip(deck, faces, strict=True)}
        )
        cards = Counter(card.body for card in deck)
        decks: dict[Context, list[Cipher]] = {}
        for seat in self._keys:
            mixed = yield ShuffleStep((seat,), self._joint_key, deck)
            decks |= mixed
            (deck,) = mixed.values()
        self._shuffles.append(_ShuffleRecord(cards, slots, decks))
        self._hidden.update(zip(slots, map(_HiddenSlot, deck), strict=True))

    def deal(self, readers: Sequence[tuple[int, int | None]]) -> Script[None]:
        """Have every seat but a slot's reader publish its share. No reader shows the slot to all.

        A hidden slot must be dealt only once, since the shares published for two different readers
        would together show it to everyone.
        """
        hidden = [(slot, reader) for slot, reader in readers if slot not in self.faces]
        owed = {seat: [slot for slot, reader in hidden if reader != seat] for seat in self._keys}
        if step := self._share_step(owed):
            for context, shares in (yield step).items():
                self.keep(context, dict(zip(owed[context.seat], shares, strict=True)))
        for slot, reader in hidden:
            if reader is not None:
                self._given.setdefault(reader, []).append(slot)

    def _share_step(self, owed: Mapping[int, Sequence[int]]) -> ShareStep | None:
        masks = {
            seat: [self._hidden[slot].cipher.mask for slot in slots]
            for seat, slots in owed.items()
            if slots
        }
        return ShareStep(self._round, self._keys, masks) if masks else None

    def keep(self, context: Context, shares: Mapping[int, Point]) -> None:
        """Record a seat's checked shares, and turn up each card that now has them all."""
        for slot, share in shares.items():
            if len(self._hidden[slot].shares) == len(self._keys) - 1:
                self.faces[slot] = self.read(slot, share)
            self._hidden[slot].shares[context] = share

    def read(self, slot: int, last_share: Point) -> Face:
        """The face of a slot, given the one share of it that is not published."""
        hidden = self._hidden[slot]
        return self._face_of_point[
            elgamal.unmask(hidden.cipher, [*hidden.shares.values(), last_share])
        ]

    def given_to(self, seat: int) -> Sequence[int]:
        """The hidden slots that were dealt to this seat, whether or not it has shown them since."""
        return self._given.get(seat, ())

    def check_seed(self, context: Context, seed: bytes) -> None:
        """Raises ValueError for a seed that would convict its seat, being another's or damaged."""
        key = self._keys.get(context.seat)
        if key and key != group.times_g(self._round.secret(context, seed)):
            raise ValueError(WRONG_SEED)

    def vacate(self, seat: int) -> None:
        """Forget the key of a seat that changes hands once the round is opened."""
        self._keys.pop(seat, None)

    def peek(self, context: Context, seed: bytes, slot: int) -> Face:
        """The face of a slot that was given to the seat with this seed."""
        secret = self._round.secret(context, seed)
        return self.read(slot, group.times(secret, self._hidden[slot].cipher.mask))

    def show(self, context: Context, seed: bytes, slots: Sequence[int]) -> bytes:
        """A holder's own shares, with their proof, for those of these slots still hidden."""
        step = self._share_step({context.seat: [s for s in slots if s not in self.faces]})
        return step.payload(context, seed) if step else b""

    def judge_shown(self, context: Context, slots: Sequence[int], data: bytes) -> dict[int, Point]:
        """Check what `show` made for slots that the seat holds. Raises CheatError."""
        hidden = [slot for slot in slots if slot not in self.faces]
        if step := self._share_step({context.seat: hidden}):
            return dict(zip(hidden, step.judge(context, data), strict=True))
        if data:
            raise CheatError(context, "malformed")
        return {}

    def open(self) -> Script[None]:
        """Turn up every card, and check the shuffles and shares again without their proofs."""
        disclosed = yield OpenStep(self._round, self._keys)
        secrets = {context.seat: secret for context, secret in disclosed.items()}
        joint_secret = sum(secrets.values())

        def decrypt(deck: Sequence[Cipher]) -> list[Point]:
            return [group.add(c.body, group.public_sum([-joint_secret], [c.mask])) for c in deck]

        for shuffled in self._shuffles:
            points = decrypt([self._hidden[slot].cipher for slot in shuffled.slots])
            if Counter(points) != shuffled.cards:
                wrong = (
                    c for c, d in shuffled.decks.items() if Counter(decrypt(d)) != shuffled.cards
                )
                raise CheatError(next(wrong), "false-shuffle")
            for slot, point in zip(shuffled.slots, points, strict=True):
                if (
                    self.faces.setdefault(slot, self._face_of_point[point])
                    != self._face_of_point[point]
                ):
                    raise CheatError(self._false_sharer(slot, secrets), "false-share")

    def _false_sharer(self, slot: int, secrets: Mapping[int, int]) -> Context:
        hidden = self._hidden[slot]
        return next(
            context
            for context, share in hidden.shares.items()
            if share != group.times(secrets[context.seat], hidden.cipher.mask)
        )
