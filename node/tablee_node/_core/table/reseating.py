"""Working out who would sit where, from what a player offers."""

from collections.abc import Collection, Mapping
from itertools import cycle, takewhile

from msgspec.structs import replace

from tablee_protocol import Player, Referee

from ... import characters
from ...commands import OfferSeats
from ...names import distinct
from ..links.messages import Source
from .drafts import BLANK, person_behind
from .place import Place


class _NewSeats:
    """The seats of a draft, as they are added in order. ``runner`` is to run any new character.

    ``taken`` are the names that a newcomer cannot have.
    """

    def __init__(self, place: Place, runner: bytes, taken: list[str]) -> None:
        self._place, self._runner, self._taken = place, runner, taken
        self._seats: list[tuple[Player, bytes, Source]] = []  # With the person behind each.

    def keep(self, player: Player, person: bytes, seat: int) -> None:
        self._seats.append((player, person, seat))

    def add_person(self, name: str, key: bytes, source: Source) -> None:
        self._seats.append((Player(self.free_name(name), key, BLANK), key, source))

    def add_character(self, name: str, spec: str, seat: int) -> None:
        key = self._place.seat_character(name, spec, self._runner)
        player = Player(name, key, BLANK, None, characters.label(spec))
        self._seats.append((player, self._runner, seat))

    def free_name(self, name: str) -> str:
        self._taken.append(distinct(name, self._taken))
        return self._taken[-1]

    def numbered(self) -> tuple[tuple[Player, ...], tuple[Source, ...]]:
        """The players, now that each runner's seat is known, and the source of each."""
        keys = [player.key for player, _, _ in self._seats]
        players = tuple(
            replace(player, runner=None if person == player.key else keys.index(person))
            for player, person, _ in self._seats
        )
        return players, tuple(source for _, _, source in self._seats)


def reseat(
    offer: OfferSeats,
    referee: Referee,
    names: Mapping[bytes, str],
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
    if not {*offer.without, *given} <= set(range(len(old))):
        return None
    leaving = {old[s].key for s in in_play if s in given or s in offer.without}
    staying = {old[s].key for s in in_play} - leaving
    is_free = all(s in offer.without or old[s].runner is not None for s in in_play if s in given)
    if (me := next((key for key in own if key in staying), None)) is None or not is_free:
        return None
    runners = {old[by].key for s in in_play if (by := old[s].runner) is not None}
    staying |= runners.intersection(in_place_with) - {old[s].key for s in offer.without}

    taken = [player.name for player in (*old, *round_leavers(referee)) if player.key not in names]
    seats = _NewSeats(place, me, taken)
    stand_ins = iter(_stand_ins(offer.stand_in, old) if offer.stand_in else ())
    for seat in range(len(old)) if in_place_with else in_play:
        player = old[seat]
        person = person_behind(player, old)
        if seat not in in_play and person not in leaving:
            # It keeps its nonce, and so is not asked, unless its person signs anyway.
            seats.keep(replace(player, nonce=BLANK) if person in staying else player, person, seat)
        elif seat in given:
            seats.add_person(names[given[seat]], given[seat], seat)
        elif seat in offer.without:
            if spec := next(stand_ins, None):
                seats.add_character(seats.free_name(characters.display_name(spec)), spec, seat)
        elif person in staying:
            seats.keep(replace(player, nonce=BLANK), person, seat)
        else:
            seats.add_character(player.name, characters.from_label(player.character), seat)
    for key in (key for key, seat in offer.newcomers if seat is None):
        seats.add_person(names[key], key, offer.worst)
    return seats.numbered()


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
