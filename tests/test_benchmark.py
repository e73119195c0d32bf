"""The benchmark still runs. Its figures are never judged here."""

import re

from tests.benchmark import cutting, dealing


def test_the_dealing_is_measured_for_each_size_of_table(monkeypatch, capsys):
    monkeypatch.setattr(dealing, "RUNS", 1)
    monkeypatch.setattr(dealing, "SEATS", (2, 4))
    dealing.run()
    assert re.findall(r"deal, (\d) seats +[\d,]+ M", capsys.readouterr().out) == ["2", "4"]


def test_a_cut_is_measured_beside_a_deal(monkeypatch, capsys):
    monkeypatch.setattr(cutting, "RUNS", 1)
    monkeypatch.setattr(cutting, "TABLES", cutting.TABLES[:1])
    cutting.run()
    assert re.search(r"a cut, .* 2 seats +\d+\.\d\d deals", capsys.readouterr().out)
