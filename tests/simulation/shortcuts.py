"""What the simulation changes in the program: it adds two games, and remembers pure checks."""

from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.metadata import EntryPoint
from unittest.mock import patch

from tablee_node import games
from tablee_node._core.links import gossip
from tablee_protocol._dealing import elgamal, shuffle
from tablee_protocol._log import charter, entry

from . import tiny_games


def _remembered(verify):
    cached = cache(verify)
    return lambda context, key, items, data: list(cached(context, key, tuple(items), data))


@contextmanager
def shortcuts():
    """A signature or a proof is checked by the first node that gets those very bytes."""
    tiny = [
        EntryPoint(name, f"{tiny_games.__name__}:{name.upper()}", games.GROUP)
        for name in ("race", "knockout")
    ]
    installed = [*games._entries(), *tiny]
    changes = [
        (games, "_entries", lambda: installed),
        (games, "find", cache(games.find)),
        (entry, "is_signed", cache(entry.is_signed)),
        (gossip, "is_signed", cache(gossip.is_signed)),
        (gossip, "read_note", cache(gossip.read_note)),
        (charter, "is_sound_key", cache(charter.is_sound_key)),
        (elgamal, "verify_key", cache(elgamal.verify_key)),
        (elgamal, "verify_shares", _remembered(elgamal.verify_shares)),
        (shuffle, "verify", _remembered(shuffle.verify)),
    ]
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield
