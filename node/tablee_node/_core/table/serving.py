"""Answering a neighbour that fetches a log."""

from contextlib import suppress
from io import BytesIO
from itertools import islice

from tablee_protocol.wire import LogError, read_records

from ..._storage.seat_folder import SeatFolder, folder_name
from ..context import NodeContext
from ..limits import MAX_BATCH, MAX_BATCH_ENTRIES, RateLimits
from ..links.messages import Fetch, LogPart
from ..links.open_links import Link
from .place import Place


class LogServer:
    """The logs that this node gives out: its present game's, and its earlier ones at this table."""

    def __init__(self, context: NodeContext, place: Place) -> None:
        self._context, self._place = context, place
        self._requests = RateLimits(burst=40, rate=10)

    def serve(self, link: Link, request: Fetch, *, has_had_a_seat: bool) -> None:
        context, now = self._context, self._context.environment.now()
        if self._requests[link.key].spend(now):
            part = _log_part(self._log_of(request.game), request)
            if has_had_a_seat or context.for_spectators.spend(now, sum(map(len, part.records))):
                context.links.send(link, part)

    def _log_of(self, game: bytes) -> bytes:
        context, ledger = self._context, self._place.ledger
        if ledger and ledger.id == game:
            ledger.sync()
            return ledger.log
        folder = SeatFolder(context.environment.disk, folder_name(game, context.key))
        return folder.log_at(self._place.secrets.room)


def _log_part(log: bytes, request: Fetch) -> LogPart:
    """The answer to a request for that log."""
    records: list[bytes] = []
    size = 0
    with suppress(LogError):
        for data in islice(read_records(BytesIO(log)), min(request.start, len(log)), None):
            if size > MAX_BATCH or len(records) == MAX_BATCH_ENTRIES:
                return LogPart(request.request, request.start, tuple(records), more=True)
            records.append(data)
            size += len(data)
    return LogPart(request.request, request.start, tuple(records), more=False)
