"""Which seat was whose: someone who comes back is offered their own, with their own total."""

from collections.abc import Sequence
from itertools import takewhile

from tablee_protocol import Player, Referee

from ..._storage.seat_folder import SeatFolder, folder_name
from ..context import NodeContext


def former_seats(referee: Referee, context: NodeContext) -> dict[bytes, int]:
    """By key, the seat that each person left in this game, if a character now holds it."""
    seats = _carried_seats(referee, context)
    for change in referee.seatings:
        seats |= {p.key: seat for seat, p in enumerate(change.before) if p.runner is None}
        seats = {k: change.continues.index(s) for k, s in seats.items() if s in change.continues}
    seated = {player.key for player in referee.players}
    return {
        key: seat
        for key, seat in seats.items()
        if key not in seated and referee.players[seat].runner is not None
    }


def _carried_seats(referee: Referee, context: NodeContext) -> dict[bytes, int]:
    """The seat in this log's charter of each person who was left out as the totals were carried.

    A charter does not say which seat continues which. But seats keep their order, so the players
    of the earlier log tell, if it is stored here.
    """
    if (carried := referee.charter.continues) is None:
        return {}
    folder = SeatFolder(context.environment.disk, folder_name(carried.id, context.key))
    charter, now = folder.logged_charter(), referee.charter.players
    before = folder.players() or (charter.players if charter else ())
    left = {leaver.key for leaver in carried.left}
    kept = {player.name for player in before} & {player.name for player in now}
    heirs = [seat for seat, player in enumerate(now) if player.name not in kept]
    seats: dict[bytes, int] = {}
    for player in (p for p in before if p.key in left and p.name not in kept):
        place = _kept_before(player, before, kept)
        heir = next((s for s in heirs if _kept_before(now[s], now, kept) == place), None)
        if heir is not None:
            heirs.remove(heir)
            seats |= {player.key: heir} if player.runner is None else {}
    return seats


def _kept_before(player: Player, among: Sequence[Player], kept: set[str]) -> int:
    return sum(each.name in kept for each in takewhile(lambda each: each != player, among))
