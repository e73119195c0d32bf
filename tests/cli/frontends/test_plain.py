"""Line by line. Whole games between pipes are in test_process.py."""

import asyncio
import io
import os
import re
import sys
from pathlib import Path

import pytest

from tablee_cli._frontends.plain.keyboard import no_echo, read_line
from tablee_cli._frontends.plain.printer import Printer
from tablee_cli._screens.lobby.lobby_screen import LobbyScreen
from tablee_cli._screens.sitting import Sitting
from tablee_cli._ui.feed import Feed
from tablee_node.commands import Remove, Start
from tablee_node.snapshots import Lobby, LobbySeat
from tablee_protocol.huit import HUIT

LOG = Path(__file__).parents[2] / "samples" / "logs" / "rami.tablee"


def lobby_of(count):
    seats = [
        LobbySeat(key=bytes([n]) * 32, name=f"P{n}", character=None, ready=True)
        for n in range(count)
    ]
    return Lobby("Salon", HUIT, {}, tuple(seats), 0, False, None, count > 1, ())


def hosting(session, sent):
    shell = Printer(session).shell
    screen = LobbyScreen(
        Sitting(shell, Feed(print), sent.append, bytes, print, solo=False), lobby_of(1)
    )
    shell.push(screen)
    return screen


def test_a_lobby_choice_keeps_its_number_whoever_arrives(session):
    sent = []
    screen = hosting(session, sent)
    choices = [action.label for action in screen.page().actions]
    for count in range(2, 9):
        screen.show(lobby_of(count))
        assert [action.label for action in screen.page().actions] == choices
    screen.submit("add odile")
    assert screen.shell.notice.text == "Every seat is taken."
    screen.submit(str(choices.index("Start") + 1))
    screen.submit(f"{choices.index('Remove') + 1} p2")
    screen.shell.top.submit("yes")
    assert sent == [Start(b""), Remove(bytes([2]) * 32)]


def test_an_unattended_lobby_offers_no_character(session):
    session.unattended = True
    assert not any("Add a" in getattr(i, "label", "") for i in hosting(session, []).page().body)


def test_a_failure_while_reading_input_ends_the_command(tablee, monkeypatch):
    async def broken():
        raise ValueError("no keyboard")

    monkeypatch.setattr("tablee_cli._frontends.plain.printer.read_line", broken)
    result = tablee("replay", LOG)
    assert (result.code, "no keyboard" in result.err) == (1, True)


def test_a_replay_with_no_input_tells_the_whole_game(tablee, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    result = tablee("replay", LOG)
    told = [(int(n), int(last)) for n, last in re.findall(r"Move (\d+) of (\d+)", result.out)]
    lengths = [last for n, last in told if n == 1]
    assert told == [(n, last) for last in lengths for n in range(1, last + 1)]
    assert (result.code, len(lengths) > 1, "wins the game!" in result.out) == (0, True, True)


def test_a_password_is_not_echoed_and_the_terminal_is_put_back(monkeypatch):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    with os.fdopen(ours), os.fdopen(theirs) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        modes = termios.tcgetattr(terminal)
        with no_echo():
            assert termios.tcgetattr(terminal)[3] == modes[3] ^ termios.ECHO
        assert termios.tcgetattr(terminal) == modes


@pytest.mark.parametrize(
    ("encoding", "data", "line"),
    [
        ("utf-8", "\ufeffdis été\r\n".encode(), "dis été"),
        ("cp1252", "dis Ã©\n".encode("cp1252"), "dis Ã©"),  # It would be sound UTF-8 too.
        ("utf-8", b"dis \xe9t\xe9\n", "dis \ufffdt\ufffd"),
        ("utf-8", b"\x1b[200~7\x1b[201~\x1b[1;5D\x1b[<35;9;9Mh\x1b\n", "7h"),
    ],
)
def test_a_line_is_read_in_the_inputs_encoding_without_stray_keys(
    monkeypatch, encoding, data, line
):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding))
    assert asyncio.run(read_line()) == line


def test_a_connection_that_is_reset_as_it_is_accepted_prints_nothing(session, capsys, caplog):
    async def script(_):
        # What the event loop reports on Windows.
        report = {"message": "Accept failed on a socket", "exception": ConnectionResetError()}
        asyncio.get_running_loop().call_exception_handler(report)
        return 0

    session.unattended = True
    assert asyncio.run(Printer(session).run(script)) == 0
    assert (caplog.text, *capsys.readouterr()) == ("", "", "")
