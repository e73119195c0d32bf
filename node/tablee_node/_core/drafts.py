"""Drafting a sequel's charter, and checking someone else's draft against the game."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from tablee_protocol import Charter, Leaver, Player, Referee, Sequel, Standing

from ..names import distinct
from .game.ledger import is_playable

_BLANK = bytes(32)


def _standings(referee: Referee) -> dict[int, Standing]:
    """What each seat would carry: in a rematch, everyone is back and carries nothing."""
    seats = range(len(referee.charter.players))
    if referee.winners is not None:
        return dict.fromkeys(seats, Standing())
    return {seat: standing for seat in seats if (standing := referee.state.standing(seat))}


def leavers(referee: Referee, absent: Collection[int]) -> tuple[int, ...]:
    """The seats that a sequel without these people would lose."""
    players, standings = referee.charter.players, _standings(referee)
    runners = {s: s if players[s].runner is None else players[s].runner for s in standings}
    # A character also goes if its runner is out of the game, since that runner gets no seat.
    return tuple(s for s, runner in runners.items() if runner in absent or runner not in standings)


def seats_left(referee: Referee, left: Collection[int]) -> list[int]:
    return [seat for seat in _standings(referee) if seat not in left]


def draft(
    referee: Referee,
    left: Collection[int],
    stand_ins: Sequence[Player],
    key_for: Callable[[str], bytes],
) -> Charter:
    """A sequel with blank nonces. Any ``stand_ins`` take the places of the seats left out."""
    old, standings = referee.charter.players, _standings(referee)
    kept = [seat for seat in standings if seat not in left or stand_ins]
    names = [player.name for player in old]
    players, spare = [], iter(stand_ins)
    for seat in kept:
        player = old[seat]
        if seat in left:
            stand_in = next(spare)
            names.append(distinct(stand_in.name, names))
            player = replace(stand_in, name=names[-1], key=key_for(names[-1]))
        runner = None if player.runner is None else kept.index(player.runner)
        players.append(replace(player, nonce=_BLANK, runner=runner))
    continues = Sequel(
        id=referee.id,
        head=referee.head,
        totals=tuple(standings[seat].total for seat in kept),
        counts=tuple(standings[seat].counts for seat in kept),
        left=tuple(Leaver(old[seat].name, old[seat].key) for seat in sorted(left)),
    )
    return replace(referee.charter, players=tuple(players), continues=continues)


def with_nonces(charter: Charter, nonces: Mapping[bytes, bytes]) -> Charter:
    """The charter with each person's nonce, by key, or blank. A character has its runner's."""
    players = charter.players
    keys = [p.key if p.runner is None else players[p.runner].key for p in players]
    filled = (
        replace(p, nonce=nonces.get(key, _BLANK)) for p, key in zip(players, keys, strict=True)
    )
    return replace(charter, players=tuple(filled))


def _seating(charter: Charter) -> dict[bytes, tuple[str, bytes | None, str | None]]:
    players = charter.players
    return {
        p.key: (p.name, None if p.runner is None else players[p.runner].key, p.character)
        for p in players
    }


def follows(referee: Referee, sequel: Charter) -> bool:
    """Whether this is the same game, among some of its seats, and honest about who is left out."""
    old = referee.charter
    if sequel.continues is None or sequel.continues.id != referee.id:
        return False
    if replace(sequel, players=old.players, continues=old.continues) != old:
        return False
    before, after = _seating(old), _seating(sequel)
    for key, seating in after.items():
        is_stand_in = key not in before and seating[1] is not None
        if not is_stand_in and before.get(key) != seating:
            return False
    still_in = [old.players[seat] for seat in _standings(referee)]
    named = {*after, *(leaver.key for leaver in sequel.continues.left)}
    return all(player.key in named for player in still_in) and is_playable(sequel)


def carries_our_totals(referee: Referee, sequel: Charter) -> bool:
    """Whether each seat carries what this referee counted, and each stand-in a leaver's count."""
    assert sequel.continues is not None
    players = referee.charter.players
    ours = {players[seat].key: standing for seat, standing in _standings(referee).items()}
    carried = map(Standing, sequel.continues.totals, sequel.continues.counts)
    theirs = dict(zip((player.key for player in sequel.players), carried, strict=True))
    everyone = {player.key for player in players}
    taken_over = Counter(standing for key, standing in theirs.items() if key not in everyone)
    given_up = Counter(standing for key, standing in ours.items() if key not in theirs)
    return taken_over <= given_up and all(
        ours.get(k) == theirs[k] for k in everyone & theirs.keys()
    )
