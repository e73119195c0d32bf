"""Guessing the hidden cards of a round, so that they agree with all that one seat has seen."""

from collections import Counter, defaultdict
from random import Random

from .cards import Card, Faces, Slot
from .game import State
from .needs import Choice
from .trail import Trail

_TRIES = 50


def sample_deal(trail: Trail, known: Faces, rng: Random) -> dict[Slot, Card]:
    """A face for every slot of the round, under which the opening would find every move legal.

    Each shuffle's slots get the cards that went into it. Raises ValueError if it finds no way.
    """
    moves_with: dict[Slot, list[tuple[State, Choice]]] = defaultdict(list)
    for state, choice in trail.moves():
        # A move that the known faces already convict says nothing true about the others.
        if _is_legal(state, choice, known):
            for slot in state.hands[choice.seat]:
                moves_with[slot].append((state, choice))
    for _ in range(_TRIES):
        if (faces := _Guess(trail, known, moves_with, rng).complete()) is not None:
            return faces
    raise ValueError("no deal was found under which every move of this round is legal")


def _is_legal(state: State, choice: Choice, faces: Faces) -> bool:
    hand = list(map(faces.get, state.hands[choice.seat]))
    return state.check(choice.seat, choice.move, hand) is None


class _Guess:
    """One try at matching the unseen cards to the hidden slots.

    A game's `check` refuses only what the faces that it is given prove, so slots can be filled one
    at a time. Where a move rules cards out one by one, as with following suit, the first try finds
    a deal if there is any. Only a rule about several hidden cards together can need another.
    """

    def __init__(
        self,
        trail: Trail,
        known: Faces,
        moves_with: dict[Slot, list[tuple[State, Choice]]],
        rng: Random,
    ) -> None:
        self._faces, self._moves_with, self._rng = dict(known), moves_with, rng
        # By hidden slot: the cards of its shuffle that are still free, and that shuffle's slots.
        self._free: dict[Slot, list[Card]] = {}
        self._rivals: dict[Slot, list[Slot]] = {}
        for cards, slots in trail.shuffles():
            hidden = [slot for slot in slots if slot not in known]
            seen = Counter(known[slot] for slot in slots if slot in known)
            free = list((Counter(cards) - seen).elements())
            for slot in hidden:
                self._free[slot], self._rivals[slot] = free, hidden

    def complete(self) -> dict[Slot, Card] | None:
        slots = list(self._free)
        self._rng.shuffle(slots)
        # The slots that most is known about choose first, or the others would skew their odds.
        slots.sort(key=lambda slot: -len(self._moves_with[slot]))
        return self._faces if all(self._fill(slot, set()) for slot in slots) else None

    def _fill(self, slot: Slot, moved: set[Slot]) -> bool:
        """Give the slot a free card, or else the card of a rival that can be given another."""
        free = self._free[slot]
        for tried in range(len(free)):
            pick = self._rng.randrange(len(free) - tried)
            if self._takes(slot, free[pick]):
                del free[pick]
                return True
            free.append(free.pop(pick))
        moved.add(slot)
        for rival in self._rng.sample(self._rivals[slot], len(self._rivals[slot])):
            if rival in self._faces and rival not in moved:
                card = self._faces.pop(rival)
                if self._takes(slot, card):
                    if self._fill(rival, moved):
                        return True
                    del self._faces[slot]
                self._faces[rival] = card
        return False

    def _takes(self, slot: Slot, card: Card) -> bool:
        """Put the card in the slot, unless a move that was made with it in hand forbids that."""
        self._faces[slot] = card
        if all(_is_legal(state, choice, self._faces) for state, choice in self._moves_with[slot]):
            return True
        del self._faces[slot]
        return False
