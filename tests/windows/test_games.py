"""Games on Windows' Python, alone and against Linux."""

import pytest

from ..cli.support import LOGS
from ..lan.conftest import end_alike

pytestmark = pytest.mark.windows
SHORT = ("--rule", "target=1")


def test_a_solo_game_played_on_windows_verifies_alike_there_and_on_linux(windows, linux):
    verdict = end_alike(windows.start("play", "--bots", 1, *SHORT, auto="expert"))
    assert linux.json("verify", windows.copy) == verdict


def test_windows_convicts_the_cheat_in_a_log_made_on_linux(windows, linux):
    verdict = windows.json("verify", LOGS / "cheated.tablee")
    assert (verdict["verdict"], verdict["culprit"]) == ("cheated", 1)
    assert verdict == linux.json("verify", LOGS / "cheated.tablee")


def test_windows_and_linux_find_each_other_and_each_resumes_after_a_kill(windows, linux):
    # Both kills come within a few entries of the deal, so even a quick round outlasts them.
    table = ("--table", "Chez Léa", "--players", 2, "--rule", "target=50")
    windows.start("host", *table, "--name", "Léa", pace=0.3).says("192.0.2.1")
    linux.start("join", "chez lea", "--name", "Max", pace=0.3)
    for victim in (windows, linux):
        victim.is_playing(beyond=max(18_000, victim.log_size() + 500))
        victim.kill()
        assert victim.json("verify")["verdict"] == "unfinished"
        victim.start("resume")
    verdict = end_alike(windows, linux)
    assert {seat["name"] for seat in verdict["seats"]} == {"Léa", "Max"}
