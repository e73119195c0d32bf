"""Leaving a lobby or a game, after a word on what that does to the others."""

from functools import partial

from tablee_node.snapshots import Lobby, Table

from .._ui.dialogs import Question
from .._ui.page import Action, Text
from .sitting import Sitting


class _LeavingQuestion(Question):
    """The question whether to leave, which a second Ctrl-C answers."""

    lingers = True

    def interrupt(self) -> None:
        self.shell.quit()


def at_stake(sitting: Sitting) -> str | None:
    """The key of what a player should know before leaving; None if there is nothing."""
    match sitting.stage:
        case Lobby(hosting=True, seats=seats) if any(not seat.character for seat in seats[1:]):
            return "lobby"
        case Table(company=company) as table if not table.progress.is_over:
            if table.seat is None:
                return company.needed_for
            alone = sum(player.runner is None for player in table.charter.players) == 1
            return "solo" if alone else company.needed_for or "out"
    return None


def ask_to_leave(sitting: Sitting) -> None:
    shell, t, stake = sitting.shell, sitting.shell.t, at_stake(sitting)
    if stake is None:
        shell.leave()
        return
    stay = Action(t("table.leave.stay"), None, "no")
    go = Action(t("table.leave.go"), shell.leave, "yes")
    body = [Text(t(f"table.leave.{stake}")), Text(), Text(t("table.leave.again"), "dim")]
    question = _LeavingQuestion(shell, t("table.leave.title"), body, [stay, go])
    shell.confirm(question, shell.leave, minor=stake in ("solo", "out"))


def leave_button(sitting: Sitting, label_key: str = "console.command.quit") -> Action:
    return Action(sitting.shell.t(label_key), partial(ask_to_leave, sitting), "quit")
