"""The benchmark still runs. Its figures are never judged here."""

import re

from tests.benchmark import dealing


def test_the_dealing_is_measured_for_every_size_of_table(monkeypatch, capsys):
    monkeypatch.setattr(dealing, "RUNS", 1)
    dealing.run()
    assert re.findall(r"deal, (\d) seats +[\d,]+ M", capsys.readouterr().out) == list("23456")
