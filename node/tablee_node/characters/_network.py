"""The small neural networks that score an expert's moves. scripts/tuning writes their weights.

The sums are in fixed point, so that they are the same on every machine. All those of a layer sit
side by side in one long integer, which makes an input cost one multiplication instead of dozens.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import mul
from pathlib import Path
from struct import Struct
from typing import NamedTuple

import msgspec

_ONE = 10_000  # The weights have four decimals.
_ZERO = 1 << 63  # A sum starts in the middle of its 64 bits, and never borrows from the next.


class _StoredLayer(msgspec.Struct):
    """A layer as the JSON file has it: a row of weights, and a bias, for each output."""

    weights: list[list[float]]
    biases: list[float]


class _Layer(NamedTuple):
    """A layer, packed: ``columns`` holds each input's weights, and ``sums`` unpacks the total."""

    columns: list[int]
    biases: int
    sums: Struct


class Network:
    """A network whose weights are in the JSON file at ``path``, which is read at the first use."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def score(self, features: Sequence[float]) -> float:
        """How good a move is. Only the differences within one decision have a meaning."""
        values = [round(feature * _ONE) for feature in features]
        for layer in self._layers:
            if len(values) != len(layer.columns):
                raise ValueError(f"{self.path} was tuned for other features; see scripts/tuning")
            total: int = sum(map(mul, layer.columns, values), layer.biases)
            sums: tuple[int, ...] = layer.sums.unpack(total.to_bytes(layer.sums.size, "little"))
            values = [(value - _ZERO) // _ONE if value > _ZERO else 0 for value in sums]
        return (sums[0] - _ZERO) / _ONE**2

    @cached_property
    def _layers(self) -> list[_Layer]:
        return list(
            map(_layer, msgspec.json.decode(self.path.read_bytes(), type=list[_StoredLayer]))
        )


def _layer(stored: _StoredLayer) -> _Layer:
    columns = zip(*stored.weights, strict=True)
    return _Layer(
        [_packed(round(weight * _ONE) for weight in column) for column in columns],
        _packed(_ZERO + round(bias * _ONE**2) for bias in stored.biases),
        Struct(f"<{len(stored.biases)}Q"),
    )


def _packed(numbers: Iterable[int]) -> int:
    return sum(number << 64 * place for place, number in enumerate(numbers))
