"""The host's side of a lobby: the game, its rules, and who sits where."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from tablee_protocol import Charter, Charter2, Player

from ... import characters, commands, games
from ...names import clean, distinct
from ..limits import MAX_SEATS
from ..links.messages import Setup
from .drafts import BLANK
from .place import Place


class SetupEditor:
    """The game that a host is setting up. It begins as a copy of ``model``, with these ``players``.

    ``host`` is the host's key. ``turned_away`` are the people whose seat they have taken out.
    """

    def __init__(
        self, place: Place, host: bytes, model: Charter, players: tuple[Player, ...]
    ) -> None:
        self._place, self.host, self._table = place, host, model.table
        self._game, self._rules = games.find(model.game, model.revision).game, model.rules
        self.turned_away: set[bytes] = set()
        self._seats: dict[bytes, Player] = {}
        self._names: dict[bytes, str] = {}  # What each person last asked to be called.
        for player in players[: MAX_SEATS - 1]:
            if player.runner is None:
                self._seats[player.key] = Player(player.name, player.key, BLANK)
            else:
                runs_here = players[player.runner].key in place.record.keys
                spec = place.secrets.characters.get(player.name) if runs_here else None
                self._seat_character(player.name, spec or characters.from_label(player.character))

    @property
    def capacity(self) -> int:
        starts_at = None if self._place.ledger else self._place.record.starts_at
        return min(starts_at or self._game.seats[-1], MAX_SEATS)

    def has_room_for(self, key: bytes, seats: int = 1) -> bool:
        """Whether that person can sit. ``seats`` counts those who share their keyboard too."""
        return key in self._seats or len(self._seats) + seats <= self.capacity

    def seat_people(self, names: Mapping[bytes, str]) -> None:
        """Seat those who want a seat, in the order given, and free the seats of all others."""
        self._seats = {k: p for k, p in self._seats.items() if p.character or k in names}
        if self._place.ledger:  # After a first game, whoever was turned away may ask again.
            self.turned_away &= names.keys()
        for key, name in names.items():
            has_room = key == self.host or self.has_room_for(key)
            is_as_before = key in self._seats and self._names.get(key) == name
            if has_room and not (is_as_before or key in self.turned_away):
                self._seats[key] = Player(self._free_name(name, key), key, BLANK)
        self._names = dict(names)

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.SetGame(name) if name != self._game.name:
                self._game = games.find(name).game
                self._rules = self._game.settle()
                spare = [key for key, player in self._seats.items() if player.character]
                while spare and len(self._seats) > self.capacity:
                    del self._seats[spare.pop()]
            case commands.SetRules(rules):
                with suppress(ValueError):  # They were chosen for the game that has just changed.
                    self._rules = self._game.settle(rules)
            case commands.AddCharacter(spec):
                characters.check(spec)
                if len(self._seats) < self.capacity:
                    self._seat_character(self._free_name(characters.display_name(spec)), spec)
            case commands.Remove(key) if key in self._seats and key != self.host:
                if not self._seats.pop(key).character:
                    self.turned_away.add(key)
            case commands.MoveSeat(key, place) if key in self._seats:
                order = [other for other in self._seats if other != key]
                order.insert(max(place, 0), key)
                self._seats = {each: self._seats[each] for each in order}

    def _free_name(self, name: str, owner: bytes | None = None) -> str:
        taken = [player.name for key, player in self._seats.items() if key != owner]
        return distinct(clean(name) or "?", taken)

    def _seat_character(self, name: str, spec: str) -> None:
        key = self._place.seat_character(name, spec, self.host)
        self._seats[key] = Player(name, key, BLANK, None, characters.label(spec))

    def setup(self, after: bytes, lock: int) -> Setup:
        host = list(self._seats).index(self.host)
        players = (replace(p, runner=host) if p.character else p for p in self._seats.values())
        charter = Charter2(
            game=self._game.name,
            revision=self._game.revision,
            rules=self._rules,
            players=tuple(players),
            table=self._table,
        )
        return Setup(after, charter, None if after else self._place.record.starts_at, lock)
