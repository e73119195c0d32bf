"""Honest play: referees that agree, and seats that come back and never sign twice."""

from random import Random

import pytest
from msgspec.structs import replace

from tablee_protocol import (
    Card,
    IllegalMoveError,
    Referee,
    Seat,
    Sequel,
    SigningKey,
    UnknownGameError,
    huit,
    rami,
)
from tablee_protocol._log.entry import sign
from tests.protocol.support import HUIT, RAMI, Table, body_of


@pytest.fixture(scope="module")
def finished():
    return Table(HUIT, 3, {"target": 1}).run()


def test_any_order_of_arrival_gives_the_same_log(finished):
    referee, rng = Referee(finished.charter, [HUIT]), Random(0)
    log, events, waiting, statuses = referee.log_start, [], [], set()
    for entry in finished.entries:
        waiting += [entry, entry]
        rng.shuffle(waiting)
        while waiting and (rng.random() < 0.6 or entry is finished.entries[-1]):
            ruling = referee.add(waiting[0])
            waiting = waiting[1:] + waiting[:1] * (ruling.status == "unplaced")
            log, events = log + ruling.log, [*events, *ruling.events]
            statuses.add(ruling.status)
    assert (log, tuple(events)) == (finished.log, finished.referee.history)
    assert statuses == {"accepted", "known", "unplaced"}


def test_foreign_or_unsigned_entry_blames_nobody():
    table = Table()
    honest = table.forge(0, b"")
    body = body_of(honest)
    for entry in (
        b"",
        honest[:-1],
        honest + b"\0",
        honest[:-64] + bytes(64),
        sign(table.keys[1], body),
        sign(table.keys[0], replace(body, game=bytes(32))),
        sign(table.keys[0], replace(body, seat=2)),
        sign(table.keys[0], replace(body, payload=bytes(32_768))),
        honest[:-64] + table.keys[0].sign("link", honest[:-64]),
    ):
        assert table.send(entry).status == "invalid"
    for misplaced in (replace(body, parent=bytes(32)), replace(body, step=2**64 - 1)):
        assert table.send(sign(table.keys[0], misplaced)).status == "unplaced"
    assert table.send(honest).status == "accepted"
    assert table.send(honest[:-64] + bytes(64)).status == "known"
    assert (table.referee.conviction, table.referee.awaiting) == (None, (1,))


def test_seat_hands_out_each_entry_once():
    table = Table().run_to("shuffle")
    entry = table.seats[0].owed()
    assert table.seats[0].owed() is None
    table.send(entry)
    table.run(lambda table: len(table.view().moves) > 1)
    seat, moves = table.seats[table.turn], table.view().moves
    assert seat.owed() is None
    seat.play(moves[0])
    assert seat.view().moves == ()
    with pytest.raises(IllegalMoveError, match="not-your-turn"):
        seat.play(moves[1])


def test_restored_seat_has_its_hand_and_signs_the_very_same_entries(finished):
    referee = Referee(finished.charter, [HUIT])
    for entry in finished.entries:
        number = body_of(entry).seat
        secrets = finished.keys[number], finished.seeds[number]
        seat = Seat(referee, *secrets)
        if referee.step_kind == "move":
            assert len(seat.view().hand) == len(referee.state.hands[number])
        else:
            assert seat.owed() == entry
        step = referee.step
        referee.add(entry)
        assert referee.step > step or Seat(referee, *secrets).owed() is None


def test_refused_move_signs_nothing_and_the_turn_stays():
    table = Table().run(lambda table: table.view().moves and huit.Draw() not in table.view().moves)
    seat, legal = table.seats[table.turn], table.view().moves[0]
    foreign = next(Card(face) for face in ("AS", "AH", "AD") if face not in seat.view().hand)
    for move, rule in [
        (huit.Draw(), "must-play"),
        (huit.Play(foreign), "not-held"),
        (rami.Take(), "unknown-move"),
        (replace(legal, carte=0), "malformed"),
        (replace(legal, card=str(legal.card)), "malformed"),
    ]:
        with pytest.raises(IllegalMoveError, match=rule):
            seat.play(move)
    with pytest.raises(IllegalMoveError, match="not-your-turn"):
        table.seats[1 - seat.number].play(huit.Draw())
    assert table.send(seat.play(legal)).status == "accepted"


@pytest.mark.parametrize("kind", ["reveal", "share", "open"])
def test_seat_with_the_wrong_seed_signs_nothing(kind):
    table = Table().run_to(kind)
    with pytest.raises(ValueError, match="not the seed"):
        Seat(table.referee, table.keys[0], bytes(32)).owed()


def test_interrupted_referee_has_no_seat_sign_and_blames_nobody():
    def full_disk(opened):
        raise OSError("no space left")

    table = Table().run(lambda table: table.referee.rounds == 1)
    referee = Referee(table.charter, [HUIT], on_round=full_disk)
    for entry in table.entries[:-1]:
        referee.add(entry)
    with pytest.raises(OSError, match="no space"):
        referee.add(table.entries[-1])
    assert Seat(referee, table.keys[0], table.seeds[0]).owed() is None
    with pytest.raises(RuntimeError, match="interrupted"):
        referee.add(table.seats[1].owed())
    assert referee.conviction is None


def test_seat_needs_its_key_and_a_whole_seed(finished):
    with pytest.raises(ValueError, match="no seat"):
        Seat(finished.referee, SigningKey(bytes(32)), bytes(32))
    with pytest.raises(ValueError, match="32"):
        Seat(finished.referee, finished.keys[0], b"short")


def test_calls_are_seen_while_the_window_is_open():
    table = Table(seats=3).run(lambda table: huit.Silence() in table.view().moves)
    catcher = next(seat for seat in table.seats if huit.Catch() in seat.view().moves)
    table.send(catcher.play(huit.Catch()))
    assert table.referee.moves_made == {catcher.number: huit.Catch()}
    assert len(table.referee.awaiting) == 2


def test_eliminated_seat_owes_nothing_more():
    start = Sequel(bytes(32), bytes(32), (99, 0, 0), ((0,), (3,), (3,)))
    table = Table(RAMI, 3, continues=start).run(lambda table: 0 not in table.referee.state.playing)
    start, rounds = len(table.entries), table.referee.rounds
    table.run(lambda table: table.referee.rounds > rounds)
    assert {body_of(entry).seat for entry in table.entries[start:]} == {1, 2}
    assert table.view(0).hand == table.view(0).moves == ()


def test_each_seat_sways_the_lot_and_the_deal():
    def deal(changed):
        table = Table()
        if changed is not None:
            table.seats[changed] = Seat(table.referee, table.keys[changed], b"x" * 32)
        return table.run_to("move").view(0).hand

    def dealer(seed):
        return Table(seats=3, seed=seed).run_to("shuffle").referee.state.dealer

    assert len({deal(None), deal(0), deal(1)}) == 3
    assert set(map(dealer, range(15))) == {0, 1, 2}


@pytest.mark.parametrize("change", [{"game": "os"}, {"revision": 2}, {"format": 2}, {"suite": "x"}])
def test_referee_knows_only_the_games_that_it_is_given(finished, change):
    with pytest.raises(UnknownGameError):
        Referee(replace(finished.charter, **change), [HUIT, RAMI])


def test_charter_that_its_game_or_the_log_cannot_take_is_refused(finished):
    charter = finished.charter
    short_nonce = replace(charter.players[0], nonce=b"short")
    for change, message in [
        ({"rules": {}}, "every option"),
        ({"rules": dict(reversed(charter.rules.items()))}, "every option"),
        ({"rules": charter.rules | {"target": 0}}, "cannot be"),
        ({"players": charter.players[:1]}, "2 to 8"),
        ({"players": (short_nonce, *charter.players[1:])}, "length"),
        ({"continues": Sequel(bytes(32), bytes(32), (0, 0, 1), ((), (), ()))}, "cannot go on"),
    ]:
        with pytest.raises(ValueError, match=message):
            Referee(replace(charter, **change), [HUIT])
