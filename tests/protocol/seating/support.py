"""Nodes in memory, each with a disk, that agree on charters and seatings and play them."""

from random import Random

from msgspec.structs import replace

from examples.tricks import TRICKS
from tablee_protocol import (
    Charter,
    Charter2,
    Player,
    Referee,
    Seat,
    Seating,
    SigningKey,
    Standing,
    verify,
    wire,
)
from tablee_protocol._log.certificate import consent
from tablee_protocol._log.entry import Body, sign
from tablee_protocol._referee.seating import certified
from tests.protocol.support import HUIT, NAMES, RAMI, eager, records_of

GAMES = (HUIT, RAMI, TRICKS)


def replayed(log, until=None, games=GAMES):
    """A new referee that has followed the log, or its start up to that head, and what it stored."""
    charter, *records = records_of(log)
    referee = Referee(wire.decode(charter, Charter2 if log[8] == 2 else Charter), games)
    stored = referee.log_start
    for record in records:
        if referee.head == until:
            break
        ruling = referee.follow(record)
        assert ruling.status in ("accepted", "evidence")
        stored += ruling.log
    assert until in (None, referee.head)
    return referee, stored


class Node:
    """One computer: a person, any characters, and one seed for them all.

    Its disk is ``pledge`` and ``log``, and the entries of the open step in ``journal``.
    """

    def __init__(self, name, rng):
        self.name, self.rng, self.seed = name, rng, rng.randbytes(32)
        self.keys = {name: SigningKey(rng.randbytes(32))}
        self.key = self.keys[name].public
        self.pledge, self.log, self.journal = wire.encode(wire.Pledge(rng.randbytes(32))), b"", []
        self.restart()

    def restart(self):
        """Lose all that is not on the disk."""
        referee = replayed(self.log)[0] if self.log else None
        for entry in self.journal:
            referee.add(entry)
        self.agreement = wire.Agreement(wire.decode(self.pledge, wire.Pledge), GAMES, referee)
        self.sit()

    def sit(self):
        seated = [player.key for player in self.referee.players] if self.referee else []
        ours = [key for key in self.keys.values() if key.public in seated]
        self.seats = [Seat(self.referee, key, self.seed) for key in ours]

    @property
    def referee(self):
        return self.agreement.referee

    def character(self, name):
        """A character that this node runs, as a holder for `players_of`."""
        self.keys.setdefault(name, SigningKey(self.rng.randbytes(32)))
        return self, name

    def add(self, entry):
        ruling = self.referee.add(entry)
        self.log += ruling.log
        if ruling.status == "accepted":
            self.journal = [] if ruling.log else [*self.journal, entry]
        return ruling

    def lead(self, proposal, logs):
        """The referees that lead to the proposal, and the last of the logs as far as it does."""
        if not logs:
            return [], self.log
        heads = [wire.read_proposal(records_of(log)[0]).follows.head for log in logs[1:]]
        heads.append(proposal.head if isinstance(proposal, Seating) else proposal.follows.head)
        read = [replayed(log, until=h) for log, h in zip(logs, heads, strict=True)]
        return [referee for referee, _ in read], read[-1][1]

    def agree(self, proposal, *logs, leaving=False):
        lead, _ = self.lead(proposal, logs)
        pledge = self.agreement.agree(proposal, self.keys.values(), lead, leaving=leaving)
        self.pledge = wire.encode(pledge)
        return list(pledge.consents)

    def enter(self, entries, *logs):
        held = self.agreement.held
        lead, log = self.lead(held, logs) if held else ([], b"")
        if (added := self.agreement.enter(entries, lead)) is None:
            return False
        self.log, self.journal = (log + added if isinstance(held, Seating) else added), []
        self.sit()
        return True

    def speak(self, character=eager):
        """The entry that the first of its seats to owe one sends, or None."""
        for seat in self.seats:
            if entry := seat.owed():
                return entry
            if (view := seat.view()).moves:
                return seat.play(character(view, self.rng))
        return None

    def forge(self, payload, step=None):
        """A properly signed entry of its person's, for the open step or an earlier one."""
        referee = self.referee
        step = referee.step if step is None else step
        body = Body(referee.id, step, referee.head_at(step), self.seats[0].number, payload)
        return sign(self.keys[self.name], body)

    def verdict(self, **options):
        return verify(self.log, GAMES, **options)


def nodes(count, seed=0):
    rng = Random(seed)
    return [Node(name, rng) for name in NAMES[:count]]


def _named(holder):
    return holder if isinstance(holder, tuple) else (holder, holder.name)


def nodes_of(holders):
    return list(dict.fromkeys(_named(holder)[0] for holder in holders))


def players_of(holders):
    """A player, with its present nonce, for each node and each of `Node.character`."""
    players = []
    for node, name in map(_named, holders):
        runner = None if name == node.name else holders.index(node)
        players.append(Player(name, node.keys[name].public, node.agreement.pledge.nonce, runner))
    return tuple(players)


def charter_of(holders, game=TRICKS, rules=None, **fields):
    rules, players = game.settle(rules), players_of(holders)
    return Charter2(game=game.name, revision=game.revision, rules=rules, players=players, **fields)


def seating_of(referee, holders, sources=None):
    """By default, each holder continues the seat of its own place."""
    sources = range(len(holders)) if sources is None else sources
    return Seating(referee.charter.id, referee.head, players_of(holders), tuple(sources))


def settle(proposal, signers, *logs):
    """All sign and enter, with the logs as lead if they are elsewhere. Returns the entries."""
    at = proposal.head if isinstance(proposal, Seating) else getattr(proposal.follows, "head", None)
    leads = {n: () if n.referee and n.referee.head == at else logs for n in signers}
    entries = [entry for node in signers for entry in node.agree(proposal, *leads[node])]
    assert all(node.enter(entries, *leads[node]) for node in signers)
    return entries


def started(holders, game=TRICKS, rules=None):
    """The holders' nodes, once they are in a first game."""
    settle(charter_of(holders, game, rules), nodes_of(holders))
    return nodes_of(holders)


def reseat(leader, holders, sources=None):
    """A seating at the leader's head, which all enter. Returns their nodes."""
    settle(seating_of(leader.referee, holders, sources), nodes_of(holders), leader.log)
    return nodes_of(holders)


def alone(node, log, head=None):
    """What one seat can do unaided: the log, with every other seat given to its characters."""
    referee, log = replayed(log, until=head)
    holders = [
        node if player.key == node.key else node.character(f"{player.name} bis")
        for player in referee.players
    ]
    accomplice = wire.Agreement(node.agreement.pledge, GAMES)
    accomplice.agree(seating_of(referee, holders), node.keys.values(), [referee])
    return referee, log + accomplice.enter([], [referee])


def step(table, character=eager):
    """The first node that owes an entry sends it to all."""
    entry = next(filter(None, (node.speak(character) for node in table)))
    assert {node.add(entry).status for node in table} == {"accepted"}
    return entry


def play(table, until=None, character=eager):
    """Play to the end, or until the condition holds for the first referee, which it must."""
    referee = table[0].referee
    while not (until and until(referee)):
        if not referee.awaiting:
            assert until is None, "the game ended before the condition held"
            break
        step(table, character)
    return table


def at(kind, rounds=0):
    return lambda referee: referee.step_kind == kind and referee.rounds >= rounds


def with_player(proposal, seat, **changes):
    players = list(proposal.players)
    players[seat] = replace(players[seat], **changes)
    return replace(proposal, players=tuple(players))


def watcher(log):
    return replayed(log)[0]


def never_lays(view, rng):
    """Draws and discards until the stock runs out, so that everybody busts; then buys back."""
    return view.moves[-1] if view.state.phase == "meld" else view.moves[0]


def at_the_buybacks():
    """Léa, Max and Zoé have all bust. Zoé had no buy-back left, and is out."""
    lea, max_, zoe, noah = nodes(4)
    started([lea, max_], RAMI, {"target": 10})
    table = reseat(lea, [lea, max_, zoe], [0, 1, Standing(4, (0,))])
    play(table, lambda referee: referee.rounds, never_lays)
    assert (lea.referee.awaiting, lea.referee.standings[2]) == ((0, 1), None)
    return lea, max_, zoe, noah


def signed_by_all(seating, everyone, signers=None):
    """The record of a seating that its seats have signed unchecked."""
    keys = {node.key: node.keys[node.name] for node in everyone}
    seats = range(len(seating.players)) if signers is None else signers
    entries = [sign(keys[seating.players[s].key], consent(seating.id, s)) for s in seats]
    return wire.record(certified(seating, entries))
