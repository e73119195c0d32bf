"""`tablee games`: the stored games."""

from tablee_node.errors import NodeError
from tablee_node.home import Home, StoredGame

from .._errors import printable
from .._files.logs import one_seat_each
from .._session import Session
from .._terminal.output import page_width, print_json, warn
from .._text.typography import wrap
from .._wording.lists import (
    SHORT_ID,
    ago,
    damage_reports,
    game_status,
    player_names,
    stored_title,
    unreadable_reports,
)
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
    indent = " " * (SHORT_ID + 2)
    for game in stored:
        status = t("lists.game.running") if game.id in running else game_status(t, game)
        scores = zip(player_names(game), game.totals, strict=False)
        session.say(
            f"{game.id[:SHORT_ID]}  {stored_title(t, game)} · {status} · {ago(t, game.updated)}",
            *wrap(", ".join(f"{name} {total}" for name, total in scores), page_width(), indent),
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
