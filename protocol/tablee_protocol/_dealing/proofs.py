"""How a step gets at what a proof establishes. Unless it is told otherwise, it checks the proof."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeAlias

from . import elgamal, shuffle
from .elgamal import Cipher
from .group import Point
from .transcript import Context

_Claim: TypeAlias = tuple[Context, Point, tuple[Cipher, ...], bytes]
"""All on which the check of a shuffle depends: its place, key, incoming deck and payload."""


class Proofs:
    """Checks each proof as it comes. Every method raises ValueError for a false one."""

    def key(self, context: Context, data: bytes) -> tuple[Point, int]:
        return elgamal.verify_key(context, data)

    def shares(
        self, context: Context, key: Point, masks: Sequence[Point], data: bytes
    ) -> list[Point]:
        return elgamal.verify_shares(context, key, masks, data)

    def deck(
        self, context: Context, key: Point, deck: Sequence[Cipher], data: bytes
    ) -> Sequence[Cipher]:
        return shuffle.verify(context, key, deck, data)


class _UnreadDeck(Sequence[Cipher]):
    """The deck of a sound shuffle. Reading points is slow, and only the last deck is dealt."""

    def __init__(self, size: int, data: bytes) -> None:
        self._size, self._data = size, data

    @cached_property
    def _cards(self) -> list[Cipher]:
        return shuffle.read(self._size, self._data).out

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, place: Any) -> Any:
        return self._cards[place]


class _VouchedProofs(Proofs):
    """Only reads proofs: those that this process made, or that its seat has already signed for."""

    def key(self, context: Context, data: bytes) -> tuple[Point, int]:
        return elgamal.read_key(data)[:2]

    def shares(
        self, context: Context, key: Point, masks: Sequence[Point], data: bytes
    ) -> list[Point]:
        return elgamal.read_shares(len(masks), data)[0]

    def deck(
        self, context: Context, key: Point, deck: Sequence[Cipher], data: bytes
    ) -> Sequence[Cipher]:
        return _UnreadDeck(len(deck), data)


CHECKED, VOUCHED = Proofs(), _VouchedProofs()


class FoldedProofs(Proofs):
    """For a whole log, where a deck's shuffles can be checked together before the first is judged.

    Any shuffle that is not, byte for byte, one of a fold that held is checked on its own.
    """

    def __init__(self) -> None:
        self._proved: dict[_Claim, list[Cipher]] = {}

    def fold(self, key: Point, deck: Sequence[Cipher], payloads: Mapping[Context, bytes]) -> None:
        """Check shuffles of that deck, each of which takes what the one before gave."""
        self._proved = {}
        with suppress(ValueError):
            decks = shuffle.verify_together(key, deck, list(payloads.items()))
            for (context, data), out in zip(payloads.items(), decks, strict=True):
                self._proved[context, key, tuple(deck), data] = out
                deck = out

    def deck(
        self, context: Context, key: Point, deck: Sequence[Cipher], data: bytes
    ) -> Sequence[Cipher]:
        proved = self._proved.get((context, key, tuple(deck), data))
        return proved or super().deck(context, key, deck, data)
