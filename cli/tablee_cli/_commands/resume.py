"""`tablee resume`: taking a seat again."""

from functools import partial

from tablee_node.errors import NodeError
from tablee_node.home import StoredGame
from tablee_node.intents import Resume

from .._errors import CommandError
from .._parsing.addresses import read_address
from .._parsing.choices import did_you_mean, sentences
from .._session import Session
from .._terminal.output import warn
from .._wording.lists import damage_reports
from ._arguments import Arguments
from ._seat_options import apply_options
from ._sit import sit
from ._who import Who


def run(session: Session, arguments: Arguments) -> int:
    at = arguments.read("at", partial(read_address, session.t))
    apply_options(session, arguments)
    people, name = session.people, Who.read(session, arguments).player
    if name:
        if people.named(name) is None:  # Someone new would have nothing to resume.
            t, known = session.t, [person.name for person in people.everyone()]
            unknown = t("people.unknown", name=name)
            raise CommandError(sentences(unknown, did_you_mean(t, name, known)))
        people.pin(name)
    if arguments.argument is None and (starting := people.lobby_to_resume()):
        return sit(session, Resume(starting, at))
    game = _game(session, arguments.argument)
    if owner := people.give_way_to_owner(game):
        warn(session.t("people.resuming", name=owner.name))
    if arguments.argument is None:  # The game that was meant may be one that was passed over.
        for report in damage_reports(session.t, session.home.waiting()):
            warn(report)
    return sit(session, Resume(game.folder, at))


def _game(session: Session, wanted: str | None) -> StoredGame:
    try:
        return session.people.to_resume(wanted)
    except NodeError as error:
        if error.reason == "nothing-to-resume" and session.people.is_pinned:
            raise CommandError(session.t("people.nothing_to_resume", name=session.name)) from error
        raise
