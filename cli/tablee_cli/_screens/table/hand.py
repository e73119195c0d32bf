"""What a player has pointed at, raised or begun to choose. It holds slots, which do not move."""

from collections.abc import Sequence

from tablee_protocol import Card, Move, Slot, State, View

from ...games._wording import in_order


class Hand:
    """The player's cards in the order shown, with the pointer, the raised ones and the new ones.

    ``choices`` are the moves that a card or a line could mean, and ``early`` a call made ahead.
    """

    def __init__(self) -> None:
        self.faces: dict[Slot, Card] = {}
        self.order: list[Slot] = []
        self.pointer: Slot | None = None
        self.raised: set[Slot] = set()
        self.fresh: set[Slot] = set()
        self.choices: Sequence[Move] = ()
        self.early: Move | None = None

    def hold(self, view: View[State], by_rank: bool) -> None:
        """Follow the cards. When the pointer's card goes, its neighbour takes the pointer."""
        slots = view.state.hands[view.seat]
        faces = {slot: view.faces[slot] for slot in slots if slot in view.faces}
        place = self.order.index(self.pointer) if self.pointer in self.order else 0
        if faces.keys() != self.faces.keys():
            kept = faces.keys() & self.faces.keys()
            self.fresh = set(faces.keys() - kept) if self.faces else set()
            self.raised &= kept
        cards = in_order(faces.values(), by_rank)
        self.faces, self.order = faces, sorted(faces, key=lambda slot: cards.index(faces[slot]))
        if self.pointer not in faces:
            self.pointer = self.order[min(place, len(faces) - 1)] if faces else None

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
