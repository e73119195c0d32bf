"""The steps of the dealing: what each seat must publish, and how anyone checks it."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, NewType, Protocol, TypeAlias, TypeVar

from msgspec import Struct

from .._hashing import digest
from . import elgamal, group, shuffle
from .elgamal import Cipher
from .group import Point
from .transcript import Context, Transcript

T = TypeVar("T")
StepKind: TypeAlias = Literal[
    "accept", "commit", "reveal", "shuffle", "share", "move", "open", "blind", "untag"
]
WRONG_SEED = "this is not the seed that the seat has been playing with"

PayloadFault: TypeAlias = Literal[
    "malformed", "false-reveal", "false-shuffle", "false-share", "false-secret"
]
"""Every way in which a payload can fail the checks of the protocol itself."""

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

    def judge(self, context: Context, payload: bytes) -> object:
        """What the payload establishes, leaving all state as it is. Raises CheatError."""


Script: TypeAlias = Generator[Step, dict[Context, Any], T]
"""Yields steps, and is sent what `Step.judge` made of each seat's entry, in seat order."""


class RoundKeys(Struct, frozen=True):
    """The derivation of each seat's secrets for one round.

    ``origin`` is the parent of the round's first step, so no two rounds have the same secrets.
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


class CommitStep(Struct, frozen=True):
    """The step in which each seat commits to its key share and nonce, before it sees any other."""

    kind: ClassVar[StepKind] = "commit"
    seats: tuple[int, ...]
    round: RoundKeys

    def payload(self, context: Context, seed: bytes) -> bytes:
        secret, nonce = self.round.derive(context, seed)
        return self.round.commitment(context, group.times_g(secret), nonce)

    def judge(self, context: Context, payload: bytes) -> bytes:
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

    def judge(self, context: Context, payload: bytes) -> tuple[Point, int]:
        with blaming(context, "false-reveal"):
            key, nonce = elgamal.verify_key(context, payload)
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

    def judge(self, context: Context, payload: bytes) -> list[Cipher]:
        with blaming(context, "false-shuffle"):
            return shuffle.verify(context, self.key, self.deck, payload)


class ShareStep(Struct, frozen=True):
    """The step in which each seat in ``masks`` publishes its share of each of those cards."""

    kind: ClassVar[StepKind] = "share"
    round: RoundKeys
    keys: Mapping[int, Point]
    masks: Mapping[int, Sequence[Point]]

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(self.masks)

    def payload(self, context: Context, seed: bytes) -> bytes:
        secret = self.round.secret(context, seed)
        return elgamal.prove_shares(context, seed, secret, self.masks[context.seat])

    def judge(self, context: Context, payload: bytes) -> list[Point]:
        key, masks = self.keys[context.seat], self.masks[context.seat]
        with blaming(context, "false-share"):
            return elgamal.verify_shares(context, key, masks, payload)


class OpenStep(Struct, frozen=True):
    """The step that ends a round, in which each seat publishes its secret."""

    kind: ClassVar[StepKind] = "open"
    round: RoundKeys
    keys: Mapping[int, Point]

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(self.keys)

    def payload(self, context: Context, seed: bytes) -> bytes:
        return group.encode_scalars([self.round.secret(context, seed)])

    def judge(self, context: Context, payload: bytes) -> int:
        with blaming(context, "false-secret"):
            _, (secret,) = group.decode(payload, 0, 1)
        if group.times_g(secret) != self.keys[context.seat]:
            raise CheatError(context, "false-secret")
        return secret
