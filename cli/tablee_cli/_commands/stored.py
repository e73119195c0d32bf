"""The commands about stored games: listing them, and giving one up."""

import sys

from tablee_node.errors import NodeError
from tablee_node.home import Home, StoredGame
from tablee_node.names import clean

from .._arguments import Arguments
from .._errors import CommandError, explain, shown
from .._i18n import Translator
from .._inputs import YES, bare
from .._lists import SHORT_ID, ago, damage_reports, game_status
from .._logs import one_seat_each
from .._output import is_terminal, page_width, print_json, warn, wrap, write
from .._session import Session
from .._verdict_text import game_title, seat_names


def games(session: Session, arguments: Arguments) -> int:
    t, home = session.t, session.home
    seats = home.games()
    stored = one_seat_each(seats)
    for report in (*damage_reports(t, seats), *(explain(t, error) for error in home.unreadable())):
        warn(report)
    if arguments.has("json"):
        print_json(
            [
                {"id": g.id, "game": g.charter.game, "finished": g.finished, "log": str(g.log)}
                for g in stored
            ]
        )
        return 0
    running = {game.id for game in seats if game.resumable and _is_running(home, game)}
    indent = " " * (SHORT_ID + 2)
    for game in stored:
        status = t("lists.game.running") if game.id in running else game_status(t, game)
        scores = zip(seat_names(game.charter), game.totals, strict=False)
        session.say(
            f"{game.id[:SHORT_ID]}  {_title(t, game)} · {status} · {ago(t, game.updated)}",
            *wrap(", ".join(f"{name} {total}" for name, total in scores), page_width(), indent),
            indent + shown(game.log),
            "",
        )
    session.say(*wrap(t("lists.games-next" if stored else "lists.no-games"), page_width()))
    return 0


def _is_running(home: Home, game: StoredGame) -> bool:
    try:
        return home.is_running(game)
    except NodeError:  # Asking takes a lock, which a read-only home refuses.
        return False


def forget(session: Session, arguments: Arguments) -> int:
    t = session.t
    found = session.home.find(arguments.argument or "")
    waiting = [g for g in found if g.resumable or (g.left_out and not (g.forgotten or g.finished))]
    if not waiting:
        warn(t("lists.nothing-to-forget", status=game_status(t, found[0])))
        return 0 if found[0].forgotten else CommandError.code
    game = waiting[0]
    seats = [seat for seat in waiting if seat.id == game.id]
    if any(map(session.home.is_running, seats)):  # Before asking, and before any is given up.
        raise NodeError("already-running", game.charter.table)
    session.say(f"{game.id[:SHORT_ID]}  {_title(t, game)} · {game_status(t, game)}")
    if not arguments.has("yes") and not _confirmed(t, game):
        session.say(t("lists.kept"))
        return 0
    for seat in seats:
        session.home.forget(seat)
    session.say(t("lists.forgotten", path=shown(game.log)))
    return 0


def _title(t: Translator, game: StoredGame) -> str:
    where = t("lists.solo") if game.solo else clean(game.charter.table)
    return " · ".join(filter(None, (game_title(t, game.charter.game), where)))


def _confirmed(t: Translator, game: StoredGame) -> bool:
    if not game.solo:
        write(t("lists.others-wait") + "\n")
    write(t("lists.confirm") + " ")
    try:
        answer = sys.stdin.readline() if sys.stdin else ""
    except UnicodeDecodeError:
        return False
    if not answer or not is_terminal(sys.stdin):
        write("\n")
    if not answer:
        raise CommandError(t("lists.no-answer"))
    return bare(answer) in YES
