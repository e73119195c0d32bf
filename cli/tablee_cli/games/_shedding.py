"""What shedding games share: a round goes to whoever empties their hand, and points are bad."""

from collections.abc import Iterator, Sequence

from tablee_node.character_policy import Traits
from tablee_protocol import Event, Rules, Scored

from ._extras import Extras, Feat, Moment
from ._presenter import Presenter, S
from ._wording import Wording


class SheddingPresenter(Presenter[S]):
    """The presenter of a game in which the lowest total wins."""

    best = "lowest"

    def round_result(self, words: Wording, scored: Scored) -> str:
        if () in scored.hands:
            return words.says("tablee.shedding.went_out", scored.hands.index(()))
        return words.text("tablee.shedding.all_count")


class SheddingExtras(Extras[S]):
    """The extras of a game whose option ``target`` is the total to stay under."""

    def limit(self, rules: Rules) -> int:
        return int(rules["target"])

    def feats(self, words: Wording, event: Event) -> Iterator[Feat]:
        if isinstance(event, Scored) and () in event.hands:
            yield Feat("tablee.feat.rounds", event.hands.index(()), 1, adds_up=True)

    def moments(
        self, history: Sequence[Event], index: int, traits: Sequence[Traits]
    ) -> Iterator[tuple[int, Moment]]:
        if isinstance(event := history[index], Scored):
            yield from ((seat, "out") for seat, points in enumerate(event.points) if points == 0)
