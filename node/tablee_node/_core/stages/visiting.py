"""A guest or a spectator on the way in: finding the table, then waiting in its lobby."""

from collections.abc import Mapping

from msgspec.structs import replace

from tablee_protocol import Charter

from ... import commands, games
from ..._storage.records import Secrets
from ..._storage.seat_folder import SeatFolder, folder_name
from ...errors import NodeError
from ...intents import Address, Join, Watch
from ...names import clean
from ...snapshots import Listing, Lobby, Searching, SearchStatus
from ..context import NodeContext
from ..game.ledger import referee_for
from ..limits import BEAT
from ..links.messages import Denial, Denied, Founded, Message, Role, Roster, Sit
from ..links.open_links import Link
from .listings import candidates, listings
from .roster import lobby_of
from .seated import take_seat
from .stage import NodeStage
from .watching import Watching

_SETTLE = 0.8  # Seconds for every table to answer, before "the only one" means anything.


class Visiting(NodeStage):
    """The stage of a guest or a spectator until the game starts. It has one link, to the table."""

    def __init__(self, context: NodeContext, secrets: Secrets, intent: Join | Watch) -> None:
        self._context, self.secrets, self._intent = context, secrets, intent
        self._since, self._next_dial = context.environment.now(), 0.0
        self._picked: Listing | None = None
        self._link: Link | None = None
        self._lost: Address | None = None  # Where the table was, once its link has died.
        self._roster: Roster | None = None
        self._lock: int | None = None  # The number of the password that this node proved.
        self._agreed: Roster | None = None
        self._keys_shown: dict[str, bytes] = {}

    @property
    def members(self) -> Mapping[bytes, str]:
        seats = self._roster.seats if self._roster else ()
        return {seat.key: seat.name for seat in seats if seat.character is None}

    @property
    def looking(self) -> bool:
        return self._link is None and not isinstance(self._intent.target, Address)

    def role_towards(self, key: bytes) -> Role | None:
        if self._link:
            return None
        return "seat" if isinstance(self._intent, Join) else "watch"

    def objection(self, key: bytes, role: Role) -> Denial:
        return "not-here"

    def welcomed(self, room: bytes) -> None:
        self.secrets = replace(self.secrets, room=room)

    def denied(self, reason: Denial) -> None:
        if reason != "not-here":
            raise NodeError(reason, self._picked.name if self._picked else self._table_name())

    def incompatible(self, address: Address) -> None:
        raise NodeError("incompatible", str(address))

    def _table_name(self) -> str:
        fitting = self._fitting()
        return fitting[0].name if fitting else str(self._intent.target or "")

    def joined(self, link: Link) -> None:
        if self._link:
            self._context.links.drop(link)
            return
        self._link, self._lost, self._lock = link, None, None
        self._sit(None)

    def _sit(self, agreed: Roster | None) -> None:
        self._agreed = agreed or self._agreed
        if self._link and isinstance(self._intent, Join):
            sit = Sit(clean(self._intent.name), self.secrets.nonce(), agreed.terms if agreed else 0)
            self._context.links.send(self._link, sit)

    def receive(self, link: Link, message: Message) -> None:
        match message:
            case Denied(reason):
                self.denied(reason)
            case Founded(charter):
                self._enter(charter, link)
            case Roster() if isinstance(self._intent, Join):
                self._lobby(message, link)
                before, self._roster = self._roster, message
                self._keys_shown = {seat.name: seat.key for seat in message.seats}
                if before is None:
                    self._lock = message.lock
                if before is None or (self._context.auto and before.terms != message.terms):
                    self._sit(message)

    def _lobby(self, roster: Roster, link: Link) -> Lobby:
        """Raises NodeError for a game or rules that this program does not have."""
        game = games.find(roster.game, roster.revision).game
        return lobby_of(roster, game, self._context.key, (Address(link.host, link.port),))

    def _enter(self, charter: Charter, link: Link) -> None:
        context = self._context
        referee_for(charter)  # It raises, before anything is stored, if the game cannot be played.
        if isinstance(self._intent, Watch):
            self.successor = Watching(context, self.secrets, charter)
        elif SeatFolder(context.environment.disk, folder_name(charter.id, context.key)).record():
            self.successor = take_seat(context, self.secrets, charter)
        elif self._is_as_agreed(charter):
            secrets = replace(self.secrets, password=self._password_to_ask())
            self.successor = take_seat(context, secrets, charter)
        else:
            seats_me = any(player.key == context.key for player in charter.players)
            raise NodeError("not-as-agreed" if seats_me else "game-started", clean(charter.table))

    def _password_to_ask(self) -> bytes | None:
        """The password that this node will ask of spectators during the game.

        If the host has set one that this guest never proved, it is one that nobody can know.
        """
        roster, proved = self._roster, self.secrets.password
        if roster and not roster.lock:
            return None
        if proved is None or (roster and roster.lock != self._lock):
            return self._context.environment.entropy(32)
        return proved

    def _is_as_agreed(self, charter: Charter) -> bool:
        agreed, context = self._agreed, self._context
        mine = [seat for seat, player in enumerate(charter.players) if player.key == context.key]
        if agreed is None or not mine or charter.continues:
            return False
        me = charter.players[mine[0]]
        return (
            (charter.game, charter.revision) == (agreed.game, agreed.revision)
            and charter.rules == agreed.rules
            and (me.nonce, me.runner) == (self.secrets.nonce(), None)
            and self._keys_shown.get(me.name) == context.key
            and all(self._keys_shown.get(p.name, p.key) == p.key for p in charter.players)
            and all(player.runner != mine[0] for player in charter.players)
        )

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Pick(table) if not self._link:
                self._picked, self._next_dial = table, 0.0
            case commands.SetReady(ready) if self._roster:
                self._sit(self._roster if ready else None)

    def _fitting(self) -> list[Listing]:
        target, tables = self._intent.target, listings(self._context.adverts)
        if isinstance(target, Address):
            return []
        if same := [table for table in tables if self._picked and table.room == self._picked.room]:
            return same
        if target is None and self._picked:
            target = self._picked.name  # Its host may have opened it anew.
        return candidates(tables, target, to_sit=isinstance(self._intent, Join))

    def poll(self) -> float:
        context, now = self._context, self._context.environment.now()
        if self._link and self._link not in context.links:
            self._lost = Address(self._link.host, self._link.port)
            self._link, self._roster, self._since = None, None, now
        if self._link:
            return now + BEAT
        if now >= self._next_dial and not context.links.open:
            self.secrets = replace(self.secrets, room=b"")  # The table may have opened anew.
            if self._dial(now):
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

    def snapshot(self) -> Lobby | Searching:
        if self._link and self._roster:
            return self._lobby(self._roster, self._link)
        fitting = [] if self._link else self._fitting()
        return Searching(
            status=self._search_status(len(fitting)),
            target=self._intent.target,
            since=self._since,
            tables=listings(self._context.adverts),
            choices=tuple(fitting) if len(fitting) > 1 else (),
        )

    def _search_status(self, fitting: int) -> SearchStatus:
        if self._link:
            return "waiting" if isinstance(self._intent, Watch) else "dialling"
        if fitting > 1:
            return "choose"
        if self._lost:
            offline = self._context.environment.offline and not self._lost.is_local
            return "offline" if offline else "host-lost"
        return "dialling" if fitting or isinstance(self._intent.target, Address) else "looking"
