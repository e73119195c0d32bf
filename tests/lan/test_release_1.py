"""A game that release 1 was playing on a LAN is finished after an upgrade.

In `samples/release_1/homes`, Léa hosted Le Huit with a password and the character Odile, and Max
joined from another computer. Both programs were killed in the middle of the only round.
"""

import shutil
from pathlib import Path

import pytest

from .conftest import end_alike

pytestmark = pytest.mark.lan

HOMES = Path(__file__).parents[1] / "samples" / "release_1" / "homes"


def test_both_homes_resume_at_new_addresses_and_finish(computers):
    table, logs = computers[2:], []
    for name, computer in zip(("lea", "max"), table, strict=True):
        (log,) = shutil.copytree(HOMES / name, computer.home).glob("games/*/game.tablee")
        logs.append(log.read_bytes())
    before = table[0].json("verify")
    assert (before["verdict"], before["rounds"]) == ("unfinished", 0)
    for computer in table:
        computer.start("resume")

    verdict = end_alike(*table)
    assert (verdict["id"], verdict["rounds"]) == (before["id"], 1)
    assert [seat["name"] for seat in verdict["seats"]] == ["Léa", "Odile", "Max"]
    assert all(table[0].copy.read_bytes().startswith(log) for log in logs)
