"""Fuzzes the log reader, the referee and the agreement with atheris, from the `fuzz` extra:

    python -m tests.fuzz.log_reader CORPUS_FOLDER -max_total_time=600

An input's first byte picks one of the `TARGETS`. Most of them sign what they mutate, since a bad
signature would stop it at the door. Nothing may raise, and only the forger may be blamed. Set
FUZZ_SKIP to the names of targets to leave out, such as the three slow ones that take whole games.
"""

import copy
import os
import sys
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, Union

from msgspec.structs import replace

if __name__ == "__main__":
    import atheris

    watched = atheris.instrument_imports(include=["tablee_protocol"])
else:
    watched = nullcontext()

with watched:
    from msgspec.structs import replace

    from tablee_protocol import (
        Charter,
        Choice,
        Chosen,
        ProposalError,
        Referee,
        Seating,
        Sequel,
        Standing,
        View,
        huit,
        wire,
    )
    from tablee_protocol._log.entry import Body, sign
    from tablee_protocol._referee.referee import progress_of
    from tests.protocol.cut import support as cuts
    from tests.protocol.seating import support as seatings
    from tests.protocol.support import GAMES, HUIT, RAMI, Table, body_of, judged, log_of, records_of


class Moment(NamedTuple):
    """A referee as it was just before an honest entry."""

    referee: Referee
    table: Table
    body: Body
    view: View[Any]


def _paused(referee):
    """A copy that can judge the open step without touching the original."""
    paused = copy.copy(referee)
    paused._progress = progress = copy.copy(progress_of(referee))
    progress.chain, progress.judged = copy.copy(progress.chain), dict(progress.judged)
    progress.chain.open = dict(progress.chain.open)
    progress.chain._closed = list(progress.chain._closed)
    progress._steps = _one_more_step(progress.step)
    next(progress._steps)
    return paused


def _kept(step):
    """The step as it is now. Only a move's dealer changes later, as cards are shown."""
    if step.kind != "move":
        return step
    dealer = copy.copy(step.dealer)
    dealer.faces, dealer._held = dict(dealer.faces), dict(dealer._held)
    dealer._hidden = {
        slot: replace(hidden, shares=dict(hidden.shares)) for slot, hidden in dealer._hidden.items()
    }
    return replace(step, dealer=dealer)


def _one_more_step(step):
    made = yield
    if step.kind == "move":
        step.state.after(Chosen(tuple(choice for choice, _ in made.values())), lambda event: None)


@cache
def moments():
    """Two whole games, thinned to a few entries of each kind."""
    found = {}
    for table in (
        Table(HUIT, 3, {"target": 1, "stack": "on", "draw": "until"}, seed=1),
        Table(RAMI, 2, {"target": 10, "jokers": 2, "buybacks": 1}, seed=1),
    ):
        while table.referee.awaiting:
            referee, view = _paused(table.referee), table.view()
            progress_of(referee).step = _kept(table.progress.step)
            table.step()
            kinds = frozenset(map(type, view.moves))
            alike = found.setdefault((table.game.name, referee.step_kind, kinds), [])
            alike.append(Moment(referee, table, body_of(table.entries[-1]), view))
    thinned = [moment for alike in found.values() for moment in alike[:2] + alike[2:][-1:]]
    return [*thinned, *_moments_of_a_cut()]


def _moments_of_a_cut():
    """Each entry of a cut in a round of Tricks, and of the opening that then needs two keys."""
    lea, max_, zoe = seatings.nodes(3)
    before = seatings.play(seatings.started([lea, max_], rules={"target": 1}), cuts.moved(3))
    nodes = cuts.go_on_without(before, max_, successors=[zoe])
    keys, seeds = [node.keys[node.name] for node in nodes], [node.seed for node in nodes]
    table = SimpleNamespace(game=lea.referee.game, keys=keys, seeds=seeds)
    while lea.referee.awaiting:
        referee, view = _paused(lea.referee), nodes[lea.referee.awaiting[0]].seats[0].view()
        entry = seatings.step(nodes)
        if referee.step_kind != "move":
            yield Moment(referee, table, body_of(entry), view)


@cache
def short_game():
    return Table(HUIT, 2, {"target": 1}).run()


def any_file(data):
    assert judged(data).kind not in ("finished", "cheated")


def spliced_log(data):
    """Bytes written over, into or after a finished log."""
    log = short_game().log
    at, cut = int.from_bytes(data[:2]) % (len(log) + 1), int.from_bytes(data[2:3])
    changed = log[:at] + data[3:] + log[at + cut :]
    assert changed == log or judged(changed).kind not in ("finished", "cheated")


def signed_charter(data):
    """Any charter, signed by those of its seats whose keys are at hand."""
    try:
        charter = wire.decode(data, Charter)
        referee = Referee(charter, GAMES)
    except ValueError:
        assert judged(log_of([data])).kind in ("damaged", "unreadable")
        return
    keys = {key.public: key for key in short_game().keys}
    entries = [
        sign(keys[player.key], Body(referee.id, 0, referee.id, seat, b""))
        for seat, player in enumerate(charter.players)
        if player.key in keys
    ]
    assert judged(log_of([data, *entries])).kind == "unfinished"


def _moment(data):
    return moments()[int.from_bytes(data[:1]) % len(moments())]


def _send(moment, body):
    referee = _paused(moment.referee)
    ruling = referee.add(sign(moment.table.keys[body.seat], body))
    assert referee.conviction is None or referee.conviction.seat == body.seat
    return ruling.status


def signed_payload(data):
    moment = _moment(data)
    status = _send(moment, replace(moment.body, payload=data[1:]))
    assert status in ("accepted", "evidence")
    if moment.referee.step_kind not in ("commit", "move"):
        assert (status == "accepted") == (data[1:] == moment.body.payload)


def signed_body(data):
    """An honest payload, from any seat, for any step and after any parent."""
    moment = _moment(data)
    seat, step, parent = data[1:2], int.from_bytes(data[2:3]), int.from_bytes(data[3:4])
    referee, body = moment.referee, moment.body
    body = replace(body, seat=int.from_bytes(seat) % len(moment.table.keys), step=step)
    status = _send(moment, replace(body, parent=referee.head_at(parent) or referee.head))
    assert status != "invalid"
    assert status != "accepted" or step == referee.step


def proven_move(data):
    """Any move, with true shares for the cards that its seat holds."""
    moment = _moment(data)
    referee, table, body, view = moment
    try:
        move = wire.decode(data[1:], Union[table.game.moves])  # noqa: UP007
    except wire.DecodeError:
        return
    if view.moves:
        held = dict(zip(view.hand, view.state.hands[body.seat], strict=True))
        slots = tuple(held.get(card, held[view.hand[0]]) for card in move.shown() if held)
        choice, context = Choice(body.seat, move, slots), progress_of(referee).context(body.seat)
        payload = progress_of(referee).step.payload_for(context, table.seeds[body.seat], choice)
        status = _send(moment, replace(body, payload=payload))
        assert status == "accepted" or move not in view.moves


def lying_game(data):
    """A round of Le Huit in which seat 0 draws or passes whenever the input says so."""
    table, lies = Table(HUIT, 2, {"target": 1, "draw": "until"}), []
    for byte in data:
        table.run(lambda table: table.view().moves or table.referee.step_kind == "open")
        if not (moves := table.view().moves):
            break
        move = moves[byte % len(moves)]
        if table.turn == 0 and byte > 250:
            move = huit.Draw() if byte % 2 else huit.Pass()
        lies += [table.referee.step] * (move not in moves)
        if table.send(table.forge_move(table.turn, move)).status == "evidence":
            break
    verdict = table.run().verdict()
    assert (verdict.kind, verdict.culprit) == (("cheated", 0) if lies else ("finished", None))
    assert not lies or verdict.step in lies


def cut_game(data):
    """A round of Tricks. Each byte gives the entries to send, then the seat that changes hands."""
    everyone = seatings.nodes(7)
    table, waiting = seatings.started(everyone[:2], rules={"target": 1}), everyone[2:]
    for byte, successor in zip(data, waiting, strict=False):
        for _ in range(byte // 2 % 32):
            if table[0].referee.awaiting:
                seatings.step(table)
        if table[0].referee.awaiting:
            table = cuts.go_on_without(table, table[byte % 2], successors=[successor])
    verdict = seatings.play(table)[0].verdict()
    assert (verdict.kind, sum(verdict.totals)) == ("finished", 5)


@cache
def reseated():
    """Four nodes, and a short log in format 2 that ends with a seating of three of them."""
    everyone = lea, max_, zoe, noah = seatings.nodes(4)
    seatings.started([lea, max_, zoe], RAMI)
    seatings.reseat(lea, [max_, lea, noah], [1, 0, Standing(5, (1,))])
    return everyone, lea.log


@cache
def at_a_buyback():
    """A referee among the same keys as `reseated`, one of which is out of the game."""
    return seatings.at_the_buybacks()[0].referee


@cache
def after_a_cut():
    """A referee among the same keys again, in a round that one of them has left."""
    lea, max_, zoe, noah = seatings.nodes(4)
    table = seatings.play(seatings.started([lea, max_, zoe]), cuts.moved(1))
    return cuts.go_on_without(table, max_, successors=[noah])[0].referee


def _moved_to(referee, proposed):
    """The seating at the referee's head, and whether it is valid. If so, no total has moved."""
    seating = replace(proposed, game=referee.charter.id, head=referee.head)
    try:
        change = referee.preview(seating)
    except ProposalError:
        return seating, False
    seats = zip(referee.players, referee.state.totals, referee.standings, strict=True)
    in_play = {player.key: total for player, total, standing in seats if standing}
    for player, total in zip(change.players, change.totals, strict=True) if change else ():
        assert in_play.get(player.key, total) == total
    return seating, True


def any_seating_record(data):
    """Bytes in place of a seating's record. Without its keys, nobody can make another."""
    *before, record = records_of(reseated()[1])
    log = reseated()[1][:9] + b"".join(map(wire.record, [*before, data]))
    verdict = judged(log)
    assert bool(verdict.seatings) == (data == record)
    assert verdict.kind != "cheated"


def signed_seating(data):
    """Any seating, moved to a head that exists, and signed by the seats whose keys are at hand."""
    everyone, log = reseated()
    try:
        proposed = wire.decode(data, Seating)
    except wire.DecodeError:
        return
    _moved_to(at_a_buyback(), proposed)
    _moved_to(after_a_cut(), proposed)
    seating, is_valid = _moved_to(everyone[0].referee, proposed)
    if {player.key for player in seating.players} <= {node.key for node in everyone}:
        verdict = judged(log + seatings.signed_by_all(seating, everyone))
        assert verdict.kind == ("unfinished" if is_valid else "damaged")


def any_proposal(data):
    """A charter or a seating from the network. Checking it may refuse it, and do nothing else."""
    try:
        proposal = wire.read_proposal(data)
    except wire.DecodeError:
        assert judged(reseated()[1][:9] + wire.record(data)).kind == "damaged"
        return
    lea = reseated()[0][0]
    for agreement in (lea.agreement, wire.Agreement(lea.agreement.pledge, GAMES)):
        with suppress(ProposalError):
            for seat in agreement._check(proposal, lea.keys.values()):
                assert proposal.players[seat].nonce == agreement.pledge.nonce


def any_pledge(data):
    """A pledge as a damaged disk may give it back."""
    with suppress(wire.DecodeError):
        pledge = wire.decode(data, wire.Pledge)
        agreement = wire.Agreement(pledge, GAMES)
        assert len(pledge.nonce) == 32
        with suppress(ProposalError):
            assert agreement.enter([]) is None


TARGETS = (
    any_file,
    spliced_log,
    signed_charter,
    signed_payload,
    signed_body,
    proven_move,
    lying_game,
    any_seating_record,
    signed_seating,
    any_proposal,
    any_pledge,
    cut_game,
)
SKIPPED = os.environ.get("FUZZ_SKIP", "")


def try_input(data):
    if data and data[0] < len(TARGETS) and TARGETS[data[0]].__name__ not in SKIPPED:
        TARGETS[data[0]](data[1:])


def aimed(target, data):
    return bytes([TARGETS.index(target)]) + data


def first_inputs_of_format_2():
    (lea, max_, zoe, noah), log = reseated()
    referee, table = lea.referee, [max_, lea, noah]
    yield aimed(any_file, log)
    yield aimed(any_seating_record, records_of(log)[-1])
    yield aimed(any_pledge, lea.pledge)
    for holders, sources in [
        (table, None),
        ([lea, noah, zoe], None),
        ([zoe, lea, max_], [Standing(3, (0,)), 1, 0]),
    ]:
        seating = wire.encode(seatings.seating_of(referee, holders, sources))
        yield aimed(signed_seating, seating)
        yield aimed(any_proposal, seating)
    for charter in (
        wire.carry_on(referee, seatings.players_of([lea, zoe]), [Standing()]),
        seatings.charter_of(table, HUIT, follows=wire.predecessor_at(referee)),
    ):
        yield aimed(any_proposal, wire.encode(charter))


def first_inputs():
    """Honest data to mutate from, for the targets that take entries or whole games."""
    charter = short_game().charter
    sequel = Sequel(bytes(32), bytes(32), (1, 2), ((1,), (0,)))
    yield aimed(any_file, log_of(records_of(short_game().log)[:7]))
    yield aimed(spliced_log, b"\x00\x20\x01A")
    yield aimed(signed_charter, wire.encode(charter))
    rami = replace(charter, game="rami", rules=RAMI.settle(), continues=sequel)
    yield aimed(signed_charter, wire.encode(rami))
    yield aimed(lying_game, b"\x00\x01\x02\xff")
    yield aimed(cut_game, b"\x1a\x0f\x20")
    for number, moment in enumerate(moments()):
        yield aimed(signed_payload, bytes([number]) + moment.body.payload)
        yield aimed(signed_body, bytes([number, 1, 2, 2]))
        for move in {type(move): move for move in moment.view.moves}.values():
            yield aimed(proven_move, bytes([number]) + wire.encode(move))


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for number, data in enumerate([*first_inputs(), *first_inputs_of_format_2()]):
        (corpus / f"first-{number}").write_bytes(data)
    options = ["-max_len=10000", "-entropic_scale_per_exec_time=1", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], try_input)
    atheris.Fuzz()
