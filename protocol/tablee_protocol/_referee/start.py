"""From a charter to the game that it names, and to that game's first state."""

from collections.abc import Iterable

from .._log.charter import CHARTERS, SUITE, Charter, format_of
from .._log.codec import decode, encode
from .._log.entry import MAX_ENTRY
from .._rules.game import Game, Standing, State


class UnknownGameError(ValueError):
    """The charter names a format, suite, game or revision that the caller does not have."""


def find_game(charter: Charter, games: Iterable[Game]) -> Game:
    """The first of ``games`` with the charter's name and revision. Raises UnknownGameError.

    It reads no further than that game, so the caller may load each one only when it is reached.
    """
    if (charter.format, charter.suite) == (format_of(charter), SUITE):
        for game in games:
            if (game.name, game.revision) == (charter.game, charter.revision):
                return game
    raise UnknownGameError(f"unknown game: {charter.game!r}, revision {charter.revision}")


def first_state(charter: Charter, game: Game) -> State:
    """The state before the first round. Raises ValueError if the game refuses the charter."""
    # A charter built in memory has skipped the reader's checks, and could make an unreadable log.
    if (
        len(data := encode(charter)) > MAX_ENTRY
        or decode(data, CHARTERS[format_of(charter)]) != charter
    ):
        raise ValueError("this charter does not fit in a log")
    if list(charter.rules.items()) != list(game.settle(charter.rules).items()):
        raise ValueError("a charter gives every option, in the game's order")
    standings = [Standing()] * len(charter.players)
    if charter.continues:
        standings = list(map(Standing, charter.continues.totals, charter.continues.counts))
    return game.opening(charter.rules, standings)
