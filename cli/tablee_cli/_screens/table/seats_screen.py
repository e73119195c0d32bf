"""Who watches and who waits, with every way to change who sits."""

from collections.abc import Sequence

from msgspec.structs import replace

from tablee_node.snapshots import Onlooker, Table

from ..._text.translator import Translator
from ..._ui.dialogs import closing
from ..._ui.page import Action, Heading, Item, Page, Text
from ..._ui.screen import Screen, command
from ..sitting import Sitting
from .offers import (
    Offers,
    has_just_ended_with_a_cut,
    is_awaited,
    offer_outlook,
    short_name,
    tell_offer,
)
from .own_seat import OwnSeatPanel
from .scene import gathering
from .viewpoint import Viewpoint

_SEATS_KEY = "$"


def tell_onlookers(t: Translator, onlookers: Sequence[Onlooker]) -> str:
    groups = {
        "seats.waiting": [person.name for person in onlookers if person.waits],
        "seats.watching": [person.name for person in onlookers if not person.waits],
    }
    return " ".join(t(key, names=t.join(names)) for key, names in groups.items() if names)


def seats_command(sitting: Sitting) -> Action:
    shell = sitting.shell
    seats = command(shell.t, "seats", lambda: shell.push(SeatsScreen(sitting)))
    return replace(seats, about=shell.t("seats.about"), keys=(_SEATS_KEY,))


def seats_button(sitting: Sitting, at: Viewpoint) -> Action:
    """It names whoever could be let in, or a character that has just taken a seat over."""
    button = replace(seats_command(sitting), keys=())
    if len(at.waiting) == 1 and Offers(sitting, at).letting_in():
        return replace(button, label=at.t("seats.let_in", name=short_name(at.waiting[0].name)))
    if has_just_ended_with_a_cut(at.table) and (seats := Offers(sitting, at).droppable()):
        return replace(button, label=at.t("seats.keep_or_drop", name=short_name(at.names(seats))))
    return button


def waiting_note(at: Viewpoint) -> str:
    """For the corner of a round: how many ask for a seat, and the key that lets them in."""
    if not at.waiting:
        return ""
    can_let_in = at.table.seats.can_offer and not at.table.seats.offer and at.addresses_reader
    return at.t(f"seats.corner.{'let_in' if can_let_in else 'waiting'}", n=len(at.waiting))


class SeatsScreen(Screen):
    """A page over the table, which closes once something is chosen on it.

    Its rows are those of the moment when it opened, so that none changes under a finger. The node
    drops a command that no longer applies.
    """

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.shell)
        assert isinstance(sitting.stage, Table)
        self._body = self._rows(sitting, Viewpoint.of(self.shell, sitting.stage))

    def _rows(self, sitting: Sitting, at: Viewpoint) -> list[Item]:
        t, table = self.t, at.table
        offers, own = Offers(sitting, at), OwnSeatPanel(sitting, at)
        onlookers = tell_onlookers(t, table.company.onlookers)
        body: list[Item] = [gathering(at)]
        if onlookers or (table.local_seats and not sitting.solo):
            body += [Text(onlookers or t("seats.nobody"))]
        if offer := table.seats.offer:
            body += [Heading(t("seats.offer.title")), Text(tell_offer(at, offer), "strong")]
            body += [] if is_awaited(table) else [Text(offer_outlook(at, offer))]
            body += map(self._closing, offers.answers())
        elif changes := [*offers.letting_in(), *offers.going_on(), *offers.dropping()]:
            body += [Heading(t("seats.to_offer")), *map(self._closing, changes)]
        elif at.waiting and table.seats.can_offer:
            body.append(Text(t("seats.full")))
        if mine := own.actions():
            body.append(Heading(t("seats.own.title")))
            body += [Text(own.situation())] if own.situation() else []
            body += map(self._closing, mine)
        return body

    def _closing(self, action: Action) -> Action:
        return replace(action, run=closing(self, action))

    def describe(self) -> Page:
        title, buttons = self.t("seats.title"), [self.back_button()]
        return Page("seats", title, body=self._body, buttons=buttons, calling=self.shell.calling)
