"""Seatings: the changes of seats that a game in format 2 allows, and what each does to it."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, Protocol, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from .._hashing import digest
from .._log.charter import Player, check_players, identity_of, runner_key
from .._log.codec import DecodeError, decode, encode
from .._log.entry import MAX_ENTRY
from .._log.keys import Bytes32
from .._rules.cards import Faces
from .._rules.events import Announcement, Cut
from .._rules.game import Rules, Standing, State
from .._rules.match import Match

_MAX_SEATING = MAX_ENTRY // 2  # This leaves room in its record for any certificate.

Objection: TypeAlias = Literal[
    "not-seated",
    "stale-nonce",
    "foreign-character",
    "wrong-log",
    "not-in-play",
    "bad-seats",
    "bad-charter",
    "false-standings",
    "loses-a-score",
    "loses-a-step",
]
"""Every reason for which a proposal is refused."""


class ProposalError(ValueError):
    """The refusal of a charter or a seating, for ``reason``. Nothing has changed.

    - ``not-seated``: it asks for the signature of none of these keys.
    - ``stale-nonce``: it does not hold their present nonce.
    - ``foreign-character``: it puts a character and its runner on different computers.
    - ``wrong-log``: the logs at hand do not lead to it.
    - ``not-in-play``: its game has not begun, has ended, or is in format 1.
    - ``bad-seats``: the game cannot be seated so at that point.
    - ``bad-charter``: the game is unknown, or does not allow that charter.
    - ``false-standings``: it does not carry what the game before it counted.
    - ``loses-a-score``: it would undo a round that was scored here.
    - ``loses-a-step``: it could have a hand played again from an earlier point.
    """

    def __init__(self, reason: Objection) -> None:
        super().__init__(reason)
        self.reason: Objection = reason


class Seating(Struct, frozen=True, array_like=True):
    """A proposal to go on with a game, from ``head``, among these players.

    ``game`` is the id of its charter. For each seat, ``sources`` has the number of the seat that it
    continues, or the `Standing` with which it starts if it is a new one.
    """

    game: Bytes32
    head: Bytes32
    players: tuple[Player, ...]
    sources: tuple[int | Standing, ...]

    def __post_init__(self) -> None:
        check_players(self.players)
        if len(self.sources) != len(self.players):
            raise ValueError("a seating gives one source for each seat")

    @property
    def id(self) -> bytes:
        """The seating's id: its seats sign under it, and it becomes the log's head."""
        return digest("seating", encode(self))


class Reseated(Announcement, frozen=True, tag="seating"):
    """A change of seats. Earlier events number the seats as ``before``, later ones as ``players``.

    ``round`` is the first round that the new players may score, counted from 1. ``continues``
    gives each seat's number before, or None for a new seat. If ``afresh``, any round under way is
    void; ``redealt`` says that there was one, with its hands dealt. With a ``cut``, the round goes
    on, and the `newcomers` get new cards in place of the leavers' hidden ones.
    """

    round: int
    before: tuple[Player, ...]
    players: tuple[Player, ...]
    continues: tuple[int | None, ...]
    totals: tuple[int, ...]
    afresh: bool
    redealt: bool = False

    @property
    def newcomers(self) -> tuple[int, ...]:
        """The seats that are new, or that have changed hands."""
        return tuple(
            seat
            for seat, old in enumerate(self.continues)
            if old is None or self.before[old].key != self.players[seat].key
        )

    @property
    def joined(self) -> tuple[Player, ...]:
        """Those who sit down."""
        return tuple(self.players[seat] for seat in self.newcomers)

    @property
    def left(self) -> tuple[Player, ...]:
        """Those whose seat is dropped or taken over, including any who were out of the game."""
        kept = {old for seat, old in enumerate(self.continues) if seat not in self.newcomers}
        return tuple(player for old, player in enumerate(self.before) if old not in kept)

    def exported(self, faces: Faces) -> dict[str, Any]:
        seats = {"seats": [player.name for player in self.players], "totals": list(self.totals)}
        return {"event": "seating", **seats, **self._exported_cut(faces)}


def certified(seating: Seating, certificate: Sequence[bytes]) -> bytes:
    """The record of a seating. Its certificate is inside, so no log holds one without the other."""
    return encode((seating, tuple(certificate)))


def is_seating(data: bytes) -> bool:
    """Whether a record starts as a seating's does, with an array of two. An entry's has five."""
    return data.startswith(b"\x92")


def read_certified(data: bytes) -> tuple[Seating, tuple[bytes, ...]]:
    """The seating and the unchecked certificate that a record holds. Raises DecodeError."""
    seating, certificate = decode(data, tuple[Seating, tuple[bytes, ...]])
    return seating, certificate


class Plan(Struct, frozen=True):
    """What a valid seating does, once ``signers`` have all agreed to it.

    ``change`` is None if it changes nothing. ``fresh_state`` is None if the match goes on as it is.
    """

    seating: Seating
    signers: tuple[int, ...]
    change: Reseated | None
    fresh_state: State | None


class Cutter(Protocol):
    """Whoever deals the round: it knows whether that can be cut, and who has left it by a cut."""

    leavers: set[bytes]

    def cut_for(self, seats: Sequence[int]) -> Cut | None: ...


def plan(
    seating: Seating, before: tuple[Player, ...], match: Match, rules: Rules, cutter: Cutter
) -> Plan:
    """Judge a seating of a match that is in play among ``before``. Raises ProposalError."""
    players, standings = seating.players, match.standings
    _check_encoding(seating)
    continues = tuple(source if isinstance(source, int) else None for source in seating.sources)
    _check_holders(players, continues, before, standings)
    change = Reseated(match.rounds + 1, before, players, continues, match.state.totals, False)
    in_place, fresh_state = continues == tuple(range(len(before))), None
    changed = not in_place or bool(change.newcomers)
    cut = cutter.cut_for(change.newcomers) if in_place and changed else None
    if in_place and (cut or not changed or match.is_settling):
        # Someone who is out may have gone home, and must not hold up those who play on.
        signers = [s for s, new in enumerate(players) if standings[s] or new != before[s]]
        change = replace(change, cut=cut)
    elif match.is_settling:
        raise ProposalError("bad-seats")  # The choices that follow an opening come first.
    else:
        signers = list(range(len(players)))
        fresh_state = _fresh_state(seating, match, rules)
        change = replace(change, totals=fresh_state.totals, afresh=True, redealt=match.is_dealt)
    signing = {players[seat].key for seat in signers}
    # Without this, anyone who has a copy of a log could go on with it under keys of their own.
    if signing.isdisjoint(player.key for player in before):
        raise ProposalError("bad-seats")
    if cut:
        _check_successors(change, signing, cutter.leavers)
    return Plan(seating, tuple(signers), change if changed else None, fresh_state)


def _check_successors(
    change: Reseated, signing: Collection[bytes], leavers: Collection[bytes]
) -> None:
    """Whoever saw two hands of one round would know too much about the others.

    So no leaver comes back by a cut, and no character gives way to another while its runner stays.
    """
    for seat in change.newcomers:
        old, new = change.before[seat], change.players[seat]
        runner_stays = runner_key(old, change.before) in signing
        if new.key in leavers or (runner_stays and new.runner is not None):
            raise ProposalError("bad-seats")


def _check_encoding(seating: Seating) -> None:
    """Refuse a seating that would make the log unreadable, as one built in memory could."""
    try:
        decode(data := encode(seating), Seating)
    except (DecodeError, OverflowError):
        raise ProposalError("bad-seats") from None
    if len(data) > _MAX_SEATING:
        raise ProposalError("bad-seats")


def _check_holders(
    players: Sequence[Player],
    continues: Sequence[int | None],
    before: Sequence[Player],
    standings: Sequence[Standing | None],
) -> None:
    """Each old seat is continued at most once, and nobody who is in play trades seat or name."""
    taken = [old for old in continues if old is not None]
    if len(set(taken)) != len(taken) or not set(taken) <= set(range(len(before))):
        raise ProposalError("bad-seats")
    in_play = {player.key for player, standing in zip(before, standings, strict=True) if standing}
    for player, old in zip(players, continues, strict=True):
        if old is not None and before[old].key == player.key:
            is_sound = identity_of(player, players) == identity_of(before[old], before)
        elif old is not None and standings[old] is None:
            # Nobody takes a seat that is out. But a character cannot stay once its runner has gone.
            is_stranded = runner_key(before[old], before) not in (None, *(p.key for p in players))
            is_sound = is_stranded and player.runner is not None and player.key not in in_play
        else:
            is_sound = player.key not in in_play
        if not is_sound:
            raise ProposalError("bad-seats")


def _fresh_state(seating: Seating, match: Match, rules: Rules) -> State:
    """The state to start again from. `Game.start` has no place for a seat that is out."""
    counted = match.standings
    carried = [counted[s] if isinstance(s, int) else s for s in seating.sources]
    standings = [standing for standing in carried if standing]
    if len(standings) < len(carried):
        raise ProposalError("bad-seats")
    try:
        return match.game.opening(rules, standings)
    except ValueError:
        raise ProposalError("bad-seats") from None
