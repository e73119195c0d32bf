"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from typing import Self

from .output import is_terminal, page_width

_PATIENCE = 0.3
_REFRESH = 0.1
_CELLS = 30


class ProgressBar:
    """A bar that is shown on a terminal only, and wiped when the ``with`` block ends."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, total
        self._wanted = total > 0 and is_terminal(sys.stderr)
        self._due = time.monotonic() + _PATIENCE
        self._drawn = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw(" " * self._drawn + "\r")

    def update(self, done: int) -> None:
        if not self._wanted or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REFRESH
        share = min(done / self._total, 1)
        cells = max(5, min(_CELLS, page_width() - len(self._label) - 6))
        full = round(share * cells)
        line = f"{self._label} {'█' * full}{'░' * (cells - full)} {share:4.0%}"
        self._drawn = len(line)
        self._draw(line)

    def _draw(self, line: str) -> None:
        print("\r" + line, end="", file=sys.stderr, flush=True)
