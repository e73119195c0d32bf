"""Changes of seat: those that a player can offer, and the one that is on offer."""

from functools import partial
from typing import Literal

from msgspec.structs import replace

from tablee_node.commands import AnswerOffer, OfferSeats
from tablee_node.snapshots import Onlooker, SeatOffer, Table
from tablee_protocol import Reseated, Scored

from ..._ui.page import Action
from ..._wording.seatings import tell_seating
from ..sitting import Sitting
from .viewpoint import Viewpoint

_LONGEST_ON_A_BUTTON = 14
_GO_ON = ("&",)  # It plays no card, so a player who keeps trying to draw cannot press it.


def short_name(name: str) -> str:
    return name if len(name) <= _LONGEST_ON_A_BUTTON else name[: _LONGEST_ON_A_BUTTON - 1] + "…"


def is_awaited(table: Table) -> bool:
    """Whether this player has still to answer an offer that may yet be agreed."""
    offer = table.seats.offer
    return offer is not None and offer.me in offer.awaiting and not offer.refused


def tell_offer(at: Viewpoint, offer: SeatOffer) -> str:
    """What would change, and when."""
    table, lineup = at.table, at.lineup
    if offer.me is not None and at.addresses_reader:
        lineup = replace(lineup, reader=offer.players[offer.me].key)
    seating = offer.outcome or Reseated(
        round=table.progress.rounds + 1,
        before=at.players,
        players=offer.players,
        continues=offer.sources,
        totals=offer.totals,
        afresh=offer.at_once,
        redealt=offer.at_once and not table.shown.is_over,
    )
    what = tell_seating(at.words, lineup, seating) or at.t("seats.offer.same")
    return at.t("seats.offer.now" if offer.at_once else "seats.offer.next_deal", what=what)


def offer_names(at: Viewpoint, offer: SeatOffer, places: tuple[int, ...]) -> str:
    """The people at those places of the offer, the reader last."""
    mine = offer.me if at.addresses_reader else None
    names = [at.name_of(offer.players[place]) for place in places if place != mine]
    return at.t.join([*names, at.t("table.you")] if mine in places else names)


def offer_outlook(at: Viewpoint, offer: SeatOffer) -> str:
    """What the offer is waiting for."""
    if offer.refused:
        return at.t("seats.offer.turned_down")
    if offer.awaiting:
        return at.t("seats.offer.awaiting", names=offer_names(at, offer, offer.awaiting))
    return at.t("seats.offer.settled_now" if offer.at_once else "seats.offer.settled")


def has_just_ended_with_a_cut(table: Table) -> bool:
    """Whether the score sheet shows, of a round that went on without someone."""
    events = table.shown.history[table.shown.round_start :]
    was_cut = any(isinstance(event, Reseated) and event.cut for event in events)
    return was_cut and table.shown.is_over and not table.progress.is_over


def worst_total(at: Viewpoint) -> Literal["highest", "lowest"]:
    """The end of the score sheet at which a new seat starts.

    If the game does not say, points are taken to be good when whoever went out got the most.
    """
    if best := at.presenter.best:
        return "highest" if best == "lowest" else "lowest"
    lead = 0
    for scored in (event for event in at.table.shown.history if isinstance(event, Scored)):
        rows = [(p, h) for p, h in zip(scored.points, scored.hands, strict=False) if p is not None]
        went_out, others = [p for p, h in rows if not h], [p for p, h in rows if h]
        if went_out and others:
            lead += (min(went_out) > max(others)) - (max(went_out) < min(others))
    return "lowest" if lead > 0 else "highest"


class Offers:
    """The buttons that offer a change of seats, or answer one. One offer stands at a time."""

    def __init__(self, sitting: Sitting, at: Viewpoint) -> None:
        self._send, self._at, self._table, self._t = sitting.send, at, at.table, at.t
        self._seats = at.table.seats
        self._can_offer = self._seats.can_offer and self._seats.offer is None
        # The missing come first, since nothing can be signed until they are dealt with.
        self.leavers = self._seats.missing or self._seats.going

    def answers(self) -> list[Action]:
        t, offer = self._t, self._seats.offer
        if offer is None or offer.me is None or offer.refused:
            return []
        yes, no = (partial(self._send, AnswerOffer(offer.id, agree)) for agree in (True, False))
        if offer.me in offer.agreed:
            return [Action(t("seats.offer.withdraw"), no, "withdraw")]
        return [
            Action(t("seats.offer.accept"), yes, "yes", keys=_GO_ON if offer.at_once else ()),
            Action(t("seats.offer.refuse"), no, "no"),
        ]

    def going_on(self) -> list[Action]:
        """Ways to go on without those who are missing, have cheated, or are leaving."""
        at, t, leavers = self._at, self._t, self.leavers
        if not self._can_offer:
            return []
        if not leavers:  # A cheat can stop the game even when it is out, or has left.
            again = self._offering(OfferSeats())
            offer = Action(
                t("seats.redeal"), again, "without", t("seats.redeal_about"), keys=_GO_ON
            )
            return [offer] if self._table.progress.conviction else []
        can_drop = len(set(at.in_play) - set(leavers)) in self._table.game.seats
        names, when = at.names(leavers), "now" if self._seats.missing else "later"
        short = short_name(names)
        without = Action(
            t("seats.without", name=short),
            self._offering(OfferSeats(leavers)),
            "without",
            t(f"seats.without_{when}", names=names),
        )
        replaced = Action(
            t("seats.replace", name=short),
            self._offering(OfferSeats(leavers, at.spare_character())),
            "replace",
            t(f"seats.replace_{'in_round' if self._seats.keeps_round else when}", names=names),
            keys=_GO_ON if self._seats.missing else (),
            short_label=t("seats.replace", name="").strip() if can_drop else "",
        )
        return [replaced, without] if can_drop else [replaced]

    def _offering(self, offer: OfferSeats) -> partial[None]:
        return partial(self._send, replace(offer, among=self._table.players))

    def droppable(self) -> tuple[int, ...]:
        """The seats that characters took over, if the game can be played with one fewer."""
        can_drop = len(self._at.in_play) - 1 in self._table.game.seats
        return self._seats.stand_ins if can_drop and self._can_offer and not self.leavers else ()

    def dropping(self) -> list[Action]:
        names = self._at.words.names
        return [
            Action(self._t("seats.drop", name=names[seat]), self._offering(OfferSeats((seat,))))
            for seat in self.droppable()
        ]

    def letting_in(self) -> list[Action]:
        """Each seat that each person who waits could take, the likeliest first."""
        if not self._can_offer:
            return []
        return [row for person in self._at.waiting for row in self._seats_for(person)]

    def _seats_for(self, person: Onlooker) -> list[Action]:
        at, t, missing = self._at, self._t, self._seats.missing
        if missing and person.left_this_round:
            return []
        characters = sorted(at.characters_in_play, key=lambda seat: seat != person.former_seat)
        seats: list[int | None] = [*self.leavers, *(() if missing else characters)]
        if at.has_room and not missing:
            seats.append(None)
        worst, rows = worst_total(at), []
        totals = [self._table.shown.state.totals[seat] for seat in at.in_play]
        for seat in seats:
            without = self.leavers if seat in self.leavers else ()
            stand_in = at.spare_character() if len(without) > 1 else None
            offer = OfferSeats(without, stand_in, ((person.key, seat),), worst)
            if seat is None:
                label = t("seats.add", name=person.name)
                total = max(totals) if worst == "highest" else min(totals)
            else:
                label = t("seats.give", name=person.name, holder=at.words.names[seat])
                total = self._table.shown.state.totals[seat]
            detail = t("seats.with_total", n=total)
            rows.append(Action(f"{label}, {detail}", self._offering(offer)))
        return rows
