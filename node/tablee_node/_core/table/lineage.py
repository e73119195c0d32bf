"""How one log stands to another: the game that it follows, or the same game taken further."""

from tablee_protocol import Charter, Charter2, Predecessor

from ..game.ledger import Ledger


def starting_point(charter: Charter) -> Predecessor | None:
    """The point from which a charter goes on; None for a table's first, and in format 1."""
    return charter.follows if isinstance(charter, Charter2) else None


def predecessor_id(ledger: Ledger) -> bytes | None:
    """The id of the game that this one follows or, in format 1, continues."""
    charter = ledger.referee.charter
    earlier = starting_point(charter) or charter.continues
    return earlier.id if earlier else None


def goes_past(other: Ledger, own: Ledger) -> bool:
    """Whether the other log is one's own, under the same seating, with more steps."""
    is_further = other.referee.step > own.referee.step and own.referee.id == other.referee.id
    return is_further and other.referee.head_at(own.referee.step) == own.referee.head
