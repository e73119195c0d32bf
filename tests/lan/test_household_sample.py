"""The record of a home in format 2 still opens, verifies and plays on.

In `samples/household`, Léa and Max share a keyboard. They finished a game against Odile, then
opened a table on the network with Gaston, and were killed in the middle of its only round.
"""

import shutil
from pathlib import Path

import pytest

from tablee_node._storage.disk import RealDisk
from tablee_node._storage.table_file import TableFile
from tablee_node.home import Home, Household

from .conftest import end_alike

SAMPLE = Path(__file__).parents[1] / "samples" / "household"


def test_both_people_have_both_games_and_their_table(tmp_path):
    data = shutil.copytree(SAMPLE, tmp_path / "sample")
    games, people = Home(data, data).games(), Household(data).people()
    assert [(game.solo, game.finished) for game in games] == [(False, False), (True, True)]
    assert {p.name: sum(map(p.owns, games)) for p in people} == {"Léa": 2, "Max": 2}
    table = TableFile.to_resume(RealDisk(data), games[0].folder).read()
    assert (table.game, table.pledge.signed) == (games[0].folder, 1)
    assert table.keys == tuple(person.key for person in people)


@pytest.mark.lan
def test_either_of_them_resumes_it_to_its_end(computers):
    computer = computers[0]
    (journal,) = shutil.copytree(SAMPLE, computer.home).glob("games/*/journal")
    before = journal.with_name("game.tablee").read_bytes()
    verdict = end_alike(computer.start("resume", "--as", "Max"))
    assert [seat["name"] for seat in verdict["seats"]] == ["Léa", "Max", "Gaston"]
    assert computer.copy.read_bytes().startswith(before)
    played = {line["name"]: line["games"] for line in computer.json("standings")}
    assert played == {"Léa": 2, "Max": 2, "Odile": 1, "Gaston": 1}
