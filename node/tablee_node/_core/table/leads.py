"""Finding the lead of a proposal: the logs that a node must verify before it signs or enters it."""

from tablee_protocol import Seating
from tablee_protocol.wire import Proposal

from ..game.ledger import Ledger
from .fetching import Fetcher
from .lineage import starting_point
from .place import Place


def lead_to(
    proposal: Proposal, source: bytes, place: Place, fetcher: Fetcher
) -> list[Ledger] | None:
    """The ledgers that lead to the proposal, the last of them standing at its head.

    None while one of them is being fetched from ``source``, the person who showed the proposal.
    """
    own = place.ledger

    def ledger_at(game: bytes, head: bytes) -> Ledger | None:
        is_own = own and (own.id, own.referee.head) == (game, head)
        return own if is_own else fetcher.at(game, head, source)

    if isinstance(proposal, Seating):
        last = ledger_at(proposal.game, proposal.head)
    elif proposal.follows:
        last = ledger_at(proposal.follows.id, proposal.follows.head)
    else:
        return []
    if last is None:
        return None
    follows = starting_point(last.referee.charter)
    if not (own and follows and follows.id == own.id and place.is_seated):
        return [last]
    # The table has changed logs since this node's, whose scores must be found in the earlier one.
    earlier = ledger_at(follows.id, follows.head)
    return [earlier, last] if earlier else None
