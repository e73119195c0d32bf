"""What a dishonest seat does that its own node would not."""

from tablee_node import commands
from tablee_node._core.links.messages import (
    Entries,
)
from tablee_protocol._log.certificate import consent
from tablee_protocol._log.entry import Body, sign


def signed_by(machine, proposal):
    """That machine's consent, whatever its own node has pledged."""
    seat = [player.key for player in proposal.players].index(machine.key)
    return sign(machine.core.context.identity, consent(proposal.id, seat))


def self_conviction(machine):
    referee = machine.core.stage.game.referee
    body = Body(referee.id, referee.step, referee.head, machine.table.seat, b"false")
    return Entries(referee.id, (sign(machine.core.context.identity, body),), False)


def withhold_consents(cheat):
    """It says that it is ready, but never signs."""
    cheat.core.stage._signing._sign = lambda present, now: False


def go_on_alone(cheat):
    """It replaces everyone else by characters of its own, in a log that verifies."""
    stage = cheat.core.stage
    others = {player.key for player in cheat.table.players} - {cheat.key}
    stage._changes.attendance.missing = lambda: others
    seats = tuple(seat for seat, player in enumerate(cheat.table.players) if player.key in others)
    cheat.send_command(commands.OfferSeats(seats, "random"))
    cheat.network.until(lambda: sum(p.runner is None for p in cheat.table.players) == 1)
