"""Real nodes, real TLS and real disks, on loopback."""

import asyncio
import os
import socket
import stat
import sys
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from unittest.mock import Mock

import pytest

from tablee_node._core import limits, timings
from tablee_node._core.links.messages import Knock
from tablee_node._net import channel
from tablee_node._net.channel import BROKEN, Channel, Hello, LinkError, TlsCertificate
from tablee_node._net.connections import Connections
from tablee_node.commands import Start
from tablee_node.errors import NodeError
from tablee_node.home import Home
from tablee_node.intents import Address, Host, Join, Options, Resume, Solo
from tablee_node.interfaces import LocalNetwork
from tablee_node.runner import Node
from tablee_node.snapshots import Lobby, Table
from tablee_protocol import SigningKey
from tablee_protocol.wire import encode

OPTIONS = Options(auto="random", pace=0, interface="127.0.0.1", port=0, zeroconf=False)
SHORT = {"target": 1}
STRANGER = SigningKey(bytes(range(32)))


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "data", tmp_path / "config")


def run(test):
    async def bounded():
        async with asyncio.timeout(120), AsyncExitStack() as stack:
            await test(stack.enter_async_context)

    asyncio.run(bounded())


async def reach(node, kind, condition=lambda stage: True):
    async for snapshot in node:
        if isinstance(snapshot.stage, kind) and condition(snapshot.stage):
            return snapshot.stage
    raise AssertionError("a node's snapshots never end")


async def finished(*nodes):
    for node in nodes:
        await reach(node, Table, lambda table: table.progress.winners is not None)
    assert len({node.log for node in nodes}) == 1


async def open_table(enter, home, **host):
    node = await enter(Node(home, Host("Léa", "huit", "Cuisine", rules=SHORT, **host), OPTIONS))
    return node, (await reach(node, Lobby)).addresses[0]


async def stranger(address):
    link = await Channel.dial(address, None, channel.dialling_context())
    await link.answer(STRANGER, None)
    return link


async def is_hung_up(link):
    with suppress(*BROKEN):
        async with asyncio.timeout(3 * timings.LINK_SILENCE):
            while True:
                link.send(b"")
                await link.receive()
    return link._writer.is_closing() or link._reader.at_eof()


def test_two_terminals_of_one_account_play_and_each_finds_its_seat_again(home):
    async def play(enter):
        host, address = await open_table(enter, home, players=2, password="crêpe")
        await finished(host, await enter(Node(home, Join("Léa", address, "crêpe"), OPTIONS)))
        with pytest.raises(NodeError, match="already-running"):
            home.to_resume("cuisine")

    run(play)
    first, second = home.games()
    assert (first.id, {first.seat, second.seat}, first.finished) == (second.id, {0, 1}, True)
    assert first.log.read_bytes() == second.log.read_bytes()
    if sys.platform != "win32":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in home.data.rglob("*")}
        assert modes == {0o600, 0o700}


def test_nothing_readable_crosses_the_wire(home):
    seen = bytearray()

    async def play(enter):
        host, address = await open_table(enter, home, players=2)

        async def copy(reader, writer):
            with suppress(OSError):
                while data := await reader.read(65536):
                    seen.extend(data)
                    writer.write(data)
            writer.close()

        async def tap(reader, writer):
            far_reader, far_writer = await asyncio.open_connection(*address)
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

        server = await asyncio.start_server(tap, "127.0.0.1", 0)
        through = Address(*server.sockets[0].getsockname())
        await finished(host, await enter(Node(home, Join("Maximilien", through), OPTIONS)))
        server.close()

    run(play)
    (game, _) = home.games()
    assert len(seen) > 10_000
    for secret in (b"Cuisine", b"Maximilien", game.charter.id, game.charter.players[1].key):
        assert secret not in seen


def test_junk_idlers_and_a_flood_on_the_port_do_not_disturb_the_game(home):
    async def play(enter):
        host, address = await open_table(enter, home)
        guest = await enter(Node(home, Join("Max", address), OPTIONS))
        await reach(host, Lobby, lambda lobby: lobby.can_start)
        deaf = await stranger(address)
        deaf.send(encode(Knock(b"", 0, 0, False)))
        deaf._writer.transport.pause_reading()
        host.send(Start())
        held = []
        for number in range(300):
            with suppress(OSError):
                _, writer = await asyncio.open_connection(*address)
                writer.write([b"", b"GET / HTTP/1.1\r\n\r\n", os.urandom(5000)][number % 3])
                held.append(writer)
        await finished(host, guest)
        for writer in held:
            writer.transport.abort()
        deaf.abort()

    run(play)


@pytest.mark.parametrize(
    "raw",
    [(limits.MAX_FRAME + 1).to_bytes(4), (2000).to_bytes(4) + b"\x91" * 2000, bytes(4) * 500, b""],
    ids=["oversized frame", "deep nesting", "heartbeat flood", "no knock"],
)
def test_a_link_that_breaks_a_limit_is_hung_up(home, raw):
    async def misbehave(enter):
        _, address = await open_table(enter, home)
        link = await stranger(address)
        link._writer.write(raw)
        assert await is_hung_up(link)
        link.abort()

    run(misbehave)


async def link_and_streams():
    """A channel, and the bare reader and writer at its other end."""
    certificate, (near, far) = TlsCertificate(), socket.socketpair()
    context = channel.dialling_context()
    connecting = asyncio.open_connection(sock=far, ssl=context, server_hostname="")
    link, streams = await asyncio.gather(Channel.accept(near, certificate.context), connecting)
    return link, *streams


@pytest.mark.parametrize("last_words", [b"", b"\0\0", (9).to_bytes(4) + b"half"])
def test_a_link_dies_of_its_peers_silence_but_not_of_a_busy_core(last_words, monkeypatch):
    monkeypatch.setattr(channel, "LINK_SILENCE", 0.1)

    async def test(enter):
        link, _, writer = await link_and_streams()
        writer.write((2).to_bytes(4) + b"hi" + last_words)
        await asyncio.sleep(0.35)
        assert await link.receive() == b"hi"
        with pytest.raises(TimeoutError):
            await link.receive()
        link.abort()
        writer.transport.abort()

    run(test)


def test_a_heartbeat_is_sent_only_on_a_quiet_link():
    async def test(enter):
        link, reader, writer = await link_and_streams()
        link.send(b"a")
        for _ in range(3):
            link.beat()
        link.close()
        assert await reader.read() == (1).to_bytes(4) + b"a" + bytes(4) * 2
        link.abort()
        writer.transport.abort()

    run(test)


def test_a_reader_that_falls_too_far_behind_is_dropped():
    async def test(enter):
        link, _, deaf = await link_and_streams()
        deaf.transport.pause_reading()
        for _ in range(100):
            link.send(bytes(limits.MAX_BATCH))
            await asyncio.sleep(0)
        with pytest.raises((EOFError, ConnectionError)):
            await link.receive()
        deaf.transport.abort()

    run(test)


def test_a_call_that_comes_as_the_node_stops_leaves_no_traceback():
    troubles = []

    async def stop(enter):
        asyncio.get_running_loop().set_exception_handler(
            lambda _, context: troubles.append(context)
        )
        with socket.create_server(("127.0.0.1", 0)) as listener:
            connections = Connections(STRANGER, LocalNetwork(), tell=None)
            connections.listen(listener)
            await asyncio.sleep(0)
            with socket.create_connection(listener.getsockname()):
                await asyncio.sleep(0)
                await connections.shut_down()

    run(stop)
    assert troubles == []


def test_a_host_that_holds_too_many_connections_is_refused_at_once(home):
    async def crowd(enter):
        _, address = await open_table(enter, home)
        held = [
            await asyncio.open_connection(*address) for _ in range(limits.MAX_CONNECTIONS_PER_HOST)
        ]
        with pytest.raises(BROKEN):
            await stranger(address)
        assert not any(reader.at_eof() for reader, _ in held)
        for reader, writer in held:
            with suppress(OSError):
                await reader.read()  # The handshake's time runs out.
            writer.close()
        (await stranger(address)).abort()

    run(crowd)


def test_an_address_dialled_for_an_absent_player_still_reaches_the_one_who_is_there(home):
    async def dial(enter):
        host, address = await open_table(enter, home)
        jobs = asyncio.Queue()

        def tell(job):
            jobs.put_nowait(job)
            return Future()

        connections = Connections(STRANGER, LocalNetwork(), tell)
        connections.dial([address], SigningKey(bytes(32)).public)
        connections.dial([address], host._core.context.key)
        core = Mock()
        (await jobs.get())(core)
        assert core.opened.call_args.args[1] == host._core.context.key
        await connections.shut_down()

    run(dial)


def test_a_link_is_bound_to_both_keys(home):
    async def impersonate(enter):
        host, address = await open_table(enter, home)
        link = await Channel.dial(address, None, channel.dialling_context())
        with pytest.raises(LinkError, match="another player"):
            await link.answer(STRANGER, expected=bytes(32))
        link.send(encode(Hello(SigningKey(bytes(32)).public, bytes(32), STRANGER.sign("x"))))
        link.send(encode(Knock(b"", 0, 1, False)))
        with pytest.raises((EOFError, ConnectionError)):
            await link.receive()
        link.abort()

        async def relay(reader, writer):
            """Shows the real host's signed greeting inside a TLS session of its own."""
            near = Channel(reader, writer)
            far = await Channel.dial(address, None, channel.dialling_context())
            near.send(await far.receive())
            near.send(await far.receive())
            far.abort()
            near.close()

        server = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=TlsCertificate().context)
        with pytest.raises(LinkError, match="false signature"):
            await stranger(Address(*server.sockets[0].getsockname()))
        server.close()
        assert host.log == b""

    run(impersonate)


def test_a_node_of_another_version_is_named_as_such(home):
    async def join(enter):
        async def greet(reader, writer):
            Channel(reader, writer).send(b"tablee\x00\x01")
            writer.close()

        server = await asyncio.start_server(greet, "127.0.0.1", 0, ssl=TlsCertificate().context)
        address = Address(*server.sockets[0].getsockname())
        with pytest.raises(NodeError, match="incompatible"):
            await reach(await enter(Node(home, Join("Max", address), OPTIONS)), Lobby)
        server.close()

    run(join)


def test_a_busy_port_and_a_foreign_address_are_named(home):
    async def host(enter):
        _, address = await open_table(enter, home)
        for changes, reason in [
            ({"interface": "127.0.0.1", "port": address.port}, "port-in-use"),
            ({"interface": "not an address"}, "bad-interface"),
        ]:
            with pytest.raises(NodeError, match=reason):
                await enter(
                    Node(home, Host("Léa", "huit", "T"), Options(zeroconf=False, **changes))
                )

    run(host)


def test_solo_play_opens_no_socket_and_resumes(home, monkeypatch):
    seen = []

    async def play(enter):
        # The class stays, since Windows' event loop asks whether its own sockets are of it.
        monkeypatch.setattr(socket.socket, "__init__", None)
        intent = Resume(home.to_resume().folder) if seen else Solo("Léa", "rami", ("random",))
        node = await enter(Node(home, intent, Options(pace=1000)))
        seen.append(
            (await reach(node, Table, lambda table: table.progress.activity == "moving")).view
        )
        monkeypatch.undo()

    run(play)
    run(play)
    assert seen[0] == seen[1]
