"""What a node offers and answers by itself, while a character plays its person's seat."""

from tablee_protocol import Charter2

from ... import characters
from ...commands import OfferSeats
from ...intents import Options
from ..game.live_game import LiveGame
from ..links.messages import Change
from .changes import Changes
from .drafts import asked_in
from .reseating import former_seat, stand_in_seats

_NOT_AGAIN = 60.0  # For so long, it does not repeat an offer that came to nothing.


def decide(changes: Changes, game: LiveGame, options: Options, me: bytes, now: float) -> None:
    shown = changes.shown()
    if shown and shown != changes.agreed and me in asked_in(shown):
        if _is_plainly_fair(shown, changes, game, options, me):
            changes.agree(shown)
        elif options.auto and not options.admit and _newcomers(shown, game) - {me}:
            changes.answer(shown.id, agree=False)
    if changes.agreed or not changes.can_offer:
        return
    offer = _replacing(changes, game, options, now) or _admitting(changes, game, options)
    draft = offer and changes.draft_for(offer)
    if draft and now > changes.declined.get(draft.id, now - 2 * _NOT_AGAIN) + _NOT_AGAIN:
        changes.agree(draft)


def _newcomers(change: Change, game: LiveGame) -> set[bytes]:
    seated = {player.key for player in game.referee.players}
    return {player.key for player in change.players if player.runner is None} - seated


def _is_plainly_fair(
    change: Change, changes: Changes, game: LiveGame, options: Options, me: bytes
) -> bool:
    """Nobody who is playing loses a seat, nothing is added unasked, and no round is thrown away."""
    referee, newcomers = game.referee, _newcomers(change, game)
    if me in newcomers:
        return True
    if newcomers and not options.admit:
        return False
    missing = changes.missing()
    free = missing | changes.going()
    heirs = dict(zip(change.sources, change.players, strict=True))
    for seat, player in enumerate(referee.players):
        heir = heirs.get(seat)
        if referee.standings[seat] and (heir is None or heir.key != player.key):
            runner = game.others.runner(seat)
            goes = referee.players[runner].key in free or not referee.standings[runner]
            goes |= heir is None and seat in stand_in_seats(referee)
            if not (goes or (runner != seat and heir and heir.key in newcomers)):
                return False
    seats = zip(change.players, change.sources, strict=True)
    if any(not isinstance(source, int) and p.key not in newcomers for p, source in seats):
        return False
    is_held = any(status.held for status in game.others.statuses().values())
    kept = [source for source in change.sources if isinstance(source, int)]
    if kept != sorted(kept):
        return False
    if missing or (is_held and change.carries and not newcomers):
        return True
    has_seatings = isinstance(referee.charter, Charter2)
    drops_stand_in = not set(stand_in_seats(referee)) <= set(kept)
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
    seated = {player.character for player in referee.players}
    return OfferSeats(tuple(gone), min(characters.ORDINARY, key=seated.__contains__))


def _admitting(changes: Changes, game: LiveGame, options: Options) -> OfferSeats | None:
    referee = game.referee
    if not options.admit or changes.missing() or changes.shown():
        return None
    seats = enumerate(referee.players)
    free = [seat for seat, p in seats if p.runner is not None and referee.standings[seat]]
    newcomers = []
    for key in sorted(changes.waiting())[: len(free)]:
        seat = former_seat(key, referee)
        newcomers.append((key, free.pop(free.index(seat) if seat in free else -1)))
    return OfferSeats(newcomers=tuple(newcomers)) if newcomers else None
