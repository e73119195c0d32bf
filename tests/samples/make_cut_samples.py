"""Makes the samples of the cut: `python -m tests.samples.make_cut_samples`.

Like the others, they are records: if they no longer verify, mend the code, not the samples.
"""

import json

from tablee_protocol._dealing import elgamal, group
from tablee_protocol._dealing.dealer import SecretDealer
from tablee_protocol._dealing.transcript import Context
from tests.protocol.cut.support import go_on_without, moved
from tests.protocol.seating.support import at, nodes, play, started
from tests.protocol.support import HUIT

from .make_logs import FOLDER

VECTORS, LOG = FOLDER / "cut_vectors.json", FOLDER / "logs" / "cuts.tablee"


class SmallRound:
    """Two seats and a dealer, with no log. Each parent is one byte, 32 times over."""

    def __init__(self):
        self.game, self.seeds = b"\x11" * 32, [b"\xa0" * 32, b"\xa1" * 32]
        self.dealer, self.steps = SecretDealer((0, 1), twins_apart=True), []

    def context(self, seat):
        return Context(self.game, len(self.steps), bytes([len(self.steps) + 1]) * 32, seat)

    def note(self, kind, payloads, **values):
        self.steps.append({"kind": kind, "parent": self.context(0).parent, "payloads": payloads})
        self.steps[-1] |= values

    def run(self, script):
        judged = None
        while True:
            try:
                step = script.send(judged)
            except StopIteration:
                return
            contexts = [self.context(seat) for seat in step.seats]
            payloads = {c.seat: step.payload(c, self.seeds[c.seat]) for c in contexts}
            judged = {c: step.judge(c, payloads[c.seat]) for c in contexts}
            self.note(step.kind, payloads)
            if step.kind == "blind":
                factors = [step.factor(c, self.seeds[c.seat]) for c in contexts]
                self.steps[-1]["list"] = group.encode_points(step.points)
                self.steps[-1]["factors"] = group.encode_scalars(factors)
                self.t = sum(factors)

    def show(self, seat, slots):
        context = self.context(seat)
        proof = self.dealer.show(context, self.seeds[seat], slots)
        self.dealer.keep(context, self.dealer.judge_shown(context, slots, proof))
        self.note("move", {seat: proof}, slots=slots)


def vectors():
    """The worked cut of docs/specification.md."""
    cards, small = ["AS", "10H", "QD", "JOKER", "JOKER"], SmallRound()
    dealer, first_seeds = small.dealer, list(small.seeds)
    small.run(dealer.make_key(small.context(0).parent))
    small.run(dealer.shuffle(cards, lambda count: tuple(range(count))))
    small.run(dealer.deal([(0, 0), (1, 1), (2, None)]))
    seating = small.context(0).parent
    dealer.vacate(1)
    small.seeds[1] = b"\xa2" * 32
    small.run(dealer.cut(seating))
    small.run(dealer.deal([(3, 0)]))
    small.show(0, [3, 0])
    small.run(dealer.open())
    names = [*cards[:-1], "JOKER/1"]
    tags = {n: group.encode_points([group.times(small.t, elgamal.card_point(n))]) for n in names}
    found = {"game": small.game, "cards": cards, "seeds": first_seeds, "seating": seating}
    found |= {"successor_seed": small.seeds[1], "steps": small.steps, "tags": tags}
    found["faces"] = [dealer.faces[slot] for slot in range(len(cards))]
    return json.loads(json.dumps(found, default=bytes.hex))


def cut_twice():
    """One round of Le Huit. Noah takes over from Max, then a character from Zoé, at the opening."""
    lea, max_, zoe, noah = nodes(4, seed=16)
    table = play(started([lea, max_, zoe], HUIT, {"target": 1}), moved(6))
    table = play(go_on_without(table, max_, successors=[noah]), at("open"))
    play(go_on_without(table, zoe))
    return lea


if __name__ == "__main__":
    VECTORS.write_text(json.dumps(vectors(), indent=1) + "\n", encoding="utf-8")
    LOG.write_bytes(cut_twice().log)
