"""Getting a whole log from a neighbour, and checking it, when live entries are not enough.

A node does so to join a game, to follow a change of seats that it did not sign, and to check the
log that leads to a proposal. Nothing that it fetches changes its own game by itself.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count

from tablee_protocol.wire import DecodeError

from ..._storage.seat_folder import read_charter
from ...errors import NodeError
from ..context import NodeContext
from ..game.ledger import Ledger
from ..limits import RateLimits
from ..links.messages import Fetch, LogPart
from ..links.open_links import Link
from ..timings import BEAT

_ASK_AGAIN = BEAT / 2
_GIVE_UP = 2 * BEAT  # With no progress for so long, another neighbour is asked.
_EVIDENCE = 2  # So many records of a log may be evidence, which can repeat an earlier entry.
_KEPT = 5 * BEAT  # A log that nobody has wanted for so long is dropped.


@dataclass
class _Download:
    """One log on its way from one neighbour, up to the head ``until`` or else to its end."""

    request: int
    game: bytes
    until: bytes | None
    source: bytes
    link: Link
    moved_at: float
    wanted_at: float
    asked_at: float = 0.0
    records: int = 0
    ledger: Ledger | None = None
    is_whole: bool = False
    has_failed: bool = False


class Fetcher:
    """The logs that this node is fetching, or has lately fetched.

    ``unplayable`` is why the last charter that came could not be played here, if so.
    """

    def __init__(self, context: NodeContext) -> None:
        self._context, self._requests = context, count()
        self._downloads: dict[Hashable, _Download] = {}
        self._starts = RateLimits(burst=6, rate=1 / 10)
        self.unplayable: NodeError | None = None

    def at(self, game: bytes, head: bytes, source: bytes) -> Ledger | None:
        """That game, standing at that head. None until it has come: call again."""
        return self._get((game, head), game, head, source, lambda got: got.referee.head == head)

    def whole(
        self, game: bytes, occasion: Hashable, source: bytes, fits: Callable[[Ledger], bool]
    ) -> Ledger | None:
        """That game as far as a neighbour has it, fetched once an occasion, if it ``fits``."""
        return self._get((game, None, occasion), game, None, source, fits)

    def forget(self, ledger: Ledger) -> None:
        """Let go of a ledger that has become the node's own."""
        for what, download in list(self._downloads.items()):
            if download.ledger is ledger:
                self._starts[download.source].refund()
                del self._downloads[what]

    def _get(
        self,
        what: Hashable,
        game: bytes,
        until: bytes | None,
        source: bytes,
        fits: Callable[[Ledger], bool],
    ) -> Ledger | None:
        """The log that goes by ``what``, if it has come and fits. Otherwise start or hurry it.

        ``source`` is whoever says that the log exists. Each may start only so many downloads.
        """
        now, download = self._context.environment.now(), self._downloads.get(what)
        if download:
            download.wanted_at = now
            if download.is_whole and download.ledger and fits(download.ledger):
                return download.ledger
            is_over = download.is_whole or download.has_failed
            if now < download.moved_at + (_ASK_AGAIN if is_over else _GIVE_UP):
                if not is_over and now >= download.asked_at + _ASK_AGAIN:
                    self._ask(download)
                return None
        source = self._context.links.node_of(source)
        link = self._neighbour(source, download.link if download else None)
        if link and self._starts[source].spend(now):
            download = _Download(next(self._requests), game, until, source, link, now, now)
            self._downloads[what] = download
            self._ask(download)
        return None

    def _neighbour(self, source: bytes, tried: Link | None) -> Link | None:
        """First the source itself, then each of the other neighbours in turn."""
        links = sorted(self._context.links, key=lambda link: link.key != source)
        after = links.index(tried) + 1 if tried in links else 0
        return links[after % len(links)] if links else None

    def _ask(self, download: _Download) -> None:
        download.asked_at = self._context.environment.now()
        request = Fetch(download.request, download.game, download.records)
        self._context.links.send(download.link, request)

    def receive(self, link: Link, part: LogPart) -> None:
        for download in self._downloads.values():
            awaited = (download.link, download.request, download.records)
            if awaited == (link, part.request, part.start) and not download.is_whole:
                self._take(download, part)

    def _take(self, download: _Download, part: LogPart) -> None:
        for data in part.records:
            if download.has_failed or not self._follow(download, data):
                download.has_failed = True
                return
            download.records += 1
            if download.ledger and download.ledger.referee.head == download.until:
                download.is_whole = True
                break
        download.is_whole = download.is_whole or not (part.more and part.records)
        download.moved_at = self._context.environment.now()
        if not download.is_whole:
            self._ask(download)

    def _follow(self, download: _Download, data: bytes) -> bool:
        try:
            if ledger := download.ledger:
                # A record must be new, so that a download always ends.
                return ledger.takes(data) and download.records <= ledger.taken + _EVIDENCE
            if (charter := read_charter(data)).id != download.game:
                return False
            download.ledger = Ledger(charter)
        except DecodeError:
            return False
        except NodeError as error:
            self.unplayable = error
            return False
        return True

    def poll(self) -> float:
        now = self._context.environment.now()
        self._downloads = {w: d for w, d in self._downloads.items() if now < d.wanted_at + _KEPT}
        return now + (_ASK_AGAIN if self._downloads else BEAT)
