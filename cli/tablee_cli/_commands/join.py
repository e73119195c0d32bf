"""`tablee join`: sitting down at a table."""

from tablee_node.intents import Join

from .._session import Session
from ._arguments import Arguments
from ._seat_options import apply_options, password, target
from ._sit import sit


def run(session: Session, arguments: Arguments) -> int:
    table = target(session, arguments)
    apply_options(session, arguments)
    return sit(session, Join(session.name, table, password(session, arguments)))
