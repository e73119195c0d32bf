"""`tablee forget`: giving up an unfinished game.

Its flags are declared in options.py.
"""

import sys

from tablee_node.errors import NodeError
from tablee_node.home import UnreadableGame
from tablee_node.names import fold

from .._errors import CommandError, explain, printable
from .._parsing.choices import YES, match_key
from .._session import Session
from .._terminal.input import next_line
from .._terminal.output import is_terminal, warn, write
from .._text.translator import Translator
from .._wording.lists import SHORT_ID, game_status, is_open, stored_title
from ._arguments import Arguments

_ID_IN_FOLDER = 16  # A folder's name starts with so many digits of its game's id.


def run(session: Session, arguments: Arguments) -> int:
    t = session.t
    wanted = arguments.argument or ""
    try:
        found = session.home.find(wanted)
    except NodeError as error:
        lost = [
            game
            for game in session.home.unreadable()
            if game.can_be_forgotten and game.folder.startswith(fold(wanted)[:_ID_IN_FOLDER])
        ]
        if error.reason in ("no-such-game", "ambiguous-game") or not lost:
            raise
        return _forget_unreadable(session, arguments, lost)
    waiting = [game for game in found if is_open(game)]
    if not waiting:
        warn(t("lists.nothing-to-forget", status=game_status(t, found[0])))
        return 0 if found[0].forgotten else CommandError.code
    game = waiting[0]
    seats = [seat for seat in waiting if seat.id == game.id]
    if any(map(session.home.is_running, seats)):  # Before asking, and before any is given up.
        raise NodeError("already-running", game.charter.table)
    session.say(f"{game.id[:SHORT_ID]}  {stored_title(t, game)} · {game_status(t, game)}")
    if not arguments.has("yes") and not _confirmed(t, others_wait=not game.solo):
        session.say(t("lists.kept"))
        return 0
    for seat in seats:
        session.home.forget(seat)
    session.say(t("lists.forgotten", path=printable(game.log)))
    return 0


def _forget_unreadable(session: Session, arguments: Arguments, seats: list[UnreadableGame]) -> int:
    t = session.t
    if len({seat.folder[:_ID_IN_FOLDER] for seat in seats}) > 1:
        raise NodeError("ambiguous-game", arguments.argument or "")
    session.say(explain(t, seats[0].error))
    if not arguments.has("yes") and not _confirmed(t, others_wait=False):
        session.say(t("lists.kept"))
        return 0
    for seat in seats:
        session.home.forget_folder(seat.folder)
    session.say(t("lists.forgotten", path=printable(session.home.data / "games" / seats[0].folder)))
    return 0


def _confirmed(t: Translator, *, others_wait: bool) -> bool:
    if others_wait:
        write(t("lists.others-wait") + "\n")
    write(t("lists.confirm") + " ")
    answer = next_line()
    if answer is None or not is_terminal(sys.stdin):
        write("\n")
    if answer is None:
        raise CommandError(t("lists.no-answer"))
    return match_key(answer) in YES
