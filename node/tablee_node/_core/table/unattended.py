"""What a node offers and answers by itself, while nobody is there to ask."""

from tablee_protocol import Charter2

from ... import characters
from ...commands import OfferSeats
from ...intents import Options
from ..game.live_game import LiveGame
from ..links.messages import Change
from ..links.own_people import OwnPeople
from .attendance import Attendance
from .changes import Changes

_NOT_AGAIN = 60.0  # For so long, it does not repeat an offer that came to nothing.


def decide(changes: Changes, game: LiveGame, options: Options, own: OwnPeople, now: float) -> None:
    """Answer the draft that is shown, and make the offers that the options ask for.

    Whoever is going has no say in the next deal. Their word is still needed for a change made at
    once, without which the round that they are finishing could not go on.
    """
    shown, is_staying = changes.shown(), own.wish == "seat"
    is_asked = shown and changes.asks_here(shown) and (is_staying or shown.at_once)
    if shown and is_asked and shown != changes.agreed:
        if _is_plainly_fair(shown, changes, game, options, own):
            changes.agree(shown)
        elif options.unattended and not options.admit and _uninvited(shown, changes, own):
            changes.answer(shown.id, agree=False)
    if changes.agreed or not (is_staying and changes.attendance.can_offer):
        return
    for offer in (_admitting(changes, game, options), _replacing(changes, game, options, now)):
        draft = offer and changes.draft_for(offer)
        if draft and now > changes.lapsed_at.get(draft.id, now - 2 * _NOT_AGAIN) + _NOT_AGAIN:
            changes.agree(draft)
            return


def _uninvited(change: Change, changes: Changes, own: OwnPeople) -> set[bytes]:
    """The draft's newcomers, less this node's own and those who were promised a seat."""
    return changes.attendance.newcomers(change).keys() - {*own, *changes.promised}


def _is_plainly_fair(
    change: Change, changes: Changes, game: LiveGame, options: Options, own: OwnPeople
) -> bool:
    """Whether the draft takes no seat from anyone who plays on, and adds none unasked.

    It may also throw the round away, but only if the table cannot go on as it is.
    """
    attendance = changes.attendance
    newcomers = attendance.newcomers(change)
    if game.ledger.needed().isdisjoint(own) and not newcomers.keys().isdisjoint(own):
        return True
    if _uninvited(change, changes, own) and not options.admit:
        return False
    if _evicts_someone(change, attendance, game):
        return False
    seats = zip(change.players, change.sources, strict=True)
    if any(not isinstance(source, int) and p.key not in newcomers for p, source in seats):
        return False
    kept = [source for source in change.sources if isinstance(source, int)]
    if kept != sorted(kept):
        return False
    is_held = any(status.signed for status in game.others.statuses().values())
    is_stopped = attendance.missing() or game.referee.conviction
    if is_stopped or (is_held and change.carries and not newcomers):
        return True
    has_seatings = isinstance(game.referee.charter, Charter2)
    drops_stand_in = not set(attendance.stand_in_seats()) <= set(kept)
    has_cause = bool(newcomers or attendance.going() or drops_stand_in)
    return has_cause and not change.at_once and change.carries != has_seatings


def _evicts_someone(change: Change, attendance: Attendance, game: LiveGame) -> bool:
    """Whether a seat in play is taken from its holder for no plain reason.

    The reasons are that its person is missing, going or out; that it is a stand-in's, and is
    dropped; or that it is a character's, and a newcomer takes it.
    """
    referee, newcomers = game.referee, attendance.newcomers(change)
    leavers = attendance.missing() | attendance.going()
    heirs = dict(zip(change.sources, change.players, strict=True))
    for seat, player in enumerate(referee.players):
        heir = heirs.get(seat)
        if referee.standings[seat] and (heir is None or heir.key != player.key):
            runner = game.others.runner(seat)
            goes = referee.players[runner].key in leavers or not referee.standings[runner]
            is_dropped = heir is None and seat in attendance.stand_in_seats()
            gives_way = runner != seat and heir is not None and heir.key in newcomers
            if not (goes or is_dropped or gives_way):
                return True
    return False


def _replacing(changes: Changes, game: LiveGame, options: Options, now: float) -> OfferSeats | None:
    """Characters for those who are missing or going, once the node's patience has run out."""
    if options.patience is None:
        return None
    leavers = changes.attendance.missing() | changes.attendance.going()
    gone = [seat for seat, player in enumerate(game.referee.players) if player.key in leavers]
    shown_since = game.others.shown_silent_since()
    if not (gone or game.referee.conviction) or any(
        now < shown_since.get(s, now - options.patience) + options.patience for s in gone
    ):
        return None
    return OfferSeats(tuple(gone), _spare_character(game))


def _admitting(changes: Changes, game: LiveGame, options: Options) -> OfferSeats | None:
    """Those who wait take their former seats, then the leavers', then the last characters'."""
    referee, attendance = game.referee, changes.attendance
    if not options.admit or attendance.missing() or changes.shown():
        return None
    seats, former = list(enumerate(referee.players)), attendance.former_seats()
    going, promised = attendance.going(), changes.promised
    leavers = [seat for seat, player in seats if player.key in going]
    cast = [seat for seat, p in seats if p.runner is not None and referee.standings[seat]]
    free = [seat for seat in (*leavers, *reversed(cast)) if seat not in promised.values()]
    newcomers = []
    for key in sorted(attendance.waiting().keys() - promised, key=lambda k: (k not in former, k)):
        if free:
            seat = former[key] if former.get(key) in free else free[0]
            free.remove(seat)
            newcomers.append((key, seat))
    if not newcomers:
        return None
    return OfferSeats(tuple(leavers), _spare_character(game), tuple(newcomers))


def _spare_character(game: LiveGame) -> str:
    seated = {player.character for player in game.referee.players}
    return min(characters.ORDINARY, key=seated.__contains__)
