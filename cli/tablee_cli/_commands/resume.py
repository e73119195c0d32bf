"""`tablee resume`: taking a seat again."""

from functools import partial

from tablee_node.intents import Resume

from .._parsing.addresses import read_address
from .._session import Session
from .._terminal.output import warn
from .._wording.lists import damage_reports
from ._arguments import Arguments
from ._seat_options import apply_options
from ._sit import sit


def run(session: Session, arguments: Arguments) -> int:
    at = arguments.read("at", partial(read_address, session.t))
    apply_options(session, arguments)
    if arguments.argument is None and (starting := session.home.lobby_to_resume()):
        return sit(session, Resume(starting, at))
    game = session.home.to_resume(arguments.argument)
    if arguments.argument is None:  # The game that was meant may be one that was passed over.
        for report in damage_reports(session.t, session.home.waiting()):
            warn(report)
    return sit(session, Resume(game.folder, at))
