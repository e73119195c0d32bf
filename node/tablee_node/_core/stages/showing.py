"""The parts of a `Table` snapshot that tell who looks on, and how the seats may change."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from tablee_protocol.wire import would_cut

from ...snapshots import Onlooker, Progress, SeatChoices, SeatOffer
from ..context import NodeContext
from ..game.live_game import LiveGame
from ..links.messages import Change
from ..links.own_people import OwnPeople
from ..table import drafts
from ..table.attendance import Attendance
from ..table.changes import Changes
from ..table.reseating import round_leavers
from ..table.signing import Signing


def onlookers_at(
    game: LiveGame, attendance: Attendance, context: NodeContext, name_of: Callable[[bytes], str]
) -> tuple[Onlooker, ...]:
    seated = {player.key for player in game.referee.players}
    waiting, former = {*attendance.waiting(), *attendance.sitting_down()}, attendance.former_seats()
    left = {player.key for player in round_leavers(game.referee)}
    return tuple(
        Onlooker(name_of(key), key, key in waiting, former.get(key), key in left)
        for key, wish in context.wishes().items()
        if key not in seated and wish != "go"
    )


def with_the_pause(progress: Progress, game: LiveGame, signing: Signing) -> Progress:
    """While the table stops to change its seats, it waits for signatures and not for entries."""
    if not game.paused or progress.is_over:
        return progress
    awaited = signing.unready() if signing.since is not None else set()
    return replace(
        progress,
        activity="reading-scores" if game.ledger.rounds.sheet else "shuffling",
        awaiting=_seats_of(awaited, game),
    )


def seat_choices(game: LiveGame, changes: Changes, own: OwnPeople) -> SeatChoices:
    referee = game.referee
    if referee.winners is not None:
        return SeatChoices()
    attendance, shown = changes.attendance, changes.shown()
    missing = _seats_of(attendance.missing(), game)
    return SeatChoices(
        missing=missing,
        going=_seats_of(attendance.going(), game),
        can_offer=attendance.can_offer,
        offer=_offer(shown, game, changes, own) if shown else None,
        keeps_round=bool(missing) and would_cut(referee),
        stand_ins=attendance.stand_in_seats(),
    )


def _seats_of(keys: Container[bytes], game: LiveGame) -> tuple[int, ...]:
    return tuple(seat for seat, player in enumerate(game.referee.players) if player.key in keys)


def _offer(change: Change, game: LiveGame, changes: Changes, own: OwnPeople) -> SeatOffer:
    keys, referee = [player.key for player in change.players], game.referee
    agreed, refused = changes.backers(change), changes.refusers(change)
    asked, places = drafts.asked_in(change), own.seats_in(change.players)
    return SeatOffer(
        id=change.id,
        players=change.players,
        sources=tuple(s if isinstance(s, int) else None for s in change.sources),
        totals=tuple(
            referee.state.totals[s] if isinstance(s, int) else drafts.standing_of(s, referee).total
            for s in change.sources
        ),
        at_once=change.at_once,
        me=places[min(places, key=lambda key: key not in asked)] if places else None,
        agreed=tuple(map(keys.index, agreed)),
        awaiting=tuple(keys.index(key) for key in asked if key not in agreed + refused),
        refused=tuple(map(keys.index, refused)),
        outcome=drafts.outcome(change, game.ledger) if change.at_once else None,
    )
