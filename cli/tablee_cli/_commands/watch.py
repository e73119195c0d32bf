"""`tablee watch`: following a table as a spectator."""

import sys

from tablee_node.intents import Watch

from .._session import Session
from .._terminal.output import is_terminal
from ._arguments import Arguments
from ._seat_options import apply_options, password, target
from ._sit import sit


def run(session: Session, arguments: Arguments) -> int:
    table = target(session, arguments)
    apply_options(session, arguments)
    session.unattended = not is_terminal(sys.stdin)
    return sit(session, Watch(table, password(session, arguments), session.name))
