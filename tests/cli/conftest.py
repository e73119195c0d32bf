"""Fixtures for the command line's tests."""

import os
from functools import partial
from pathlib import Path

import pytest

from tablee_cli import main
from tablee_cli._ui import focus

from .driver.terminal import session_in, staged
from .support import Result


@pytest.fixture
def english(monkeypatch):
    """An English locale and 80 columns, whatever the machine has."""
    for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE", "TABLEE_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def tablee(english, capsys):
    """Runs a command line in this process."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def started(monkeypatch):
    """What the commands hand to the console, which is not run: no socket is opened."""
    calls = []

    def record(session, intent):
        calls.append((intent, session.options, session))
        return 0

    for command in ("play", "host", "join", "watch", "resume"):
        monkeypatch.setattr(f"tablee_cli._commands.{command}.sit", record)
    return calls


@pytest.fixture(autouse=True)
def quick_fingers(monkeypatch):
    """Tests answer faster than a person can read. Those about that set it back."""
    monkeypatch.setattr(focus, "SETTLE", 0)
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def session(tmp_path):
    return session_in(tmp_path / "lea", name="Léa")


@pytest.fixture
def seated(monkeypatch, session):
    return partial(staged, monkeypatch, session)


@pytest.fixture
def settings_file():
    path = Path(os.environ["TABLEE_HOME"]) / "settings.toml"
    path.parent.mkdir(exist_ok=True)
    return path
