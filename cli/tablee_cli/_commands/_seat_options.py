"""The options that the commands which sit at a table share."""

import getpass
import os
import sys
from functools import partial

from msgspec.structs import replace

from tablee_node.intents import Address

from .._errors import InputError
from .._files.outputs import check_output, typed_path
from .._parsing.addresses import read_interface, read_port, read_target
from .._parsing.characters import read_character
from .._parsing.values import read_seconds, read_text, read_whole
from .._session import Session
from .._terminal.input import next_line
from .._terminal.keystrokes import typed_text
from .._terminal.output import is_terminal
from ._arguments import Arguments

_UNATTENDED_ONLY = ("admit", "patience", "games")
_GAMES = range(1, 1001)


def target(session: Session, arguments: Arguments) -> str | Address | None:
    return None if arguments.argument is None else read_target(session.t, arguments.argument)


def apply_options(session: Session, arguments: Arguments) -> None:
    t = session.t
    for option in _UNATTENDED_ONLY:
        if arguments.has(option) and not arguments.has("auto"):
            raise InputError(t("usage.needs-auto", option=f"--{option}"))
    pace = arguments.read("pace", lambda text: read_seconds(t, text, "--pace"))
    session.options = replace(
        session.options,
        auto=arguments.read("auto", partial(read_character, t)),
        pace=session.settings.pace if pace is None else pace,
        interface=arguments.read("interface", partial(read_interface, t)),
        port=arguments.read("port", partial(read_port, t)),
        games=arguments.read("games", lambda text: read_whole(t, text, "--games", _GAMES)) or 1,
        admit=arguments.has("admit"),
        patience=arguments.read("patience", lambda text: read_seconds(t, text, "--patience")),
    )
    session.unattended = session.options.auto is not None
    session.log_file = arguments.read("log", typed_path)
    if session.log_file:
        check_output(t, session.home, session.log_file, for_log=True)


def password(session: Session, arguments: Arguments) -> str | None:
    if not arguments.has("password"):
        return None
    typed = os.environ.get("TABLEE_PASSWORD") or _ask_password(session)
    if not typed.strip():
        raise InputError(session.t("errors.no-password"))
    return read_text(session.t, typed)


def _ask_password(session: Session) -> str:
    if not is_terminal(sys.stdin):
        line = next_line() or ""
        if "\N{REPLACEMENT CHARACTER}" in line:
            raise InputError(session.t("errors.undecodable"))
        return line
    try:
        return typed_text(getpass.getpass(session.t("usage.password-prompt") + " "))
    except UnicodeDecodeError as error:
        raise InputError(session.t("errors.undecodable")) from error
    except (EOFError, OSError):
        return ""
