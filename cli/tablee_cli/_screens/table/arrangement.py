"""The order in which one person holds their cards."""

from collections.abc import Hashable, Mapping

from tablee_protocol import Card, Slot

from ...games._wording import in_order


class Arrangement:
    """A hand's order: by suit, by rank, or as its player has put it. It outlasts the screens.

    A player's own order lasts for one deal, and the cards that come later go to its right end.
    """

    def __init__(self) -> None:
        self._by_rank = False
        self._own: list[tuple[Slot, Card]] = []
        self._shows_own = False
        self._deal: Hashable = None

    def order(self, deal: Hashable, faces: Mapping[Slot, Card]) -> list[Slot]:
        """The slots of a hand, from left to right. ``deal`` changes when cards are dealt anew."""
        if deal != self._deal:
            self._deal, self._own, self._shows_own = deal, [], False
        ranking = in_order(faces.values(), self._by_rank)
        ordered = sorted(faces, key=lambda slot: (ranking.index(faces[slot]), slot))
        if not self._shows_own:
            return ordered
        others = [slot for slot in ordered if (slot, faces[slot]) not in self._own]
        placed = []
        for slot, card in self._own:
            if faces.get(slot) == card:
                placed.append(slot)
            elif alike := [other for other in others if faces[other] == card]:
                # A change of seats in mid-round may give the same card another slot.
                placed.append(alike[0])
                others.remove(alike[0])
        self.keep([*placed, *others], faces)
        return [*placed, *others]

    def keep(self, order: list[Slot], faces: Mapping[Slot, Card]) -> None:
        """Hold the cards in this order from now on."""
        self._own, self._shows_own = [(slot, faces[slot]) for slot in order], True

    def sort_otherwise(self) -> None:
        """By suit, by rank, then the player's own order: sorting by mistake loses nothing."""
        if self._shows_own:
            self._shows_own, self._by_rank = False, False
        else:
            self._shows_own = self._by_rank and bool(self._own)
            self._by_rank = not self._by_rank
