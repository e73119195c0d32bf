"""Seeded games with random seatings and crashes: one log, and totals that follow their seats."""

from random import Random

import pytest

from tablee_protocol import Reseated, RoundDealt, Scored, Standing, rami
from tests.protocol.specification.test_format_2 import agreed
from tests.protocol.support import HUIT, RAMI

from .support import TRICKS, nodes, reseat, started, step

RULES = {
    "huit": {"target": 30},
    "rami": {"target": 12, "buybacks": 1, "jokers": 2},
    "tricks": {"target": 7},
}


def holders_at(referee, everyone):
    by_key = {
        key.public: node if name == node.name else (node, name)
        for node in everyone
        for name, key in node.keys.items()
    }
    return [by_key[player.key] for player in referee.players]


def is_at_a_buyback(referee):
    return referee.step_kind == "move" and getattr(referee.state, "phase", "") == "buyback"


def any_seats(referee, everyone, rng):
    """Holders and sources for a valid seating, of any kind that the moment allows."""
    seats = list(zip(holders_at(referee, everyone), range(len(referee.players)), strict=True))
    in_play = [(holder, seat) for holder, seat in seats if referee.standings[seat]]
    waiting = [node for node in everyone if node not in dict(seats)]
    is_buyback = is_at_a_buyback(referee)
    if rng.random() < 0.4 or (is_buyback and not waiting):
        return seats
    if not is_buyback:
        seats = rng.sample(in_play, rng.randint(1, len(in_play)))
    if waiting and (is_buyback or rng.random() < 0.5):
        place = seats.index(rng.choice([seat for seat in seats if seat in in_play]))
        seats[place] = waiting.pop(), seats[place][1]
    if not is_buyback:
        seats += [(node, Standing(rng.randrange(3))) for node in waiting[: rng.randrange(2)]]
    people = [holder for holder, _ in seats if holder in everyone]
    if set(people).isdisjoint(holders_at(referee, everyone)):
        return None
    if len(seats) < 2:
        seats.append(((None, ""), Standing()))
    # A character whose runner has gone is taken over by one of someone who stays.
    return [
        (h if h in people or h[0] in people else people[0].character(f"{rng.random():.6}"), source)
        for h, source in seats
    ]


def play_with_seatings(game, rng):
    """The nodes that finished the game, after at most six seatings."""
    everyone = nodes(4, rng.random())
    holders = [*everyone[:2], everyone[0].character("Gaston")]
    table, left = started(holders, game, RULES[game.name]), 6
    while (referee := table[0].referee).awaiting:
        odds = 0.5 if is_at_a_buyback(referee) else 0.01 if referee.step_kind == "move" else 0.04
        if left and rng.random() < odds and (seats := any_seats(referee, everyone, rng)):
            table, left = reseat(table[0], *map(list, zip(*seats, strict=True))), left - 1
            if rng.random() < 0.3:
                rng.choice(table).restart()
        else:
            step(table)
    return table


@pytest.mark.parametrize(
    ("game", "seed"),
    [(HUIT, 0), (RAMI, 1), (TRICKS, 0), (TRICKS, 1), (TRICKS, 2)],
    ids=lambda value: getattr(value, "name", value),
)
def test_game_with_random_seatings_ends_with_one_log_whose_events_add_up(game, seed):
    table, rounds = play_with_seatings(game, Random(seed)), []
    assert len({node.log for node in table}) == 1
    verdict = table[0].verdict(on_round=rounds.append)
    assert (verdict.kind, verdict.seatings) == ("finished", table[-1].referee.seatings)
    assert verdict.seatings
    if game is not TRICKS:
        agreed(table[0].log)

    # A reader who has only the events knows who sat where, and with what total.
    players, totals = verdict.charter.players, [0] * 3
    for event in (event for each in rounds for frame in each.frames for event in frame.events):
        match event:
            case Reseated():
                assert [p.key for p in event.before] == [p.key for p in players]
                for total, old in zip(event.totals, event.continues, strict=True):
                    assert old is None or total == totals[old]
                players, totals = event.players, list(event.totals)
            case RoundDealt():
                assert len(event.hands) == len(players)
            case Scored(points):
                totals = [total + (more or 0) for total, more in zip(totals, points, strict=True)]
            case rami.BoughtBack(seat, total):
                totals[seat] = total
    assert (players, tuple(totals)) == (verdict.players, verdict.totals)
