"""Tricks on the library alone, with nothing installed: `python -m examples.tricks` plays it."""

import secrets
from collections.abc import Sequence
from random import Random

import tablee_protocol as tp

from .tablee_tricks.rules import HAND_SIZE, TRICKS, Play, Played, TricksState, start

__all__ = ["HAND_SIZE", "TRICKS", "Play", "Played", "TricksState", "play_secretly", "start"]


def play_secretly(names: Sequence[str]) -> bytes:
    """A game at random between seats that each run their own referee. Returns its log."""
    keys = [tp.SigningKey(secrets.token_bytes(32)) for _ in names]
    players = tuple(
        tp.Player(name, key.public, secrets.token_bytes(32))
        for name, key in zip(names, keys, strict=True)
    )
    charter = tp.Charter(
        game=TRICKS.name, revision=TRICKS.revision, rules=TRICKS.settle(), players=players
    )
    referees = [tp.Referee(charter, [TRICKS]) for _ in names]
    seats = [
        tp.Seat(referee, key, secrets.token_bytes(32))
        for referee, key in zip(referees, keys, strict=True)
    ]
    log, rng = referees[0].log_start, Random()
    while awaiting := referees[0].awaiting:
        seat = seats[awaiting[0]]
        entry = seat.owed() or seat.play(rng.choice(seat.view().moves))
        rulings = [referee.add(entry) for referee in referees]
        log += rulings[0].log
    return log
