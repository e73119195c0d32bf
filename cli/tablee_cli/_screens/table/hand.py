"""What a player has pointed at, raised or begun to choose. It holds slots, which do not move."""

from collections.abc import Hashable, Sequence

from tablee_protocol import Card, Move, Slot, State, View

from .arrangement import Arrangement


class Hand:
    """The player's cards in the order shown, with the pointer, the raised ones and the new ones.

    ``choices`` are the moves that a card or a line could mean, and ``early`` a call made ahead.
    """

    def __init__(self) -> None:
        self._arrangement = Arrangement()
        self.faces: dict[Slot, Card] = {}
        self.order: list[Slot] = []
        self.pointer: Slot | None = None
        self.raised: set[Slot] = set()
        self.choices: Sequence[Move] = ()
        self.early: Move | None = None

    @property
    def fresh(self) -> set[Slot]:
        return self._arrangement.fresh

    def hold(self, view: View[State], arrangement: Arrangement, deal: Hashable) -> None:
        """Follow the cards. When the pointer's card goes, its neighbour takes the pointer."""
        slots = view.state.hands[view.seat]
        faces = {slot: view.faces[slot] for slot in slots if slot in view.faces}
        place = self.order.index(self.pointer) if self.pointer in self.order else 0
        arrangement.follow(deal, faces)
        self._arrangement, self.faces, self.order = arrangement, faces, arrangement.order
        self.raised &= faces.keys()
        if self.pointer not in faces:
            self.pointer = self.order[min(place, len(faces) - 1)] if faces else None

    def sort_otherwise(self) -> None:
        self._arrangement.sort_otherwise()
        self.order = self._arrangement.order

    def put(self, slot: Slot, place: int) -> None:
        """Move a card to that place, counted from 0. The pointer goes with it."""
        if slot in self.faces:
            self._arrangement.put(slot, place)
            self.order, self.pointer = self._arrangement.order, slot

    def shift(self, by: int) -> None:
        """Move the pointed card. From one end it goes round to the other, as the pointer does."""
        if self.pointer is not None:
            self.put(self.pointer, (self.order.index(self.pointer) + by) % len(self.order))

    def give_up(self, cards: Sequence[Card]) -> None:
        """These cards are being played: lower the hand."""
        self._arrangement.give_up(self.slots_of(cards))
        self.raised = set()

    def slots_of(self, cards: Sequence[Card]) -> set[Slot]:
        """One slot for each of these cards. Of twins, it is the raised or the pointed one."""
        likely = sorted(self.order, key=lambda s: (s not in self.raised, s != self.pointer))
        slots: set[Slot] = set()
        for card in cards:
            slots.update([s for s in likely if self.faces[s] == card and s not in slots][:1])
        return slots

    def step(self, by: int) -> None:
        if self.pointer is not None:
            self.pointer = self.order[(self.order.index(self.pointer) + by) % len(self.order)]

    def point_at(self, cards: Sequence[Card]) -> None:
        """Rest on one of these cards: the one just drawn, or else the nearest."""
        if self.pointer is None:
            return
        here = self.order.index(self.pointer)
        slots = [slot for slot in self.order if self.faces[slot] in cards]
        self.pointer = min(
            slots,
            key=lambda slot: (slot not in self.fresh, abs(self.order.index(slot) - here)),
            default=self.pointer,
        )

    def toggle(self) -> None:
        if self.pointer is not None:
            self.raised ^= {self.pointer}

    def cards(self, slots: set[Slot] | None = None) -> list[Card]:
        return [self.faces[slot] for slot in self.order if slots is None or slot in slots]
