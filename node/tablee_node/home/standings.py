"""Who is ahead: wins and games, counted over results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from ..characters import CAST
from ..names import clean, fold
from .results import Contender, Result


class Record(Struct):
    """The games that someone held a seat in at the end, and those of them that they won."""

    games: int = 0
    wins: int = 0

    def add(self, won: bool) -> None:
        self.games += 1
        self.wins += won


class Standings:
    """The records of everyone in some games. ``names`` has each person's latest, by key.

    Attributes:
        overall: each contender's record, most wins first.
        by_game: their record at each game, by its name.
        against: their record in the games that each other contender was in too.
    """

    def __init__(self, results: Iterable[tuple[str, Result]], names: Mapping[bytes, str]) -> None:
        self._names = names
        overall = defaultdict[Contender, Record](Record)
        self.by_game = defaultdict[Contender, dict[str, Record]](dict)
        self.against = defaultdict[Contender, dict[Contender, Record]](dict)
        for game, result in results:
            seated = [self._known_as(player) for player in result.players]
            winners = {who for seat, who in enumerate(seated) if seat in result.winners}
            present = dict.fromkeys(seated)  # A character may hold two seats of one game.
            for who in present:
                overall[who].add(who in winners)
                self.by_game[who].setdefault(game, Record()).add(who in winners)
                for other in present.keys() - {who}:
                    self.against[who].setdefault(other, Record()).add(who in winners)
        self.overall = dict(sorted(overall.items(), key=_rank))

    def _known_as(self, player: Contender) -> Contender:
        """A person under their latest name, and a character with no number after its own."""
        if player.key:
            return Contender(clean(self._names.get(player.key, player.name)) or "?", player.key)
        member = CAST.get(player.character or "")
        name = member.name if member else clean(re.sub(r" \d+$", "", player.name))
        return Contender(name or "?", character=player.character)


def _rank(item: tuple[Contender, Record]) -> tuple[int, int, str, bytes]:
    who, record = item
    return -record.wins, record.games, fold(who.name), who.key or b""
