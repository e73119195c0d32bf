"""When a node that nobody attends leaves its table."""

import asyncio

from tablee_node._runtime import departure
from tablee_node.intents import Options, Resume
from tests.cli.driver.terminal import absent, huit, in_a_loop


class Stay:
    def __init__(self, monkeypatch, **options):
        monkeypatch.setattr(departure, "_LINGER", 0)
        self.left, self.stage = [], huit("3H 4S", "3C 4C")
        self.departure = departure.Departure(
            Resume("folder"), Options(**options), lambda: self.left.append(True)
        )

    async def ends_on(self, **changes):
        self.stage.report(**changes)
        while not self.stage._snapshots.empty():
            snapshot = self.stage._snapshots.get_nowait()
        self.is_shown = self.departure.follow(snapshot.stage)
        for _ in range(5):
            await asyncio.sleep(0)
        return self.left == [True]


@in_a_loop
async def test_it_stays_between_two_games_and_shows_none_after_its_last(monkeypatch):
    stay = Stay(monkeypatch, auto="expert")
    assert not await stay.ends_on(winners=(0,), settled=True)
    monkeypatch.setattr(departure, "_LINGER", 1000)
    assert not await stay.ends_on(id=b"2" * 32, winners=(0,), wish="go")
    assert stay.is_shown
    assert await stay.ends_on(id=b"3" * 32)
    assert not stay.is_shown


@in_a_loop
async def test_a_program_comes_for_one_game_and_a_person_for_any_number(monkeypatch):
    assert await Stay(monkeypatch, scripted=True).ends_on(winners=(0,), settled=True)
    assert not await Stay(monkeypatch).ends_on(winners=(0,), settled=True, wish="go")


@in_a_loop
async def test_once_left_out_it_waits_for_a_seat_until_nobody_is_left(monkeypatch):
    stay = Stay(monkeypatch, auto="expert")
    assert not await stay.ends_on(own=None)
    assert not await stay.ends_on()
    assert not stay.departure.left_out
    assert not await stay.ends_on(own=None, left_out=True, absent=absent(0))
    assert await stay.ends_on(own=None, left_out=True, absent=absent(0) | absent(1))
    assert stay.departure.left_out
