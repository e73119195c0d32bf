"""The stage of a guest or a spectator on the way in: finding the table, and being admitted."""

from typing import Literal

from msgspec.structs import replace

from ... import commands, games
from ..._storage.records import Companion, Secrets, TableRecord
from ...errors import NodeError
from ...intents import Address, Join, Watch, Wish
from ...snapshots import Listing, Searching, SearchStatus
from ..context import NodeContext
from ..links.messages import Denial, Knock
from ..links.open_links import Link
from ..links.password import salt_password, stretch_password
from ..table.readiness import Readiness
from ..timings import BEAT
from .arriving import join_table, watch_table
from .evening import Arrival, Evening
from .listings import candidates, listings
from .stage import NodeStage

_SETTLE = 0.8  # Seconds for every table to answer, before "the only one" means anything.


class Visiting(NodeStage):
    """The search for a table. A guest comes back to it if the host of a first lobby is lost."""

    def __init__(
        self,
        context: NodeContext,
        secrets: Secrets,
        companions: tuple[Companion, ...],
        intent: Join | Watch,
    ) -> None:
        self._context, self._secrets, self._intent = context, secrets, intent
        self._companions, self._name = companions, intent.name
        self._stretched = stretch_password(intent.password)
        self._salted: tuple[bytes, bytes | None] = (b"", None)
        self._since, self._next_dial = context.environment.now(), 0.0
        self._picked: Listing | None = None
        self._owner: bytes | None = None  # Who has the table that was picked, until it is reached.
        self._reached: Address | None = None  # Where the table was, if its link has died.
        self._readiness = Readiness(on_sight=True)
        self._wish: Wish = (
            "seat" if isinstance(intent, Join) and not intent.only_watches else "watch"
        )

    @property
    def looking(self) -> bool:
        return not isinstance(self._intent.target, Address)

    def password(self, room: bytes) -> bytes | None:
        if room != self._salted[0]:
            self._salted = (room, salt_password(self._stretched, room))
        return self._salted[1]

    def knock(self, key: bytes, port: int) -> Knock:
        can_wait = self._wish != "seat" or (isinstance(self._intent, Join) and self._intent.wait)
        seats = 0 if can_wait else 1 + len(self._companions)
        return Knock(b"", port, seats, self._stretched is not None)

    def objection(self, key: bytes, knock: Knock) -> Denial:
        return "not-here"

    def denied(self, reason: Denial | Literal["password-unproved"]) -> None:
        if reason != "not-here":
            raise NodeError(reason, self._table_name())

    def incompatible(self, address: Address) -> None:
        raise NodeError("incompatible", str(address))

    def _table_name(self) -> str:
        fitting = [self._picked] if self._picked else self._fitting()
        return fitting[0].name if fitting else str(self._intent.target or "")

    def joined(self, link: Link, room: bytes) -> None:
        context, intent = self._context, self._intent
        secrets = replace(self._secrets, room=room, password=self.password(room))
        if isinstance(intent, Join):
            place = join_table(context, secrets, self._companions, self._name, link.key)
        else:
            place = watch_table(context, secrets, self._name, link.key)
        self._reached, self._owner = Address(link.host, link.port), None
        arrival = Arrival(
            self._wish, self._readiness, self._reached, self, isinstance(intent, Join)
        )
        self.successor = Evening(context, place, arrival)

    def search_again(self, record: TableRecord) -> NodeStage:
        self._name, self._companions = record.name, record.companions
        self.successor, self._since = None, self._context.environment.now()
        return self

    def command(self, command: commands.Command) -> None:
        if isinstance(command, commands.Pick):
            self._picked, self._owner, self._next_dial = command.table, command.table.key, 0.0

    def _fitting(self) -> list[Listing]:
        target, tables = self._intent.target, listings(self._context.adverts)
        if isinstance(target, Address):
            return []
        if same := [table for table in tables if self._picked and table.room == self._picked.room]:
            return same
        if self._owner is not None:  # A namesake's advert may be the first to come.
            tables = tuple(table for table in tables if table.key == self._owner)
        if target is None and self._picked:
            target = self._picked.name  # Its host may have opened it anew.
        return candidates(tables, target, to_sit=isinstance(self._intent, Join))

    def poll(self) -> float:
        now = self._context.environment.now()
        if now >= self._next_dial and not self._context.links.open and self._dial(now):
            self._next_dial = now + BEAT / 2
        return min(
            (at for at in (self._next_dial, self._since + _SETTLE) if at > now),
            default=now + BEAT / 2,
        )

    def _dial(self, now: float) -> bool:
        target, fitting = self._intent.target, self._fitting()
        if isinstance(target, Address):
            self._context.environment.dial([target], None)
            return True
        if len(fitting) != 1 or (now < self._since + _SETTLE and not self._picked):
            return False
        table = self._picked = fitting[0]
        if table.lacks_game:
            games.find(table.game)  # It raises, and says whether the game is missing or broken.
        if not table.compatible:
            raise NodeError("incompatible", table.name)
        self._context.environment.dial(table.addresses, table.key)
        return True

    def snapshot(self) -> Searching:
        fitting = self._fitting()
        return Searching(
            status=self._search_status(len(fitting)),
            target=self._intent.target,
            since=self._since,
            tables=listings(self._context.adverts),
            choices=tuple(fitting) if len(fitting) > 1 else (),
        )

    def _search_status(self, fitting: int) -> SearchStatus:
        if fitting > 1:
            return "choose"
        if self._reached:
            offline = self._context.environment.offline and not self._reached.is_local
            return "offline" if offline else "host-lost"
        return "dialling" if fitting or isinstance(self._intent.target, Address) else "looking"
