"""`tablee join`: sitting down at a table."""

from tablee_node.intents import Join

from .._session import Session
from ._arguments import Arguments
from ._seat_options import apply_options, password, target
from ._sit import sit
from ._who import Who


def run(session: Session, arguments: Arguments) -> int:
    table, who = target(session, arguments), Who.read(session, arguments)
    apply_options(session, arguments)
    secret = password(session, arguments)
    who.sit_down(session)
    return sit(session, Join(session.name, table, secret, companions=session.companions))
