"""Leaving a lobby or a game, after a word on what that does to the others."""

from functools import partial

from msgspec.structs import replace

from tablee_node.snapshots import Lobby, Table

from .._ui.dialogs import Question
from .._ui.page import Action, Text
from .sitting import Sitting
from .table.own_seat import OwnSeatPanel
from .table.viewpoint import Viewpoint


def at_stake(sitting: Sitting) -> str | None:
    """The key of what a player should know before leaving; None if there is nothing."""
    match sitting.stage:
        case Lobby(hosting=True, is_first=True) as lobby:
            has_guests = lobby.onlookers or sum(not seat.character for seat in lobby.seats) > 1
            return "lobby" if has_guests else None
        case Table(company=company) as table if not table.progress.is_over:
            if not table.local_seats:
                return company.needed_for or ("watching" if sitting.can_sit else None)
            if table.wish == "go" and table.shown.is_over:
                return None
            alone = sum(player.runner is None for player in table.players) == len(table.local_seats)
            return "solo" if alone else company.needed_for or "out"
    return None


def ask_to_leave(sitting: Sitting) -> None:
    shell, t, stake = sitting.shell, sitting.shell.t, at_stake(sitting)
    if stake is None:
        shell.leave()
        return
    stay = Action(t("table.leave.stay"), None, "no")
    go = Action(t("table.leave.go"), shell.leave, "yes")
    answers = [stay, go]
    if isinstance(sitting.stage, Table):
        own = OwnSeatPanel(sitting, Viewpoint.of(shell, sitting.stage))
        if later := own.leave_later():
            answers = [stay, later, replace(go, label=t("table.leave.now"))]
    why = t("lobby.leave_watching" if stake == "watching" else f"table.leave.{stake}")
    body = [Text(why), Text(), Text(t("table.leave.again"), "dim")]
    question = Question(shell, t("table.leave.title"), body, answers, about_leaving=True)
    shell.confirm(question, shell.leave, minor=stake in ("solo", "out", "watching"))


def leave_button(sitting: Sitting, label_key: str = "console.command.quit") -> Action:
    return Action(sitting.shell.t(label_key), partial(ask_to_leave, sitting), "quit")
