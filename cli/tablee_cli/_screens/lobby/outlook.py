"""What a lobby is waiting for."""

from tablee_node.intents import Wish
from tablee_node.snapshots import Lobby

from ..._text.translator import Translator


def is_ready(lobby: Lobby) -> bool:
    return lobby.me is not None and lobby.seats[lobby.me].ready


def is_full(lobby: Lobby) -> bool:
    return len(lobby.seats) >= (lobby.starts_at or lobby.game.seats[-1])


def seats_lacking(lobby: Lobby) -> int:
    sizes = (size for size in lobby.game.seats if size >= len(lobby.seats))
    return max(0, (lobby.starts_at or next(sizes, 0)) - len(lobby.seats))


def outlook(t: Translator, lobby: Lobby, wish: Wish) -> str:
    host = lobby.seats[lobby.host].name
    if lobby.me is None:
        kind = "watch" if wish != "seat" else "full" if is_full(lobby) else "no_seat"
        return t(f"lobby.outlook.{kind}", name=host)
    if (surplus := len(lobby.seats) - lobby.game.seats[-1]) > 0:
        return t("lobby.outlook.too_many", n=surplus, name=host)
    if lobby.is_first and not is_ready(lobby):
        return t("lobby.outlook.agree")
    mine = lobby.seats[lobby.me]
    unready = [seat.name for seat in lobby.seats if not seat.ready and seat != mine]
    if unready:
        return t(
            "table.awaiting", names=t.join(unready if mine.ready else [*unready, t("table.you")])
        )
    if lacking := seats_lacking(lobby):
        return t("lobby.outlook.fills" if lobby.starts_at else "lobby.outlook.alone", n=lacking)
    if not lobby.is_first:
        return t("lobby.outlook.starting" if mine.ready else "table.awaiting_you")
    return t("lobby.outlook.go") if lobby.hosting else t("lobby.outlook.host", name=host)
