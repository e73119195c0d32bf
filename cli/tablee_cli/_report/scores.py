"""What each round of the report did to the totals of those who played it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from msgspec import Struct

from tablee_protocol import Charter, Event, Faces, Reseated, Round, Scored

from .._files.logs import events_in
from .._wording.lineup import Lineup


class RoundTotals(Struct, frozen=True):
    """One player's round: their total at the deal, as it was counted, and after any buy-back.

    ``points`` is None in a game that tells no score.
    """

    start: int
    points: int | None
    total: int
    settled: int


class RoundScore(Struct, frozen=True):
    """A round's events, the lineup before the first of them, and its score if it has one.

    ``tallies`` go by column. They have None for a seat that was out, and nothing for someone who
    had no seat.
    """

    opened: Round
    events: tuple[Event, ...]
    lineup: Lineup
    scored: Scored | None
    tallies: Mapping[int, RoundTotals | None]

    def faces_at(self, place: int) -> Faces:
        """The faces as they were at ``events[place]``, less those that a cut took away unseen."""
        ends = [*accumulate(len(frame.events) for frame in self.opened.frames)]
        return self.opened.faces_at(min(bisect_right(ends, place), len(ends) - 1))

    def lineup_at(self, event: Event) -> Lineup:
        return self.lineup.after(self.events[: self.events.index(event)])


def round_scores(charter: Charter, rounds: Iterable[Round]) -> Iterator[RoundScore]:
    lineup = Lineup.of(charter.players)
    start = charter.continues.totals if charter.continues else (0,) * len(charter.players)
    for opened in rounds:
        events = events_in(opened.frames)
        scored = next((event for event in events if isinstance(event, Scored)), None)
        play = events[: events.index(scored)] if scored else events
        start = next((e.totals for e in reversed(play) if isinstance(e, Reseated)), start)
        playing, after = lineup.after(play), lineup.after(events)
        end = opened.frames[-1].state.totals
        settled = after.by_column(end)  # A buy-back by their successor is not a leaver's.
        tallies: dict[int, RoundTotals | None] = dict.fromkeys(playing.columns)
        for seat, column in enumerate(playing.columns):
            if (total := scored.totals[seat] if scored else end[seat]) is not None:
                points = (scored.points[seat] or 0) if scored else None
                tallies[column] = RoundTotals(
                    start[seat], points, total, settled.get(column, total)
                )
        yield RoundScore(opened, events, lineup, scored, tallies)
        lineup, start = after, end
