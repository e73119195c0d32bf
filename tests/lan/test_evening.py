"""A whole evening between real processes: people come, go, come back and change games."""

import signal

import pytest

from .conftest import wait_for

pytestmark = pytest.mark.lan
OBLIGING = ("--admit", "--patience", 0)


def test_a_latecomer_sits_the_host_leaves_and_returns_and_all_go_on_to_rami(computers):
    lea, max_, zoe, noe = computers
    table = ("--table", "Chez Léa", "--players", 4, "--bots", 1, "--rule", "target=200")
    lea.start("host", "huit", *table, "--name", "Léa", auto=None)
    max_.start("join", "--name", "Max", auto=None)
    zoe.start("join", "--name", "Zoé", *OBLIGING)
    lea.says("The upcard")

    noe.start("join", "--name", "Noé", *OBLIGING)
    for person in (lea, max_):
        person.says("On offer for the next deal")
        person.type("seats")
        person.type("yes")
    for person in (lea, max_):
        person.says("Everyone agrees")
        person.type("away")
    wait_for(lambda: "Noé" in max_.seated())

    lea.process.send_signal(signal.SIGTERM)
    lea.exit_code()
    wait_for(lambda: "Léa" not in max_.seated())
    max_.type("return")  # So that the game does not end before she is back.
    lea.start("resume", auto=None).says("On offer for the next deal")
    lea.type("yes")
    max_.says("On offer for the next deal: Léa")
    max_.type("seats")
    max_.type("yes")
    max_.type("away")
    wait_for(lambda: "YOUR TURN" in lea.output.rpartition("You take")[2])
    lea.type("away")

    # Whoever is unattended came for one game, and has to come again for another.
    assert [computer.exit_code() for computer in (zoe, noe)] == [0, 0]
    for line, answer in (
        ("change", "Game and variants"),
        ("game rami", "Jokers: 1"),
        ("buy-backs 0", "Buy-backs: 0"),
        ("target 1", "Target: 1 "),
    ):
        lea.type(line)
        lea.says(answer)
    for computer in (zoe, noe):
        computer.start("join").says("Rami")
    max_.type("again")
    lea.type("ready")
    for person in (lea, max_):
        person.says("On to Rami")
        person.type("away")
    assert [computer.exit_code() for computer in (zoe, noe)] == [0, 0]

    logs = [
        sorted(log.read_bytes() for log in computer.home.glob("games/*/game.tablee"))
        for computer in computers
    ]
    assert logs[1:] == logs[:1] * 3
    verdicts = [noe.json("verify", game["id"]) for game in noe.json("games")]
    assert [(v["game"], v["verdict"]) for v in verdicts] == [
        ("rami", "finished"),
        ("huit", "finished"),
    ]
    joined = [seating["joined"][0]["name"] for seating in verdicts[1]["seatings"]]
    assert (joined[0], joined[2]) == ("Noé", "Léa")
