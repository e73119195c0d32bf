"""Tables on the network and stored games, as rows to choose from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tablee_node.home import StoredGame
from tablee_node.names import clean, fingerprint, fold

from .._text.translator import Translator
from .._ui.focus import OnRow
from .._ui.page import Action
from .._wording.lists import game_status, player_names, seats_taken, table_status
from .._wording.times import ago
from ..games._plugin import game_title

if TYPE_CHECKING:
    from tablee_node.snapshots import Listing


def table_rows(
    t: Translator, tables: Sequence["Listing"], go: Callable[["Listing"], object]
) -> list[Action]:
    """Tables that share a name are told apart by their address."""
    names, rows = [fold(table.name) for table in tables], []
    for table in tables:
        host, address = clean(table.host), str(table.addresses[0])
        facts = (
            address if names.count(fold(table.name)) > 1 else "",
            game_title(t, table.game),
            seats_taken(t, table),
            table_status(t, table),
            host,
        )
        about = t("menu.table_about", host=host, address=address, key=fingerprint(table.key))
        detail = " · ".join(filter(None, facts))
        rows.append(
            Action(
                clean(table.name),
                partial(go, table),
                about=about,
                detail=detail,
                place=OnRow(table.room),
            )
        )
    return rows


def stored_row(t: Translator, game: StoredGame, run: Callable[[], object]) -> Action:
    charter = game.charter
    title = game_title(t, charter.game)
    facts = (title if charter.table else "", game_status(t, game), ago(t, game.updated))
    return Action(
        clean(charter.table) or title,
        run,
        about=t.join(player_names(t, game)),
        detail=" · ".join(filter(None, facts)),
        place=OnRow(game.folder),
    )
