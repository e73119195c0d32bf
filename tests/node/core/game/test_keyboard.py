"""Several people at one keyboard: whose hand shows, and when."""

import pytest

from tablee_node.commands import NextRound, Play, StepAway, TakeKeyboard
from tablee_node.intents import Options, Solo
from tablee_node.snapshots import WindowCall
from tablee_protocol import huit, rami, verify
from tests.node.support import let_play, names
from tests.simulation.network import Network


def together(game="huit", companions=("Max",), characters=(), seed=0, auto=None, **rules):
    network = Network(seed)
    intent = Solo("Léa", game, characters, rules, companions)
    machine = network.machine("home").start(intent, Options(auto, pace=0.1))
    network.until(lambda: machine.table and machine.table.progress.activity == "moving")
    return network, machine


def take(machine):
    machine.network.until(lambda: machine.table.keyboard.wanted)
    wanted = machine.table.keyboard.wanted
    machine.send_command(TakeKeyboard(wanted.key))
    return wanted


def play(machine, kind):
    move = next(move for move in machine.table.view.moves if isinstance(move, kind))
    machine.send_command(Play(move, machine.table.progress.step))
    machine.network.wait(0.01)


def shed(machine, first=lambda move: False):
    """Whoever is asked plays a card if they can, and never says « Carte ! » with it."""
    if machine.table.keyboard.wanted:
        take(machine)
    moves = [move for move in machine.table.view.moves if not getattr(move, "carte", False)]
    machine.send_command(Play(max(moves, key=first), machine.table.progress.step))
    machine.network.wait(0.01)


@pytest.mark.parametrize("game", [huit.HUIT, rami.RAMI], ids=lambda game: game.name)
def test_no_snapshot_of_a_whole_round_holds_a_card_of_anyone_but_the_holder(game):
    network, machine = together(game.name, target=1)
    (person,), holders = let_play(machine), set()

    def look(table):
        referee = machine.core.stage.game.referee
        if not table.shown.is_over:
            own = set(table.shown.state.hands[table.seat]) if table.own else set()
            known = set(table.view.faces) if table.own else set()
            assert table.shown.faces == referee.faces
            assert known - referee.faces.keys() <= own
            holders.add(table.seat)
        person.look()

    machine.on_stage = look
    network.until(lambda: machine.table.progress.rounds, 2000)
    verdict = verify(machine.core.stage.log(), [game])
    assert (verdict.rounds, holders) == (1, {None, 0, 1})
    assert {player.key for player in verdict.charter.players} == machine.keys


def test_a_hand_shows_only_once_taken_and_is_hidden_when_its_turn_is_played():
    _, machine = together("rami")
    step = machine.table.progress.step
    machine.send_command(Play(rami.Draw(), step))
    assert (machine.table.own, machine.table.progress.step) == (None, step)
    first = take(machine)
    play(machine, rami.Draw)
    assert (machine.table.seat, machine.table.keyboard.wanted) == (first.seat, None)
    play(machine, rami.Discard)
    assert (machine.table.own, machine.table.keyboard.wanted.seat) == (None, 1 - first.seat)


def test_whoever_drew_as_their_turn_ended_sees_the_cards_until_they_hide_them():
    _, machine = together(stack="on")
    while machine.table.shown.state.phase != "counter":
        shed(machine, first=lambda move: any(card.rank == 2 for card in move.shown()))
    victim = take(machine).seat
    play(machine, huit.Draw)
    table = machine.table
    assert (table.seat, table.view.moves, table.keyboard.wanted.seat) == (victim, (), 1 - victim)
    machine.send_command(TakeKeyboard(None))
    assert machine.table.own is None


def test_a_look_out_of_turn_plays_nothing_and_ends_when_another_person_is_asked():
    network, machine = together("rami", characters=("random",))
    network.until(lambda: machine.table.keyboard.wanted)
    wanted, step = machine.table.keyboard.wanted, machine.table.progress.step
    (other,) = (person for person in machine.table.keyboard.people if person != wanted)
    machine.send_command(TakeKeyboard(other.key))
    machine.send_command(Play(rami.Draw(), step))
    table = machine.table
    assert (table.seat, table.keyboard.wanted, table.progress.step) == (other.seat, wanted, step)
    machine.send_command(StepAway("random", other.key))
    take(machine)
    play(machine, rami.Draw)
    play(machine, rami.Discard)
    machine.send_command(TakeKeyboard(other.key))
    assert machine.table.seat == other.seat
    network.until(lambda: machine.table.keyboard.wanted)
    assert (machine.table.own, machine.table.keyboard.wanted.key) == (None, wanted.key)


@pytest.mark.parametrize("said", ["carte", "catch", "silence"])
def test_a_window_hides_every_hand_and_credits_a_catch_to_the_first_other_person(said):
    network, machine = together(companions=("Max", "Zoé"), seed=1)
    while not (table := machine.table).keyboard.calls:
        shed(machine)
    turn, told = table.shown.state.turn, len(table.shown.history)
    catcher = min({0, 1, 2} - {turn})
    assert set(table.keyboard.calls) == {
        WindowCall(turn, huit.Carte()),
        WindowCall(catcher, huit.Catch()),
    }
    machine.send_command(TakeKeyboard(table.keyboard.people[turn].key))
    assert (machine.table.own, machine.table.keyboard.wanted) == (None, None)
    move = {"carte": huit.Carte(), "catch": huit.Catch(), "silence": huit.Silence()}[said]
    machine.send_command(Play(move, table.progress.step))
    network.wait(0.1)
    calls = [
        e for e in machine.table.shown.history[told:] if type(e) in (huit.SaidCarte, huit.Caught)
    ]
    expected = {"carte": [huit.SaidCarte(turn)], "catch": [huit.Caught(catcher, turn)]}
    assert (calls, machine.table.keyboard.calls) == (expected.get(said, []), ())


def test_one_word_leaves_the_score_sheet_for_everyone(install):
    install(tally="tests.node.tally:TALLY")
    network, machine = together("tally")
    for _ in range(2):
        take(machine)
        play(machine, object)
    network.wait(5)
    assert (machine.table.asks_next, machine.table.own) == (True, None)
    machine.send_command(NextRound())
    network.until(lambda: machine.table.keyboard.wanted, within=1)


def test_a_resume_brings_everyone_back_with_their_hands_hidden():
    _, machine = together(target=1)
    first = take(machine)
    hand = machine.table.view.hand
    machine.crash()
    machine.resume()
    assert (machine.table.own, names(machine)) == (None, ["Léa", "Max"])
    assert (take(machine), machine.table.view.hand) == (first, hand)


def test_auto_plays_for_everyone_and_shows_no_hand():
    network, machine = together(auto="random", target=1)
    seen = set()
    machine.on_stage = lambda table: seen.add((table.own, table.keyboard.wanted))
    network.until(lambda: machine.table.progress.winners is not None, 2000)
    assert seen == {(None, None)}


def test_more_people_than_the_game_has_seats_are_refused(install):
    install(tally="tests.node.tally:TALLY")
    machine = Network().machine("home").start(Solo("Léa", "tally", (), {}, tuple("ABCD")))
    assert machine.error.reason == "table-full"
