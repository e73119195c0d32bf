"""A quick batch of simulated evenings, and proof that the simulation finds planted bugs."""

import re
from collections import Counter
from itertools import count, islice

import pytest

from .planted_bugs import PLANTED
from .scenario import Scenario


def test_evenings_end_soundly_after_a_storm_of_faults():
    seen = Counter()
    for seed in range(1, 31):
        try:
            seen += Scenario(seed).run()
        except AssertionError as error:
            pytest.fail(f"seed {seed}: {error}")
    # A scenario that stopped reaching these would pass for nothing.
    reached = {"seatings", "carried", "left out", "joins during play", "faults in an agreement"}
    reached |= {"withheld", "replayed", "false signatures", "convictions", "unattended"}
    reached |= {"shared keyboards", "cuts"}
    assert reached <= seen.keys()
    assert seen["finished"] >= 25


@pytest.mark.parametrize("seed", [100, 50], ids=["huit", "rami"])
def test_an_evening_that_starts_with_a_real_game_ends_soundly(seed, request):
    seen = Scenario(seed).run()
    assert seen[request.node.callspec.id]
    assert seen["finished"] == 1


HARD_EVENINGS = {
    "a host splits two who never sat together": 518,
    "two lone players join each other at once": 725,
    "a cheat who is out stops the game": 1069,
    "an onlooker's game is deserted": 1178,
    "an onlooker's seating is deserted": 1455,
    "a guest dials twice, then restarts": 1468,
}


@pytest.mark.parametrize("seed", HARD_EVENINGS.values(), ids=HARD_EVENINGS)
def test_people_come_together_after_a_hard_evening(seed):
    assert Scenario(seed).run()["finished"]


def test_a_seed_replays_the_same_evening():
    first, second = Scenario(2), Scenario(2)
    assert first.run() == second.run()
    assert first.machines[0].disk.durable == second.machines[0].disk.durable


@pytest.mark.parametrize("planted", PLANTED, ids=lambda planted: planted[0].__name__)
def test_the_simulation_finds_a_planted_bug(planted):
    bug, can_expose, first, finding = planted
    seeds = (seed for seed in count(first) if can_expose(Scenario(seed)))
    with pytest.MonkeyPatch.context() as patch:
        bug(patch)
        seed = next((s for s in islice(seeds, 60) if re.search(finding, _failure(s))), None)
    assert seed, "no evening exposed the bug"
    assert not _failure(seed), "that evening fails without the bug too"


def _failure(seed):
    try:
        Scenario(seed).run()
    except AssertionError as error:
        return str(error)
    return ""
