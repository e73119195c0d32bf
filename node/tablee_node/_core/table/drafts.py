"""From a draft that people have agreed to, to the one proposal that it stands for at a head."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tablee_protocol import Player, Referee, Reseated, Seating, Standing
from tablee_protocol.wire import Proposal, carry_on, predecessor_at

from ..game.ledger import Ledger
from ..links.messages import Change, Draft, Setup, Source

BLANK = bytes(32)
"""The nonce of every player whom a draft asks. A seat that is out may keep its own instead."""


def people_in(players: Sequence[Player]) -> list[bytes]:
    """The keys of the players who are not characters."""
    return [player.key for player in players if player.runner is None]


def person_behind(player: Player, among: Sequence[Player]) -> bytes:
    """The key of the person who answers for a seat: its player's, or a character's runner's."""
    return player.key if player.runner is None else among[player.runner].key


def asked_in(draft: Draft) -> list[bytes]:
    """The people who must agree to the draft."""
    return people_in([player for player in draft.players if player.nonce == BLANK])


def nonces_in(proposal: Proposal) -> dict[bytes, bytes]:
    """By key, the nonce that the proposal holds for each person."""
    return {player.key: player.nonce for player in proposal.players if player.runner is None}


def _with_nonces(players: Sequence[Player], nonces: Mapping[bytes, bytes]) -> tuple[Player, ...]:
    """A character has its runner's nonce. Whoever has none in ``nonces`` keeps their own."""
    return tuple(replace(p, nonce=nonces.get(person_behind(p, players), p.nonce)) for p in players)


def standing_of(source: Source, referee: Referee) -> Standing:
    """What a seat would start from. Raises ValueError for a seat that is not in play."""
    if isinstance(source, int):
        if source >= len(referee.players) or (standing := referee.standings[source]) is None:
            raise ValueError("no such seat is in play")
        return standing
    pick = max if source == "highest" else min
    return pick(filter(None, referee.standings), key=lambda standing: standing.total)


def signers(draft: Draft | None, lead: Ledger | None) -> list[bytes]:
    """The people whose nodes must sign. With no draft, that is to change nothing in the lead."""
    if draft:
        return asked_in(draft)
    return [key for key in people_in(lead.referee.players) if key in lead.needed()] if lead else []


def propose(
    draft: Draft | None, lead: Ledger | None, nonces: Mapping[bytes, bytes]
) -> Proposal | None:
    """The proposal at the lead's head; None if the draft does not fit there.

    With no draft, it is the seating that changes nothing.
    """
    nonces = {key: nonces[key] for key in signers(draft, lead) if key in nonces}
    try:
        if isinstance(draft, Setup):
            return _charter(draft, lead, nonces)
        return _change(draft, lead.referee, nonces) if lead else None
    except (ValueError, IndexError):  # A peer's draft may name any seat as a runner.
        return None


def _charter(setup: Setup, lead: Ledger | None, nonces: Mapping[bytes, bytes]) -> Proposal | None:
    if setup.after != (lead.referee.id if lead else b"") or (lead and not lead.ended):
        return None
    players, follows = _with_nonces(setup.players, nonces), lead and predecessor_at(lead.referee)
    return replace(setup.charter, players=players, continues=None, follows=follows)


def _change(
    change: Change | None, referee: Referee, nonces: Mapping[bytes, bytes]
) -> Proposal | None:
    if change is None:
        sources: Sequence[int | Standing] = range(len(referee.players))
        players = _with_nonces(referee.players, nonces)
    elif change.after != referee.id or referee.winners is not None:
        return None
    else:
        _check_unasked(change, referee)
        players = _with_nonces(change.players, nonces)
        sources = [s if isinstance(s, int) else standing_of(s, referee) for s in change.sources]
        if change.carries:
            return _carrying(change, referee, players)
    seating = Seating(referee.charter.id, referee.head, players, tuple(sources))
    referee.preview(seating)
    return seating


def _check_unasked(change: Change, referee: Referee) -> None:
    """Raises ValueError if the draft would need the signature of someone whom it does not ask."""
    asked = asked_in(change)
    for seat, player in enumerate(change.players):
        if person_behind(player, change.players) not in asked:
            is_as_before = change.sources[seat] == seat and player == referee.players[seat]
            if change.carries or not is_as_before or referee.standings[seat]:
                raise ValueError("only a seat that is out, and stays as it is, goes unasked")


def outcome(change: Change, ledger: Ledger) -> Reseated | None:
    """What the draft would do as a seating at the ledger's head, if it fits and changes a seat."""
    proposal = propose(change, ledger, {})
    return ledger.referee.preview(proposal) if isinstance(proposal, Seating) else None


def _identity(player: Player, among: Sequence[Player]) -> object:
    return player.name, player.character, person_behind(player, among)


def _carrying(change: Change, referee: Referee, players: tuple[Player, ...]) -> Proposal:
    """The charter that carries the totals as the draft says. Raises ValueError.

    A charter has no sources, so those that people saw are checked here.
    """
    in_play = {p.key: s for s, p in enumerate(referee.players) if referee.standings[s]}
    taken = [source for source in change.sources if isinstance(source, int)]
    seats = list(zip(players, change.sources, strict=True))
    if len(set(taken)) < len(taken) or any(in_play.get(p.key, s) != s for p, s in seats):
        raise ValueError("a seat is continued twice, or by the holder of another")
    before = {player.key: _identity(player, referee.players) for player in referee.players}
    if any(p.key in in_play and before[p.key] != _identity(p, players) for p in players):
        raise ValueError("a seat that is kept has another name, or another runner")
    standings = [standing_of(source, referee) for source in change.sources]
    referee.game.opening(referee.charter.rules, standings)
    stated = [standing_of(source, referee) for p, source in seats if p.key not in in_play]
    return carry_on(referee, players, stated)
