"""The real program, in a pseudo-terminal and between pipes."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pyte
import pytest

from ..driver.terminal import PATIENCE

TABLEE = [sys.executable, "-m", "tablee_cli"]
CRASHING = """
import sys
from tablee_cli import main
from tablee_cli._screens.table.round_screen import RoundScreen
RoundScreen._sort = lambda self: setattr(RoundScreen, "page", None)
sys.exit(main())
"""
ENVIRONMENT = {"TERM": "xterm-256color", "PYTHONUTF8": "1", "TABLEE_DEBUG": ""}


@contextmanager
def running(*command, **streams):
    with subprocess.Popen(command, env=os.environ | ENVIRONMENT, **streams) as process:
        watchdog = threading.Timer(3 * PATIENCE, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def heed_signals():
    """The tests may run in the background or under nohup, where these are ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 65536)
    return seen


@pytest.mark.parametrize(
    ("ending", "code", "last_words"),
    [
        ("ctrl-c", 0, b"tablee resume"),
        ("SIGINT", 130, b"tablee resume"),
        ("SIGTERM", 143, b"tablee resume"),
        ("SIGHUP", 129, b"tablee resume"),
        ("crash", 1, b"TypeError"),
    ],
)
def test_any_ending_leaves_the_terminal_clean_and_the_game_resumable(
    tablee, ending, code, last_words
):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes = termios.tcgetattr(theirs)
    program = [sys.executable, "-c", CRASHING] if ending == "crash" else TABLEE
    command = [*program, "play", "--bots", "gaston", "--pace", "0", "--lang", "en"]
    try:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with running(*command, **streams, preexec_fn=heed_signals) as game:
            written = read_until(ours, b"Hint")
            assert b"\x1b[?1049h" in written
            if ending.startswith("SIG"):
                game.send_signal(getattr(signal, ending))
            else:
                os.write(ours, b"\t" if ending == "crash" else b"\x03\x03")
            written += read_until(ours, last_words)
            assert game.wait(PATIENCE) == code
        assert termios.tcgetattr(theirs) == modes
    finally:
        os.close(ours)
        os.close(theirs)
    assert b"Traceback" not in written
    for mode, state in ((b"1049", b"l"), (b"1000", b"l"), (b"2004", b"l"), (b"25", b"h")):
        assert written.rpartition(b"\x1b[?" + mode)[2][:1] == state
    assert [game["finished"] for game in json.loads(tablee("games", "--json").out)] == [False]


def test_the_console_takes_the_terminal_back_after_a_stop(tablee):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes = termios.tcgetattr(theirs)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    try:
        with running(*TABLEE, "play", "--pace", "0", "--lang", "en", **streams) as game:
            read_until(ours, b"Hint")
            game.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, game.pid, os.WSTOPPED)
            termios.tcsetattr(theirs, termios.TCSANOW, modes)  # As a shell does.
            game.send_signal(signal.SIGCONT)
            read_until(ours, b"\x1b[?1049h")
            assert termios.tcgetattr(theirs) != modes
            os.write(ours, b"\x03\x03")
            read_until(ours, b"tablee resume")
            assert game.wait(PATIENCE) == 0
        assert termios.tcgetattr(theirs) == modes
    finally:
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    ("game", "language", "prompt", "verified"),
    [("huit", "fr", "Tapez : ", "Manche vérifiée"), ("rami", "en", "Type: ", "Round verified")],
)
def test_a_game_is_played_through_pipes_from_what_is_printed(
    tablee, game, language, prompt, verified
):
    rules = ["--rule", "target=1", *(["--rule", "buybacks=1"] if game == "rami" else [])]
    command = [*TABLEE, "play", game, "--bots", "gaston", "--pace", "0", "--lang", language, *rules]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "bufsize": 1}
    printed = ""
    with running(*command, **pipes) as process:
        for line in process.stdout:
            printed += line
            if line.startswith(prompt):
                moves = line.removeprefix(prompt).strip().split(", ")
                print(max(moves, key=lambda move: "!" in move), file=process.stdin)
            elif line.startswith(("1. Rematch", "1. Revanche")):
                process.stdin.close()
            elif line.startswith("1. "):
                print("1", file=process.stdin)
        assert process.wait(PATIENCE) == 0, printed[-500:]
    assert verified in printed
    assert not re.search("levées|Type: hint", printed)
    assert not set(printed) & set("\x1b\a♠♥♦♣╭")
    assert tablee("verify").code == 0


def test_plain_mode_answers_questions_and_ends_with_its_input():
    typed = "help\nhand\ntable\nscores\nxyzzy\nrebuy\n"
    command = [*TABLEE, "play", "rami", "--bots", "1", "--pace", "0", "--lang", "en"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with running(*command, **pipes) as process:
        printed = process.communicate(typed, PATIENCE)[0]
    for answer in ("meld 6s 7s", "You: 7 cards", "Total.", "Not understood", "is saved"):
        assert answer in printed
    assert "Mouse" not in printed
    assert process.returncode == 0


@contextmanager
def in_a_window(*arguments, controlling=True):
    """A game, and the far end of its terminal. Only a controlling terminal sends signals."""
    fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")

    def take_the_terminal():
        heed_signals()
        signal.signal(signal.SIGQUIT, signal.SIG_DFL)
        if controlling:
            fcntl.ioctl(0, termios.TIOCSCTTY)

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [*TABLEE, "play", "--bots", "gaston", "--pace", "0", "--lang", "en", *arguments]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with (
        os.fdopen(ours, "r+b", buffering=0) as window,
        os.fdopen(theirs, "rb"),
        running(*command, **streams, start_new_session=True, preexec_fn=take_the_terminal) as game,
    ):
        read_until(ours, b"Type: " if arguments else b"Hint")
        yield game, window


@pytest.mark.parametrize("controlling", [True, False], ids=["signal", "end of input alone"])
@pytest.mark.parametrize("mode", [(), ("--plain",)], ids=["full screen", "plain"])
def test_closing_the_window_exits_as_a_hang_up_and_keeps_the_game(tablee, mode, controlling):
    with in_a_window(*mode, controlling=controlling) as (game, window):
        window.close()
        assert game.wait(PATIENCE) == 129
    assert [game["finished"] for game in json.loads(tablee("games", "--json").out)] == [False]


def test_plain_mode_on_a_terminal_ignores_stray_keys_but_leaves_at_ctrl_d():
    with in_a_window("--plain") as (game, window):
        window.write(b"\x1c\x13sc\x1b[A\x1bxor\x1b[M0**\x1b[Ies\r")
        read_until(window.fileno(), b"Total.")
        window.write(b"\x04")
        read_until(window.fileno(), b"tablee resume")
        assert game.wait(PATIENCE) == 0


@pytest.mark.parametrize("plain", [False, True])
def test_modes_left_by_an_earlier_program_spoil_no_accent_and_no_line(tablee, plain):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes = termios.tcgetattr(theirs)
    modes[0] |= termios.ISTRIP
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [*TABLEE, "play", "--pace", "0", "--lang", "en", *["--plain"] * plain]
    try:
        with running(*command, **streams):
            written = read_until(ours, b"Your hand" if plain else b"Hint")
            os.write(ours, "say été\r".encode())
            read_until(ours, "“été”".encode())
    finally:
        os.close(ours)
        os.close(theirs)
    if not plain:
        screen = pyte.Screen(80, 24)
        pyte.ByteStream(screen).feed(b"\x1b[5;15r" + written)
        assert screen.margins in (None, (0, 23))


def test_a_file_in_the_current_folder_replaces_no_module(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit(7)", encoding="utf-8")
    assert subprocess.run([*TABLEE, "games"], cwd=tmp_path, capture_output=True).returncode == 0
