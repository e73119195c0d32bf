"""Why a node cannot do what it was asked. The console puts these reasons into words."""

from typing import Literal, TypeAlias

Reason: TypeAlias = Literal[
    # The disk. The detail is the path, then for `disk-error` the system's words.
    "disk-full",
    "disk-read-only",
    "disk-error",
    "file-in-use",
    "no-folder",
    "missing-save",
    "damaged-save",
    "damaged-identity",
    "newer-save",
    # Stored games. The detail is what was asked for, or the table's name.
    "no-such-game",
    "ambiguous-game",
    "nothing-to-resume",
    "already-running",
    "seat-in-use",
    "log-too-large",
    # This machine's network. The detail is the address or the port.
    "no-network",
    "no-discovery",
    "bad-interface",
    "interface-down",
    "bad-address",
    "port-in-use",
    # What a table answers.
    "incompatible",
    "table-full",
    "turned-away",
    "table-closed",
    "same-identity",
    "password-needed",
    "wrong-password",
    "password-unproved",
    "no-password-here",
    "too-many-attempts",
    "too-many-spectators",
    # Installed games. The detail is the game's name, then for `broken-game` the cause.
    "missing-game",
    "other-revision",
    "broken-game",
    # Characters. The detail is the name that was given, then the cause if there is one.
    "unknown-character",
    "no-character-file",
    "character-failed",
    "home-made-failed",
]

# Where the console would wait or ask, a program is given one of these.
ProgramReason: TypeAlias = Literal[
    "no-table", "several-tables", "table-lost", "cheated", "name-in-use", "shared-keyboard"
]


class NodeError(Exception):
    """Why a node cannot do what it was asked: ``reason`` is one of those in docs/node.md.

    ``detail`` may come from other people: show it as text.
    """

    def __init__(self, reason: Reason | ProgramReason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason
