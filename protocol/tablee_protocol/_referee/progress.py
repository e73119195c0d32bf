"""How far a game has gone: what the referee moves on, and what seats and `verify` read."""

from contextlib import suppress

from .._dealing.dealer import SecretDealer
from .._dealing.steps import Step
from .._dealing.transcript import Context
from .._log.charter import Charter
from .._log.entry import Entry
from .._rules.cards import Card
from .._rules.match import Match
from .chain import Chain
from .script import GameScript


class Progress:
    """A secretly dealt game as it stands: its ``match``, its ``chain`` and its open ``step``.

    ``step`` is None once the game is over or stopped. ``judged`` holds, by seat, what that step
    made of each payload so far. Signatures and the order of entries are the referee's concern.
    """

    def __init__(self, charter: Charter, match: Match) -> None:
        self._game_id = charter.id
        self.match = match
        self.chain = Chain(self._game_id)
        self._script = GameScript(match, self.chain)
        self._steps = self._script.steps(len(charter.players))
        self.step: Step | None = next(self._steps)
        self.judged: dict[int, object] = {}

    @property
    def dealer(self) -> SecretDealer[Card]:
        """The public side of the round's dealing."""
        return self._script.dealer

    @property
    def awaiting(self) -> tuple[int, ...]:
        """The seats that still owe an entry for the open step."""
        owing = self.step.seats if self.step else ()
        return tuple(seat for seat in owing if seat not in self.chain.open)

    def context(self, seat: int) -> Context:
        """The place of that seat's entry for the open step."""
        return Context(self._game_id, self.chain.step, self.chain.head, seat)

    def accept(self, entry: Entry) -> None:
        """Take in an awaited entry. Raises CheatError for a false payload, and changes nothing."""
        assert self.step is not None
        seat = entry.body.seat
        self.judged[seat] = self.step.judge(self.context(seat), entry.body.payload)
        self.chain.open[seat] = entry

    def close_step(self) -> None:
        """Close the step, which has all its entries, and open the next one if there is any.

        The step is closed even if this raises: CheatError when its entries together show a fault,
        or whatever the game's own code raises.
        """
        # Were an exception to leave the old step in place, honest seats would sign for it again.
        self.step = None
        results = {self.context(seat): self.judged[seat] for seat in sorted(self.judged)}
        self.chain.close()
        self.judged = {}
        with suppress(StopIteration):
            self.step = self._steps.send(results)

    def stop(self) -> None:
        """Await nothing more. A round that was scored stands, even before its buy-backs."""
        self.step = None
        self.match.report_round()
