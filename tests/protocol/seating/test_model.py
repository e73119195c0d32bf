"""The model keeps its promises, needs each of its rules, and decides as the library does."""

from functools import cache
from itertools import product

import pytest
from msgspec.structs import replace

import tablee_protocol as tp
from tablee_protocol import wire
from tablee_protocol._log.certificate import consent
from tablee_protocol._log.entry import sign
from tablee_protocol._referee.seating import certified

from . import model
from .model import RULES, Model

ONE_PROPOSAL, TWO_PROPOSALS = "AB ABD ao 1 1", "AB ABD o 2 1"
TABLES = [
    ONE_PROPOSAL,
    TWO_PROPOSALS,
    "AB ABD do 1 1",
    "AB - o 2 1",
    "AB AD o 1 2",
    "ABC ABCD o 1 1",
    "A AD ao 2 1",
]


@pytest.mark.parametrize("table", TABLES)
def test_no_delivery_or_crash_breaks_a_promise(table):
    fault, trace, states = Model(*table.split()).explore()
    assert (fault, trace) == (None, [])
    assert states > 500


@pytest.mark.parametrize("rule", RULES)
def test_promise_is_broken_without_this_rule(rule):
    table = TWO_PROPOSALS if rule in ("nonce", "last") else ONE_PROPOSAL
    fault, _, _ = Model(*table.split(), rule).explore()
    assert fault


# The model's logs, made for real in a game whose round is one move by D and an opening.


class Say(tp.Move, frozen=True, tag="say"):
    word: str


class Tiny(tp.State, frozen=True):
    def moves(self, seat, hand):
        return [Say("d"), Say("e")]

    def check(self, seat, move, hand):
        return None

    def after(self, answer, emit):
        seats = tuple(range(len(self.hands)))
        needs = {tp.Begun: tp.Choose(seats[-1:]), tp.Chosen: tp.Open()}
        return replace(self, need=needs.get(type(answer), tp.NewRound(seats)))


def start(rules, standings):
    seats = len(standings)
    return Tiny(need=tp.NewRound(tuple(range(seats))), hands=((),) * seats, totals=(0,) * seats)


TINY = tp.Game(name="tiny", revision=1, seats=range(1, 4), moves=(Say,), start=start)
KEYS = {name: tp.SigningKey(name.encode() * 32) for name in "ABD"}
EARLIER, PRESENT = wire.Pledge(bytes(32)), wire.Pledge(bytes(32), signed=1)


def proposal_for(item, lead, pledge):
    names = item[1:-1]
    players = tuple(tp.Player(name, KEYS[name].public, pledge.nonce) for name in names)
    if not lead:
        return tp.Charter2(game="tiny", revision=1, rules={}, players=players)
    referee, seated = lead[-1], [player.name for player in lead[-1].players]
    if item[0] == "{":
        return wire.carry_on(referee, players, [tp.Standing() for n in names if n not in seated])
    sources = tuple(seated.index(name) if name in seated else tp.Standing() for name in names)
    return tp.Seating(referee.charter.id, referee.head, players, sources)


def take(item, lead):
    """Make the last referee go through one item of a model's log, or add a referee."""
    if len(item) == 1:
        referee = lead[-1]
        seats = [tp.Seat(referee, KEYS[player.name], bytes(32)) for player in referee.players]
        for kind in ("commit", "reveal", "open" if item == "o" else "move"):
            for seat in referee.awaiting if referee.step_kind == kind else ():
                referee.add(seats[seat].owed() or seats[seat].play(Say(item)))
        return
    proposal = proposal_for(item, lead, EARLIER)
    entries = [sign(KEYS[name], consent(proposal.id, n)) for n, name in enumerate(item[1:-1])]
    if item[0] == "{":
        lead.append(tp.Referee(proposal, [TINY]))
    for record in entries if item[0] == "{" else [certified(proposal, entries)]:
        assert lead[-1].follow(record).status == "accepted"


@cache
def referees(log):
    lead = []
    for prefix in model.prefixes(log)[1:]:
        take(prefix[len(model.before(prefix)) :], lead)
    return lead


def test_library_agrees_to_exactly_what_the_model_does():
    rules = Model("AB", "ABD", "do", 0, 9)
    logs = [rules.root]
    for log in logs:
        if len(model.prefixes(log)) <= 4:
            logs += [log + item for item in (*rules.open_step(log)[0], "[ABD]", "[BD]", "{ABD}")]
    decisions = set()
    for log, item in product(logs[::3], ("[ABD]", "[AD]", "{AD}")):
        proposal = proposal_for(item, referees(log), PRESENT)
        for head in (head for head in logs if "A" in model.seats(head) and len(head) < 15):
            if head.startswith(log + item):
                continue  # These strings leave out the nonces, which tell the two apart.
            agreement = wire.Agreement(PRESENT, [TINY], referees(head)[-1])
            try:
                decision = bool(agreement._check(proposal, [KEYS["A"]], referees(log)))
            except tp.ProposalError as error:
                decision = error.reason
            assert (decision is True) == rules.may_agree("A", head, False, log + item), head
            decisions.add(decision)
    assert decisions == {True, "loses-a-score", "loses-a-step"}
