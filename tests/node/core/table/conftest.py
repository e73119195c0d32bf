import pytest

from tests.node import support


@pytest.fixture
def table(install):
    """Makes a dealt game of Tally, in which the guests have linked to each other."""
    install(tally="tests.node.tally:TALLY")

    def table(guests=2, rounds=0, **host):
        network, *machines = support.game(guests, game="tally", **host)
        if rounds:
            support.play_until(
                network, machines, lambda: machines[0].table.progress.rounds >= rounds
            )
        network.wait(3)
        return network, *machines

    return table
