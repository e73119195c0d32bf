"""The secret dealer: the public side of one round of mental poker. It holds no secret."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from .._hashing import digest
from . import elgamal, group
from .elgamal import Cipher
from .group import Point
from .proofs import CHECKED, Proofs
from .steps import (
    WRONG_SEED,
    CheatError,
    CommitStep,
    JointKey,
    Lock,
    OpenStep,
    RevealStep,
    RoundKeys,
    Script,
    ShareStep,
    ShuffleStep,
)
from .tags import HeldCard, strike_out
from .transcript import Context

Face = TypeVar("Face", bound=str)

_Secrets: TypeAlias = Mapping[int, Mapping[int, int]]
"""What an opening discloses: by seat, then by the number of the key."""


class VoidRoundError(Exception):
    """Cards are missing after a cut, and no seat can be named. It would take a flawed proof."""


class _HiddenSlot(Struct):
    """A slot's ciphertext, its key, the shares that are published, and its point once shown."""

    cipher: Cipher
    key: JointKey
    shares: dict[Context, Point] = {}
    shown: Point = None

    def less_shares(self, *more: Point) -> Point:
        return elgamal.unmask(self.cipher, [*self.shares.values(), *more])


class _Mixing(Struct, frozen=True):
    """Cards that every seat has shuffled under one key, and the deck after each seat."""

    key: JointKey
    cards: Sequence[Point]
    decks: Mapping[Context, Sequence[Cipher]]


class _ShuffleRecord(Struct):
    """A shuffle that the rules asked for, with its last mixing: its own, or that of a cut."""

    cards: Sequence[Point]
    slots: Sequence[int]
    mixing: _Mixing


class SecretDealer(Generic[Face]):
    """The public record of one round's dealing: its keys, ciphertexts and shares.

    Its scripts yield the steps that answer a game's needs. One that is dropped at any step leaves
    the record sound. ``faces`` are those known to all, and ``cuts`` counts the cuts that went far
    enough to replace a card. With ``twins_apart``, as in format 2, two cards of one face are
    different points in a shuffle, so that a cut's tags can never show who holds a twin.

    A slot is *held* from when its deal to its seat's present holder closed until it is shown.
    Any other slot that is not shown is *unread*.
    """

    def __init__(self, seats: tuple[int, ...] = (), twins_apart: bool = False) -> None:
        self.seats, self._twins_apart = seats, twins_apart
        self.faces: dict[int, Face] = {}
        self.keys: list[JointKey] = []
        self.cuts = 0
        self._face_of_point: dict[Point, Face] = {}
        self._hidden: dict[int, _HiddenSlot] = {}
        self._given: dict[int, int] = {}  # The seat of each slot dealt, whoever holds that seat.
        self._held: dict[int, int] = {}
        self._shuffles: list[_ShuffleRecord] = []

    # What the rules ask for

    def make_key(self, origin: bytes) -> Script[int]:
        """Make a key by commit and reveal; return a lot that no seat chose."""
        seats, secrets = self.seats, RoundKeys(origin)
        commitments = yield CommitStep(seats, secrets)
        reveals = yield RevealStep(seats, secrets, {c.seat: h for c, h in commitments.items()})
        parts = {context.seat: part for context, (part, _) in reveals.items()}
        if (joint := group.add(*parts.values())) is None:
            # Each key share was committed to unseen, so they cancel only if all the seats collude.
            raise CheatError(list(reveals)[-1], "false-reveal")
        self.keys.append(JointKey(len(self.keys), secrets, joint, parts))
        nonces = group.encode_scalars(nonce for _, nonce in reveals.values())
        return int.from_bytes(digest("lot", origin, nonces))

    def shuffle(
        self, faces: Sequence[Face], take_slots: Callable[[int], tuple[int, ...]]
    ) -> Script[tuple[int, ...]]:
        """Have every seat in turn shuffle these cards. Only then take slots, and return them."""
        if len(faces) < 2:
            slots = take_slots(len(faces))
            self.faces.update(zip(slots, faces, strict=True))
            return slots
        pack = elgamal.face_up_apart(faces) if self._twins_apart else [*map(elgamal.face_up, faces)]
        cards = [card.body for card in pack]
        self._face_of_point.update(zip(cards, faces, strict=True))
        mixing, deck = yield from self._mix(cards)
        slots = take_slots(len(faces))
        self._shuffles.append(_ShuffleRecord(cards, slots, mixing))
        self._lay(slots, deck)
        return slots

    def _mix(self, cards: Sequence[Point]) -> Script[tuple[_Mixing, Sequence[Cipher]]]:
        """Have the cards shuffled under the last key. A lone card stays face up."""
        key = self.keys[-1]
        deck: Sequence[Cipher] = [Cipher(None, card) for card in cards]
        decks: dict[Context, Sequence[Cipher]] = {}
        for seat in self.seats if len(deck) > 1 else ():
            mixed = yield ShuffleStep((seat,), key.point, deck)
            decks |= mixed
            (deck,) = mixed.values()
        return _Mixing(key, cards, decks), deck

    def _lay(self, slots: Sequence[int], deck: Sequence[Cipher]) -> None:
        for slot, cipher in zip(slots, deck, strict=True):
            self._hidden[slot] = _HiddenSlot(cipher, self.keys[-1])
            if cipher.mask is None:
                self._turn_up(slot, cipher.body)

    def _turn_up(self, slot: int, card: Point) -> None:
        self._hidden[slot].shown, self.faces[slot] = card, self._face_of_point[card]
        self._held.pop(slot, None)

    def deal(self, readers: Sequence[tuple[int, int | None]]) -> Script[None]:
        """Have every seat but a slot's reader publish its share. No reader shows the slot to all.

        A ciphertext must be dealt only once, since the shares published for two different readers
        would together show it to everyone.
        """
        hidden = [(slot, reader) for slot, reader in readers if slot not in self.faces]
        owed = {seat: [slot for slot, reader in hidden if reader != seat] for seat in self.seats}
        if step := self._share_step(owed):
            for context, shares in (yield step).items():
                self.keep(context, dict(zip(owed[context.seat], shares, strict=True)))
        for slot, reader in hidden:
            if reader is not None:
                self._given[slot] = self._held[slot] = reader

    def _share_step(self, owed: Mapping[int, Sequence[int]]) -> ShareStep | None:
        locks = {seat: [*map(self._lock, slots)] for seat, slots in owed.items() if slots}
        return ShareStep(locks) if locks else None

    def _lock(self, slot: int) -> Lock:
        return Lock(self._hidden[slot].key, self._hidden[slot].cipher.mask)

    def keep(self, context: Context, shares: Mapping[int, Point]) -> None:
        """Record a seat's checked shares, and turn up each card that now has them all."""
        for slot, share in shares.items():
            hidden = self._hidden[slot]
            hidden.shares[context] = share
            if len(hidden.shares) == len(self.seats):
                self._turn_up(slot, hidden.less_shares())

    # A seat's own cards

    def read(self, slot: int, last_share: Point) -> Face:
        """The face of a slot, given the one share of it that is not published."""
        return self._face_of_point[self._hidden[slot].less_shares(last_share)]

    def held_by(self, seat: int) -> list[int]:
        """The slots that this seat's present holder alone can read."""
        return [slot for slot, holder in self._held.items() if holder == seat]

    def check_seed(self, context: Context, seed: bytes) -> None:
        """Raises ValueError for a seed that would convict its seat, being another's or damaged."""
        for key in self.keys:
            part = key.parts.get(context.seat)
            if part and part != group.times_g(key.round.secret(context, seed)):
                raise ValueError(WRONG_SEED)

    def peek(self, context: Context, seed: bytes, slot: int) -> Face:
        """The face of a slot that the seat with this seed holds."""
        key, mask = self._lock(slot)
        return self.read(slot, group.times(key.round.secret(context, seed), mask))

    def show(self, context: Context, seed: bytes, slots: Sequence[int]) -> bytes:
        """A holder's own shares, with their proof, for those of these slots still hidden."""
        step = self._share_step({context.seat: [s for s in slots if s not in self.faces]})
        return step.payload(context, seed) if step else b""

    def judge_shown(
        self, context: Context, slots: Sequence[int], data: bytes, proofs: Proofs = CHECKED
    ) -> dict[int, Point]:
        """Check what `show` made for slots that the seat holds. Raises CheatError."""
        hidden = [slot for slot in slots if slot not in self.faces]
        if step := self._share_step({context.seat: hidden}):
            return dict(zip(hidden, step.judge(context, data, proofs), strict=True))
        if data:
            raise CheatError(context, "malformed")
        return {}

    # The cut

    def unread(self, leaving: Sequence[int] = ()) -> list[int]:
        """The slots that nobody present could read, in order, once these seats' holders left."""
        kept = {slot for slot, seat in self._held.items() if seat not in leaving}
        return [slot for slot in self._hidden if slot not in self.faces and slot not in kept]

    def vacate(self, seat: int) -> None:
        """Forget a seat's holder. Whoever takes it over has none of its secrets, and no card."""
        for key in self.keys:
            key.parts.pop(seat, None)
        for slot in self.held_by(seat):
            del self._held[slot]

    def cut(self, origin: bytes) -> Script[None]:
        """Make a fresh key, and put new ciphertexts under every unread slot. Held ones stay.

        Raises VoidRoundError if the cards do not add up.
        """
        yield from self.make_key(origin)
        unread, earlier_cuts = set(self.unread()), self.cuts
        for shuffled in self._shuffles:
            if slots := [slot for slot in shuffled.slots if slot in unread]:
                shuffled.mixing, deck = yield from self._mix_again(shuffled)
                if len(deck) != len(slots):
                    raise VoidRoundError
                # It counts from here: a reader sees its cards before the deal's step has closed.
                self.cuts = earlier_cuts + 1
                self._lay(slots, deck)
                yield from self.deal([(s, self._given[s]) for s in slots if s in self._given])

    def _mix_again(self, shuffled: _ShuffleRecord) -> Script[tuple[_Mixing, Sequence[Cipher]]]:
        """A new deck of those of a shuffle's cards that are neither shown nor held."""
        shown = {self._hidden[slot].shown for slot in shuffled.slots}
        mixing, deck = yield from self._mix([card for card in shuffled.cards if card not in shown])
        if held := [self._held_card(slot) for slot in shuffled.slots if slot in self._held]:
            deck = yield from strike_out(mixing.key, deck, held)
        return mixing, deck

    def _held_card(self, slot: int) -> HeldCard:
        hidden = self._hidden[slot]
        cipher = Cipher(hidden.cipher.mask, hidden.less_shares())
        return HeldCard(self._held[slot], hidden.key, cipher)

    # The opening

    def open(self) -> Script[None]:
        """Turn up every card, and check the shuffles and shares again without their proofs.

        Raises VoidRoundError for a fault under an earlier key, which lacks a leaver's secret.
        """
        disclosed = yield OpenStep(self.seats, self.keys)
        secrets: _Secrets = {context.seat: own for context, own in disclosed.items()}
        joint_secret = sum(own[self.keys[-1].number] for own in secrets.values())
        for shuffled in self._shuffles:
            points = [self._uncover(slot, secrets, joint_secret) for slot in shuffled.slots]
            if Counter(points) != Counter(shuffled.cards):
                raise self._false_shuffle(shuffled.mixing, joint_secret)
            for slot, point in zip(shuffled.slots, points, strict=True):
                face = self._face_of_point[point]
                if self.faces.setdefault(slot, face) != face:
                    raise CheatError(self._false_sharer(slot, secrets), "false-share")

    def _uncover(self, slot: int, secrets: _Secrets, joint_secret: int) -> Point:
        """A slot's card. One that is under an earlier key has been shown, or is still held."""
        hidden = self._hidden[slot]
        if hidden.key is self.keys[-1]:
            return _decrypt(hidden.cipher, joint_secret)
        if hidden.shown:
            return hidden.shown
        seat, key, cipher = self._held_card(slot)
        return _decrypt(cipher, secrets[seat][key.number])

    def _false_shuffle(self, mixing: _Mixing, joint_secret: int) -> Exception:
        """The fault of the first seat whose deck is wrong, if the decks can be read and one is."""
        for context, deck in mixing.decks.items() if mixing.key is self.keys[-1] else ():
            if Counter(_decrypt(cipher, joint_secret) for cipher in deck) != Counter(mixing.cards):
                return CheatError(context, "false-shuffle")
        return VoidRoundError()

    def _false_sharer(self, slot: int, secrets: _Secrets) -> Context:
        key, mask = self._lock(slot)
        return next(
            context
            for context, share in self._hidden[slot].shares.items()
            if share != group.times(secrets[context.seat][key.number], mask)
        )


def _decrypt(cipher: Cipher, public_secret: int) -> Point:
    """In variable time, so only for a secret that has been published."""
    return group.add(cipher.body, group.public_sum([-public_secret], [cipher.mask]))
