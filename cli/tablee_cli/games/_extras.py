"""What Tablée's own games add to the table and the score sheet. By default, nothing."""

from collections.abc import Iterator, Sequence
from typing import Generic, Literal, NamedTuple, TypeAlias

from tablee_node.character_policy import Traits
from tablee_protocol import Card, Event, Rules, Scored

from ._gestures import Demand, Gesture
from ._presenter import S
from ._wording import Wording

Moment: TypeAlias = Literal[
    "hello", "attack", "revenge", "hit", "catch", "caught", "meld", "joker", "bust", "out", "win"
]
"""What a character may have a remark for."""


class Feat(NamedTuple):
    """Something to tell at the end of a game, if no other of its ``key`` is greater in ``size``.

    The key is that of its text. A player's feats are summed if the kind ``adds_up``.
    """

    key: str
    seat: int
    size: int
    cards: str = ""
    adds_up: bool = False


class Extras(Generic[S]):
    """The notes, columns and remarks that only some games have."""

    def effects(self, words: Wording, before: S, after: S) -> list[str]:
        """What changed at the table that no event tells."""
        return []

    def gestures(
        self, words: Wording, state: S, events: Sequence[Event], index: int, gesture: Gesture
    ) -> Sequence[Gesture]:
        """``events[index]`` on the felt. ``gesture`` has its brief, and any card that it names.

        ``state`` is the one after all these events.
        """
        return [gesture]

    def demand(self, words: Wording, state: S) -> Demand | None:
        """What must be played, if it has a sign. Otherwise the board's words for it are shown."""
        return None

    def feats(self, words: Wording, event: Event) -> Iterator[Feat]:
        """What is remarkable in an event."""
        yield from ()

    def hand_note(self, words: Wording, hand: Sequence[Card]) -> str:
        """A note beside the hand."""
        return ""

    def why_stopped(self, words: Wording, state: S, scored: Scored) -> str:
        """The score sheet's headline, if the state tells more than the score does."""
        return ""

    def limit(self, rules: Rules) -> int | None:
        """The total that a player must stay under."""
        return None

    def counters(self, words: Wording, state: S) -> tuple[str, Sequence[int]] | None:
        """One more column for the score sheet: its heading, and a number for each seat."""
        return None

    def moments(
        self, history: Sequence[Event], index: int, traits: Sequence[Traits]
    ) -> Iterator[tuple[int, Moment]]:
        """Who has something to say about ``history[index]``. ``traits`` are by seat."""
        yield from ()
