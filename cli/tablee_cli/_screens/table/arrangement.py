"""The order in which one person holds their cards."""

from collections.abc import Hashable, Iterable, Mapping

from tablee_protocol import Card, Slot

from ...games._wording import in_order


class Arrangement:
    """A hand's order: by suit, by rank, or as its player has put it. It outlasts the screens.

    A player's own order lasts for one deal, and the cards that come later go to its right end.
    ``fresh`` holds the cards that have come since the hand last changed in any other way.
    """

    def __init__(self) -> None:
        self.fresh: set[Slot] = set()
        self._held: Mapping[Slot, Card] = {}
        self._by_rank = False
        self._own: list[Slot] = []
        self._shows_own = False
        self._given: set[Slot] = set()
        self._deal: Hashable = None

    def follow(self, deal: Hashable, faces: Mapping[Slot, Card]) -> None:
        """Take the hand as it is now. ``deal`` changes when the cards are dealt anew."""
        if deal != self._deal:
            self._deal, self._held, self._own, self._shows_own = deal, {}, [], False
        if faces == self._held:
            return
        gone = [slot for slot, card in self._held.items() if faces.get(slot) != card]
        come = [slot for slot, card in faces.items() if self._held.get(slot) != card]
        spared = [slot for slot in self._given if slot in faces]
        successors: dict[Slot, Slot | None] = dict.fromkeys(gone)
        for slot in gone:
            # The seat may have played the twin of the card that the player chose, and a change of
            # seats in mid-round may give the same card another slot.
            for among in (spared if slot not in self._given else [], come):
                if alike := [other for other in among if faces[other] == self._held[slot]]:
                    successors[slot], successors[alike[0]] = alike[0], None
                    among.remove(alike[0])
                    break
        self.fresh, self._held, self._given = set(come if self._held else ()), faces, set()
        if self._own:
            kept = (successors.get(slot, slot) for slot in self._own)
            self._own = [*(slot for slot in kept if slot is not None), *self._sorted(come)]

    def give_up(self, slots: set[Slot]) -> None:
        """Note the cards that the player has chosen to play: theirs are the places to close."""
        self._given = set(slots)

    def _sorted(self, slots: Iterable[Slot]) -> list[Slot]:
        ranking = in_order(self._held.values(), self._by_rank)
        return sorted(slots, key=lambda slot: (ranking.index(self._held[slot]), slot))

    @property
    def order(self) -> list[Slot]:
        """The hand from left to right."""
        return list(self._own) if self._shows_own else self._sorted(self._held)

    def put(self, slot: Slot, place: int) -> None:
        """Move a card to that place, counted from 0, or to the nearest end."""
        order = [other for other in self.order if other != slot]
        order.insert(max(0, place), slot)
        self._own, self._shows_own = order, True

    def sort_otherwise(self) -> None:
        """By suit, by rank, then the player's own order: sorting by mistake loses nothing."""
        if self._shows_own:
            self._shows_own, self._by_rank = False, False
        else:
            self._shows_own = self._by_rank and bool(self._own)
            self._by_rank = not self._by_rank
