"""Games that are installed beside Tablée, between real processes."""

import pytest

from tests.plugins import install_examples

from .conftest import end_alike, wait_for

pytestmark = pytest.mark.lan


@pytest.mark.parametrize(
    "table",
    [
        ("tricks", "--players", 3, "--bots", 1, "--rule", "target=6"),
        ("bazaar", "--players", 5, "--bots", 3, "--rule", "markets=2"),
    ],
    ids=lambda table: table[0],
)
def test_an_installed_game_is_hosted_joined_watched_and_resumed(computers, tmp_path, table):
    host, guest, eye, other = computers
    path = install_examples(tmp_path / "site")
    for computer in (host, guest, eye):
        computer.env["PYTHONPATH"] = path
    host.start("host", *table, "--table", "Salon", pace=0.1)
    wait_for(lambda: "game not installed" in other.run("tables").stdout)
    for target in ("Salon", "192.0.2.1"):
        assert other.start("join", target).exit_code() == 1
        assert f"The game “{table[0]}” is not installed" in other.output
    eye.start("watch", auto=None)
    guest.start("join", auto=None).says("YOUR TURN")
    guest.kill()
    verdict = end_alike(host, guest.start("resume"))
    assert verdict["game"] == table[0]
    eye.says(verdict["head"])
