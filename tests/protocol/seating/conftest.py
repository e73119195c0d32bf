"""Several nodes check the same proofs here, in many tests. Each is made and checked only once."""

from functools import cache

import pytest

from tablee_protocol._dealing import elgamal, shuffle
from tablee_protocol._log import entry


def remembered(function):
    """The same pure function, which is not run again for arguments that it has seen."""
    cached = cache(function)
    return lambda *given: cached(*(tuple(a) if isinstance(a, list) else a for a in given))


REMEMBERED = [
    (module, name, remembered(getattr(module, name)))
    for module, name in [
        (shuffle, "shuffle"),
        (shuffle, "verify_together"),
        (elgamal, "prove_shares"),
        (elgamal, "verify_shares"),
        (entry, "is_signed"),
    ]
]


@pytest.fixture(autouse=True)
def proofs_checked_once(monkeypatch):
    for module, name, function in REMEMBERED:
        monkeypatch.setattr(module, name, function)
