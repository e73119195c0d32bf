"""Proposals, which are charters and seatings, and how one game of a table leads to the next."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ._log.certificate import consents_among
from ._log.charter import Charter, Charter2, Leaver, Player, Predecessor, Sequel
from ._log.codec import DecodeError, decode
from ._referee.referee import Referee, progress_of
from ._referee.seating import ProposalError, Seating, is_seating, read_certified
from ._rules.game import Standing

Proposal: TypeAlias = Charter2 | Seating


def read_proposal(data: bytes) -> Proposal:
    """The proposal that `encode` made these bytes from. Raises DecodeError."""
    # A seating is an array of four, and a charter is a longer one.
    return decode(data, Seating) if data.startswith(b"\x94") else decode(data, Charter2)


def true_consents(proposal: Proposal, entries: Iterable[bytes]) -> dict[int, bytes]:
    """Those of the entries by which a seat truly agrees to the proposal, by seat."""
    return consents_among(entries, proposal.id, proposal.players)


def read_seating(data: bytes) -> tuple[Seating, dict[int, bytes]] | None:
    """The seating that a log's record holds, and its `true_consents`; None for any other record."""
    try:
        seating, certificate = read_certified(data) if is_seating(data) else (None, ())
    except DecodeError:
        return None
    return (seating, true_consents(seating, certificate)) if seating else None


def would_cut(referee: Referee) -> bool:
    """Whether the round would go on through a seating, at this head, that moves no seat."""
    return progress_of(referee).can_cut


def predecessor_at(referee: Referee) -> Predecessor:
    """What a charter ``follows`` to go on from the referee's head."""
    scored = progress_of(referee).scored or scored_before(referee.charter)
    return Predecessor(referee.charter.id, referee.head, scored)


def scored_before(charter: Charter) -> bytes | None:
    """The hash that stands for all that the table had scored before this game."""
    if isinstance(charter, Charter2):
        return charter.follows.scored if charter.follows else None
    # A sequel in format 1 names no opening, so the game itself stands for what it carries.
    return charter.id if charter.continues else None


def carry_on(
    referee: Referee, players: Sequence[Player], newcomers: Iterable[Standing] = ()
) -> Charter2:
    """The charter that carries the referee's totals into a new log, among these players.

    It is the way on from a conviction, or from a game in format 1. Each key that is still in play
    keeps its standing; ``newcomers`` has those of the others, in seat order. Raises ValueError if
    there are not as many.
    """
    old, others = referee.charter, list(newcomers)
    seats = zip(referee.players, referee.standings, strict=True)
    in_play = {player.key: (player.name, standing) for player, standing in seats if standing}
    keys = [player.key for player in players]
    if len(others) != sum(key not in in_play for key in keys):
        raise ValueError("state one standing for each player who is not in play")
    standings = [in_play[key][1] if key in in_play else others.pop(0) for key in keys]
    return Charter2(
        game=old.game,
        revision=old.revision,
        rules=old.rules,
        players=tuple(players),
        table=old.table,
        continues=Sequel(
            id=old.id,
            head=referee.head,
            totals=tuple(standing.total for standing in standings),
            counts=tuple(standing.counts for standing in standings),
            left=tuple(Leaver(name, key) for key, (name, _) in in_play.items() if key not in keys),
        ),
        follows=predecessor_at(referee),
    )


def check_follows(charter: Charter, referee: Referee) -> None:
    """Raises ProposalError unless the charter goes on truly from the referee's head."""
    if not isinstance(charter, Charter2) or charter.follows != predecessor_at(referee):
        raise ProposalError("wrong-log")
    if (carried := charter.continues) is None:
        return
    if referee.winners is not None:
        raise ProposalError("not-in-play")
    in_play = {p.key for p, s in zip(referee.players, referee.standings, strict=True) if s}
    seats = zip(charter.players, carried.totals, carried.counts, strict=True)
    stated = [Standing(total, counts) for p, total, counts in seats if p.key not in in_play]
    if charter != carry_on(referee, charter.players, stated):
        raise ProposalError("false-standings")
