"""Real processes finish a round whose host is killed in the middle of it."""

import json
import re

import pytest

from .conftest import end_alike, wait_for

pytestmark = pytest.mark.lan


@pytest.mark.parametrize(("game", "rules"), [("huit", ()), ("rami", ("--rule", "buybacks=0"))])
def test_the_round_goes_on_without_the_host(computers, game, rules):
    lea, max_, zoe, _ = computers
    table = ("--players", 3, "--rule", "target=1", *rules)
    lea.start("host", game, *table, "--name", "Léa", pace=3)
    max_.start("join", "--name", "Max", "--patience", 0)
    zoe.start("join", "--name", "Zoé")
    wait_for(lambda: re.search("Léa (plays|draws|takes)", zoe.output))
    lea.kill()

    verdict = end_alike(max_, zoe)
    (seating,) = verdict["seatings"]
    assert (verdict["rounds"], seating["round"], seating["left"][0]["name"]) == (1, 1, "Léa")
    assert "takes over from Léa, with new cards." in zoe.output
    events = [json.loads(line) for line in zoe.run("export", zoe.copy).stdout.splitlines()]
    (deal,), (cut,) = ([e for e in events if e["event"] == kind] for kind in ("round", "seating"))
    assert None in deal["hands"][0]
    assert None not in cut["hands"][0]
