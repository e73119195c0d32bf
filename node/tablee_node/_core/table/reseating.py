"""Working out who would sit where, from what a player offers."""

from collections.abc import Collection
from itertools import cycle, takewhile

from msgspec.structs import replace

from tablee_protocol import Player, Referee

from ... import characters
from ...commands import OfferSeats
from ...names import distinct
from ..game.local_seats import cast_member
from ..links.messages import Source
from .drafts import BLANK
from .place import Place


def reseat(
    offer: OfferSeats,
    referee: Referee,
    names: dict[bytes, str],
    place: Place,
    own: Collection[bytes],
    in_place_with: Collection[bytes] = (),
) -> tuple[tuple[Player, ...], tuple[Source, ...]] | None:
    """The players of the offer, and the source of each. None for an offer that cannot be made.

    ``names`` gives each newcomer's. Seats that are out of the game are dropped, and the first of
    this node's ``own`` people who stays takes over the characters whose runners go.

    A round goes on only if no seat moves. So given the people who are there, ``in_place_with``, the
    seats that are out stay too, and any of those people keeps their characters in play.
    """
    old = referee.players
    in_play = [seat for seat, standing in enumerate(referee.standings) if standing]
    given = {seat: key for key, seat in offer.newcomers if seat is not None}
    staying = {old[s].key for s in in_play if s not in given and s not in offer.without}
    is_free = all(s in offer.without or old[s].runner is not None for s in in_play if s in given)
    me = next((key for key in own if key in staying), None)
    if me is None or not is_free:
        return None
    runners = {old[by].key for s in in_play if (by := old[s].runner) is not None}
    staying |= runners.intersection(in_place_with) - {old[s].key for s in offer.without}
    taken = [player.name for player in (*old, *round_leavers(referee)) if player.key not in names]
    stand_ins = iter(_stand_ins(offer.stand_in, old) if offer.stand_in else ())
    seats: list[tuple[Player, bytes | None, Source]] = []  # With the key of each one's runner.

    def add_person(key: bytes, source: Source) -> None:
        taken.append(distinct(names[key], taken))
        seats.append((Player(taken[-1], key, BLANK), None, source))

    def add_character(name: str, spec: str, source: Source) -> None:
        key = place.seat_character(name, spec, me)
        seats.append((Player(name, key, BLANK, None, characters.label(spec)), me, source))

    leaving = {old[s].key for s in in_play if s in given or s in offer.without}
    for seat in range(len(old)) if in_place_with else in_play:
        player = old[seat]
        runner = None if player.runner is None else old[player.runner].key
        if seat not in in_play and runner not in leaving:
            is_asked = (runner or player.key) in staying
            seats.append((replace(player, nonce=BLANK) if is_asked else player, runner, seat))
        elif seat in given:
            add_person(given[seat], seat)
        elif seat in offer.without:
            if spec := next(stand_ins, None):
                taken.append(distinct(characters.display_name(spec), taken))
                add_character(taken[-1], spec, seat)
        elif runner is None or runner in staying:
            seats.append((replace(player, nonce=BLANK), runner, seat))
        else:
            add_character(player.name, cast_member(player.character), seat)
    for key in (key for key, seat in offer.newcomers if seat is None):
        add_person(key, offer.worst)
    keys = [player.key for player, _, _ in seats]
    players = tuple(
        replace(player, runner=None if runner is None else keys.index(runner))
        for player, runner, _ in seats
    )
    return players, tuple(source for _, _, source in seats)


def _stand_ins(first: str, players: tuple[Player, ...]) -> list[str]:
    """The one that was asked for, then others of the cast who are not at the table."""
    characters.check(first)
    taken = {first, *(player.character for player in players)}
    others = cycle(sorted(characters.ORDINARY, key=taken.__contains__))
    return [first, *(next(others) for _ in players)]


def round_leavers(referee: Referee) -> list[Player]:
    """Who has left this round by a cut. They have seen one hand, and wait for the next deal."""
    cuts = takewhile(lambda s: s.cut and s.round > referee.rounds, reversed(referee.seatings))
    return [player for change in cuts for player in change.left]
