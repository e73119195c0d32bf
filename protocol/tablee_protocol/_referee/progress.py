"""How far a game has gone: what the referee moves on, and what seats and `verify` read."""

from contextlib import suppress
from typing import NamedTuple

from .._dealing.dealer import SecretDealer
from .._dealing.proofs import CHECKED, VOUCHED
from .._dealing.steps import Script, Step
from .._dealing.transcript import Context
from .._log.charter import Charter, Charter2, Player
from .._log.entry import Entry
from .._rules.cards import Card
from .._rules.match import Match
from .chain import Chain
from .script import GameScript
from .seating import Plan, Reseated, Seating, plan


class Sitters(NamedTuple):
    """Who sits at the table from ``first_step`` on, and the ``id`` that their entries name."""

    id: bytes
    first_step: int
    players: tuple[Player, ...]
    signers: tuple[int, ...]


class Progress:
    """A secretly dealt game as it stands: its ``match``, its ``chain`` and its open ``step``.

    ``step`` is None once the game is over or stopped. ``judged`` holds, by seat, what that step
    made of each payload so far. Signatures and the order of entries are the referee's concern.

    ``sitters`` has an item for the charter and one for each seating, and ``changes`` an event for
    each seating that changed something. ``scored`` is the hash of the last scored opening.
    An `Agreement` sets ``guarded`` on its own referee, and ``held`` while it waits for a
    certificate.

    ``proofs`` checks the proofs of every entry but those whose identities are ``vouched``. Only two
    things put one there: a `Seat` that has just made it, and `recall`. Only `recall` fills
    ``authentic``, which has, by their bytes, the entries whose signatures need no second check.
    """

    def __init__(self, charter: Charter, match: Match) -> None:
        self._game_id, self._rules = charter.id, charter.rules
        self.has_seatings = isinstance(charter, Charter2)
        self.match = match
        self.chain = Chain(self._game_id)
        everyone = tuple(range(len(charter.players)))
        self.sitters: tuple[Sitters, ...] = (Sitters(self._game_id, 0, charter.players, everyone),)
        self.changes: tuple[Reseated, ...] = ()
        self.scored: bytes | None = None
        self.guarded = self.held = False
        self.proofs = CHECKED
        self.vouched: set[bytes] = set()
        self.authentic: dict[bytes, Entry] = {}
        self._script = GameScript(match, self.chain, twins_apart=self.has_seatings)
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
        """The place of that seat's entry for the open step.

        It names the game, not the seating: a round's secrets must outlast a seating that changes
        nothing, and the parent already binds every seating before it.
        """
        return Context(self._game_id, self.chain.step, self.chain.head, seat)

    def accept(self, entry: Entry) -> None:
        """Take in an awaited entry. Raises CheatError for a false payload, and changes nothing."""
        assert self.step is not None
        seat = entry.body.seat
        proofs = VOUCHED if entry.identity in self.vouched else self.proofs
        self.judged[seat] = self.step.judge(self.context(seat), entry.body.payload, proofs)
        self.chain.open[seat] = entry
        self.vouched.discard(entry.identity)
        self.authentic.pop(entry.data, None)

    def close_step(self) -> None:
        """Close the step, which has all its entries, and open the next one if there is any.

        The step is closed even if this raises: CheatError when its entries together show a fault,
        or whatever the game's own code raises.
        """
        # Were an exception to leave the old step in place, honest seats would sign for it again.
        self.step = None
        results = {self.context(seat): self.judged[seat] for seat in sorted(self.judged)}
        self.chain.close()
        self.judged, rounds = {}, self.match.rounds
        with suppress(StopIteration):
            self.step = self._steps.send(results)
        if self.match.rounds > rounds:
            self.scored = self.chain.head

    @property
    def can_cut(self) -> bool:
        return self.has_seatings and bool(self.step and self._script.cut_for(()))

    def plan(self, seating: Seating) -> Plan:
        """What a seating at this head would do. Raises ProposalError."""
        return plan(seating, self.sitters[-1].players, self.match, self._rules, self._script)

    def reseat(self, plan: Plan) -> None:
        """Carry out a certified seating. The open step is asked again, is void, or awaits a cut."""
        seating, change = plan.seating, plan.change
        self.chain.close_with_seating(seating.id)
        self.judged = {}
        self.sitters += (Sitters(seating.id, self.chain.step, seating.players, plan.signers),)
        if change is None:
            return
        for seat in change.newcomers:
            self.dealer.vacate(seat)
        # The next key's origin is the seating's id, so none of its secrets was ever used.
        if plan.fresh_state:
            self.match.start_afresh(plan.fresh_state)
            self._script = GameScript(self.match, self.chain, twins_apart=True)
            self._go_on_with(self._script.rounds())
        elif change.cut:
            self._go_on_with(self._script.cut(change.newcomers, (p.key for p in change.left)))
        self.changes += (change,)
        self.match.announce(change)

    def _go_on_with(self, steps: Script[None]) -> None:
        self._steps, self.step = steps, next(steps, None)

    def stop(self) -> None:
        """Await nothing more. A round that was scored stands, even before its buy-backs."""
        self.step = None
        self.match.report_round()
