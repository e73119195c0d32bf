"""Reading the public history of a game that announces its deals."""

from collections.abc import Sequence

from tablee_protocol import Event, RoundDealt


def this_round(history: Sequence[Event]) -> Sequence[Event]:
    """The events from the last deal on."""
    starts = (i for i in reversed(range(len(history))) if isinstance(history[i], RoundDealt))
    return history[next(starts, 0) :]
