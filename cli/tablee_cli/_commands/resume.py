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
    game = _game_or_lobby(session, arguments.argument)
    if isinstance(game, str):
        return sit(session, Resume(game, at))
    if owner := people.give_way_to_owner(game):
        warn(session.t("people.resuming", name=owner.name))
    if arguments.argument is None:  # The game that was meant may be one that was passed over.
        for report in damage_reports(session.t, session.home.waiting()):
            warn(report)
    return sit(session, Resume(game.folder, at))


def _game_or_lobby(session: Session, wanted: str | None) -> StoredGame | str:
    is_pinned = session.people.is_pinned
    try:
        return session.home.game_or_lobby_to_resume(wanted, session.person, only_theirs=is_pinned)
    except NodeError as error:
        if error.reason == "nothing-to-resume" and is_pinned:
            raise CommandError(session.t("people.nothing_to_resume", name=session.name)) from error
        raise
