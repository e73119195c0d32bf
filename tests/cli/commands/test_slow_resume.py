"""A stored game that is slow to read back, in the real program on a terminal."""

import os
import shutil
import signal
import sys

import pytest

from tablee_node.home import Home

from ..driver.terminal import PATIENCE
from ..frontends.test_process import heed_signals, read_until, running
from ..support import SAMPLES

ENDLESS = """
import sys, time
from tablee_cli import main
from tablee_node._core.game.ledger import Ledger

def read(ledger, folder, keys, note):
    while True:
        note(0.45)
        time.sleep(0.01)

Ledger.read = read
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("options", "progress", "code"),
    [(["--lang=en"], b"40%", 0), (["--lang=fr", "--plain"], "enregistrée".encode(), 130)],
)
def test_resume_says_how_far_it_has_read_and_obeys_ctrl_c(options, progress, code):
    termios = pytest.importorskip("termios")
    shutil.copytree(SAMPLES / "home", Home.default().data)
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [sys.executable, "-c", ENDLESS, "resume", "b40b", *options]
    try:
        with running(*command, **streams, preexec_fn=heed_signals) as game:
            read_until(ours, progress)
            if "--plain" in options:
                game.send_signal(signal.SIGINT)
            else:
                os.write(ours, b"\x03")
            assert game.wait(PATIENCE) == code
        os.write(theirs, b"the end")
        assert b"Traceback" not in read_until(ours, b"the end")
    finally:
        os.close(ours)
        os.close(theirs)
