"""What is shown can be reached, on computers with more than one address, or with none."""

import json
import subprocess
import sys

import pytest

from .conftest import Computer, end_alike, wait_for

pytestmark = pytest.mark.lan
SHORT = ("--players", 2, "--rule", "target=1")

HOLD_5353 = """
import socket, time
held = socket.socket(type=socket.SOCK_DGRAM)
held.bind(("", 5353))
print(flush=True)
time.sleep(300)
"""

NEXT_VERSION = """
import sys
from tablee_node._core.links import messages
messages.VERSION += 1
from tablee_cli import main
sys.exit(main())
"""


def shell(computer, *commands):
    subprocess.run(computer.lan.on(computer.number, "sh", "-ec", "\n".join(commands)), check=True)


def add_interface(computer, name, address, *, plugged=True):
    """One that leads nowhere, and that the system lists before eth0."""
    shell(
        computer,
        f"ip link add {name} type veth peer name {name}-end",
        f"ip address add {address} dev {name}",
        f"ip link set {name} up",
        f"ip link set {name}-end {'up' if plugged else 'down'}",
    )


def test_the_routed_address_is_given_first_and_a_dead_one_never(computers):
    host = computers[0]
    shell(host, "ip address flush dev eth0")
    add_interface(host, "lxdbr0", "10.9.0.1/24")
    add_interface(host, "idle0", "10.7.0.1/24", plugged=False)
    shell(
        host,
        "ip link add link eth0 name wlan0 type macvlan",
        "ip link set wlan0 up",
        "ip address add 192.0.2.1/24 dev wlan0",
        "ip route add default dev wlan0",
    )
    host.start("host").says("10.9.0.1:7878")
    assert "tablee join 192.0.2.1:7878" in host.output
    assert "10.7.0.1" not in host.output


def test_a_table_is_listed_at_the_address_on_which_it_was_heard(computers):
    host, guest = computers[:2]
    for computer, address in ((host, "10.8.0.2/24"), (guest, "10.8.0.3/24")):
        add_interface(computer, "vpn0", address)
        shell(computer, "ip route add default dev vpn0")
    host.start("host").says("tablee join")
    (table,) = wait_for(lambda: guest.json("tables"))
    assert table["address"] == "192.0.2.1:7878"


def test_a_table_is_found_although_no_multicast_reaches_the_guest(computers, lan):
    host, guest = computers[:2]
    lan.do("no-multicast", 2)
    host.start("host").says("tablee join")
    assert wait_for(lambda: guest.json("tables"), patience=30)


def test_links_come_back_when_a_chosen_interface_gets_a_new_address(computers, lan):
    host, guest = computers[:2]
    host.start("host", *SHORT, "--interface", "eth0", "--bots", 0, pace=0.3)
    guest.start("join", "--interface", "192.0.2.2", pace=0.3).is_playing(beyond=10_000)
    lan.do("readdress", 1, 101)
    lan.do("readdress", 2, 102)
    end_alike(host, guest)


@pytest.mark.parametrize("state", ["down", "up"])
def test_two_terminals_play_beside_a_dead_link_local_address(computers, tmp_path, state):
    first = computers[0]
    shell(first, "ip link delete eth0")
    add_interface(first, "eth1", "169.254.7.7/16", plugged=False)
    shell(first, f"ip link set eth1 {state}")
    second = computers[1] = Computer(first.lan, 1, tmp_path / "second", first.home)
    end_alike(first.start("host", *SHORT), second.start("join"))
    assert "169.254" not in first.output


def test_a_lan_with_only_ipv6_is_named_as_the_cause(computers):
    host, guest = computers[:2]
    for computer in (host, guest):
        shell(computer, "ip -4 address flush dev eth0")
    host.start("host").says("no IPv4 network")
    assert "127.0.0.1" not in host.output
    assert "no IPv4 network" in guest.run("tables", "--wait", 0).stdout


def test_with_port_5353_held_the_way_out_is_the_address(computers, lan):
    host, guest, other = computers[:3]
    holders = [
        subprocess.Popen(lan.on(n, sys.executable, "-c", HOLD_5353), stdout=subprocess.PIPE)
        for n in (1, 2)
    ]
    for holder in holders:
        holder.stdout.readline()
    for command in ("tables", "join"):
        refused = guest.run(command)
        assert refused.returncode == 1
        assert "UDP port 5353. Join by the address" in refused.stderr
    host.start("host", *SHORT).says("no menu lists this table")
    end_alike(host, guest.start("join", "192.0.2.1"))
    for holder in holders:
        holder.kill()
        holder.communicate()
    advice = other.run("tables", "--wait", 0).stdout
    assert all(words in " ".join(advice.split()) for words in ("every computer", "Local Network"))


def test_a_peer_that_comes_back_as_another_version_is_named_as_such(computers, lan):
    host, guest = computers[:2]
    host.start("host", "--players", 2, auto=None)
    guest.start("join", "--name", "Max", auto=None).is_playing(beyond=10_000)
    guest.kill()
    updated = lan.on(2, sys.executable, "-c", NEXT_VERSION, "resume", "--auto", "random")
    guest.process = subprocess.Popen(updated, env=guest.env, stdout=subprocess.DEVNULL)
    host.says("Max's computer now answers with another version")


def test_a_lobby_that_loses_its_own_network_blames_nobody_else(computers):
    host, guest = computers[:2]
    host.start("host", auto=None)
    guest.start("join", "--name", "Max", auto=None)
    host.says("Max sits down")
    for computer in (host, guest):
        shell(computer, "ip link set eth0 down")
    guest.says("This computer has lost its network")
    host.says("Max is no longer at the table")


def hosts_of(computer, *steps, interface=None):
    """What one `LocalNetwork` gives out after each of these shell commands."""
    script = f"""
import json, subprocess
from tablee_node.interfaces import LocalNetwork
network, seen = LocalNetwork({interface!r}), []
for step in {steps!r}:
    subprocess.run(step, shell=True, check=True)
    seen.append(network.hosts())
print(json.dumps(seen))
"""
    command = computer.lan.on(computer.number, sys.executable, "-c", script)
    return json.loads(subprocess.check_output(command))


def test_a_chosen_interface_gives_its_best_live_address(computers):
    shell(computers[0], "ip address flush dev eth0", "ip address add 169.254.7.7/16 dev eth0")
    steps = ("true", "ip address add 192.0.2.1/24 dev eth0", "ip link set eth0 down")
    assert hosts_of(computers[0], *steps, interface="eth0") == [["169.254.7.7"], ["192.0.2.1"], []]


def test_a_chosen_interface_that_is_not_connected_is_named_as_such(computers):
    host = computers[0]
    add_interface(host, "idle0", "10.7.0.1/24", plugged=False)
    for interface in ("idle0", "10.7.0.1", "idle0-end"):
        refused = host.run("tables", "--wait", 0, "--interface", interface)
        assert refused.returncode == 2
        assert "is not connected" in refused.stderr


def test_a_bridge_that_leads_only_to_containers_is_never_given_first(computers):
    host = computers[0]
    shell(
        host,
        "ip route del 224.0.0.0/4",
        "ip link add docker0 up type bridge",
        "ip address add 172.17.0.1/16 dev docker0",
        "ip link add inner type veth peer name inner-end",
        "ip link set inner master docker0 up",
        "ip link set inner-end up",
        "ip address flush dev eth0",
    )
    add_interface(host, "wlan0", "192.0.2.1/24")
    wait_for(lambda: hosts_of(host, "true") == [["192.0.2.1", "172.17.0.1"]], patience=10)
    assert hosts_of(host, "ip address flush dev wlan0") == [["127.0.0.1", "172.17.0.1"]]
