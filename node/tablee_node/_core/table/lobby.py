"""A lobby: before a table's first game, and after each one that is won.

One person hosts it, and shows the `Setup` in their presence. Whoever is ready for it shows the
same, and the game starts once all of its people do.
"""

from contextlib import suppress

from msgspec.structs import replace

from tablee_protocol import Charter, Game

from ... import commands, games
from ...errors import NodeError
from ...intents import Address, Wish
from ...names import clean
from ...snapshots import Lobby, LobbySeat, Onlooker
from ..context import NodeContext
from ..links.messages import Position, Setup
from ..links.password import salt_password, stretch_password
from ..timings import BEAT
from .consent import Consent, terms
from .drafts import people_in
from .place import Place
from .setup import SetupEditor


class OpenLobby:
    """This node's part in one lobby.

    Attributes:
        setup: as its host last showed it.
        editor: this node's, while it is the host.
        agrees: this node's person is ready for that setup.
        unplayable: why this program cannot play what the host shows, if so.
    """

    def __init__(self, context: NodeContext, place: Place, consent: Consent) -> None:
        self._context, self._place, self._consent, self._me = context, place, consent, context.key
        self._before = place.ledger.referee if place.ledger else None
        self._after = self._before.id if self._before else b""
        self.setup: Setup | None = None
        self.editor: SetupEditor | None = None
        self.agrees = False
        self._games: dict[tuple[str, int], Game] = {}
        self._opened = context.environment.now()
        self._is_starting = False
        self.unplayable: NodeError | None = None
        self._refused: Setup | None = None
        self._host: bytes | None = None
        # A host numbers its passwords, and a guest remembers which number it proved.
        self._lock = int(place.secrets.password is not None)
        self._passwords = 1
        self._proved = place.secrets.password
        self._proved_lock: int | None = None

    @property
    def is_first(self) -> bool:
        return self._before is None

    def _guests(self, wish: Wish) -> dict[bytes, str]:
        """The names of those who want a seat."""
        guests = {self._me: self._place.record.name} if wish == "seat" else {}
        for key, status in self._context.gossip.present().items():
            if status.wish == "seat" and status.nonce and self._is_here(key, status.position):
                guests[key] = status.name
        return guests

    def _is_here(self, key: bytes, position: Position | None) -> bool:
        """A first lobby's guests have a link to the host. Later ones hold the game just won."""
        if self._before is None:
            return bool(self._context.links.to(key))
        held = self._place.held
        places = (self._after, held and held.id)
        return (
            position is not None and position.seating in places and key != self._before.culprit_key
        )

    def _find_host(self, guests: dict[bytes, str]) -> bytes | None:
        if self._before is None:
            return self._place.record.host
        order = people_in(self._before.players)
        if len(order) > 1 and not self._context.gossip.heard and not self._has_waited(BEAT):
            return None  # This node has just come back, and the table may have a lobby already.
        return next((key for key in order if key in guests), min(guests, default=None))

    def poll(self, wish: Wish) -> Setup | None:
        """The setup to sign now, once everyone is ready for it."""
        before, guests = self.setup, self._guests(wish)
        self._host = self._find_host(guests)
        if self._host == self._me:
            self.setup, self.unplayable, self._refused = self._own_setup(guests), None, None
        else:
            self.editor, self.setup = None, self._hosts_setup()
        setup = self.setup
        if setup is None or wish != "seat" or self._me not in people_in(setup.players):
            self.agrees = self._is_starting = False
            return None
        has_lost_someone = before and not {*people_in(before.players)} <= {
            *people_in(setup.players)
        }
        if self.editor and self._is_starting and has_lost_someone:
            self._consent.give(None)  # They went as the game was starting, and may come back.
        self.agrees = self._consent.covers(setup, is_host=self.editor is not None)
        if self.editor and self.is_first:
            self.agrees = self.agrees or len(setup.players) == setup.starts_at
        elif self._context.options.auto:
            self.agrees = not self.editor or self._is_complete(guests)
        if self.agrees:
            self._place.update(in_lobby=True, setup=setup.charter)
        elif self.editor and self.is_first:
            self._place.update(in_lobby=False, setup=setup.charter)
        else:
            self._place.update(in_lobby=False, setup=None)
        self._is_starting = self.agrees and self._can_start(setup)
        return setup if self._is_starting else None

    def _has_waited(self, seconds: float) -> bool:
        return self._context.environment.now() >= self._opened + seconds

    def _is_complete(self, guests: dict[bytes, str]) -> bool:
        """Whether an unattended host has waited enough for those who are on their way."""
        present = self._context.gossip.present()
        coming = {key for key, status in present.items() if status.wish == "seat" and status.nonce}
        return coming <= guests.keys() or self._has_waited(10 * BEAT)

    def _own_setup(self, guests: dict[bytes, str]) -> Setup:
        place = self._place
        if self.editor is None:
            model: Charter
            shown = (status.draft for status in self._context.gossip.present().values())
            others = [d for d in shown if isinstance(d, Setup) and d.after == self._after]
            if self._before and (
                last := self.setup or next(filter(self._is_playable, others), None)
            ):
                model, players = last.charter, last.players
            elif self._before:
                model, players = self._before.charter, self._before.players
            else:
                assert place.record.setup
                model, players = place.record.setup, place.record.setup.players
            self.editor = SetupEditor(place, self._me, model, players)
        self.editor.seat_people(guests)
        return self.editor.setup(self._after, self._lock)

    def _hosts_setup(self) -> Setup | None:
        status = self._context.gossip.present().get(self._host or b"")
        setup = status and status.draft
        if not isinstance(setup, Setup) or setup.after != self._after:
            # The host's last word stands while it enters the game, or while another takes over.
            return self.setup if self._place.held or not self.is_first else None
        if setup not in (self.setup, self._refused):
            try:
                self._check(setup)
            except NodeError as error:
                self.unplayable, self._refused = error, setup
            else:
                self.unplayable = self._refused = None
                self._follow_lock(setup.lock)
        return None if setup == self._refused else setup

    def _game_of(self, setup: Setup) -> Game:
        """Raises NodeError."""
        named = (setup.charter.game, setup.charter.revision)
        if named not in self._games:
            self._games[named] = games.find(*named).game
        return self._games[named]

    def _is_playable(self, setup: Setup) -> bool:
        with suppress(NodeError):
            self._check(setup)
            return True
        return False

    def _check(self, setup: Setup) -> None:
        """Raises NodeError for a game, or rules, that this program does not have."""
        charter = setup.charter
        game = self._game_of(setup)
        try:
            is_sound = game.settle(charter.rules) == charter.rules
        except ValueError:
            is_sound = False
        if not is_sound or self._host not in people_in(setup.players):
            raise NodeError("incompatible", clean(charter.table))

    def _follow_lock(self, lock: int) -> None:
        """Keep the password to ask of latecomers. If this guest never proved it, nobody has it."""
        if self.is_first and (self.setup is None or lock != self.setup.lock):
            self._proved_lock = lock if self._proved_lock is None else self._proved_lock
            password = self._proved if lock == self._proved_lock else None
            password = (password or self._context.environment.entropy(32)) if lock else None
            self._place.update(secrets=replace(self._place.secrets, password=password))

    def _is_ready(self, key: bytes, setup: Setup) -> bool:
        if key == self._me:
            return self.agrees
        status = self._context.gossip.present().get(key)
        return status is not None and status.agrees and status.draft == setup

    def _looks_ready(self, key: bytes, setup: Setup) -> bool:
        """A guest is not shown to waver in the instant that it takes to hear of a new seat."""
        status = self._context.gossip.present().get(key)
        if status is None or not isinstance(status.draft, Setup):
            return self._is_ready(key, setup)
        return status.agrees and terms(status.draft) == terms(setup)

    def _can_start(self, setup: Setup, but: bytes | None = None) -> bool:
        game = self._game_of(setup)
        people = (key for key in people_in(setup.players) if key != but)
        return len(setup.players) in game.seats and all(self._is_ready(k, setup) for k in people)

    def command(self, command: commands.Command) -> None:
        setup, editor, links = self.setup, self.editor, self._context.links
        match command:
            case commands.SetReady(ready):
                self._consent.give(setup if ready else None)
            case commands.Start() if editor and setup and self._can_start(setup, but=self._me):
                self._consent.give(setup)
            case commands.SetPassword(typed) if editor and setup and self.is_first:
                self._set_password(typed, setup)
            case commands.Start() | commands.SetPassword():
                pass
            case _ if editor:
                editor.command(command)
                if setup and editor.setup(setup.after, setup.lock) != setup:
                    self._consent.give(None)
                for link in links if self.is_first else ():
                    if link.key in editor.turned_away:
                        links.drop(link, "turned-away")

    def _set_password(self, typed: str | None, setup: Setup) -> None:
        place, links = self._place, self._context.links
        password = salt_password(stretch_password(typed), place.secrets.room)
        place.update(secrets=replace(place.secrets, password=password))
        self._passwords += 1
        self._lock = self._passwords if password else 0
        # Whoever is not seated yet has proved, or is proving, the old password.
        for link in list(links.open.values()):
            if link.key not in people_in(setup.players) or not link.admitted:
                links.drop(link)

    def snapshot(self) -> Lobby | None:
        context, setup = self._context, self.setup
        keys = [player.key for player in setup.players] if setup else []
        if setup is None or self._host not in keys:
            return None
        charter, host = setup.charter, self._host
        seats = tuple(
            LobbySeat(
                clean(p.name),
                p.key,
                # A first lobby's host says that it is ready by starting the game.
                p.runner is not None
                or (self.is_first and p.key == host)
                or self._looks_ready(p.key, setup),
                None if p.runner is None else clean(p.character or "?"),
            )
            for p in setup.players
        )
        onlookers = tuple(
            Onlooker(clean(status.name) or "?", key, status.wish == "seat")
            for key, status in context.gossip.present().items()
            if key not in keys and status.wish != "go"
        )
        addresses = tuple(Address(link.host, link.port) for link in context.links.to(host))[-1:]
        return Lobby(
            table=clean(charter.table),
            game=self._game_of(setup),
            rules=charter.rules,
            seats=seats,
            me=keys.index(self._me) if self._me in keys else None,
            locked=bool(setup.lock),
            starts_at=setup.starts_at,
            can_start=self._can_start(setup, but=host),
            addresses=context.environment.addresses() if self.editor else addresses,
            unlisted=self.editor is not None and context.environment.unlisted,
            host=keys.index(host),
            is_first=self.is_first,
            onlookers=onlookers,
        )
