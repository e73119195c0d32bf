"""Tablée's tables, from a program: list them, host one, join it, watch it, or take a seat again.

Only the names of ``__all__`` are public, and docs/node.md is their manual. The modules beside this
one serve the `tablee` command, and may change with it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Address",
    "Listing",
    "LiveTable",
    "NodeError",
    "TableBrowser",
    "Update",
    "host",
    "join",
    "list_tables",
    "resume",
    "watch",
]

if TYPE_CHECKING:
    from ._api.live_table import LiveTable
    from ._api.updates import Update
    from ._api.ways_in import host, join, resume, watch
    from .discovery import TableBrowser, list_tables
    from .errors import NodeError
    from .intents import Address
    from .snapshots import Listing
else:
    # Each name is loaded when it is first used: the menu must not wait for asyncio or zeroconf.
    _MODULES = {
        "Address": ".intents",
        "Listing": ".snapshots",
        "LiveTable": "._api.live_table",
        "NodeError": ".errors",
        "Update": "._api.updates",
        **dict.fromkeys(["TableBrowser", "list_tables"], ".discovery"),
        **dict.fromkeys(["host", "join", "resume", "watch"], "._api.ways_in"),
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
