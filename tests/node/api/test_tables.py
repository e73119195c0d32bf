"""Programs at real tables, on loopback, through the public names."""

import asyncio
import getpass
import socket
import threading
from contextlib import AsyncExitStack
from itertools import count
from random import Random

import pytest

from tablee_cli._session import Session
from tablee_node import NodeError, host, join, resume, watch
from tablee_node.commands import OfferSeats
from tablee_node.home import Home
from tablee_node.intents import Host, Join, Options
from tablee_node.runner import Node
from tablee_node.snapshots import Lobby, Table
from tablee_protocol import PACK, Ended, IllegalMoveError, Reseated, RoundDealt, Scored, verify
from tablee_protocol.huit import HUIT, Catch, Play
from tablee_protocol.rami import BuyBack

LOOPBACK = {"interface": "127.0.0.1", "zeroconf": False}
SEATED = LOOPBACK | {"port": 0, "pace": 0}
SHORT, ENDLESS = {"target": 1}, {"target": 1000}


def run(test):
    async def bounded():
        async with asyncio.timeout(120), AsyncExitStack() as stack:
            await test(stack.enter_async_context)

    asyncio.run(bounded())


async def read(table, until=lambda update: False):
    """Play a card whenever one may be played, which keeps rounds short."""
    updates, rng = [], Random(0)
    async for update in table:
        updates.append(update)
        if until(update):
            break
        if update.moves:
            plays = [move for move in update.moves if isinstance(move, Play)]
            table.play(rng.choice(plays or update.moves))
    return updates


def events_of(updates):
    return [event for update in updates for event in update.events]


def shows(kind):
    return lambda update: any(isinstance(event, kind) for event in update.events)


async def reason_of(attempt):
    with pytest.raises(NodeError) as caught:
        async with attempt:
            pass
    return caught.value.reason


async def reach(node, kind, condition=lambda stage: True):
    async for snapshot in node:
        if isinstance(snapshot.stage, kind) and condition(snapshot.stage):
            return snapshot.stage
    raise AssertionError("the node has left")


def test_a_private_game_is_played_and_a_spectator_who_reads_late_misses_nothing():
    async def test(enter):
        lea = await enter(host("Léa", "huit", players=2, rules=SHORT, password="crêpe", **SEATED))
        address = lea.addresses[0]
        assert await reason_of(join("Max", address, **SEATED)) == "password-needed"
        assert await reason_of(watch(address, password="flan", **LOOPBACK)) == "wrong-password"
        assert await reason_of(join("lea", address, **SEATED)) == "name-in-use"
        board = await enter(watch(str(address), password="crêpe", **LOOPBACK))
        async with join("Max", tuple(address), password="crêpe", **SEATED) as max_:
            hers, his = await asyncio.gather(read(lea), read(max_))
        seen = await read(board)

        rounds = []
        verdict = verify(max_.log, [HUIT], on_round=rounds.append)
        logged = [event for round_ in rounds for frame in round_.frames for event in frame.events]
        assert events_of(hers) == events_of(his) == events_of(seen) == logged
        assert lea.log == max_.log == board.log
        for last in (hers[-1], his[-1], seen[-1]):
            assert (last.names, last.totals) == (("Léa", "Max"), verdict.totals)
            assert logged[-1] == Ended(last.winners)
        assert [updates[-1].view.seat for updates in (hers, his)] == [0, 1]
        assert {update.view for update in seen} == {None}
        assert await read(board) == []
        with pytest.raises(RuntimeError, match="left this table"):
            max_.play(Catch())

    run(test)


def test_an_illegal_move_is_refused_by_its_rule_and_changes_nothing():
    def refusal(table, move):
        with pytest.raises(IllegalMoveError) as caught:
            table.play(move)
        return caught.value.refusal.rule

    async def test(enter):
        table = await enter(host("Léa", "huit", players=2, characters=["Gaston"], **SEATED))
        assert refusal(table, Catch()) == "not-your-turn"
        turn = (await read(table, until=lambda update: update.moves))[-1]
        view, log = turn.view, table.log
        missing = next(card for card in PACK if card not in view.hand)
        assert refusal(table, BuyBack()) == refusal(table, "draw") == "unknown-move"
        assert refusal(table, Play(missing)) == "not-held"
        assert refusal(table, Catch()) == view.state.check(0, Catch(), view.hand).rule
        assert table.log == log
        table.play(turn.moves[0])
        assert refusal(table, turn.moves[0]) == "not-your-turn"
        await read(table, until=lambda update: update.events)
        assert len(table.log) > len(log)

    run(test)


def test_a_cancelled_program_frees_all_that_it_held_and_both_sides_resume(tmp_path):
    own = SEATED | {"home": tmp_path / "his"}

    async def guest(address, has_cards):
        async with join("Max", address, **own) as table:
            await read(table, until=shows(RoundDealt))
            has_cards.set()
            await asyncio.Event().wait()

    async def test(enter):
        has_cards = asyncio.Event()
        async with host("Léa", "huit", players=2, rules=SHORT, timeout=2, **SEATED) as lea:
            task = asyncio.create_task(guest(lea.addresses[0], has_cards))
            await has_cards.wait()
            assert await reason_of(resume("Léa", **SEATED)) == "already-running"
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            await read(lea, until=lambda update: update.absent == (1,))
            for _ in range(2):
                with pytest.raises(NodeError, match="table-lost: Léa"):
                    await read(lea)
        assert len(asyncio.all_tasks()) == 1
        assert await reason_of(resume("Max", **SEATED)) == "nothing-to-resume"

        lea = await enter(resume("Léa", **SEATED))
        max_ = await enter(resume("Max", "léa", at=lea.addresses[0], **own))
        hers, his = await asyncio.gather(read(lea), read(max_))
        assert isinstance(events_of(hers)[0], RoundDealt)
        assert events_of(hers) == events_of(his)
        assert verify(lea.log, [HUIT]).kind == "finished"

    before = set(threading.enumerate())
    run(test)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_cancelling_a_program_as_it_leaves_still_closes_everything():
    async def stay(has_cards):
        async with (
            host("Léa", "huit", players=2, **SEATED) as lea,
            join("Max", lea.addresses[0], **SEATED) as max_,
        ):
            await read(max_, until=shows(RoundDealt))
            has_cards.set()
            await asyncio.Event().wait()

    async def test(enter):
        has_cards = asyncio.Event()
        task = asyncio.create_task(stay(has_cards))
        await has_cards.wait()
        while task.cancel():
            await asyncio.sleep(0)
        assert task.cancelled()
        assert len(asyncio.all_tasks()) == 1
        await enter(resume("Léa", **SEATED))

    run(test)


def test_a_host_waits_for_no_answer_so_no_timeout_is_too_short():
    async def test(enter):
        lea = await enter(host("Léa", "huit", players=2, timeout=0, **SEATED))
        await enter(join("Max", f"LocalHost:{lea.addresses[0].port}", **SEATED))
        assert (await anext(lea)).names == ("Léa", "Max")

    run(test)


def test_a_latecomer_gets_a_characters_seat_at_the_next_deal():
    async def test(enter):
        setup = {"players": 2, "characters": ["gaston"], "rules": ENDLESS}
        lea = await enter(host("Léa", "huit", **setup, **SEATED))
        await anext(lea)
        zoe = await enter(join("Zoé", lea.addresses[0], **SEATED))
        playing = asyncio.create_task(read(lea))
        updates = await read(zoe, until=lambda update: update.moves)
        playing.cancel()
        assert (updates[0].names, updates[0].view) == (("Léa", "Gaston"), None)
        assert (updates[-1].names, updates[-1].view.seat) == (("Léa", "Zoé"), 1)
        assert any(map(shows(Scored), updates))

    run(test)


@pytest.mark.parametrize("stand_in", ["gaston", None], ids=["a cut", "a seat dropped"])
def test_the_game_goes_on_without_its_host_and_each_update_has_its_own_numbers(stand_in):
    options, turns = Options(auto="gaston", port=0, pace=0, **LOOPBACK), count()

    async def test(enter):
        async with Node(Home.default(), Host("Léa", "huit", "T", (), SHORT, 3), options) as lea:
            address = (await reach(lea, Lobby)).addresses[0]
            max_ = await enter(join("Max", address, **SEATED))
            await reach(lea, Lobby, lambda lobby: len(lobby.seats) == 2)
            zoe = await enter(Node(Home.default(), Join("Zoé", address), options))
            # Up to his second turn: a round in which nobody has moved would be dealt again.
            his = await read(max_, until=lambda update: update.moves and next(turns))
        await reach(zoe, Table, lambda table: table.seats.missing)
        zoe.send(OfferSeats((0,), stand_in))
        await reach(zoe, Table, lambda table: table.players[0].name != "Léa")
        board = await enter(watch(max_.addresses[0], **LOOPBACK))
        late = await read(board, until=shows(Reseated))
        his += await read(max_)
        late += await read(board)

        after = ("Gaston", "Max", "Zoé") if stand_in else ("Max", "Zoé")
        assert events_of(late) == events_of(his)
        for updates in (his, late):
            change = next(n for n, update in enumerate(updates) if shows(Reseated)(update))
            assert bool(updates[change].events[0].cut) == bool(stand_in)
            assert {update.names for update in updates[:change]} == {("Léa", "Max", "Zoé")}
            assert {update.names for update in updates[change:]} == {after}
            assert all(len(update.totals) == len(update.names) for update in updates)
        assert his[-1].view.seat == after.index("Max")

    run(test)


def test_a_spectator_keeps_its_own_game_when_the_table_goes_on_to_the_next():
    options = Options(auto="expert", games=2, port=0, pace=0, **LOOPBACK)

    async def test(enter):
        lea = await enter(Node(Home.default(), Host("Léa", "huit", "T", (), SHORT, 2), options))
        address = (await reach(lea, Lobby)).addresses[0]
        board = await enter(watch(address, **LOOPBACK))
        await enter(Node(Home.default(), Join("Max", address), options))
        first = await reach(lea, Table)
        await reach(lea, Table, lambda table: table.id != first.id and table.shown.history)
        assert sum(map(shows(Ended), await read(board))) == 1
        verdict = verify(board.log, [HUIT])
        assert (verdict.kind, verdict.charter) == ("finished", first.charter)

    run(test)


def test_a_program_never_becomes_the_person_whom_the_command_plays_as():
    async def test(enter):
        await enter(host("Robot", "huit", players=2, **SEATED))
        assert Session.open("en").people.person.name == getpass.getuser()

    run(test)


def test_a_program_with_the_accounts_name_is_the_accounts_owner():
    async def test(enter):
        for name in ("Robot", getpass.getuser()):
            async with host(name, "huit", players=2, **SEATED):
                pass
        assert [p.name for p in Session.open("en").people.everyone()] == [name, "Robot"]

    run(test)


def test_a_missing_table_and_one_that_closes_are_named():
    async def test(enter):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            with pytest.raises(NodeError, match=r"no-table: 127\.0\.0\.1:\d+"):
                await enter(join("Max", deaf.getsockname(), timeout=0.3, **SEATED))
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(0.3):
                    await enter(join("Max", deaf.getsockname(), timeout=None, **SEATED))
        async with host("Léa", "rami", players=3, **SEATED) as lea:
            max_ = await enter(join("Max", lea.addresses[0], **SEATED))
            waiting = asyncio.create_task(read(lea))
        with pytest.raises(NodeError, match="table-closed"):
            await read(max_)
        with pytest.raises(RuntimeError, match="left this table"):
            await waiting
        assert max_.log == b""

    run(test)


@pytest.mark.parametrize(
    ("attempt", "kind", "words"),
    [
        (lambda: host("Léa", "belote", players=2, **SEATED), NodeError, "missing-game: belote"),
        (lambda: host("Léa", "huit", players=9, **SEATED), ValueError, "2 to 8 players"),
        (lambda: host("", "huit", players=2, **SEATED), ValueError, "a name is"),
        (lambda: host("Léa", "huit", players=2, rules={"x": 1}, **SEATED), ValueError, "option"),
        (lambda: host("L", "huit", players=2, characters=["x"], **SEATED), NodeError, "unknown"),
        (
            lambda: host("Léa", "huit", players=2, characters=["random"] * 2, **SEATED),
            ValueError,
            "3 seats",
        ),
        (lambda: host("L", "huit", players=2, characters="gaston", **SEATED), ValueError, "list"),
        (lambda: host("Léa", "huit", players=2, password="", **SEATED), ValueError, "blank"),
        (lambda: host("Léa", "huit", players=2, pace=-1, port=0, **LOOPBACK), ValueError, "pace"),
        (lambda: join("Max", "127.0.0.999:7878", **SEATED), ValueError, "an address is written"),
        (lambda: join("Max", "Cuisine", **SEATED), ValueError, "only by its address"),
        (lambda: join("Max", "127.0.0.1:99999", **SEATED), ValueError, "port"),
        (lambda: resume("Max", at="La cuisine", **SEATED), ValueError, "an address is written"),
    ],
)
def test_a_wrong_argument_is_named_and_leaves_no_trace(attempt, kind, words):
    async def test(enter):
        with pytest.raises(kind, match=words):
            await enter(attempt())

    run(test)
    assert not Home.default().data.exists()
