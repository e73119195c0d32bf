"""When seats act: characters' pauses, the « Carte ! » window, the score sheet, being out."""

import pytest

from tablee_node import characters
from tablee_node._core.timings import CALL_WINDOW
from tablee_node.commands import NextRound, Play, SetPace, Start
from tablee_node.intents import Options, Solo
from tablee_protocol import huit
from tablee_protocol._dealing import shuffle
from tests.node.support import eliminate, finish, game, let_play, lobby, stop_playing
from tests.simulation.network import Network


def solo(character, seed=0, pace=1.0):
    network = Network(seed)
    intent = Solo("Léa", "huit", (character,), {"target": 1000})
    return network, network.machine("alone").start(intent, Options(pace=pace))


def play_until_window(network, machine, target):
    """Play on, never saying « Carte ! », until that seat has forgotten to."""

    def ready():
        table = machine.table
        return table.view.moves or table.asks_next

    while True:
        network.until(ready, within=600)
        table = machine.table
        if (
            table.shown.state.phase == "window"
            and table.shown.state.turn == target
            and table.view.moves
        ):
            return len(table.shown.history)
        quiet = [move for move in table.view.moves if not getattr(move, "carte", False)]
        machine.send_command(Play(quiet[0], table.progress.step) if quiet else NextRound())


def calls(machine, since):
    return [
        type(e)
        for e in machine.table.shown.history[since:]
        if type(e) in (huit.Caught, huit.SaidCarte)
    ]


@pytest.mark.parametrize(("reaction", "outcome"), [(1.2, huit.SaidCarte), (2.6, huit.Caught)])
def test_a_quick_person_beats_a_vigilant_character_and_a_slow_one_does_not(reaction, outcome):
    network, machine = solo("expert")
    seen = play_until_window(network, machine, target=0)
    step = machine.table.progress.step
    network.wait(reaction)
    machine.send_command(Play(huit.Carte(), step))
    network.wait(0.01)
    assert calls(machine, seen) == [outcome]


def test_a_person_can_catch_an_absent_minded_character():
    network, machine = solo("gaston")
    seen = play_until_window(network, machine, target=1)
    network.wait(1.2)
    machine.send_command(Play(huit.Catch(), machine.table.progress.step))
    network.wait(0.01)
    assert calls(machine, seen) == [huit.Caught]


def test_the_window_goes_by_for_a_person_who_says_nothing():
    network, machine = solo("random", pace=1000)
    machine.send_command(SetPace(0.01))
    play_until_window(network, machine, target=0)
    machine.send_command(SetPace(1000))
    network.wait(0)
    assert machine.table.own.window_ends == pytest.approx(network.now + CALL_WINDOW)
    network.wait(CALL_WINDOW - 0.1)
    assert machine.table.progress.awaiting == (0, 1)
    network.wait(0.2)
    assert machine.table.progress.awaiting == (1,)


def test_a_characters_pause_is_the_same_whatever_it_chooses(monkeypatch):
    def first_move(choice):
        monkeypatch.setattr(characters, "load", lambda *_: lambda view, rng: view.moves[choice])
        network, machine = solo("random", seed=5)
        let_play(machine)
        character = machine.core.stage.game.seats._seats[1]
        network.until(lambda: len(character.view().moves) > 1)
        step, asked = machine.table.progress.step, network.now
        network.until(lambda: machine.table.progress.step > step)
        return network.now - asked, machine.table.progress.head

    (pause, head), (other_pause, other_head) = first_move(0), first_move(-1)
    assert head != other_head
    assert pause == other_pause > 0.5


def test_a_node_never_moves_for_a_person_even_with_one_legal_move():
    network, machine = solo("random", pace=0)
    let_play(machine)
    network.until(lambda: len(machine.table.view.moves) == 1, within=600)
    machine.send_command = lambda command: None
    step = machine.table.progress.step
    network.wait(60)
    assert machine.table.progress.step == step


def test_a_move_meant_for_an_earlier_step_or_against_the_rules_plays_nothing():
    network, machine = solo("random", pace=0)
    network.until(lambda: machine.table.view.moves)
    table = machine.table
    machine.send_command(Play(table.view.moves[0], table.progress.step - 1))
    machine.send_command(Play(huit.Catch(), table.progress.step))
    assert machine.table == table


def test_the_next_round_waits_for_each_person():
    network, host, guest = game(rules={"target": 1000})
    let_play(host, guest)
    network.until(lambda: host.table.asks_next, within=900)
    host.send_command(NextRound())
    stop_playing(guest)
    guest.send_command, send = (lambda command: None), guest.send_command
    network.wait(30)
    assert (host.table.progress.activity, host.table.progress.awaiting, guest.table.asks_next) == (
        "reading-scores",
        (1,),
        True,
    )
    send(NextRound())
    network.until(lambda: host.table.progress.activity == "moving", within=1)


def test_a_node_shows_the_last_step_before_it_spends_time_on_a_shuffle(monkeypatch):
    network, *machines = lobby()
    real, behind = shuffle.shuffle, []

    def watched(context, *arguments):
        behind.append(context.step - machines[context.seat].table.progress.step)
        return real(context, *arguments)

    monkeypatch.setattr(shuffle, "shuffle", watched)
    machines[0].send_command(Start())
    network.until(lambda: machines[0].table and machines[0].table.progress.activity == "moving")
    assert behind == [0, 0]


def test_the_deck_is_shuffled_behind_the_score_sheet_which_survives_a_resume():
    network, host, guest = game(rules={"target": 1000})
    let_play(host, guest)
    network.until(lambda: host.table.asks_next, within=900)
    sheet = host.table
    for machine in (host, guest):
        machine.send_command = lambda command: None
    network.wait(5)
    assert host.core.stage.game.referee.step_kind == "share"
    host.crash()
    host.resume()
    assert (host.table.view, host.table.asks_next) == (sheet.view, True)
    assert set(sheet.shown.faces) >= {slot for hand in sheet.shown.state.hands for slot in hand}


def test_an_eliminated_player_can_quit_without_stopping_the_others():
    network, host, max_, zoe = game(2, game="rami", rules={"target": 40, "buybacks": 1}, seed=2)
    eliminate(network, zoe, host, max_)
    assert host.table.progress.winners is None
    assert (host.table.company.needed_for, zoe.table.company.needed_for) == ("playing", None)
    zoe.quit()
    max_.crash()
    max_.resume()
    assert finish(network, host, max_)
    assert not host.table.charter.continues


@pytest.mark.parametrize("reason", ["relay", "characters"])
def test_an_eliminated_player_is_told_when_the_others_depend_on_its_node(reason):
    cast = ("gaston",) * (reason == "characters")
    network, host, max_, zoe = game(2, characters=cast, game="rami", rules={"target": 40}, seed=2)
    network.separate([max_], [zoe])
    network.wait(10)
    eliminate(network, host, max_, zoe)
    assert host.table.progress.winners is None
    assert host.table.company.needed_for == reason
