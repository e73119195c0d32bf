"""A dishonest seat. It runs an honest node, and changes what that node sends, all well signed."""

from contextlib import suppress

from msgspec.structs import replace

from tablee_node._core.links.messages import (
    Certificate,
    Entries,
    LogPart,
    Note,
    Presence,
    Signature,
    read_message,
    read_note,
)
from tablee_node._core.table import drafts
from tablee_node.commands import OfferSeats
from tablee_protocol import Player, Seat, Seating, SigningKey, Standing
from tablee_protocol._log.certificate import consent
from tablee_protocol._log.entry import Body, Entry, sign
from tablee_protocol.wire import encode

LIES = ("two-stories", "false-entry", "out-of-turn")
TRICKS = ("withhold", "replay", "rival", "evict")


class Cheat:
    """It tells its ``victims`` one of `LIES` in the log, or plays `TRICKS` in agreements.

    It does so only while ``is_active``.
    """

    def __init__(self, machine, kinds, victims, rng, seen):
        self.machine, self.kinds, self.victims = machine, kinds, victims
        self.rng, self.seen, self.is_active = rng, seen, True
        self._from_step, self._lie, self._told = rng.randint(0, 9), None, False
        self._messages, self._signatures, self._shown = [], [None], {}
        self._look, self._send = machine.on_stage, machine.on_send
        machine.on_stage, machine.on_send = self._prepare, self._tamper

    def consider(self):
        """Now and then it sends an old message again, or signs everyone else away."""
        machine, rng, table = self.machine, self.rng, self.machine.table
        if not (self.is_active and machine.core):
            return
        if "replay" in self.kinds and self._messages:
            for wire in list(machine.wires.values()):
                wire.carry(machine, rng.choice(self._messages))
                self.seen["replayed"] += 1
        if "evict" in self.kinds and table and table.local_seats and rng.random() < 0.1:
            people = (s for s, p in enumerate(table.players) if p.runner is None)
            others = [seat for seat in people if seat not in table.local_seats]
            self.seen["evictions tried"] += 1
            machine.send_command(OfferSeats(tuple(others[rng.randint(0, 1) :]), "random"))

    def _prepare(self, stage):
        self._look(stage)
        table, kinds = self.machine.table, self.kinds
        if self._lie or not (table and table.own) or table.progress.step < self._from_step:
            return
        place = self.machine.core.stage.place
        identity = place.keys_among(table.players)[table.seat]
        referee = place.ledger.referee
        here = (referee.id, referee.step, referee.head, table.seat)
        if "out-of-turn" in kinds and referee.awaiting and table.seat not in referee.awaiting:
            if referee.step_kind in ("move", "shuffle") and table.seat not in place.ledger.at(
                here[1]
            ):
                self._lie = sign(identity, Body(*here, b"my turn"))
        elif "two-stories" in kinds and table.view.moves:
            move = self.rng.choice(table.view.moves)
            self._lie = Seat(referee, identity, place.secrets.seed).play(move)

    def _tamper(self, peer, data):
        self._send(peer, data)
        if not (self.is_active and peer in self.victims):
            return data
        match message := read_message(data):
            case Entries() if self._lie or self._falsify(message.entries):
                return encode(self._with_the_lie(message))
            case Certificate() | LogPart():
                self._messages.append(data)
                if "withhold" in self.kinds and self.rng.random() < 0.8:
                    self.seen["withheld"] += 1
                    return None
            case Note() if isinstance(presence := read_note(message.body), Presence):
                if presence.status.signed:
                    self._messages.append(data)
                if message.key == self.machine.key:
                    return self._with_another_signature(presence, peer)
                if "withhold" in self.kinds and presence.status.signed:
                    return None
        return data

    def _falsify(self, entries):
        context, table = self.machine.core.context, self.machine.table
        for entry in map(Entry.read, entries) if table and "false-entry" in self.kinds else ():
            if entry.body.step >= self._from_step and entry.is_signed_by(context.key):
                self._lie = sign(context.identity, replace(entry.body, payload=b"nonsense"))
        return self._lie

    def _with_the_lie(self, message):
        lie = Entry.read(self._lie).body
        if message.seating != lie.game:
            self._lie = self._lie if self._told else None
            return message
        bodies = [Entry.read(entry).body for entry in message.entries]
        entries = tuple(
            self._lie if (body.step, body.seat) == (lie.step, lie.seat) else entry
            for entry, body in zip(message.entries, bodies, strict=True)
        )
        entries += (self._lie,) * ("out-of-turn" in self.kinds)
        if entries != message.entries:
            self._told = True
        elif bodies[-1].step > lie.step and not self._told:
            self._lie = None
        return replace(message, entries=entries)

    def _with_another_signature(self, presence, peer):
        """Its presence with no signature, an old one or a rival's, until its nonce changes."""
        status, stage, rng = presence.status, self.machine.core.stage, self.rng
        if status.signed and status.signed not in self._signatures:
            self._signatures.append(status.signed)
        occasion = (peer, status.nonce, status.frozen, status.signed)
        if occasion not in self._shown:
            choices = [status.signed]
            if "withhold" in self.kinds:
                choices += [None] * 2
            if "replay" in self.kinds:
                choices += [rng.choice(self._signatures)] * 2
            if "rival" in self.kinds and status.frozen:
                choices += [self._rival(status, stage.place.ledger)] * 3
            self._shown[occasion] = rng.choice(choices)
            self.seen["false signatures"] += self._shown[occasion] != status.signed
        body = encode(replace(presence, status=replace(status, signed=self._shown[occasion])))
        signature = self.machine.core.context.identity.sign("note", stage.room, body)
        return encode(Note(self.machine.key, body, signature))

    def _rival(self, status, ledger):
        """It signs the draft under another nonce, at an old head, or with other terms."""
        context, rng = self.machine.core.context, self.rng
        nonces = {key: other.nonce for key, other in context.gossip.present().items()}
        nonces |= dict.fromkeys(context.people, rng.choice([status.nonce, rng.randbytes(32)]))
        if (proposal := drafts.propose(status.draft, ledger, nonces)) is None:
            return None
        keys = [
            *(person.identity for person in context.people.values()),
            SigningKey(rng.randbytes(32)),
        ]
        with suppress(ValueError):
            proposal = self._altered(proposal, ledger, keys[-1].public)
        consents = tuple(
            sign(key, consent(proposal.id, seat))
            for seat, player in enumerate(proposal.players)
            for key in keys
            if player.key == key.public
        )
        return Signature(proposal.id, encode(proposal), consents)

    def _altered(self, proposal, ledger, accomplice):
        how, players = self.rng.choice(["not", "terms", "head"]), proposal.players
        if not isinstance(proposal, Seating):
            rules = {**proposal.rules, "target": 1 + proposal.rules["target"] % 2}
            return proposal if how == "not" else replace(proposal, rules=rules)
        if how == "head":
            step = self.rng.randint(1, ledger.referee.step)
            return replace(proposal, head=ledger.referee.head_at(step))
        if how == "terms":
            me = [player.key in self.machine.keys for player in players].index(True)
            added = Player("Accomplice", accomplice, players[me].nonce, me, "random")
            sources = (*proposal.sources, Standing(0, (0,)))
            return replace(proposal, players=(*players, added), sources=sources)
        return proposal
