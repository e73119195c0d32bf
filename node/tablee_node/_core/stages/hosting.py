"""The host's lobby: it seats guests and characters, sets the rules, and writes the charter."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from tablee_protocol import Charter, Player

from ... import characters, commands, games
from ..._storage.records import Secrets
from ...intents import Host
from ...names import clean, distinct
from ...snapshots import Lobby
from ..context import NodeContext
from ..environment import Advert
from ..limits import BEAT, MAX_SEATS
from ..links.messages import VERSION, Denial, Message, Role, Roster, RosterSeat, Sit
from ..links.open_links import Link
from ..links.password import stretch_password
from .roster import lobby_of
from .seated import take_seat
from .stage import NodeStage


@dataclass
class _Chair:
    """A seat in the lobby.

    ``agrees`` is the number of the terms that a guest is ready for. It is None for the host and the
    characters, who are always ready.
    """

    name: str
    nonce: bytes
    character: str | None = None
    agrees: int | None = None


class Hosting(NodeStage):
    """The stage of a host in its lobby. Solo play goes through it too, and starts at once."""

    def __init__(self, context: NodeContext, secrets: Secrets, intent: Host) -> None:
        self._context, self._game = context, games.find(intent.game).game
        self.secrets = secrets
        self._table = clean(intent.table)
        self._rules = self._game.settle(intent.rules)
        self._starts_at = intent.players
        self._capacity = min(intent.players or self._game.seats[-1], MAX_SEATS)
        self._chairs = {context.key: _Chair(clean(intent.name) or "?", secrets.nonce())}
        self._turned_away: set[bytes] = set()
        self._terms = self._passwords = 1
        self._told: dict[int, Roster] = {}
        for spec in intent.characters:
            self._add_character(spec)

    @property
    def members(self) -> Mapping[bytes, str]:
        return {key: chair.name for key, chair in self._chairs.items() if not chair.character}

    def role_towards(self, key: bytes) -> None:
        return None

    def objection(self, key: bytes, role: Role) -> Denial | None:
        if key in self._turned_away:
            return "turned-away"
        return (
            "table-full" if role == "seat" and self._is_full() and key not in self.members else None
        )

    def _is_full(self) -> bool:
        return len(self._chairs) >= self._capacity

    def joined(self, link: Link) -> None:
        """A guest is seated once it gives its name."""

    def receive(self, link: Link, message: Message) -> None:
        if not isinstance(message, Sit) or link.role != "seat":
            return
        if reason := self.objection(link.key, "seat"):
            self._context.links.drop(link, reason)
            return
        others = [chair.name for key, chair in self._chairs.items() if key != link.key]
        name = distinct(clean(message.name) or "?", others)
        self._chairs[link.key] = _Chair(name, message.nonce, agrees=message.agrees)
        # A guest takes the password of its first roster for the one that it proved, so that
        # roster must leave before the password can change.
        self._tell_roster()

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.SetRules(rules) if (settled := self._game.settle(rules)) != self._rules:
                self._rules = settled
                self._terms += 1
            case commands.SetPassword(password):
                self.secrets = replace(self.secrets, password=stretch_password(password))
                self._passwords += 1
                # Whoever is not seated yet has proved, or is proving, the old password.
                for link in list(self._context.links.open.values()):
                    if link.key not in self._chairs or not link.role:
                        self._context.links.drop(link)
            case commands.AddCharacter(spec):
                self._add_character(spec)
            case commands.Remove(key) if key in self._chairs and key != self._context.key:
                self._remove(key)
            case commands.Start() if self.snapshot().can_start:
                self._start()

    def _add_character(self, spec: str) -> None:
        characters.check(spec)
        if not self._is_full():
            taken = [chair.name for chair in self._chairs.values()]
            name = distinct(clean(characters.display_name(spec)), taken)
            key = self.secrets.character_key(name).public
            self._chairs[key] = _Chair(name, self.secrets.nonce(), characters.label(spec))
            self.secrets = replace(self.secrets, characters=self.secrets.characters | {name: spec})

    def _remove(self, key: bytes) -> None:
        if not self._chairs.pop(key).character:
            self._turned_away.add(key)
            for link in self._context.links.to(key):
                self._context.links.drop(link, "turned-away")

    def leave(self) -> None:
        for link in self._context.links:
            self._context.links.drop(link, "table-closed")

    def poll(self) -> float:
        links = self._context.links
        for key, chair in list(self._chairs.items()):
            if chair.agrees is not None and not links.to(key):
                del self._chairs[key]
        self._tell_roster()
        if self._starts_at and self._is_full() and self.snapshot().can_start:
            self._start()
        return self._context.environment.now() + BEAT

    def _tell_roster(self) -> None:
        roster, links = self._roster(), self._context.links
        guests = [link for link in links if link.key in self._chairs]
        links.send_each([link for link in guests if self._told.get(link.id) != roster], roster)
        self._told = {link.id: roster for link in guests}

    def _start(self) -> None:
        self._tell_roster()
        players = tuple(
            Player(chair.name, key, chair.nonce, 0 if chair.character else None, chair.character)
            for key, chair in self._chairs.items()
        )
        game = self._game
        charter = Charter(
            game=game.name,
            revision=game.revision,
            rules=self._rules,
            players=players,
            table=self._table,
        )
        for link in self._context.links:
            if link.role == "seat" and link.key not in self._chairs:
                self._context.links.drop(link, "game-started")
        self.successor = take_seat(self._context, self.secrets, charter)

    def _roster(self) -> Roster:
        seats = tuple(
            RosterSeat(chair.name, key, chair.agrees in (None, self._terms), chair.character)
            for key, chair in self._chairs.items()
        )
        return Roster(
            table=self._table,
            game=self._game.name,
            revision=self._game.revision,
            rules=self._rules,
            terms=self._terms,
            lock=0 if self.secrets.password is None else self._passwords,
            starts_at=self._starts_at,
            seats=seats,
        )

    def snapshot(self) -> Lobby:
        environment = self._context.environment
        lobby = lobby_of(self._roster(), self._game, self._context.key, environment.addresses())
        return replace(lobby, unlisted=environment.unlisted)

    def advert(self) -> Advert:
        return Advert(
            version=VERSION,
            room=self.secrets.room,
            key=self._context.key,
            seat=0,
            table=self._table,
            host=self._chairs[self._context.key].name,
            game=self._game.name,
            players=len(self._chairs),
            capacity=self._capacity,
            state="lobby",
            locked=self.secrets.password is not None,
        )
