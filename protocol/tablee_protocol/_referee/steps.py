"""The two steps that are not part of the dealing: signing the charter, and making a move."""

from functools import cache
from typing import Any, ClassVar, Union

from msgspec import Struct

from .._dealing.dealer import SecretDealer
from .._dealing.group import Point
from .._dealing.names import StepKind
from .._dealing.proofs import CHECKED, Proofs
from .._dealing.steps import CheatError, RuleName, blaming
from .._dealing.transcript import Context
from .._log.codec import decode, encode
from .._rules.cards import Card, Slot
from .._rules.game import State
from .._rules.match import NOT_HELD, judge
from .._rules.needs import Choice, Move


class AcceptStep(Struct, frozen=True):
    """Step 0, in which every seat signs the charter.

    Its parent is the charter's hash, so an entry with an empty payload is enough.
    """

    kind: ClassVar[StepKind] = "accept"
    seats: tuple[int, ...]

    def payload(self, context: Context, seed: bytes) -> bytes:
        return b""

    def judge(self, context: Context, payload: bytes, proofs: Proofs = CHECKED) -> None:
        if payload:
            raise CheatError(context, "malformed")


@cache
def _payload_type(moves: tuple[type[Move], ...]) -> Any:
    any_move: Any = Union[moves]  # noqa: UP007 - built at run time from a tuple
    return tuple[any_move, tuple[Slot, ...], bytes]


class MoveStep(Struct, frozen=True):
    """The step in which seats move.

    A payload is the move, the slots that it shows, and its seat's shares of the hidden ones.
    """

    kind: ClassVar[StepKind] = "move"
    seats: tuple[int, ...]
    moves: tuple[type[Move], ...]
    state: State
    dealer: SecretDealer[Card]

    def payload(self, context: Context, seed: bytes) -> None:
        return None

    def payload_for(self, context: Context, seed: bytes, choice: Choice) -> bytes:
        return encode((choice.move, choice.slots, self.dealer.show(context, seed, choice.slots)))

    def judge(
        self, context: Context, payload: bytes, proofs: Proofs = CHECKED
    ) -> tuple[Choice, dict[Slot, Point]]:
        with blaming(context, "malformed"):
            move, slots, proof = decode(payload, _payload_type(self.moves))
        if not set(slots) <= set(self.state.hands[context.seat]):
            raise CheatError(context, RuleName(NOT_HELD.rule))
        shares = self.dealer.judge_shown(context, slots, proof, proofs)
        shown = {slot: self.dealer.read(slot, share) for slot, share in shares.items()}
        choice = Choice(context.seat, move, slots)
        if refusal := judge(self.state, choice, self.dealer.faces | shown):
            raise CheatError(context, RuleName(refusal.rule))
        return choice, shares
