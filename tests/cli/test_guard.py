"""The command as a process: no traceback, whatever its streams are like."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tablee_cli._terminal.output import warn
from tablee_cli._text.typography import wrap

from .support import LOGS, spawn

pytestmark = pytest.mark.usefixtures("english")
SEQUEL = LOGS / "sequel.tablee"


INTERRUPTED_WHILE_LOADING = """
import signal, sys, tablee_cli
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda event, about: event == "import" and about[0] == "decimal" and signal.raise_signal(2)
)
print(tablee_cli.main(["--version"]), "msgspec" in sys.modules)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot hold a signal back")
def test_ctrl_c_while_a_library_loads_waits_for_it_and_then_ends_quietly():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_WHILE_LOADING], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"130 True\n", b"")


def test_a_paragraph_is_filled_by_columns():
    assert wrap("山田太郎 山田太郎 a b", 12) == ["山田太郎", "山田太郎 a b"]


@pytest.mark.parametrize(("terminal", "lines"), [(True, 2), (False, 1)])
def test_a_complaint_is_cut_between_words_on_a_terminal_only(capsys, monkeypatch, terminal, lines):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    warn("waiting " * 15)
    said = capsys.readouterr().err
    assert (said.split(), len(said.splitlines())) == (["waiting"] * 15, lines)


def test_text_falls_back_to_ascii():
    done = spawn("rules", "huit", "--lang", "fr", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"cartes speciales" in done.stdout
    assert b"le 2S" in done.stdout


def test_json_is_utf8_whatever_the_stream():
    done = spawn("verify", SEQUEL, "--json", env={"PYTHONIOENCODING": "cp1252"})
    assert json.loads(done.stdout.decode("utf-8"))["seats"][0]["name"] == "Léa"


def test_a_reader_that_leaves_is_not_an_error_to_tell():
    reading, writing = os.pipe()
    os.close(reading)
    done = spawn("export", SEQUEL, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


class PipeClosedOnWindows(io.StringIO):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize(
    "line", [("export", SEQUEL), ("rules",), ("games", "--json"), ("play", "--auto=random")]
)
def test_a_reader_that_leaves_on_windows_is_not_an_error_to_tell(tablee, monkeypatch, line):
    monkeypatch.setattr(sys, "stdout", PipeClosedOnWindows())
    assert tablee(*line) == (1, "", "")


@pytest.mark.skipif(
    os.name == "nt" or not Path("/dev/full").exists(), reason="needs a device that is always full"
)
def test_a_full_disk_is_one_sentence():
    with Path("/dev/full").open("wb") as full:
        done = spawn("games", "--json", stdout=full)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [b"Reading or writing failed: the disk is full."]


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [(KeyboardInterrupt(), 130, "Interrupted."), (KeyError("x"), 1, "fault of its own (KeyError")],
)
def test_an_interruption_or_a_fault_is_one_sentence(tablee, monkeypatch, error, code, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("tablee_cli._files.logs.verify", fail)
    result = tablee("verify", SEQUEL)
    assert (result.code, result.out) == (code, "")
    assert words in result.err


def test_verify_loads_no_console_and_no_network():
    script = "import sys, tablee_cli; tablee_cli.main(); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script, "verify", SEQUEL], capture_output=True, check=True
    )
    loaded = set(done.stderr.decode().split())
    assert "tablee_protocol" in loaded
    assert not loaded & {"prompt_toolkit", "zeroconf", "tomlkit"}
