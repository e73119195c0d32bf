"""The steps of the dealing: what each seat must publish, and how anyone checks it."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, NewType, Protocol, TypeAlias, TypeVar

from msgspec import Struct

from .._hashing import digest
from . import elgamal, group, shuffle
from .elgamal import Cipher
from .group import Point
from .names import PayloadFault, StepKind
from .proofs import CHECKED, Proofs
from .transcript import Context, Transcript

T = TypeVar("T")
WRONG_SEED = "this is not the seed that the seat has been playing with"

RuleName = NewType("RuleName", str)
"""The name of a rule that a move broke. Each game declares its own."""


class CheatError(Exception):
    """A breach of the protocol or of the rules, in what a seat signed at ``context``."""

    def __init__(self, context: Context, reason: PayloadFault | RuleName) -> None:
        super().__init__(reason)
        self.context = context
        self.reason: PayloadFault | RuleName = reason


@contextmanager
def blaming(context: Context, reason: PayloadFault) -> Iterator[None]:
    """Turn the failure to read or to verify a payload into the fault of its author."""
    try:
        yield
    except ValueError:
        raise CheatError(context, reason) from None


class Step(Protocol):
    """One step of the log: the seats that owe an entry, and the check of each."""

    kind: ClassVar[StepKind]

    @property
    def seats(self) -> tuple[int, ...]: ...

    def payload(self, context: Context, seed: bytes) -> bytes | None:
        """What an honest seat publishes; None if that is for its player to choose."""

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> object:
        """What the payload establishes, leaving all state as it is. Raises CheatError."""


Script: TypeAlias = Generator[Step, dict[Context, Any], T]
"""Yields steps, and is sent what `Step.judge` made of each seat's entry, in seat order."""


class RoundKeys(Struct, frozen=True):
    """The derivation of each seat's secrets for one round, or for what is left of it after a cut.

    ``origin`` is the parent of the first commit step, so no two keys have the same secrets.
    """

    origin: bytes

    def derive(self, context: Context, seed: bytes) -> tuple[int, int]:
        """The secret of the seat's key share, and its nonce for the lot."""
        start = Context(context.game, 0, self.origin, context.seat)
        secret, nonce = Transcript("round", start).secrets(seed, "key", 2)
        return secret, nonce

    def secret(self, context: Context, seed: bytes) -> int:
        return self.derive(context, seed)[0]

    def commitment(self, context: Context, key: Point, nonce: int) -> bytes:
        opening = group.encode_points([key]), group.encode_scalars([nonce])
        return digest("commitment", context.game, self.origin, context.seat.to_bytes(1), *opening)


class JointKey(Struct, frozen=True):
    """A key that all the seats of a round made together: its first, or that of a cut.

    ``number`` counts the round's keys from 0. ``parts`` has the key share of each seat whose holder
    is still the one who made it.
    """

    number: int
    round: RoundKeys
    point: Point
    parts: dict[int, Point]


class Lock(NamedTuple):
    """A ciphertext's mask, and the key that it is under."""

    key: JointKey
    mask: Point


class CommitStep(Struct, frozen=True):
    """The step in which each seat commits to its key share and nonce, before it sees any other."""

    kind: ClassVar[StepKind] = "commit"
    seats: tuple[int, ...]
    round: RoundKeys

    def payload(self, context: Context, seed: bytes) -> bytes:
        secret, nonce = self.round.derive(context, seed)
        return self.round.commitment(context, group.times_g(secret), nonce)

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> bytes:
        if len(payload) != 32:
            raise CheatError(context, "malformed")
        return payload


class RevealStep(Struct, frozen=True):
    """The step in which each seat reveals what it committed to, with a proof of its secret."""

    kind: ClassVar[StepKind] = "reveal"
    seats: tuple[int, ...]
    round: RoundKeys
    commitments: Mapping[int, bytes]

    def payload(self, context: Context, seed: bytes) -> bytes:
        secret, nonce = self.round.derive(context, seed)
        commitment = self.round.commitment(context, group.times_g(secret), nonce)
        if commitment != self.commitments[context.seat]:
            raise ValueError(WRONG_SEED)
        return elgamal.prove_key(context, seed, secret, nonce)

    def judge(
        self, context: Context, payload: bytes, proofs: Proofs = CHECKED
    ) -> tuple[Point, int]:
        with blaming(context, "false-reveal"):
            key, nonce = proofs.key(context, payload)
        if self.round.commitment(context, key, nonce) != self.commitments[context.seat]:
            raise CheatError(context, "false-reveal")
        return key, nonce


class ShuffleStep(Struct, frozen=True):
    """The step in which one seat shuffles the deck, and proves that it holds the same cards."""

    kind: ClassVar[StepKind] = "shuffle"
    seats: tuple[int]
    key: Point
    deck: Sequence[Cipher]

    def payload(self, context: Context, seed: bytes) -> bytes:
        return shuffle.shuffle(context, seed, self.key, self.deck)

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> Sequence[Cipher]:
        with blaming(context, "false-shuffle"):
            return proofs.deck(context, self.key, self.deck, payload)


class ShareStep(Struct, frozen=True):
    """The step in which each seat in ``locks`` publishes its share of each of those cards.

    One proof covers all the cards under one key. After a cut, a seat may so owe several.
    """

    kind: ClassVar[StepKind] = "share"
    locks: Mapping[int, Sequence[Lock]]

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(self.locks)

    def payload(self, context: Context, seed: bytes) -> bytes:
        return b"".join(
            elgamal.prove_shares(context, seed, key.round.secret(context, seed), [*masks.values()])
            for key, masks in self._by_key(context.seat)
        )

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> list[Point]:
        shares: dict[int, Point] = {}
        with blaming(context, "false-share"):
            for key, masks in self._by_key(context.seat):
                size = elgamal.shares_size(len(masks))
                part, data, payload = key.parts[context.seat], payload[:size], payload[size:]
                proved = proofs.shares(context, part, [*masks.values()], data)
                shares.update(zip(masks, proved, strict=True))
        if payload:
            raise CheatError(context, "false-share")
        return [shares[place] for place in range(len(shares))]

    def _by_key(self, seat: int) -> list[tuple[JointKey, dict[int, Point]]]:
        """Each key, oldest first, with the masks under it by their place in the seat's list."""
        groups: dict[int, tuple[JointKey, dict[int, Point]]] = {}
        for place, (key, mask) in enumerate(self.locks[seat]):
            groups.setdefault(key.number, (key, {}))[1][place] = mask
        return [groups[number] for number in sorted(groups)]


class OpenStep(Struct, frozen=True):
    """The step that ends a round, in which each seat publishes its secret for each of its keys."""

    kind: ClassVar[StepKind] = "open"
    seats: tuple[int, ...]
    keys: Sequence[JointKey]

    def payload(self, context: Context, seed: bytes) -> bytes:
        return group.encode_scalars(key.round.secret(context, seed) for key in self._own(context))

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> dict[int, int]:
        """The seat's secrets, by the number of their key."""
        keys = self._own(context)
        with blaming(context, "false-secret"):
            _, secrets = group.decode(payload, 0, len(keys))
        if [*map(group.times_g, secrets)] != [key.parts[context.seat] for key in keys]:
            raise CheatError(context, "false-secret")
        return {key.number: secret for key, secret in zip(keys, secrets, strict=True)}

    def _own(self, context: Context) -> list[JointKey]:
        return [key for key in self.keys if context.seat in key.parts]
