"""Naming this machine's interfaces, and ranking another's addresses."""

from ipaddress import IPv4Interface

import ifaddr
import pytest

from tablee_cli._errors import InputError
from tablee_cli._parsing.addresses import read_interface
from tablee_cli._text.translator import Translator
from tablee_node import interfaces
from tablee_node.intents import Address
from tablee_node.interfaces import LocalNetwork, OwnAddress


@pytest.fixture
def windows_adapters(monkeypatch):
    """There, an adapter bears its driver's description, and an address the name people see."""
    address = ifaddr.IP("192.168.1.5", 24, "Wi-Fi")
    adapter = ifaddr.Adapter("{5D1C}", "Wireless Adapter 160MHz", [address])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda **_: [adapter])
    monkeypatch.setattr(interfaces, "_is_alive", lambda _: True)


@pytest.mark.parametrize("typed", ["Wi-Fi", "wi-fi", "Wireless Adapter 160MHz", "192,168,1,5"])
def test_an_interface_is_known_by_the_name_that_windows_shows(windows_adapters, typed):
    assert LocalNetwork(read_interface(Translator("en"), typed)).hosts() == ["192.168.1.5"]


def test_a_wrong_interface_is_answered_with_the_right_ones(windows_adapters):
    with pytest.raises(InputError, match=r"Wi-Fi \(192.168.1.5\)"):
        read_interface(Translator("en"), "WLAN")


@pytest.mark.parametrize(
    ("heard", "best"), [((), "192.168.1.23"), ({"10.8.0.2"}, "10.8.0.2")], ids=["unheard", "heard"]
)
def test_an_address_that_has_spoken_comes_first_and_else_one_on_our_network(
    monkeypatch, heard, best
):
    own = [OwnAddress("", "", IPv4Interface(ip)) for ip in ("172.17.0.1/16", "192.168.1.5/24")]
    monkeypatch.setattr(interfaces.LocalNetwork, "_usable", lambda _: own)
    theirs = [Address(host, 1) for host in ("10.8.0.2", "172.17.0.1", "192.168.1.23")]
    assert LocalNetwork().rank(theirs, heard)[0].host == best


@pytest.mark.parametrize("mark", ["wlan0/device", "wlan0/lower_radio/device", "vpn0/tun_flags"])
def test_a_vpn_that_holds_the_default_route_is_not_given_first(monkeypatch, tmp_path, mark):
    (tmp_path / mark).mkdir(parents=True)
    subnets = {"vpn0": "10.8.0.2/24", "wlan0": "192.168.1.5/24"}
    own = [OwnAddress(name, name, IPv4Interface(subnet)) for name, subnet in subnets.items()]
    monkeypatch.setattr(interfaces, "_DEVICES", tmp_path, raising=False)
    monkeypatch.setattr(interfaces, "own_addresses", lambda: own)
    monkeypatch.setattr(interfaces, "_is_alive", lambda _: True)
    monkeypatch.setattr(interfaces, "_source_for", lambda _: "10.8.0.2")
    assert LocalNetwork().hosts() == ["192.168.1.5", "10.8.0.2"]
