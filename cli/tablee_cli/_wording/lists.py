"""Stored games and live tables, in a few words each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablee_node.home import StoredGame, UnreadableGame
from tablee_node.interfaces import LocalNetwork
from tablee_node.names import clean

from .._errors import explain, printable
from .._text.cast_names import seat_name
from .._text.translator import Translator
from ..games._plugin import game_title
from .lineup import Lineup

if TYPE_CHECKING:
    from tablee_node.snapshots import Listing, Tally

SHORT_ID = 8


def player_names(t: Translator, game: StoredGame) -> list[str]:
    """Those who hold the seats now, or held them at the end."""
    names = Lineup.of(game.players).names
    return [seat_name(t, p.character, name) for p, name in zip(game.players, names, strict=True)]


def scores(t: Translator, game: StoredGame) -> str:
    """Each player with their total."""
    totals = zip(player_names(t, game), game.totals, strict=False)
    return ", ".join(f"{name} {total}" for name, total in totals)


def won_by(t: Translator, game: StoredGame, winners: Sequence[int]) -> str:
    names = [name for seat, name in enumerate(player_names(t, game)) if seat in winners]
    return t("lists.won-by", names=t.join(names)) if names else t("lists.no-winner")


def tally_line(t: Translator, tally: "Tally") -> str:
    """Who has won how many games at a table. It is empty until one is won."""
    wins = ", ".join(f"{seat_name(t, label, clean(name))} {n}" for name, label, n in tally.wins)
    return wins and t("lists.tally", n=tally.games, wins=wins)


def is_open(game: StoredGame) -> bool:
    """Whether the player can go back to it: to their seat, or to ask for one again."""
    is_closed = game.forgotten or game.finished or game.carried_to
    return game.resumable or (game.left_out and not is_closed)


def seats_taken(t: Translator, table: "Listing") -> str:
    """A table that is playing does not say how many more it could seat."""
    if not table.capacity:
        return ""
    if table.started:
        return t("lists.players", n=table.players)
    return f"{table.players}/{table.capacity}"


def game_status(t: Translator, game: StoredGame) -> str:
    facts = {
        "cheated": game.cheated,
        "owes-end": game.owes_end and game.resumable,
        "finished": game.finished,
        "left-out": game.left_out,
        "continued": game.carried_to,
        "forgotten": game.forgotten,
        "damaged": game.damage,
    }
    status = next((fact for fact, holds in facts.items() if holds), "unfinished")
    return t(f"lists.game.{status}", round=game.rounds + 1)


def stored_title(t: Translator, game: StoredGame) -> str:
    where = t("lists.solo") if game.solo else clean(game.charter.table)
    return " · ".join(filter(None, (game_title(t, game.charter.game), where)))


def no_tables_advice(t: Translator) -> str:
    """Why the list of tables may be empty, and what to try."""
    return t("lists.offline" if LocalNetwork().is_offline() else "lists.no-tables")


def damage_reports(t: Translator, games: list[StoredGame]) -> list[str]:
    """What keeps any of these games from being resumed, and how to stop hearing of it."""
    return [
        f"{explain(t, game.damage)} {t('lists.give-up', id=game.id[:SHORT_ID])}"
        for game in games
        if game.damage and game.resumable
    ]


def unreadable_reports(t: Translator, games: list[UnreadableGame]) -> list[str]:
    """The same, for games that cannot even be listed."""
    return [
        f"{explain(t, game.error)} {t('lists.give-up', id=printable(game.folder[:SHORT_ID]))}"
        if game.can_be_forgotten
        else explain(t, game.error)
        for game in games
    ]


def table_status(t: Translator, table: "Listing") -> str:
    facts = {
        "lacks-game": table.lacks_game,
        "incompatible": not table.compatible,
        "started": table.started,
        "full": not table.open,
        "locked": table.locked,
    }
    status = next((fact for fact, holds in facts.items() if holds), "open")
    return t(f"lists.table.{status}", host=clean(table.host))
