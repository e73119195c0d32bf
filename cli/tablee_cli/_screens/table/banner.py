"""The line on the table's rail, for a reader who is asked for no move."""

from .cut_off import is_offline
from .viewpoint import Viewpoint


def cut_off_banner(at: Viewpoint) -> str:
    """When this computer hears no other. If there is only one, it is as likely to be at fault."""
    unheard = at.people(at.table.company.holding_up)
    if len(unheard) == 1 and not is_offline(at.table):
        return at.t("table.pause.unheard_banner", name=at.names(unheard))
    return at.t("table.pause.cut_off_banner")


def waiting_banner(at: Viewpoint, *, catching_up: bool) -> str:
    """What the table is busy with, or whom it waits for."""
    table, t, activity = at.table, at.t, at.table.progress.activity
    if table.company.holding_up:
        return t("table.pause.banner")
    if catching_up:
        return t("table.catching_up")
    if activity == "opening":
        return t("table.checking")
    if activity == "shuffling" or (activity == "dealing" and not any(table.shown.state.hands)):
        return t("table.shuffling")
    to_play = at.board.to_play
    if len(to_play) > 1:
        to_play = tuple(seat for seat in to_play if seat in table.progress.awaiting)
    others = [at.words.names[seat] for seat in to_play if seat != table.seat]
    return t("table.their_turn", name=t.join(others)) if others else ""
