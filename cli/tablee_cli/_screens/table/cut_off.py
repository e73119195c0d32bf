"""Telling when it may be this computer, and not the others, that has dropped off the network."""

from tablee_node.snapshots import Table


def hears_nobody(table: Table) -> bool:
    """Whether every person who plays at another computer has fallen silent, with no goodbye.

    An onlooker who is still heard from another computer shows that this one is not at fault.
    """
    if table.company.hears_elsewhere:
        return False
    absent, state = table.company.absent, table.shown.state
    others = [
        seat
        for seat, player in enumerate(table.players)
        if player.runner is None and seat not in table.local_seats
        if seat in absent or state.standing(seat) is not None
    ]
    unheard = [s for s in others if s in absent and absent[s].cause in ("silent", "offline")]
    return bool(table.company.holding_up and others) and unheard == others


def is_offline(table: Table) -> bool:
    """Whether the node knows that this computer has no network."""
    return any(absence.cause == "offline" for absence in table.company.absent.values())


def may_be_cut_off(table: Table) -> bool:
    return hears_nobody(table) or is_offline(table)
