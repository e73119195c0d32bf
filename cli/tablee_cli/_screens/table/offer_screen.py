"""A change of seats, for someone who has to answer it."""

from tablee_node.snapshots import Table

from ..._ui.focus import Spot
from ..._ui.page import Grid, Item, Page, Text
from ..leaving import leave_button
from ..node_screen import NodeScreen
from ..sitting import Sitting
from .offers import Offers, is_awaited, offer_names, offer_outlook, tell_offer
from .scene import gathering
from .viewpoint import Viewpoint


def is_time_to_answer(table: Table) -> bool:
    """An offer never takes the screen during play, when a key may be meant for a card."""
    offer, view = table.seats.offer, table.view
    if not (offer and is_awaited(table)) or (view and view.moves):
        return False
    if table.keyboard and (table.keyboard.wanted or table.keyboard.calls):
        return False
    return offer.at_once or not table.local_seats or table.shown.is_over


def tell_left_out(at: Viewpoint) -> Text:
    return Text(at.t("seats.news.left_out", names=at.names(at.people(at.in_play))), "bad")


class OfferScreen(NodeScreen[Table]):
    """The change on offer: who would play, with which totals, and who has agreed."""

    def __init__(self, sitting: Sitting, table: Table) -> None:
        super().__init__(sitting, table)
        self._offer = b""
        self._first_line = len(sitting.feed.lines)

    def show(self, stage: Table) -> None:
        self.stage, offer = stage, stage.seats.offer
        assert offer
        if offer.id != self._offer:
            self._offer, self.cursor.focus = offer.id, Spot.DEFAULT
            self.cursor.settle()
            self.sitting.ring()

    @property
    def calling(self) -> str:
        return self.t("table.expected")

    def describe(self) -> Page:
        t, offer, at = self.t, self.stage.seats.offer, Viewpoint.of(self.shell, self.stage)
        assert offer
        rows = [*zip(map(at.name_of, offer.players), map(str, offer.totals), strict=True)]
        body: list[Item] = [
            gathering(at, offer.players),
            *([tell_left_out(at)] if self.stage.left_out else []),
            Text(tell_offer(at, offer), "strong"),
            Grid([t("table.column.player"), t("table.column.total")], rows, offer.me),
            Text(t("seats.offer.agreed", names=offer_names(at, offer, offer.agreed))),
            Text(offer_outlook(at, offer)),
        ]
        news = self.sitting.feed.lines[self._first_line :]
        return Page(
            name=f"offer {offer.id.hex()}",
            title=at.title,
            corner=t("seats.offer.question"),
            body=body,
            feed=[line for line in news if line.tone not in ("", "strong")],
            buttons=[*Offers(self.sitting, at).answers(), leave_button(self.sitting)],
            keys=t("console.keys.sheet"),
        )
