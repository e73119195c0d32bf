"""The names of the steps, and of the faults in them."""

from typing import Literal, TypeAlias

StepKind: TypeAlias = Literal[
    "accept", "commit", "reveal", "shuffle", "share", "move", "open", "blind", "untag"
]

PayloadFault: TypeAlias = Literal[
    "malformed", "false-reveal", "false-shuffle", "false-share", "false-secret", "false-blinding"
]
"""Every way in which a payload can fail the checks of the protocol itself."""
