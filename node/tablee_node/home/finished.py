"""Reading how a home's games ended."""

from collections import Counter

from . import Home, Household
from .results import FinishedGame, finished_games
from .standings import Standings


class HomeResults:
    """A home's finished games, read once. A ``game`` is a game's name, or None for them all."""

    def __init__(self, home: Home) -> None:
        seats, people = home.games(), Household(home.data).people()
        self._finished = list(finished_games(home.data, seats).values())
        self._latest_names = {p.key: p.name for game in reversed(seats) for p in game.players}
        self._latest_names |= {key: p.name for p in people if p.name for key in p.keys}

    @property
    def games(self) -> list[str]:
        """Those that have been played to the end, the most played first."""
        played = Counter(each.stored.charter.game for each in self._finished if each.result)
        return [game for game, _ in played.most_common()]

    def of(self, game: str | None) -> list[FinishedGame]:
        return [each for each in self._finished if game in (None, each.stored.charter.game)]

    def standings(self, game: str | None) -> Standings:
        results = ((e.stored.charter.game, e.result) for e in self.of(game) if e.result)
        return Standings(results, self._latest_names)
