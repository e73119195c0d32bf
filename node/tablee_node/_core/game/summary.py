"""The parts of a `Table` snapshot that tell how far the game is, and who is missing from it."""

from collections.abc import Collection

from tablee_protocol import State, StepKind

from ...intents import Address
from ...snapshots import Absence, Activity, Progress
from ..context import NodeContext
from ..environment import Environment
from ..links.addresses import AddressBook
from ..timings import SEAT_SILENCE
from .ledger import Ledger
from .remote_players import RemotePlayers
from .rounds import AFTER_SHEET

_ACTIVITIES: dict[StepKind | None, Activity] = {
    "accept": "shuffling",
    "commit": "shuffling",
    "reveal": "shuffling",
    "shuffle": "shuffling",
    "blind": "shuffling",
    "untag": "shuffling",
    "share": "dealing",
    "move": "moving",
    "open": "opening",
    None: "over",
}


def progress_in(ledger: Ledger) -> Progress:
    referee = ledger.referee
    activity = _ACTIVITIES[referee.step_kind]
    if ledger.rounds.sheet:
        activity = "reading-scores" if referee.step_kind in AFTER_SHEET else "shuffling"
    return Progress(
        head=referee.head,
        step=referee.step,
        rounds=referee.rounds,
        activity=activity,
        awaiting=referee.awaiting,
        winners=referee.winners,
        conviction=referee.conviction,
        culprit=referee.culprit_key,
    )


def absences(
    ledger: Ledger, others: RemotePlayers, book: AddressBook, environment: Environment
) -> dict[int, Absence]:
    """The seats that are not heard. Until the game ends, those that were free to go are omitted."""
    referee, needed = ledger.referee, others.needed()
    people = {
        seat: _absence(seat, at, others, book, environment)
        for seat, at in others.shown_absent().items()
    }
    return {
        seat: people[others.runner(seat)]
        for seat in range(len(referee.players))
        if others.runner(seat) in people
        and (ledger.ended or seat in needed or referee.state.standing(seat))
    }


def _absence(
    seat: int, since: float, others: RemotePlayers, book: AddressBook, environment: Environment
) -> Absence:
    if others.keys[seat] in others.gone_on:
        return Absence(since, "gone-on")
    if book.runs_other_version(others.keys[seat]):
        return Absence(since, "other-version")
    said = others.statuses().get(seat)
    if said and said.leaving:
        return Absence(since, "quit")
    elsewhere = any(not address.is_local for address in book.of(others.keys[seat]))
    return Absence(since, "offline" if elsewhere and environment.offline else "silent")


def holding_up(absent: Collection[int], others: RemotePlayers, state: State) -> tuple[int, ...]:
    """The absent people who hold, or whose characters hold, a seat that is still in play."""
    runners = {others.runner(seat) for seat in absent if state.standing(seat)}
    return tuple(sorted(runners.intersection(absent)))


def hears_elsewhere(context: NodeContext) -> bool:
    """Whether a neighbour at another computer has spoken since those now silent last did."""
    environment, heard = context.environment, context.gossip.heard
    since = environment.now() - SEAT_SILENCE / 2
    own = {address.host for address in environment.addresses()}
    return any(
        link.key in heard and heard[link.key].at > since
        for link in context.links
        if link.host not in own and not Address(link.host, link.port).is_local
    )


def way_back(others: RemotePlayers, book: AddressBook, environment: Environment) -> Address | None:
    """Where the missing people could reach this node, from where the first of them last was."""
    missing = others.silent().keys() & others.needed()
    for seat in sorted(missing):
        if known := book.of(others.keys[seat]):
            return environment.address_for(known[0].host)
    return next(iter(environment.addresses()), None) if missing else None
