"""What a node offers and answers by itself, while characters play its people's seats."""

from tablee_protocol import Charter2

from ... import characters
from ...commands import OfferSeats
from ...intents import Options
from ..game.live_game import LiveGame
from ..links.messages import Change
from ..links.own_people import OwnPeople
from .changes import Changes

_NOT_AGAIN = 60.0  # For so long, it does not repeat an offer that came to nothing.


def decide(changes: Changes, game: LiveGame, options: Options, own: OwnPeople, now: float) -> None:
    shown = changes.shown()
    if shown and shown != changes.agreed and changes.asks_here(shown):
        if _is_plainly_fair(shown, changes, game, options, own):
            changes.agree(shown)
        elif options.unattended and not options.admit and _uninvited(shown, changes, own):
            changes.answer(shown.id, agree=False)
    if changes.agreed or not changes.can_offer:
        return
    for offer in (_admitting(changes, game, options), _replacing(changes, game, options, now)):
        draft = offer and changes.draft_for(offer)
        if draft and now > changes.lapsed_at.get(draft.id, now - 2 * _NOT_AGAIN) + _NOT_AGAIN:
            changes.agree(draft)
            return


def _uninvited(change: Change, changes: Changes, own: OwnPeople) -> set[bytes]:
    """The draft's newcomers, less this node's own and those who were promised a seat."""
    return changes.newcomers(change).keys() - {*own, *changes.promised}


def _is_plainly_fair(
    change: Change, changes: Changes, game: LiveGame, options: Options, own: OwnPeople
) -> bool:
    """Nobody who is playing loses a seat, nothing is added unasked, and no round is thrown away."""
    referee, newcomers = game.referee, changes.newcomers(change)
    if game.ledger.needed().isdisjoint(own) and not newcomers.keys().isdisjoint(own):
        return True
    if _uninvited(change, changes, own) and not options.admit:
        return False
    missing = changes.missing()
    free = missing | changes.going()
    heirs = dict(zip(change.sources, change.players, strict=True))
    for seat, player in enumerate(referee.players):
        heir = heirs.get(seat)
        if referee.standings[seat] and (heir is None or heir.key != player.key):
            runner = game.others.runner(seat)
            goes = referee.players[runner].key in free or not referee.standings[runner]
            goes |= heir is None and seat in changes.stand_in_seats()
            if not (goes or (runner != seat and heir and heir.key in newcomers)):
                return False
    seats = zip(change.players, change.sources, strict=True)
    if any(not isinstance(source, int) and p.key not in newcomers for p, source in seats):
        return False
    is_held = any(status.signed for status in game.others.statuses().values())
    kept = [source for source in change.sources if isinstance(source, int)]
    if kept != sorted(kept):
        return False
    if missing or (is_held and change.carries and not newcomers):
        return True
    has_seatings = isinstance(referee.charter, Charter2)
    drops_stand_in = not set(changes.stand_in_seats()) <= set(kept)
    has_cause = bool(newcomers or changes.going() or drops_stand_in)
    return has_cause and not change.at_once and change.carries != has_seatings


def _replacing(changes: Changes, game: LiveGame, options: Options, now: float) -> OfferSeats | None:
    if options.patience is None:
        return None
    referee, missing = game.referee, changes.missing()
    gone = [s for s, p in enumerate(referee.players) if p.key in missing | changes.going()]
    shown_since = game.others.shown_silent_since()
    if not gone or any(
        now < shown_since.get(s, now - options.patience) + options.patience for s in gone
    ):
        return None
    return OfferSeats(tuple(gone), _spare_character(game))


def _admitting(changes: Changes, game: LiveGame, options: Options) -> OfferSeats | None:
    """Those who wait take their former seats, then the leavers', then the last characters'."""
    referee, going = game.referee, changes.going()
    if not options.admit or changes.missing() or changes.shown():
        return None
    seats, former = list(enumerate(referee.players)), changes.former_seats()
    promised = changes.promised
    leavers = [seat for seat, player in seats if player.key in going]
    cast = [seat for seat, p in seats if p.runner is not None and referee.standings[seat]]
    free = [seat for seat in (*leavers, *reversed(cast)) if seat not in promised.values()]
    newcomers = []
    for key in sorted(changes.waiting().keys() - promised, key=lambda k: (k not in former, k)):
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
