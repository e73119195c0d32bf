"""What the node leaves unloaded, so that the menu and solo play start quickly."""

import subprocess
import sys

import pytest

SLOW = {"zeroconf", "spake2", "filelock", "ifaddr", "cryptography.x509"}
GAMES = {"tablee_protocol.huit", "tablee_protocol.rami"}


@pytest.mark.parametrize(
    ("modules", "unloaded"),
    [
        (
            "home, intents, games, characters, interfaces",
            {"asyncio", "tablee_node._core", "btclib_secp256k1"},
        ),
        ("runner, arena", set()),
    ],
)
def test_no_game_and_no_slow_library_is_loaded_before_it_is_needed(modules, unloaded):
    code = f"import sys; from tablee_node import {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tablee_node.characters" in loaded
    assert loaded & (SLOW | GAMES | unloaded) == set()
