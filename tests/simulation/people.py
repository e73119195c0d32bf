"""A simulated person, who plays at random through the console's commands."""

from random import Random

from tablee_node.commands import AnswerOffer, NextRound, OfferSeats, Play, TakeKeyboard
from tablee_node.snapshots import Table


class Person:
    """After a crash it chooses afresh, so a node that lost track of a move would sign twice."""

    def __init__(self, machine, think=(0.0, 0.4)):
        self.machine, self.think = machine, think
        self.may_go_on = lambda table: False
        self._thinking = False
        machine.on_stage = self.look

    def look(self, stage=None):
        network = self.machine.network
        if not self._thinking and self._decide():
            self._thinking = True
            network.after(network.timing.uniform(*self.think), self._act)

    def _act(self):
        self._thinking = False
        if command := self._decide():
            self.machine.send_command(command)

    def _decide(self):
        table = self.machine.stage
        if not isinstance(table, Table) or not table.local_seats:
            return None
        rng = Random(table.progress.head + self.machine.core.context.gossip.boot)
        if self.may_go_on(table):
            offer = table.seats.offer
            if offer and offer.me in offer.awaiting:
                return AnswerOffer(offer.id, True)
            if table.seats.missing and table.seats.can_offer and not offer:
                return OfferSeats(table.seats.missing, "random")
        if table.keyboard and table.keyboard.wanted:
            return TakeKeyboard(table.keyboard.wanted.key)
        if table.keyboard and table.keyboard.calls:
            moves = [table.shown.state.need.silence, *(c.move for c in table.keyboard.calls)]
            return Play(rng.choice(moves), table.progress.step)
        if table.view and table.view.moves:
            # Shedding cards keeps games short.
            most = max(len(move.shown()) for move in table.view.moves)
            moves = [move for move in table.view.moves if len(move.shown()) == most]
            return Play(rng.choice(moves), table.progress.step)
        return NextRound() if table.asks_next else None
