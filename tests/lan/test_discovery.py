"""Table lists over the real zeroconf."""

import json
import subprocess
import sys
import time

import pytest

from .conftest import end_alike, wait_for

pytestmark = pytest.mark.lan

FOLLOW = """
import asyncio, json
from tablee_node.discovery import TableBrowser
async def main():
    async with TableBrowser() as browser:
        async for tables in browser:
            rows = [[t.name, t.host, t.players, t.compatible] for t in tables]
            print(json.dumps(rows), flush=True)
asyncio.run(main())
"""

FOREIGN = """
import time
from zeroconf import ServiceInfo, Zeroconf
here = ["192.0.2.2"]
zeroconf = Zeroconf(here)
future = {"v": "2", "name": "Future\\x1b[31m", "players": "-1"}
for number, txt in enumerate([future, {"v": b"\\xff", "room": None}, {}]):
    name = f"other{number}._tablee._tcp.local."
    info = ServiceInfo("_tablee._tcp.local.", name, 9, properties=txt, parsed_addresses=here)
    zeroconf.register_service(info, cooperating_responders=True)
time.sleep(300)
"""


@pytest.fixture
def live_list(lan, tmp_path):
    """What a browser that stays open on host 4 shows now."""
    path = tmp_path / "list"
    with path.open("wb") as output:
        browser = subprocess.Popen(lan.on(4, sys.executable, "-c", FOLLOW), stdout=output)
    yield lambda: json.loads(["null", *path.read_text().split("\n")][-2])
    browser.kill()
    browser.wait()


@pytest.mark.parametrize("how", ["killed", "out of range"])
def test_a_dead_table_leaves_the_list_within_15_seconds_and_its_guest_is_told(
    computers, lan, live_list, how
):
    host, guest = computers[:2]
    host.start("host", "--table", "Salon", "--name", "Léa")
    guest.start("join", "salon")
    wait_for(lambda: live_list() == [["Salon", "Léa", 2, True]], live_list)
    host.kill() if how == "killed" else lan.do("unplug", 1)
    wait_for(lambda: live_list() == [], live_list, patience=15)
    guest.says("the link is cut")


def test_a_live_table_stays_listed_and_every_list_ends_at_the_last_count(computers, live_list):
    host, guest, other = computers[:3]
    host.start("host", "--table", "Salon", "--name", "Léa")
    alone = [["Salon", "Léa", 1, True]]
    wait_for(lambda: live_list() == alone, live_list)
    guest.start("join", "192.0.2.1:7878", "--name", "Max")
    host.says("Max")
    guest.kill()
    time.sleep(3)
    wait_for(lambda: live_list() == alone, live_list, patience=15)
    for _ in range(24):  # Longer than any record lives.
        time.sleep(0.5)
        assert live_list() == alone
    assert [table["players"] for table in other.json("tables", "--wait", 3)] == [1]


def test_tables_with_one_long_odd_name_are_told_apart(computers):
    name = "Table n° 1.2 " + "語" * 27
    for computer in computers[:2]:
        computer.start("host", "--table", name)

    def both():
        return len(tables := computers[2].json("tables")) == 2 and tables

    tables = wait_for(both)
    assert {table["name"] for table in tables} == {name}
    assert {table["address"] for table in tables} == {"192.0.2.1:7878", "192.0.2.2:7878"}


def test_another_version_shows_as_such_and_junk_records_do_not_show(lan, live_list):
    other = subprocess.Popen(lan.on(2, sys.executable, "-c", FOREIGN))
    wait_for(lambda: live_list() == [["Future[31m", "", 0, False]], live_list)
    other.kill()
    other.wait()


def test_a_host_with_dead_addresses_listed_first_is_joined(computers, lan):
    host, guest = computers[:2]
    # Nobody holds these on the LAN: dialling them hangs, as with a VPN's address.
    dead = [f"ip address add 192.0.2.{n}/32 dev side0" for n in (201, 202, 203)]
    setup = [
        "ip link add side0 index 2000 type veth peer name side1",
        *dead,
        "ip link set side0 up",
    ]
    setup.append("sysctl -q net.ipv4.conf.all.arp_ignore=1")
    subprocess.run(lan.on(1, "sh", "-c", " && ".join(setup)), check=True)
    host.start("host", "--players", 2, "--rule", "target=1")
    (table,) = wait_for(lambda: guest.json("tables"))
    assert table["address"] == "192.0.2.1:7878"
    end_alike(host, guest.start("join"))
