"""Who comes, goes, waits and offers what, in words."""

from collections.abc import Collection, Iterator, Sequence

from tablee_node.snapshots import Onlooker, Table

from .._text.translator import Translator
from .._ui.page import Text
from .sitting import Sitting
from .table.offer_screen import is_time_to_answer, tell_left_out
from .table.offers import Offers, has_just_ended_with_a_cut, is_awaited, offer_outlook, tell_offer
from .table.own_seat import OwnSeatPanel
from .table.viewpoint import Viewpoint


def onlooker_news(
    t: Translator,
    before: Sequence[Onlooker],
    now: Sequence[Onlooker],
    seated: Collection[bytes],
    advice: str = "",
) -> Iterator[Text]:
    """``advice`` tells the reader how to let someone in."""
    waited = {person.key: person.waits for person in before}
    for person in now:
        if person.waits and not waited.get(person.key):
            yield Text(f"{t('seats.news.waits', name=person.name)} {advice}".strip(), "accent")
        elif person.waits != waited.get(person.key):
            yield Text(t("seats.news.watches", name=person.name), "dim")
    here = {*seated, *(person.key for person in now)}
    for person in before:
        if person.key not in here:
            yield Text(t("seats.news.gone", name=person.name), "dim")


def seat_news(sitting: Sitting, before: Table | None, at: Viewpoint) -> Iterator[Text]:
    """``before`` is the last snapshot of a game, which may be an earlier game."""
    table, t = at.table, at.t
    is_won, apart = table.progress.winners is not None, table.company.apart
    if apart and not (before and before.company.apart):
        key = "seats.news.apart_lobby" if is_won else "seats.news.apart"
        yield Text(t(key, names=t.join(apart)), "accent")
    if is_won:
        return
    advice = t("seats.news.let_in") if table.seats.can_offer and at.addresses_reader else ""
    seated, earlier = [p.key for p in table.players], before.company.onlookers if before else ()
    yield from onlooker_news(t, earlier, table.company.onlookers, seated, advice)
    yield from _own_seat(sitting, before, at)
    is_same = before is not None and (before.id, before.players) == (table.id, table.players)
    yield from _others(before, at, advises=bool(advice))
    yield from _offer(before if is_same else None, at)
    is_new_sheet = before and not before.shown.is_over and has_just_ended_with_a_cut(table)
    for seat in Offers(sitting, at).droppable() if is_new_sheet and advice else ():
        yield Text(t("seats.news.stand_in", name=at.words.names[seat]), "accent")


def _own_seat(sitting: Sitting, before: Table | None, at: Viewpoint) -> Iterator[Text]:
    table, t = at.table, at.t
    if table.left_out and not (before and before.left_out):
        yield tell_left_out(at)
    elif before and before.local_seats and not table.local_seats:
        yield Text(t("seats.news.left"), "accent")

    def place(table: Table) -> object:
        return not table.local_seats, table.wish, table.own and table.own.stand_in

    if before and place(before) == place(table):
        return
    if situation := OwnSeatPanel(sitting, at).situation():
        yield Text(situation, "accent")
    elif before and before.own and table.own and before.id == table.id:
        yield Text(t("seats.news.you_play"), "good")


def _others(before: Table | None, at: Viewpoint, *, advises: bool) -> Iterator[Text]:
    table, t, names = at.table, at.t, at.words.names

    def renumbered(seats: Collection[int]) -> set[int]:
        keys = {before.players[seat].key for seat in seats} if before else set()
        return {seat for seat, player in enumerate(table.players) if player.key in keys}

    were_going = renumbered(before.seats.going if before else ())
    were_away = renumbered(before.company.stepped_away if before else ())
    for seat in at.people(range(len(names))):
        if seat == table.seat or seat in table.company.absent or seat in table.seats.missing:
            continue
        if seat in table.seats.going and seat not in were_going:
            advice = t("seats.news.see_to_it") if advises else ""
            yield Text(f"{t('seats.news.going', name=names[seat])} {advice}".strip(), "accent")
        elif seat in were_going and seat not in table.seats.going:
            yield Text(t("seats.news.staying", name=names[seat]), "good")
        if (is_away := seat in table.company.stepped_away) != (seat in were_away):
            yield Text(
                t("seats.news.away" if is_away else "seats.news.back", name=names[seat]), "dim"
            )


def _offer(before: Table | None, at: Viewpoint) -> Iterator[Text]:
    table, t = at.table, at.t
    earlier, offer = before.seats.offer if before else None, table.seats.offer
    if offer is None:
        # One that everyone had agreed to is most often being signed, out of an onlooker's sight.
        if earlier and not earlier.refused and (earlier.awaiting or earlier.me is not None):
            yield Text(t("seats.offer.lapsed"), "dim")
        return
    if earlier is None or earlier.id != offer.id:
        earlier = None
        if not is_time_to_answer(table):
            asks = is_awaited(table) and at.addresses_reader
            how = t("seats.offer.how_now" if offer.at_once else "seats.offer.how") if asks else ""
            yield Text(f"{tell_offer(at, offer)} {how}".strip(), "accent")
    for place in offer.refused:
        if not (earlier and place in earlier.refused):
            is_mine = place == offer.me and at.addresses_reader
            key = "seats.offer.you_refused" if is_mine else "seats.offer.refused"
            yield Text(t(key, name=at.name_of(offer.players[place])), "accent")
    if not (offer.awaiting or offer.refused) and (earlier is None or earlier.awaiting):
        yield Text(offer_outlook(at, offer), "good")
