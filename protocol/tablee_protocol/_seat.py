"""One seat's secrets and hand: it produces what it owes, and a view for its player."""

from ._dealing.dealer import SecretDealer
from ._dealing.proofs import VOUCHED
from ._dealing.steps import CheatError, JointKey
from ._log.entry import MAX_ENTRY, Body, Entry, sign
from ._log.keys import SigningKey
from ._referee.referee import Referee, progress_of
from ._referee.steps import MoveStep
from ._rules.cards import Card, Slot
from ._rules.game import Refusal, State
from ._rules.match import NOT_YOUR_TURN, IllegalMoveError
from ._rules.needs import Move
from ._rules.view import View

_NO_SEAT = "that key has no seat in this game"


class Seat:
    """The seat that ``key`` holds in the referee's game. Seats on one node may share a referee.

    ``seed`` is 32 secret random bytes, from which all of the seat's cryptographic secrets derive;
    with the key and the log, it restores the seat. Store each entry that a seat returns before
    you send it, and give it to every referee, its own included. Entries made from another seed than
    the one that it has played with would convict it, so it raises ValueError instead.

    A seat follows its key through the referee's seatings. In format 2 it never signs step 0: only
    an `Agreement` does, and the seat signs nothing while that is held.
    """

    def __init__(self, referee: Referee, key: SigningKey, seed: bytes) -> None:
        self._progress, self._key, self._seed = progress_of(referee), key, seed
        if self._place() is None:
            raise ValueError(_NO_SEAT)
        if len(seed) != 32:
            raise ValueError("a seed is 32 random bytes")
        self._faces: dict[Slot, Card] = {}
        self._last_key: JointKey | None = None
        self._signed_step = -1

    @property
    def number(self) -> int:
        """Its place among the present players. Raises ValueError once its key has no seat."""
        if (place := self._place()) is None:
            raise ValueError(_NO_SEAT)
        return place

    def view(self) -> View[State]:
        """All that this seat may know now."""
        asked = isinstance(self._progress.step, MoveStep) and self._owes()
        return self._progress.match.view(self.number, self._own_faces(), asked)

    def owed(self) -> bytes | None:
        """The entry that the dealing needs from this seat now, if any. It is returned once."""
        step = self._progress.step
        if step is None or not self._owes():
            return None
        self._current_dealer()
        payload = step.payload(self._progress.context(self.number), self._seed)
        return None if payload is None else self._sign(payload)

    def play(self, move: Move) -> bytes:
        """The entry for a move. Raises IllegalMoveError, and signs nothing, if it is refused."""
        step = self._progress.step
        if not isinstance(step, MoveStep) or not self._owes():
            raise IllegalMoveError(NOT_YOUR_TURN)
        context = self._progress.context(self.number)
        choice = self._progress.match.choice(self.number, move, self.view().faces)
        payload = step.payload_for(context, self._seed, choice)
        try:
            # A move that is legal but ill-typed (1 for True) would convict the seat that signs it.
            step.judge(context, payload, VOUCHED)
        except CheatError as error:
            raise IllegalMoveError(Refusal(error.reason)) from None
        return self._sign(payload)

    def _place(self) -> int | None:
        keys = [player.key for player in self._progress.sitters[-1].players]
        return keys.index(self._key.public) if self._key.public in keys else None

    def _owes(self) -> bool:
        progress = self._progress
        if progress.held or (progress.has_seatings and progress.chain.step == 0):
            return False
        return self._place() in progress.awaiting and self._signed_step < progress.chain.step

    def _sign(self, payload: bytes) -> bytes:
        place, under = self._progress.context(self.number), self._progress.sitters[-1].id
        entry = sign(self._key, Body(under, place.step, place.parent, place.seat, payload))
        if len(entry) > MAX_ENTRY:
            raise RuntimeError("the game asks for a shuffle or a move that is too large for a log")
        self._signed_step = place.step
        self._vouch_for(entry)
        return entry

    def _vouch_for(self, entry: bytes) -> None:
        """Its own referee need not check the proofs that it has just made. Every other does."""
        self._progress.vouched.add(Entry.read(entry).identity)

    def _current_dealer(self) -> SecretDealer[Card]:
        """The round's dealer. At each new key, check the seed and forget the faces read so far."""
        dealer = self._progress.dealer
        if dealer.keys and dealer.keys[-1] is not self._last_key:
            dealer.check_seed(self._progress.context(self.number), self._seed)
            self._last_key, self._faces = dealer.keys[-1], {}
        return dealer

    def _own_faces(self) -> dict[Slot, Card]:
        dealer, context = self._current_dealer(), self._progress.context(self.number)
        held = dealer.held_by(context.seat)
        for slot in held:
            if slot not in self._faces:
                self._faces[slot] = dealer.peek(context, self._seed, slot)
        return {slot: self._faces[slot] for slot in held}
