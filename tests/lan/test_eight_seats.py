"""A full table, with two packs, across real processes."""

import pytest

from .conftest import end_alike

pytestmark = pytest.mark.lan


@pytest.mark.parametrize("game", [["huit"], ["rami", "--rule", "buybacks=0"]], ids=["huit", "rami"])
def test_eight_seats_play_a_round(computers, game):
    host, guest = computers[:2]
    host.start("host", *game, "--players", 8, "--bots", 6, "--rule", "target=1")
    verdict = end_alike(host, guest.start("join"))
    assert (len(verdict["seats"]), verdict["rounds"]) == (8, 1)
