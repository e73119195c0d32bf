"""How the round under way was dealt and played, which a view carries for sampling its deal."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from msgspec import Struct

from .cards import Card, Faces, Slot
from .game import State
from .needs import Answer, Choice, Chosen, Deal, NewRound, Shuffle, Shuffled

Answered: TypeAlias = tuple[State, Answer]
"""A state, and the answer that its need got."""


class Trail(Struct, frozen=True):
    """What every seat knows of a round that has not been opened. It holds nothing hidden.

    ``answered`` goes from the round's start, and is empty between rounds. ``faces`` are those that
    everyone has seen.
    """

    answered: tuple[Answered, ...]
    faces: Faces
    next_slot: Slot

    @property
    def seats(self) -> tuple[int, ...]:
        """Those who take part in the round."""
        first = self.answered[0][0].need if self.answered else None
        return first.seats if isinstance(first, NewRound) else ()

    def shuffles(self) -> Iterator[tuple[tuple[Card, ...], tuple[Slot, ...]]]:
        """The cards that went into each shuffle, and the slots that came out."""
        for state, answer in self.answered:
            if type(answer) is Shuffled and type(state.need) is Shuffle:
                yield state.need.cards, answer.slots

    def dealt(self) -> Iterator[tuple[Slot, int | None]]:
        """Each slot that was dealt, with its seat; None if it was shown to all."""
        for state, _ in self.answered:
            if type(deal := state.need) is Deal:
                yield from ((slot, seat) for seat, slots in deal.give for slot in slots)
                yield from ((slot, None) for slot in deal.show)

    def moves(self) -> Iterator[tuple[State, Choice]]:
        """Each move that was made, with the state before it."""
        for state, answer in self.answered:
            if type(answer) is Chosen:
                yield from ((state, choice) for choice in answer.choices)


class SeenFaces(dict[Slot, Card]):
    """A view's faces, with its ``trail``.

    The trail is not a field of the view, so that programs which print, compare or encode views
    never meet it. A copy or a pickle of the view keeps it.

    Every move makes a view and few are sampled, so only a ``mark`` is kept: the round's answers,
    which only grow; how many there were; how many of these faces, from the first, are public; and
    the next slot.
    """

    __slots__ = ("mark",)
    mark: tuple[Sequence[Answered], int, int, Slot]

    @property
    def trail(self) -> Trail:
        answered, count, public, next_slot = self.mark
        return Trail(tuple(answered[:count]), dict(islice(self.items(), public)), next_slot)


def after_cut(answered: Iterable[Answered], replaced: Collection[Slot]) -> Iterator[Answered]:
    """Leave out the moves that were made with a replaced card in hand: it is no longer there."""
    for state, answer in answered:
        if type(answer) is Chosen:
            gone = [any(slot in replaced for slot in hand) for hand in state.hands]
            answer = Chosen(tuple(choice for choice in answer.choices if not gone[choice.seat]))
        yield state, answer
