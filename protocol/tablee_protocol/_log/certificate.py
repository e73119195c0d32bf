"""Certificates: the entries by which the seats of a proposal agree to it."""

from collections.abc import Iterable, Sequence

from .charter import Player
from .codec import DecodeError
from .entry import Body, Entry


def consent(proposal_id: bytes, seat: int) -> Body:
    """What a seat signs to agree to a proposal: step 0 under its id, with an empty payload."""
    return Body(proposal_id, 0, proposal_id, seat, b"")


def consents_among(
    entries: Iterable[bytes], proposal_id: bytes, players: Sequence[Player]
) -> dict[int, bytes]:
    """Those of the entries that are true consents to the proposal, by seat and in seat order."""
    found: dict[int, bytes] = {}
    for data in entries:
        try:
            entry = Entry.read(data)
        except DecodeError:
            continue
        seat = entry.body.seat
        if seat in found or seat >= len(players) or entry.body != consent(proposal_id, seat):
            continue
        if entry.is_signed_by(players[seat].key):
            found[seat] = data
    return dict(sorted(found.items()))
