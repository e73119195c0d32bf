"""The characters in words: their portraits, and their remarks at the table.

A remark is a function of the charter and the public history alone. So it cannot give away a hand,
and every console shows the same one, after a resume too.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from tablee_node.character_policy import Traits
from tablee_node.characters import CAST
from tablee_protocol import Charter, Ended, Event, Player, Reseated, RoundDealt

from .._text.translator import Translator
from ..games._extras import Extras, Moment

_CHANCE: dict[Moment, float] = {
    "hello": 1,
    "attack": 0.15,
    "revenge": 0.5,
    "hit": 0.15,
    "catch": 0.5,
    "caught": 0.7,
    "meld": 0.06,
    "joker": 0.6,
    "bust": 0.5,
    "out": 0.3,
    "win": 1,
}
_QUIET = 16  # Events for which the table stays quiet after a remark.


def portrait(t: Translator, label: str | None) -> str:
    """One line about a character, with its habits if ``t`` is a game's and has words for them.

    The label may come from another node, and be unknown.
    """
    known = label if label in CAST else "custom"
    return t.get(f"game.tablee.portrait.{known}") or t(f"cast.portrait.{known}")


def remarks(
    t: Translator, extras: Extras[Any], charter: Charter, history: Sequence[Event], seen: int
) -> list[tuple[int, str]]:
    """The seat and text of each remark that the events from ``history[seen]`` on call for."""
    game = charter.id
    said = []
    last = -_QUIET - 1
    first = max(0, seen - _QUIET)
    seatings = (event.players for event in reversed(history[:first]) if isinstance(event, Reseated))
    players = next(seatings, charter.players)
    for index in range(first, len(history)):
        if isinstance(event := history[index], Reseated):
            players = event.players
            continue
        moments = [
            (seat, moment)
            for seat, moment in _moments(extras, players, history, index)
            if t.has(f"cast.remark.{_speaker(players, seat)}.{moment}")
        ]
        if not moments:
            continue
        dice = Random(game + index.to_bytes(8))
        seat, moment = dice.choice(moments)
        if dice.random() >= _CHANCE[moment]:
            continue
        if index >= seen and (index - last > _QUIET or moment == "win"):
            lines = t(f"cast.remark.{_speaker(players, seat)}.{moment}").split(" | ")
            said.append((seat, dice.choice(lines)))
        last = index
    return said


def _speaker(players: Sequence[Player], seat: int) -> str | None:
    label = players[seat].character
    return label if label in CAST else None


def _moments(
    extras: Extras[Any], players: Sequence[Player], history: Sequence[Event], index: int
) -> Iterator[tuple[int, Moment]]:
    """Who has something to say about this event."""
    seats = range(len(players))
    match history[index]:
        case RoundDealt() if index == 0:
            yield from ((seat, "hello") for seat in seats)
        case Ended(winners):
            yield from ((seat, "win") for seat in winners)
        case _:
            profiles = (CAST.get(_speaker(players, seat) or "") for seat in seats)
            traits = [(profile and profile.traits) or Traits() for profile in profiles]
            yield from extras.moments(history, index, traits)
