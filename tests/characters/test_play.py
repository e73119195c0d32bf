"""What holds for every character: it sees only its view, and plays soundly at any table."""

import json
from copy import deepcopy
from importlib import import_module
from itertools import islice, product
from random import Random
from typing import get_args

import pytest

from tablee_node import characters, games
from tablee_node.characters import CAST, load
from tablee_node.characters.huit import HuitPolicy, grudge
from tablee_node.commands import Play
from tablee_node.intents import Options, Solo
from tablee_protocol import Card, Scored, huit, rami
from tablee_protocol.huit import HUIT
from tablee_protocol.rami import RAMI
from tests.protocol.support import Position
from tests.simulation.network import Network

from .support import GAMES, ORDINARY, played, positions


def with_hidden_cards_mixed(table, seat, rng):
    """A copy of the table, in which the cards that the seat has not seen have changed places."""
    other = deepcopy(table)
    known = table.view(seat).faces
    hands = [slot for hand in table.state.hands for slot in hand]
    hidden = [slot for slot in (*hands, *table.state.stock) if slot not in known]
    faces = rng.sample([table._deck[slot] for slot in hidden], len(hidden))
    other._deck.update(zip(hidden, faces, strict=True))
    other._given = [{slot: other._deck[slot] for slot in own} for own in other._given]
    return other


@GAMES
def test_no_choice_changes_when_the_hidden_cards_do(game):
    rng, changed = Random(0), 0
    for table in islice(positions(game, ["odile", "expert", "gaston"]), 0, 120, 4):
        seat = table.awaiting[0]
        other = with_hidden_cards_mixed(table, seat, rng)
        changed += other.view((seat + 1) % 3).hand != table.view((seat + 1) % 3).hand
        for character in (load(spec, game) for spec in CAST):
            assert character(other.view(seat), Random(1)) == character(table.view(seat), Random(1))
    assert changed >= 20


def test_every_variant_of_le_huit_is_played_to_someones_last_card():
    options = {option.key: option.values for option in HUIT.options} | {"target": [1]}
    for seed, values in enumerate(product(*options.values())):
        specs = ["expert", *characters.pick(1 + seed % 7, Random(seed))]
        table = played(HUIT, specs, dict(zip(options, values, strict=True)), seed)
        assert not all(table.state.hands), (specs, values)


@pytest.mark.parametrize(("seats", "jokers"), list(product((2, 3, 4, 5, 8), (1, 2))))
def test_rami_is_played_to_its_end_at_any_table_and_buy_backs_are_taken(seats, jokers):
    specs = ["expert", *characters.pick(seats - 1, Random(seats * jokers))]
    history = played(RAMI, specs, {"jokers": jokers, "target": 20, "buybacks": 1}).history
    bought = {event.seat for event in history if isinstance(event, rami.BoughtBack)}
    out = {event.seat for event in history if isinstance(event, rami.Eliminated)}
    assert len(out) >= seats - 1
    assert out <= bought


@pytest.mark.parametrize("spec", [*ORDINARY, "expert"])
def test_nobody_loops_when_only_the_eights_go_round(spec):
    # Each would name its own long suit for ever, which the other lacks and has to draw on.
    hands = ["3H 4H 5H 6H 8H", "3S 4S 5S 6S"]
    table = Position(HUIT, hands, "8D", "8S 8C", rules={"draw": "until", "target": 1})
    character, rng = load(spec, HUIT), Random(0)
    while len(table.state.pile) < 2 or table.state.pile[-1].rank == 8:
        table.play({seat: character(table.view(seat), rng) for seat in table.awaiting})
        assert table.state.turns < 40


def about_to_slip(machine):
    """The person's plays that would leave one card without « Carte ! »."""
    view = machine.table.view
    plays = [move for move in view.moves if isinstance(move, huit.Play) and not move.carte]
    return plays if len(view.hand) == 2 else []


def slipping_before(foe):
    """The first seeded game in whose first round the person may slip, with that grudge held."""
    intent, person = Solo("Léa", "huit", ("barnabe",), {"target": 1000}), load("zephyr", HUIT)
    for seed in range(100):
        network, rng = Network(seed), Random(0)
        machine = network.machine("alone").start(intent, Options(pace=0.1))
        while not (table := machine.table).progress.rounds:
            if about_to_slip(machine) and grudge(table.shown.history, 1) == foe:
                return network, machine
            if table.view.moves:
                machine.send_command(Play(person(table.view, rng), table.progress.step))
            network.wait(0.05)
    raise AssertionError("no game gives that position")


@pytest.mark.parametrize("foe", [0, None])
def test_a_grudge_survives_a_resume(foe):
    """Barnabé is not vigilant: he catches only someone who has made him draw."""
    network, machine = slipping_before(foe)
    table = machine.table
    machine.crash()
    machine.resume()
    network.until(lambda: machine.table and machine.table.view.moves)
    machine.send_command(Play(about_to_slip(machine)[0], machine.table.progress.step))
    network.wait(5)
    assert (huit.Caught(1, 0) in machine.table.shown.history[len(table.shown.history) :]) == (
        foe == 0
    )


@pytest.mark.parametrize(
    ("game", "rules", "count", "least"), [(HUIT, {}, 20, 15), (RAMI, {"buybacks": 0}, 4, 4)]
)
def test_the_shipped_weights_beat_random(game, rules, count, least):
    tables = [played(game, ["expert", "random"], rules, seed) for seed in range(count)]
    assert sum(table.state.need.winners == (0,) for table in tables) >= least


@GAMES
def test_a_hint_is_the_experts_move_with_a_reason_that_is_true(game):
    reasons, policy = set(), games.find(game.name).policy
    for table in positions(game, ["expert", "gaston", "odile"], {"target": 60}, seed=2):
        if len(table.history) > 400:
            break
        view = table.view(table.awaiting[0])
        move = policy.best(view, Random(0))
        reason = policy.reason(view, move)
        assert move == load("expert", game)(view, Random(0))
        reasons.add(reason)
        if reason == "go-out":
            assert len(view.hand) - len(move.shown()) <= (game is RAMI)
        elif reason == "only-card":
            assert {card for other in view.moves for card in other.shown()} == {move.card}
        elif reason == "nothing-to-play":
            assert not any(isinstance(other, huit.Play) for other in view.moves)
    assert any(isinstance(event, Scored) for event in table.history)
    assert len(reasons) >= 6
    assert reasons <= set(get_args(import_module(f"tablee_node.characters.{game.name}").HintReason))


def test_the_expert_stops_a_player_who_is_about_to_go_out():
    table = Position(HUIT, ["2H 9H 5C 6D", "3C", "4S 5S 6S"], "7H", "KS QS KC QC")
    move = HuitPolicy().best(table.view(0), Random(0))
    assert (move, HuitPolicy().reason(table.view(0), move)) == (huit.Play(Card("2H")), "block")


@GAMES
def test_the_packed_sums_are_those_of_the_stored_network(game):
    network = import_module(f"tablee_node.characters.{game.name}._expert").NETWORK
    layers = json.loads(network.path.read_bytes())
    rng = Random(0)
    for _ in range(10):
        features = values = [rng.uniform(-1, 2) for _ in layers[0]["weights"][0]]
        for layer in layers:
            sums = [
                bias + sum(weight * value for weight, value in zip(row, values, strict=True))
                for row, bias in zip(layer["weights"], layer["biases"], strict=True)
            ]
            values = [max(value, 0) for value in sums]
        assert network.score(features) == pytest.approx(sums[0], abs=0.02)
    with pytest.raises(ValueError, match="other features"):
        network.score(features[1:])
