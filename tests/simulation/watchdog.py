"""What must hold at every instant of a simulated game, checked on the wires and on the disks."""

from tablee_node._core.links.messages import Entries, read_message
from tablee_protocol import Drew, Reshuffled, RoundDealt, Scored
from tablee_protocol._log.entry import Entry


class Watchdog:
    def __init__(self, honest):
        self.honest = honest
        self.honest_keys = set()
        self.sent = {}  # (game, step, seat) → the honest entry sent for it, and by whom.
        for machine in honest:
            machine.on_send = lambda peer, data, m=machine: self._check_sent(m, data)
            machine.on_stage = self._chained(machine, machine.on_stage)

    def _chained(self, machine, then):
        def on_stage(stage):
            if machine.table:
                self._check_table(machine, machine.table)
            then(stage)

        return on_stage

    def _check_sent(self, machine, data):
        message = read_message(data)
        if isinstance(message, Entries) and machine.disk.folders():
            for entry in message.entries:
                self._check_entry(machine, entry)
        return data

    def _check_entry(self, machine, entry):
        body, stage = Entry.read(entry).body, machine.core.stage
        players = stage.charter.players
        runner = players[body.seat].runner
        if players[body.seat if runner is None else runner].key != machine.key:
            return
        place = (body.game, body.step, body.seat)
        if place not in self.sent:
            stored = any(entry in content for content in machine.disk.durable.values())
            assert stored, f"{machine.name} sent an entry that it had not stored"
            on_its_chain = stage.referee.head_at(body.step) == body.parent
            assert on_its_chain, f"{machine.name} released an entry before its step was open"
        first, _ = self.sent.setdefault(place, (entry, machine))
        assert first == entry, f"{machine.name} signed twice for step {body.step}"

    def _check_table(self, machine, table):
        self.honest_keys.add(machine.key)
        if table.progress.conviction:
            players = table.charter.players
            culprit = players[table.progress.conviction.seat]
            key = culprit.key if culprit.runner is None else players[culprit.runner].key
            assert key not in self.honest_keys, (
                f"an honest seat is blamed: {table.progress.conviction}"
            )
        if table.progress.activity == "moving" and table.shown.history:
            self._check_just_dealt(machine, table.shown.history)
        if table.progress.activity in ("moving", "reading-scores"):
            this_round = [type(event) for event in table.shown.history[table.shown.round_start :]]
            assert (this_round[0], this_round.count(RoundDealt)) == (RoundDealt, 1)
            assert table.shown.is_over == (Scored in this_round)

    def _check_just_dealt(self, machine, history):
        """Cards that have just been given to a seat, or lie in the stock, are known to no other."""
        match history[-1]:
            case RoundDealt(hands=hands, stock=stock):
                hidden = {slot for hand in hands for slot in hand or ()} | set(stock)
            case Drew(slot=slot) if Reshuffled((slot,)) not in history:
                hidden = {slot}
            case _:
                return
        exposed = hidden & machine.core.stage.referee.faces.keys()
        assert not exposed, "a share was released early: a hidden card is public"

    def forget_what_nobody_holds(self, machine):
        """A restored home is promised safety only for entries that a peer still holds."""
        others = [m for m in self.honest if m is not machine]
        for place, (entry, author) in list(self.sent.items()):
            held = any(entry in content for m in others for content in m.disk.durable.values())
            if author is machine and not held:
                del self.sent[place]
