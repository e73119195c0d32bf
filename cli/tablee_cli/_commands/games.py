"""`tablee games`: the stored games."""

from tablee_node.errors import NodeError
from tablee_node.home import Home, StoredGame
from tablee_node.home.results import finished_games

from .._errors import printable
from .._files.logs import one_seat_each
from .._session import Session
from .._terminal.output import page_width, print_json, warn
from .._text.typography import wrap
from .._wording.lists import (
    SHORT_ID,
    damage_reports,
    game_status,
    scores,
    stored_title,
    unreadable_reports,
    won_by,
)
from .._wording.times import date
from ._arguments import Arguments


def run(session: Session, arguments: Arguments) -> int:
    t, home = session.t, session.home
    seats = home.games()
    stored = one_seat_each(seats)
    for report in (*damage_reports(t, seats), *unreadable_reports(t, home.unreadable())):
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
    finished = finished_games(home.data, seats)
    indent = " " * (SHORT_ID + 2)
    for game in stored:
        status = t("lists.game.running") if game.id in running else game_status(t, game)
        result = finished[game.id].result if game.id in finished else None
        facts = (stored_title(t, game), status, date(t, game.created))
        score = scores(t, game) + (f" · {won_by(t, game, result.winners)}" if result else "")
        session.say(
            f"{game.id[:SHORT_ID]}  {' · '.join(facts)}",
            *wrap(score, page_width(), indent),
            indent + printable(game.log),
            "",
        )
    session.say(*wrap(t("lists.games-next" if stored else "lists.no-games"), page_width()))
    return 0


def _is_running(home: Home, game: StoredGame) -> bool:
    try:
        return home.is_running(game)
    except NodeError:  # Asking takes a lock, which a read-only home refuses.
        return False
