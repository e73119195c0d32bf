"""A lobby: before a table's first game, and after each one that is won.

One person hosts it, and shows the `Setup` in their presence. Whoever is ready for it shows the
same, and the game starts once all of its people do.
"""

from collections import deque
from collections.abc import Collection
from contextlib import suppress

from tablee_protocol import Charter, Game, Player

from ... import commands, games
from ...errors import NodeError
from ...intents import Address
from ...names import clean
from ...snapshots import Lobby, LobbySeat, Onlooker
from ..context import NodeContext
from ..links.messages import Position, Setup
from ..timings import BEAT
from .drafts import people_in
from .hosting import Hosting
from .lock import TableLock
from .place import Place
from .readiness import Readiness, game_and_rules, terms
from .setup import SetupEditor

_SETUPS_KEPT = 16  # A player may answer a setup that has been changed so many times since.


class OpenLobby:
    """This node's part in one lobby.

    With ``comes_from_a_game``, the node saw the last game played. With ``was_away``, it was not
    there as that game ended.

    Attributes:
        setup: as its host last showed it.
        editor: this node's, while one of its people is the host.
        agrees: this node's people are ready for that setup.
        unplayable: why this program cannot play what the host shows, if so.
    """

    def __init__(
        self,
        context: NodeContext,
        place: Place,
        readiness: Readiness,
        *,
        comes_from_a_game: bool,
        was_away: bool,
    ) -> None:
        self._context, self._place, self._readiness = context, place, readiness
        self._people = context.people
        self._before = before = place.ledger.referee if place.ledger else None
        self._after = before.id if before else b""
        self._last_game = before.charter if before and comes_from_a_game else None
        self.hosting = Hosting(
            context, people_in(before.players if before else ()), was_away=was_away
        )
        self.setup: Setup | None = None
        self.editor: SetupEditor | None = None
        self.agrees = False
        self.unplayable: NodeError | None = None
        self._lock = TableLock(context, place)
        self._games: dict[tuple[str, int], Game] = {}
        self._shown: deque[Setup] = deque(maxlen=_SETUPS_KEPT)
        self._opened = context.environment.now()
        self._is_starting = False
        self._refused: Setup | None = None
        self._host: bytes | None = None

    @property
    def is_first(self) -> bool:
        return self._before is None

    def _guests(self) -> dict[bytes, str]:
        """The names of those who want a seat."""
        guests = self._people.wishing("seat")
        for key, status in self._context.gossip.present().items():
            if status.wish == "seat" and status.nonce and self._is_here(key, status.position):
                guests[key] = status.name
        return guests

    def _is_here(self, key: bytes, position: Position | None) -> bool:
        """Whether they are in this lobby: by a link if it is the first, else by their log."""
        if self._before is None:
            return bool(self._context.links.to(key))
        held = self._place.held
        places = (self._after, held and held.id)
        return (
            position is not None and position.seating in places and key != self._before.culprit_key
        )

    def poll(self) -> Setup | None:
        """The setup to sign now, once everyone is ready for it."""
        if self.is_first and (opener := self._people.get(self._place.record.host)):
            opener.wish = "seat"  # Nobody else could host a first lobby.
        before, guests = self.setup, self._guests()
        self._host = self._place.record.host if self.is_first else self.hosting.host_among(guests)
        if self._host is not None and self._host in self._people:
            self.setup = self._own_setup(self._host, guests)
            self.unplayable = self._refused = None
        else:
            self.editor, self.setup = None, self._hosts_setup()
        if (setup := self.setup) and setup != before:
            self._shown.append(setup)
        if setup is None or not self._seats_as_wished(setup):
            self.agrees = self._is_starting = False
            return None
        lost = set(people_in(before.players if before else ())) - set(people_in(setup.players))
        if self.editor and self._is_starting and lost:
            self._readiness.give(None)  # They went as the game was starting, and may come back.
        self.agrees = self._readiness.covers(setup, is_host=self.editor is not None)
        if self.editor and self.is_first:
            self.agrees = self.agrees or len(setup.players) == setup.starts_at
        elif self._context.options.unattended:
            self.agrees = self._suits_unattended(setup, guests)
        keeps_setup = self.agrees or (self.editor and self.is_first)
        self._place.update(in_lobby=self.agrees, setup=setup.charter if keeps_setup else None)
        self._is_starting = self.agrees and self._can_start(setup)
        return setup if self._is_starting else None

    def _seats_as_wished(self, setup: Setup) -> bool:
        """Whether it seats someone here, and nobody here who wants no seat."""
        seated = self._people.seats_in(setup.players).keys()
        return bool(seated) and seated <= self._people.wishing("seat").keys()

    def _suits_unattended(self, setup: Setup, guests: dict[bytes, str]) -> bool:
        """Whether an unattended node is ready.

        Nobody is there to agree to another game or other rules, so it leaves if those are to start.
        """
        if self._last_game and game_and_rules(self._last_game) != game_and_rules(setup.charter):
            if self.editor or (self._host and self._is_ready(self._host, setup)):
                for person in self._people.values():
                    person.wish = "go"
            return False
        return not self.editor or self._is_complete(guests)

    def _is_complete(self, guests: dict[bytes, str]) -> bool:
        """Whether an unattended host has waited enough for those who are on their way."""
        present = self._context.gossip.present()
        coming = {key for key, status in present.items() if status.wish == "seat" and status.nonce}
        has_waited = self._context.environment.now() >= self._opened + 10 * BEAT
        return coming <= guests.keys() or has_waited

    def _own_setup(self, host: bytes, guests: dict[bytes, str]) -> Setup:
        if self.editor is None or self.editor.host != host:
            self.editor = SetupEditor(self._place, host, *self._model())
        self.editor.seat_people(guests)
        return self.editor.setup(self._after, self._lock.number)

    def _model(self) -> tuple[Charter, tuple[Player, ...]]:
        """What a new host starts from: the last host's setup, or else the game just played."""
        if self._before is None:
            stored = self._place.record.setup
            assert stored
            return stored, stored.players
        shown = (status.draft for status in self._context.gossip.present().values())
        others = [d for d in shown if isinstance(d, Setup) and d.after == self._after]
        if last := self.setup or next(filter(self._is_playable, others), None):
            return last.charter, last.players
        return self._before.charter, self._before.players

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
                if self.is_first and (self.setup is None or setup.lock != self.setup.lock):
                    self._lock.follow(setup.lock)
        return None if setup == self._refused else setup

    def _game_of(self, setup: Setup) -> Game:
        """The installed game that the setup names. Raises NodeError."""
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

    def _is_ready(self, key: bytes, setup: Setup) -> bool:
        if key in self._people:
            return self.agrees
        status = self._context.gossip.present().get(key)
        return status is not None and status.agrees and status.draft == setup

    def _looks_ready(self, key: bytes, setup: Setup) -> bool:
        """As `_is_ready`, but a guest who has yet to hear of a new seat still shows as ready."""
        status = self._context.gossip.present().get(key)
        if status is None or not isinstance(status.draft, Setup):
            return self._is_ready(key, setup)
        return status.agrees and terms(status.draft) == terms(setup)

    def _can_start(self, setup: Setup, but: bytes | None = None) -> bool:
        game = self._game_of(setup)
        excused = self._keyboard_of(but) if but else ()
        people = (key for key in people_in(setup.players) if key not in excused)
        return len(setup.players) in game.seats and all(self._is_ready(k, setup) for k in people)

    def _keyboard_of(self, key: bytes) -> Collection[bytes]:
        """That person, and those who give one answer with them."""
        links = self._context.links
        return self._people if key in self._people else links.people_on(links.node_of(key))

    def command(self, command: commands.Command) -> None:
        setup, editor, links = self.setup, self.editor, self._context.links
        match command:
            case commands.SetReady(ready, seen):
                self._readiness.give(self._seen(seen) if ready else None)
            case commands.Start(seen) if editor and setup and self._can_start(setup, editor.host):
                self._readiness.give(self._seen(seen))
            case commands.SetName(name, person):
                self._place.rename(clean(name) or "?", person)
            case commands.Remove(key) if editor and key in self._people and key != editor.host:
                self._people[key].wish = "watch"
            case commands.SetPassword(typed) if editor and setup and self.is_first:
                self._lock.change(typed, people_in(setup.players))
            case commands.Start() | commands.SetPassword():
                pass
            case _ if editor:
                editor.command(command)
                if setup and editor.setup(setup.after, setup.lock) != setup:
                    self._readiness.give(None)
                for link in links if self.is_first else ():
                    if link.key in editor.turned_away:
                        links.drop(link, "turned-away")

    def _seen(self, lobby: bytes | None) -> Setup | None:
        """The setup that the player was looking at. A yes to it may not cover the present one."""
        if lobby is None:
            return self.setup
        return next((setup for setup in reversed(self._shown) if setup.id == lobby), None)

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
                or (self.is_first and p.key in self._keyboard_of(host))
                or self._looks_ready(p.key, setup),
                None if p.runner is None else clean(p.character or "?"),
            )
            for p in setup.players
        )
        onlookers = tuple(
            Onlooker(clean(context.said_name(key)) or "?", key, wish == "seat")
            for key, wish in context.wishes().items()
            if key not in keys and wish != "go"
        )
        own = self._people.seats_in(setup.players)
        addresses = tuple(Address(link.host, link.port) for link in context.links.to(host))[-1:]
        return Lobby(
            table=clean(charter.table),
            game=self._game_of(setup),
            rules=charter.rules,
            seats=seats,
            me=own.get(host, next(iter(own.values()), None)),
            locked=bool(setup.lock),
            starts_at=setup.starts_at,
            can_start=self._can_start(setup, but=host),
            addresses=context.environment.addresses() if self.editor else addresses,
            unlisted=self.editor is not None and context.environment.unlisted,
            host=keys.index(host),
            is_first=self.is_first,
            onlookers=onlookers,
            id=setup.id,
            wish=self._people.wish,
            keyboard=self._people.keyboard(setup.players),
        )
