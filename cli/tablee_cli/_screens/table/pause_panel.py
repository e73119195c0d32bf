"""What a player can do when they have no move: wait for someone, go on without them, or look on."""

from functools import partial

from tablee_node.commands import SetPace

from ..._ui.page import Action
from ..leaving import leave_button
from ..sitting import Sitting
from .cut_off import hears_nobody
from .offers import Offers, offer_outlook
from .own_seat import OwnSeatPanel
from .seats_screen import seats_button
from .viewpoint import Viewpoint


def way_back(at: Viewpoint) -> str:
    """The address at which a player whom the table waits for can reach this one."""
    table, company = at.table, at.table.company
    awaited = any(company.absent[seat].cause != "gone-on" for seat in company.holding_up)
    return str(company.way_back) if awaited and company.way_back and table.local_seats else ""


class PausePanel:
    """The buttons and advice of a table that someone holds up, or that the player is out of.

    ``own`` has those about the player's own place.
    """

    def __init__(self, sitting: Sitting, at: Viewpoint) -> None:
        self._sitting, self._at, self._table, self._t = sitting, at, at.table, at.t
        self._offers, self.own = Offers(sitting, at), OwnSeatPanel(sitting, at)

    def own_address(self) -> str:
        """For a returning player who cannot find the table. It may change during the pause."""
        address = way_back(self._at)
        return self._t("table.pause.address", address=address) if address else ""

    def buttons(self) -> list[Action]:
        """While someone holds up the game; waiting comes first, so a stray Enter does no harm."""
        sitting = self._sitting
        if not (advice := self._advice()):
            return []
        wait = Action(
            self._t("table.pause.wait"), partial(sitting.shell.inform, advice), "wait", advice
        )
        follow = [action] if (action := self.own.follow()) else []
        if not self._table.local_seats:
            return [wait, *follow, leave_button(sitting)]
        return [wait, *follow, *self.ways_on(), leave_button(sitting, "table.pause.later")]

    def ways_on(self) -> list[Action]:
        """Without those who are missing, have cheated or are leaving."""
        offers = self._offers
        seats = [seats_button(self._sitting, self._at)] if offers.letting_in() else []
        return [*seats, *offers.going_on(), *offers.answers()]

    def _advice(self) -> str:
        at, table, t = self._at, self._table, self._t
        company, seats = table.company, table.seats
        if seats.offer and seats.offer.at_once and not table.progress.is_over:
            return offer_outlook(at, seats.offer)
        keys = {"gone-on": "for_good", "other-version": "other_version", "offline": "offline"}
        for cause, key in keys.items():
            if held := [s for s in company.holding_up if company.absent[s].cause == cause]:
                return t(f"table.pause.{key}", names=at.names(held))
        if hears_nobody(table):
            return t("table.pause.cut_off", names=at.names(at.people(company.holding_up)))
        if company.holding_up:
            return t("table.pause.advice", names=at.names(company.holding_up))
        waiting = not (table.progress.is_over or {*table.local_seats} & {*table.progress.awaiting})
        if waiting and seats.can_offer and seats.missing:
            return t("table.pause.slow", names=at.names(seats.missing))
        is_held = table.shown.is_over and not table.progress.is_over
        if is_held and seats.going and seats.can_offer and not seats.offer:
            return t("table.pause.going", names=at.names(seats.going))
        return ""

    def onlooker_button(self) -> Action | None:
        """For a player who is out of the game: watch it, or have the characters finish it."""
        table, t, sitting = self._table, self._t, self._sitting
        seats = table.local_seats
        if not seats or {*seats} & {*self._at.in_play}:
            return None
        players = enumerate(table.players)
        alone = all(player.runner in seats for seat, player in players if seat not in seats)
        if alone and not sitting.hurried:
            return Action(t("table.out.finish"), self._hurry, "finish", t("table.out.finish_about"))
        about = t("table.out.about")
        return Action(t("table.out.watch"), partial(sitting.shell.inform, about), "wait", about)

    def _hurry(self) -> None:
        self._sitting.hurried = True
        self._sitting.send(SetPace(0))
