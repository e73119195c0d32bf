"""The totals, round after round. Places are percentages, so the text keeps its size on a phone."""

from collections.abc import Iterator, Sequence
from math import ceil, floor

from .markup import Html, tag
from .rounds import seat_class
from .scores import RoundScore

_MOST_TICKS = 10


def swatch(column: int) -> Html:
    """A sample of a player's line. Dashes tell the lines apart where colours do not."""
    line = tag("line", x1=1, x2=27, y1=5, y2=5)
    return tag(
        f"svg.swatch.series.{seat_class(column)}", line, width=28, height=10, aria_hidden="true"
    )


def _step(span: int, most: int) -> int:
    """The smallest round number that cuts the span into at most so many parts."""
    steps = (base * 10**power for power in range(len(str(span)) + 1) for base in (1, 2, 5))
    return int(next(step for step in steps if span <= step * most))


class Chart:
    """A line for each player's total, with the total to stay under if there is one."""

    def __init__(self, scores: Sequence[RoundScore], target: int | None) -> None:
        self._scores, self._target = scores, target
        tallies = [tally for score in scores for tally in score.tallies.values() if tally]
        reached = [0, *(n for tally in tallies for n in (tally.start, tally.total, tally.settled))]
        lowest, highest = min(reached), max(1, target or 0, *reached)
        self._step = _step(highest - lowest, 6)
        self._bottom = floor(lowest / self._step) * self._step
        self._top = ceil(highest / self._step) * self._step

    def _x(self, number: int) -> str:
        return f"{100 * number / len(self._scores):.2f}%"

    def _y(self, total: int) -> str:
        return f"{100 - 100 * (total - self._bottom) / (self._top - self._bottom):.2f}%"

    def _axes(self) -> Iterator[Html]:
        for total in range(self._bottom, self._top + 1, self._step):
            y = self._y(total)
            yield tag("line.rule", x1=0, x2="100%", y1=y, y2=y)
            yield tag("text", str(total), x=-10, y=y, dy=4, text_anchor="end")
        every = _step(len(self._scores), _MOST_TICKS)
        for number in range(every, len(self._scores) + 1, every):
            yield tag("text", str(number), x=self._x(number), y="100%", dy=22, text_anchor="middle")
        if self._target:
            y = self._y(self._target)
            yield tag("line.target", x1=0, x2="100%", y1=y, y2=y)

    def _series(self, column: int, name: str) -> Iterator[Html]:
        for number, score in enumerate(self._scores, 1):
            if tally := score.tallies.get(column):
                x, y = self._x(number), self._y(tally.total)
                yield tag("line", x1=self._x(number - 1), y1=self._y(tally.start), x2=x, y2=y)
                if tally.settled != tally.total:
                    yield tag("line.comeback", x1=x, y1=y, x2=x, y2=self._y(tally.settled))
                yield tag("circle", tag("title", f"{name} · {tally.total}"), cx=x, cy=y, r=3.5)

    def drawn(self, names: Sequence[str], label: str) -> Html:
        lines = (
            tag(f"g.series.{seat_class(s)}", self._series(s, name)) for s, name in enumerate(names)
        )
        return tag("div.chart", tag("svg", self._axes(), lines, role="img", aria_label=label))
