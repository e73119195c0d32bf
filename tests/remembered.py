"""Which checks the tests make: every proof is checked, but only once for the same bytes."""

from contextlib import ExitStack, contextmanager
from functools import cache
from unittest.mock import patch

import pytest

from tablee_node._core.links import gossip
from tablee_protocol import Seat
from tablee_protocol._dealing import elgamal, shuffle
from tablee_protocol._dealing.proofs import FoldedProofs
from tablee_protocol._log import charter, entry

_VOUCH_FOR = Seat._vouch_for


@pytest.fixture(autouse=True, scope="session")
def own_proofs_checked():
    """In the tests' process, a referee also checks what its own seats make, and so the prover."""
    with patch.object(Seat, "_vouch_for", lambda seat, entry: None):
        yield


@pytest.fixture
def own_proofs_spared(monkeypatch):
    """As in the program."""
    monkeypatch.setattr(Seat, "_vouch_for", _VOUCH_FOR)


def _remembered(verify):
    cached = cache(verify)
    return lambda context, key, items, data: list(cached(context, key, tuple(items), data))


@contextmanager
def remembered_checks():
    """A signature or a proof is checked by the first node that gets those very bytes.

    Only a success is remembered from a check that raises, so a bad proof fails at every node.
    """
    changes = [
        (entry, "is_signed", cache(entry.is_signed)),
        (gossip, "is_signed", cache(gossip.is_signed)),
        (gossip, "read_note", cache(gossip.read_note)),
        (charter, "is_sound_key", cache(charter.is_sound_key)),
        (elgamal, "verify_key", cache(elgamal.verify_key)),
        (elgamal, "verify_shares", _remembered(elgamal.verify_shares)),
        (shuffle, "verify", _remembered(shuffle.verify)),
        (FoldedProofs, "fold", lambda *_: None),  # So that `verify` finds each one remembered.
    ]
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield
