"""Simulated people: one who plays at random through the console's commands, and one who cheats."""

from random import Random

from tablee_node._core.links.messages import Entries, read_message
from tablee_node.commands import AnswerOffer, NextRound, OfferSeats, Play
from tablee_node.snapshots import Table
from tablee_protocol import Seat
from tablee_protocol._log.entry import Body, Entry, sign
from tablee_protocol.wire import encode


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
        if not isinstance(table, Table) or table.view is None:
            return None
        rng = Random(table.progress.head + self.machine.core.context.gossip.boot)
        if self.may_go_on(table):
            offer = table.seats.offer
            if offer and offer.me in offer.awaiting:
                return AnswerOffer(offer.id, True)
            if table.seats.missing and table.seats.can_offer and not offer:
                return OfferSeats(table.seats.missing, "random")
        if table.view.moves:
            # Shedding cards keeps games short.
            most = max(len(move.shown()) for move in table.view.moves)
            moves = [move for move in table.view.moves if len(move.shown()) == most]
            return Play(rng.choice(moves), table.progress.step)
        return NextRound() if table.asks_next else None


class Cheat:
    """Runs an honest node, and from some step on tells some peers something else, well signed."""

    KINDS = ("two-stories", "false-entry", "out-of-turn")

    def __init__(self, machine, kind, from_step, victims):
        self.machine, self.kind, self.from_step, self.victims = machine, kind, from_step, victims
        self.lie = None
        self.told = False
        self._look = machine.on_stage
        machine.on_stage, machine.on_send = self._prepare, self._tamper

    def _prepare(self, table):
        self._look(table)
        if self.lie or not isinstance(table, Table) or table.progress.step < self.from_step:
            return
        context, referee = self.machine.core.context, self.machine.core.stage.referee
        here = (referee.id, referee.step, referee.head, table.seat)
        if self.kind == "out-of-turn":
            if referee.step_kind == "shuffle" and table.seat not in referee.awaiting:
                self.lie = sign(context.identity, Body(*here, b"my turn"))
        elif table.view and table.view.moves:
            if self.kind == "false-entry":
                self.lie = sign(context.identity, Body(*here, b"no move"))
            else:
                move = self.machine.network.rng.choice(table.view.moves)
                self.lie = Seat(
                    referee, context.identity, self.machine.core.stage.secrets.seed
                ).play(move)

    def _tamper(self, peer, data):
        message = read_message(data)
        if not (self.lie and peer in self.victims and isinstance(message, Entries)):
            return data
        lie = Entry.read(self.lie).body
        if message.game != lie.game:
            return data
        bodies = [Entry.read(entry).body for entry in message.entries]
        entries = [
            self.lie if (body.step, body.seat) == (lie.step, lie.seat) else entry
            for entry, body in zip(message.entries, bodies, strict=True)
        ]
        if self.kind == "out-of-turn":
            entries.append(self.lie)
        if entries == list(message.entries):
            self.lie = self.lie if bodies[-1].step <= lie.step or self.told else None
            return data
        self.told = True
        return encode(Entries(message.game, tuple(entries), message.more))
