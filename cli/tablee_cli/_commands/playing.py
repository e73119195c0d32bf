"""The commands that sit at a table: each checks all that was typed, then starts the console."""

import getpass
import os
import sys
from functools import partial
from random import Random

from msgspec.structs import replace

from tablee_node.intents import Address, Host, Intent, Join, Resume, Solo, Watch

from .. import _inputs as inputs
from .._addresses import read_address, read_interface, read_port, read_target
from .._arguments import Arguments
from .._errors import InputError
from .._files import check_output, typed_path
from .._keystrokes import typed_text
from .._lists import damage_reports
from .._output import is_terminal, warn
from .._session import Session


def menu(session: Session, arguments: Arguments) -> int:
    _apply_options(session, arguments)
    from .._interactive import run_menu

    return run_menu(session)


def play(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = inputs.read_game(t, arguments.argument)
    rules = inputs.read_rules(t, game, arguments.all("rule"))
    room = range(game.seats[0] - 1, game.seats[-1])
    bots = arguments.read("bots", lambda text: inputs.read_bots(t, text, game, room, Random()))
    bots = bots or inputs.usual_opponents()
    _apply_options(session, arguments)
    return _sit(session, Solo(session.name, game.name, bots, rules))


def host(session: Session, arguments: Arguments) -> int:
    t = session.t
    game = inputs.read_game(t, arguments.argument)
    rules = inputs.read_rules(t, game, arguments.all("rule"))
    room = range(game.seats[-1])
    bots = arguments.read("bots", lambda text: inputs.read_bots(t, text, game, room, Random()))
    bots = bots or ()
    players = arguments.read("players", lambda n: inputs.read_whole(t, n, "--players", game.seats))
    if players is not None and players < 1 + len(bots):
        raise InputError(t("errors.no-room", players=players, count=1 + len(bots)))
    table = arguments.read("table", partial(inputs.read_name, t))
    _apply_options(session, arguments)
    table, password = table or session.default_table(), _password(session, arguments)
    return _sit(session, Host(session.name, game.name, table, bots, rules, players, password))


def join(session: Session, arguments: Arguments) -> int:
    target = _target(session, arguments)
    _apply_options(session, arguments)
    return _sit(session, Join(session.name, target, _password(session, arguments)))


def watch(session: Session, arguments: Arguments) -> int:
    target = _target(session, arguments)
    _apply_options(session, arguments)
    if not is_terminal(sys.stdin):
        # Unattended, as under --auto: nothing is read, and the game's end is the command's.
        # A spectator has no seat, so the character never plays.
        session.options = replace(session.options, auto="random")
    return _sit(session, Watch(target, _password(session, arguments)))


def resume(session: Session, arguments: Arguments) -> int:
    at = arguments.read("at", partial(read_address, session.t))
    _apply_options(session, arguments)
    game = session.home.to_resume(arguments.argument)
    if arguments.argument is None:  # The game that was meant may be one that was passed over.
        for report in damage_reports(session.t, session.home.waiting()):
            warn(report)
    return _sit(session, Resume(game.folder, at))


def _target(session: Session, arguments: Arguments) -> str | Address | None:
    return None if arguments.argument is None else read_target(session.t, arguments.argument)


def _apply_options(session: Session, arguments: Arguments) -> None:
    """The options that these commands share. The name is remembered only if all are sound."""
    t = session.t
    pace = arguments.read("pace", lambda text: inputs.read_seconds(t, text, "--pace"))
    session.options = replace(
        session.options,
        auto=arguments.read("auto", partial(inputs.read_character, t)),
        pace=session.settings.pace if pace is None else pace,
        interface=arguments.read("interface", partial(read_interface, t)),
        port=arguments.read("port", partial(read_port, t)),
    )
    session.log_file = arguments.read("log", typed_path)
    if session.log_file:
        check_output(t, session.home, session.log_file, for_log=True)
    name = arguments.read("name", partial(inputs.read_name, t))
    if name and (failure := session.save(replace(session.settings, name=name))):
        warn(t("settings.not-saved") if session.problems else failure)


def _password(session: Session, arguments: Arguments) -> str | None:
    if not arguments.has("password"):
        return None
    password = os.environ.get("TABLEE_PASSWORD") or _ask_password(session)
    if not password.strip():
        raise InputError(session.t("errors.no-password"))
    return inputs.read_text(session.t, password)


def _ask_password(session: Session) -> str:
    try:
        if is_terminal(sys.stdin):
            return typed_text(getpass.getpass(session.t("usage.password-prompt") + " "))
        # Byte by byte: the lines that follow are moves, and belong to the console.
        line = b""
        while (byte := os.read(sys.stdin.fileno(), 1)) not in (b"", b"\n"):
            line += byte
        return line.decode(sys.stdin.encoding).rstrip("\r")
    except UnicodeDecodeError as error:
        raise InputError(session.t("errors.undecodable")) from error
    except (EOFError, OSError, AttributeError):  # With standard input closed, it is None.
        return ""


def _sit(session: Session, intent: Intent) -> int:
    from .._interactive import run_game

    return run_game(session, intent)
